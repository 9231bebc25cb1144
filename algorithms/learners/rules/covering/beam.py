"""The general-to-specific beam search for one rule."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core import Codes, Dataset, Floats, Run, Stored, require, shares
from algorithms.core.conditions import Antecedent, Condition, merged
from algorithms.learners.rules.covering import search_space as line
from algorithms.learners.rules.covering.row_sets import RowSets
from algorithms.learners.rules.covering.search_space import Goal
from algorithms.numerics.cut_points import decimal_midpoint

Heuristic = Literal["laplace", "frequency", "m_estimate", "entropy"]

WIDEST_BEAM = 1000
FEW_ROWS = 20
# Each kept tally costs fresh memory. Hill climbing seldom meets an old candidate again, and a wider beam often does.
TALLIES_FOR_CLIMBING, TALLIES_FOR_BEAM = 30, 400


@dataclass(frozen=True)
class BeamSettings(Stored, tag="beam-search"):
    heuristic: Heuristic
    width: int
    m: float = 2.0
    significance: float | None = None
    min_cover: float = 0.0
    max_length: int | None = None
    must_lead: bool = False  # a rule's class must be the majority of what it covers
    cover_share: float = 0.0  # a rule also covers this share of the rows that remain in its class, or the commonest
    patient: bool = False  # the first search for a rule asks for half that class's rows, then a quarter, and so on
    corrected: bool = False  # each condition is tested among the rows before it, allowing for the number of inputs

    def check(self) -> None:
        require(1 <= self.width <= WIDEST_BEAM and 0 <= self.m < np.inf, "the search")
        require(self.significance is None or 0 < self.significance < 1, "the significance")
        require(0 <= self.cover_share <= 1, "the least cover")

    def goal(self, label: int, totals: Floats) -> Goal:
        """Its test of significance is against the totals; a corrected search replaces that."""
        priors = shares(totals)
        added = {"laplace": np.ones(len(totals)), "m_estimate": self.m * priors}.get(self.heuristic, 0 * priors)
        by_entropy, ratio = self.heuristic == "entropy", self.least_ratio(totals)
        return Goal(label, by_entropy, added, float(added.sum()), self.min_cover, self.must_lead, priors, ratio)

    def least_ratio(self, counts: Floats, tests: float = 1) -> float:
        """What a likelihood ratio against these class counts must exceed, with Bonferroni's correction."""
        if self.significance is None:
            return -np.inf
        from scipy.special import chdtri

        return float(chdtri(max(int(np.count_nonzero(counts)) - 1, 1), self.significance / tests))


class Candidate(NamedTuple):
    conditions: Antecedent
    score: float
    counts: Floats
    ceiling: float  # no extension scores more
    acceptable: bool
    last: Condition | None = None
    within: Codes | None = None  # the rows of the candidate that it extends; None for all that remain


class BeamStep(NamedTuple):
    candidates: list[Candidate]  # from the best down; the first few are the new beam
    best: Candidate


