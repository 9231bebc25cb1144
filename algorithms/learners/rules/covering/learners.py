"""Learners that find a rule by beam search, set aside what it covers, and repeat."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Learner, Option, Run, first_highest, shares
from algorithms.learners.rules.covering.beam import WIDEST_BEAM, BeamSearch, BeamSettings, Heuristic
from algorithms.learners.rules.covering.model import CoveringModel
from algorithms.learners.rules.covering.search_space import ANY_CLASS
from algorithms.learners.rules.model import Strategy, default_for
from algorithms.learners.rules.rule import Rules

FEWEST_ROWS, COVER_SHARE = 2.0, 0.02  # what min_cover=None asks of a rule

HeuristicOption = Annotated[Heuristic, Option("How a candidate rule is scored.")]
BeamWidth = Annotated[
    int,
    Option(
        "How many candidate rules are kept at each step. With 1, the search is hill climbing.",
        low=1,
        high=WIDEST_BEAM,
        sweep=(1, 20),
    ),
]


@dataclass(frozen=True, kw_only=True)
class Covering(Learner):
    family = "Rules"
    accepts = Accepts("class")

    heuristic: HeuristicOption = "laplace"
    beam_width: BeamWidth = 1
    m: Annotated[
        float,
        Option(
            'For "m_estimate": m, the weight of the class\'s share in the training rows.',
            low=0,
            high=1e12,
            sweep=(0, 50),
        ),
    ] = 2.0
    significance: Annotated[
        float | None,
        Option(
            "Add a condition only if its corrected p-value is below this. None turns the test off.", above=0, below=1
        ),
    ] = 0.05
    min_cover: Annotated[
        float | None,
        Option(
            "The smallest number of rows that a rule may cover. None chooses it from the number of rows that remain.",
            low=0,
            sweep=(0, 50),
        ),
    ] = None
    max_length: Annotated[int | None, Option("The largest number of conditions in a rule.", low=1, advanced=True)] = (
        None
    )

    def _settings(self, heuristic: Heuristic, *, must_lead: bool = False) -> BeamSettings:
        return BeamSettings(
            heuristic,
            self.beam_width,
            self.m,
            self.significance,
            FEWEST_ROWS if self.min_cover is None else self.min_cover,
            self.max_length,
            must_lead,
            cover_share=COVER_SHARE if self.min_cover is None else 0.0,
            patient=must_lead and self.min_cover is None,
            corrected=True,
        )


@dataclass(frozen=True, kw_only=True)
class SequentialCovering(Covering):
    """An ordered list of rules, learnt for one class at a time, starting with the rarest."""

    reference = "Clark and Boswell (1991), Rule induction with CN2: some recent improvements; Cendrowska (1987)"
    aliases = ("Prism",)

    prism: Annotated[
        bool,
        Option(
            "Use the Prism method: rules without errors, for every class. Of the other options, only max_length is "
            "used."
        ),
    ] = False

    def _fit(self, data: Dataset, run: Run) -> CoveringModel:
        if self.prism:
            return _rule_set("Prism", data, BeamSettings("frequency", 1, max_length=self.max_length), "first", run)
        totals, settings = data.class_counts(), self._settings(self.heuristic, must_lead=True)
        labels = [label for label in np.argsort(totals, kind="stable").tolist() if label != first_highest(totals)]
        if self.significance is not None:  # rows that a class left over may stand out once the others are gone
            labels = [*labels, *labels]
        return _ordered_list("Sequential covering", data, settings, labels, run)


@dataclass(frozen=True, kw_only=True)
class CN2(Covering):
    """Rules found by beam search, as an ordered list or as a set that votes."""

    reference = "Clark and Niblett (1989), The CN2 induction algorithm; Clark and Boswell (1991)"

    heuristic: HeuristicOption = "entropy"
    beam_width: BeamWidth = 5
    ordered: Annotated[
        bool,
        Option(
            "The first rule that covers a row decides. If off, all rules vote, and Laplace is used instead of entropy."
        ),
    ] = True

    def _fit(self, data: Dataset, run: Run) -> CoveringModel:
        if self.ordered:
            return _ordered_list("CN2, ordered", data, self._settings(self.heuristic), [ANY_CLASS], run)
        heuristic = "laplace" if self.heuristic == "entropy" else self.heuristic
        settings = self._settings(heuristic, must_lead=self.significance is not None)
        return _rule_set("CN2, unordered", data, settings, "counts", run)


def _rule_set(title: str, data: Dataset, settings: BeamSettings, strategy: Strategy, run: Run) -> CoveringModel:
    """Each class is learnt against all the rows of the others."""
    totals = data.class_counts()
    rules = _cover(data, settings, range(len(totals)), run.part(0.9), ordered=False).recounted(data, run.part(0.05))
    uncovered = default_for(rules, data, run.part(0.05))[1]
    return CoveringModel(data.schema, title, rules, shares(totals), uncovered, settings, strategy=strategy)


def _ordered_list(title: str, data: Dataset, settings: BeamSettings, labels: Iterable[int], run: Run) -> CoveringModel:
    rules = _cover(data, settings, labels, run, ordered=True)
    rest = rules.totals - rules.counts.sum(axis=0)  # exact, as the search rounds the weights to make it so
    if len(rules) > 100 and np.median(rules.cover) < 3 * data.weights.mean():
        remedy = "significance=0.05" if settings.significance is None else "a lower significance"
        run.warn(f"Most rules cover only one or two rows, so they may fit noise. Try {remedy} or a higher min_cover.")
    return CoveringModel(
        data.schema, title, rules, shares(rest if rest.any() else rules.totals), rest, settings, exclusive=True
    )


def _cover(data: Dataset, settings: BeamSettings, labels: Iterable[int], run: Run, *, ordered: bool) -> Rules:
    """An ordered list sets aside all the rows that a rule covers; a set, only those of the rule's class."""
    search = BeamSearch(data, settings, run.part(0.02))
    totals = search.rows.remaining.counts.copy()
    antecedents, outcomes, counts, done = [], [], [], 0
    for label in labels:
        goal = settings.goal(label, totals)
        while search.rows.remaining.counts[slice(None) if label == ANY_CLASS else label].any():
            best = search.find(goal)
            if best.last is None or (label != ANY_CLASS and not best.counts[label]):
                break
            rows = search.rows.meeting(best.last, best.within)
            rows = rows if ordered else rows[data.target[rows] == label]
            search.rows.remove(rows)
            antecedents.append(best.conditions)
            outcomes.append(int(best.counts.argmax()) if label == ANY_CLASS else label)
            counts.append(best.counts)
            done += len(rows)
            run.progress(done / len(data))
        if not ordered:
            search.rows.restore()
    return Rules.of(antecedents, outcomes, counts, totals)
