"""What the associative learners share: their options, and the steps from rows to a model."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Array, Dataset, Floats, Learner, Option, Run
from algorithms.learners.rules.association.items import Items
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.miner import MiningLimits, Sieve, mine
from algorithms.learners.rules.association.model import AssociationModel, Stage
from algorithms.learners.rules.model import Strategy, default_for
from algorithms.learners.rules.rule import Rules
from algorithms.numerics.binning import Binning
from algorithms.numerics.bitsets import Antecedents

SLACK = 1 - 1e-12  # so that 7 rows of 700 reach a minimum of 0.01


@dataclass(frozen=True, kw_only=True)
class Associative(Learner):
    family = "Rules"

    min_support: Annotated[
        float,
        Option(
            "A rule must cover and correctly predict at least this share of all rows.",
            low=0,
            high=1,
            sweep=(0.005, 0.2),
        ),
    ] = 0.01
    max_length: Annotated[int, Option("The largest number of conditions in a rule.", low=1, sweep=(1, 6))] = 4
    max_rules: Annotated[
        int,
        Option(
            "The largest number of rules to hold during the search. The best ones are kept.",
            low=1,
            high=10_000_000,
            advanced=True,
        ),
    ] = 80_000

    def _least_hits(self, data: Dataset) -> float:
        return self.min_support * float(data.weights.sum()) * SLACK

    def _mine(
        self, data: Dataset, binning: Binning, items: Items, least_merit: float, sieve: Sieve, run: Run
    ) -> "MinedRules":
        limits = MiningLimits(self._least_hits(data), least_merit, self.max_length, self.max_rules)
        mined = mine(items, limits, sieve, run, numeric=not data.schema.classes)
        stages, bounds = [("Mined", mined.found), (sieve.stage, mined.sifted)], []
        if mined.hit_length:
            bounds.append(
                f"No rule has more than {self.max_length:,} conditions. To allow longer rules, raise max_length."
            )
        if mined.hit_rules:
            bounds.append(
                f"{self.name} kept only the best {self.max_rules:,} rules during the search, so some rules may be "
                "missing. Raise max_rules to keep more, or raise min_support to find fewer."
            )
            run.warn(bounds[-1])
        if not mined.found:
            lower = "min_support or min_confidence" if data.schema.classes else "min_support"
            run.warn(
                f"{self.name} found no rule, so it always makes the default prediction. A lower {lower} may find some."
            )
        if len(mined.rules) < mined.sifted:
            stages.append(("Within max_rules", len(mined.rules)))
        return MinedRules(data, binning, items, mined.rules, [stage for stage in stages if stage[0]], bounds)


@dataclass(frozen=True, kw_only=True)
class AssociativeClassifier(Associative):
    accepts = Accepts("class")

    min_confidence: Annotated[
        float,
        Option(
            "At least this share of the rows that a rule covers must have its class.", low=0, high=1, sweep=(0.3, 1)
        ),
    ] = 0.5

    def _items(self, data: Dataset, run: Run) -> tuple[Binning, Items]:
        binning = Binning.automatic(data, run.part(0.15))
        return binning, Items.of(data, binning, self._least_hits(data), run)

    def _mine_classes(self, data: Dataset, binning: Binning, items: Items, sieve: Sieve, run: Run) -> "MinedRules":
        return self._mine(data, binning, items, self.min_confidence * SLACK, sieve, run.part(0.7))


@dataclass
class MinedRules:
    """Mined rules on their way to a model."""

    data: Dataset
    binning: Binning
    items: Items
    found: Itemsets
    stages: list[Stage]
    bounds: list[str]

    @property
    def antecedents(self) -> Antecedents:
        return self.items.antecedents(self.found.items)

    def keep(self, chosen: Array, stage: str) -> None:
        self.found = self.found.take(chosen)
        self.stages.append((stage, len(self.found)))

    def cover(self, threshold: int, run: Run) -> None:
        """Keep a rule if it is right on a remaining row. A row leaves once more than `threshold` rules cover it."""
        from algorithms.numerics import bit_kernels

        rules, layout, kept = self.antecedents, self.items.layout, np.zeros(len(self.found), np.bool_)
        remaining, times, labels = layout.everything.copy(), np.zeros(len(layout.weights), np.int32), self.found.labels
        for start, end in rules.pieces(run):
            bit_kernels.cover_classes(rules, start, end, layout, labels, threshold, remaining, times, kept)
        self.keep(kept, "Correct for a row that no better rule covers")

    def rules(self, run: Run) -> Rules:
        """For a class."""
        antecedents, outcomes = self.antecedents, self.found.labels.astype(np.float64)
        counts = self.items.counts(self.found.items, run)
        every = Rules(
            self.items.conditions, antecedents.starts, antecedents.members, outcomes, counts, self.items.totals
        )
        return every.take(np.arange(len(every)))  # without the items that no rule has

    def model(
        self, title: str, rules: Rules, run: Run, strategy: Strategy = "first", strengths: Floats | None = None
    ) -> AssociationModel:
        default, uncovered = default_for(rules, self.data, run.part(0.05))
        story = self.binning, tuple(self.stages), tuple(self.bounds)
        return AssociationModel(
            self.data.schema, title, rules, default, uncovered, *story, strategy=strategy, strengths=strengths
        )