class BeamSearch:
    """Finds rules among the rows that remain."""

    def __init__(self, data: Dataset, settings: BeamSettings, run: Run) -> None:
        from algorithms.learners.rules.covering import beam_kernels

        self._kernels, self._inputs, self._settings, self._run = beam_kernels, data.schema.inputs, settings, run
        self.rows = RowSets(data, TALLIES_FOR_CLIMBING if settings.width == 1 else TALLIES_FOR_BEAM, run)

    def find(self, goal: Goal) -> Candidate:
        """The best rule, which has no conditions if none beats that."""
        if self._settings.patient and (best := self._best(goal, patient=True)).conditions:
            return best
        return self._best(goal, patient=False)

    def steps(self, goal: Goal, listed: int) -> Iterator[BeamStep]:
        """Those of the search that `find` ends with, each with so many candidates."""
        patient = self._settings.patient and bool(self._best(goal, patient=True).conditions)
        return self._steps(goal, patient, listed)

    def _best(self, goal: Goal, patient: bool) -> Candidate:
        if not goal.added_to_all:  # one pure condition cannot be beaten, and is far quicker to look for
            empty, perfect = next(self._steps(goal, patient)).best, 0.0 if goal.by_entropy else 1.0
            first = self._narrowed(goal, 1, patient)
            if empty.score < perfect and (pure := self._extensions([empty], first, 1, perfect)):
                return pure[0]
        for step in self._steps(goal, patient):
            if all(member.ceiling <= step.best.score for member in step.candidates):
                break
        return step.best

    def _steps(self, goal: Goal, patient: bool, listed: int = 0) -> Iterator[BeamStep]:
        """From the empty rule until the beam is empty. Each step lists the beam, or more candidates if asked."""
        counts = self.rows.remaining.counts.copy()
        best = Candidate((), self._kernels.score(goal, counts), counts, np.inf, True)
        yield BeamStep([best], best)
        beam, width, length = [best], self._settings.width, 0
        while length != self._settings.max_length:
            goal = self._narrowed(goal, length + 1, patient)
            candidates = self._candidates(beam, goal, max(width, listed))
            if not candidates:
                return
            if candidates[0].score > best.score:
                rivals = [candidate for candidate in candidates if candidate.acceptable]
                rivals = rivals or self._extensions(beam, goal, 1, best.score)
                best = rivals[0] if rivals and rivals[0].score > best.score else best
            beam, length = candidates[:width], length + 1
            yield BeamStep(candidates, best)

    def _candidates(self, beam: list[Candidate], goal: Goal, amount: int) -> list[Candidate]:
        """The beam takes only significant conditions, since rules that are pure by chance would fill it."""
        if not self._settings.corrected or self._settings.significance is None:
            return self._extensions(beam, goal, amount)
        significant = self._extensions(beam, goal._replace(must_lead=False), amount, -np.inf)
        if not goal.must_lead:
            return significant
        return [each._replace(acceptable=each.counts.argmax() == goal.label) for each in significant]

    def _narrowed(self, goal: Goal, length: int, patient: bool) -> Goal:
        """The goal for rules of so many conditions, among the rows that now remain."""
        settings, counts = self._settings, self.rows.remaining.counts
        class_weight = counts.max() if goal.label == line.ANY_CLASS else counts[goal.label]
        share = max(settings.cover_share, 0.5**length if patient else 0)
        return goal._replace(least_cover=max(settings.min_cover, share * float(class_weight)))

    def _against(self, member: Candidate, goal: Goal) -> Goal:
        """A new condition must part the member's own rows significantly."""
        if not self._settings.corrected or self._settings.significance is None:
            return goal
        weight = float(member.counts.sum())
        tests_per_input = max(math.log(weight / FEW_ROWS), 1)  # more rows offer more cuts
        ratio = self._settings.least_ratio(member.counts, max(len(self._inputs), 1) * tests_per_input)
        return goal._replace(shares=member.counts / weight, least_ratio=ratio, among=weight)

    def _extensions(
        self, beam: list[Candidate], goal: Goal, amount: int, to_beat: float | None = None
    ) -> list[Candidate]:
        """The best distinct ones; with a score to beat, only the acceptable ones that reach it."""
        found: list[Candidate] = []
        floor = -np.inf if to_beat is None else to_beat
        for member in beam:
            self._run.check()
            if member.ceiling < floor:
                continue
            tally, rows = self.rows.remaining, None
            if member.last is not None:
                tally, rows = self.rows.tally(frozenset(member.conditions), member.last, member.within)
            lines = np.zeros((amount, line.COUNTS + len(member.counts)))
            lines[:, line.SCORE] = floor
            self._kernels.extend(self.rows.space, tally, self._against(member, goal), to_beat is not None, lines)
            seen = {frozenset(candidate.conditions) for candidate in found}
            extended = [self._candidate(member, rows, figures) for figures in lines[lines[:, line.COVER] > 0]]
            found += [candidate for candidate in extended if frozenset(candidate.conditions) not in seen]
            found = sorted(found, key=lambda candidate: (-candidate.score, -candidate.counts.sum()))[:amount]
            floor = found[-1].score if len(found) == amount else floor
        return found

    def _candidate(self, member: Candidate, rows: Codes | None, figures: Floats) -> Candidate:
        head = figures[: line.COUNTS].tolist()
        attribute = self._inputs[int(head[line.ATTRIBUTE])]
        if head[line.SIDE] == line.EQUAL:
            last = Condition(attribute, (int(head[line.LOWER]),))
        else:
            cut = decimal_midpoint(head[line.LOWER], head[line.UPPER])
            last = Condition(attribute, high=cut) if head[line.SIDE] == line.AT_MOST else Condition(attribute, low=cut)
        conditions, counts = merged([*member.conditions, last]), figures[line.COUNTS :]
        return Candidate(
            conditions, head[line.SCORE], counts, head[line.CEILING], bool(head[line.ACCEPTABLE]), last, rows
        )
