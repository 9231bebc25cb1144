from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.core import Accepts, Array, Dataset, Floats, Lazy, Learner, Option, Run, require, shares
from algorithms.core.conditions import Antecedent
from algorithms.learners.rules.covering.beam import WIDEST_BEAM
from algorithms.learners.rules.covering.star import Ranks, StarSearch
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import NO_RULE, Rules


@dataclass(frozen=True, kw_only=True)
class AQ(Learner):
    """Build each rule from one row (the seed), so that it covers no row of another class."""

    family = "Rules"
    reference = "Michalski (1969), On the quasi-minimal solution of the general covering problem"
    accepts = Accepts("class")

    beam_width: Annotated[
        int,
        Option("How many candidate rules (the star) are kept at each step.", low=1, high=WIDEST_BEAM, sweep=(1, 20)),
    ] = 5

    def _fit(self, data: Dataset, run: Run) -> "AQModel":
        ranks, totals = Ranks.of(data, run), data.class_counts()
        is_met = np.zeros(len(data), np.bool_)

        def cover(label: int, part: Run) -> list[tuple[Antecedent, int, Array]]:
            search, found = StarSearch(data, ranks, label, self.beam_width, part), []
            while waiting := np.count_nonzero(search.uncovered):
                part.progress(1 - waiting / len(search.uncovered))
                conditions, rows = search.take_rule()
                if conditions:
                    found.append((conditions, label, np.bincount(data.target[rows], data.weights[rows], len(totals))))
                    is_met[rows] = True
            return found

        found = [rule for rules in run.map(cover, np.flatnonzero(totals).tolist()) for rule in rules]
        antecedents, labels, counts = zip(*found, strict=True) if found else ((), (), ())
        rules, uncovered = Rules.of(antecedents, labels, counts, totals), data.take(~is_met).class_counts()
        return AQModel(data.schema, "AQ", rules, shares(totals), uncovered, self.beam_width, strategy="counts")


class StarStep(NamedTuple):
    star: Rules
    gains: Floats  # by rule: the weight of the class that it covers and no earlier rule does
    seed: int  # the row that every rule covers
    negative: int  # the row that this step excluded


@dataclass(frozen=True, eq=False)
class AQModel(RuleModel, tag="aq-model"):
    width: int

    def check(self) -> None:
        require(self.schema.task == "class" and 1 <= self.width <= WIDEST_BEAM, "the search")
        super().check()

    def star_steps(self, rule: int, data: Dataset, run: Run) -> Sequence[StarStep] | None:
        """The search for one rule, done again. None if these rows leave it no seed."""
        label = int(self.rules.classes[rule])
        search = StarSearch(data, Ranks.of(data, run), label, self.width, run)
        earlier = self.rules.take(np.flatnonzero(self.rules.classes[:rule] == label))
        search.uncovered &= earlier.first_match(data.take(search.positive_rows), run) == NO_RULE
        while search.uncovered.any() and next(search.steps(singly=True))[1] < 0:
            search.take_rule()  # a seed that was passed over
        if not search.uncovered.any():
            return None
        stars = [(star.boxes.copy(), star.weights.copy(), row) for star, row in search.steps(singly=True)][:-1]
        seed = search.positive_rows[search.uncovered.argmax()]

        def step(number: int) -> StarStep:
            boxes, gains, negative = stars[number]
            star = _counted([search.conditions(box) for box in boxes], [label] * len(boxes), data, run)
            return StarStep(star, gains, seed, search.negative_rows[negative])

        return Lazy(len(stars), step)


def _counted(antecedents: list[Antecedent], labels: list[int], data: Dataset, run: Run) -> Rules:
    totals = data.class_counts()
    return Rules.of(antecedents, labels, np.zeros((len(labels), len(totals))), totals).recounted(data, run)
