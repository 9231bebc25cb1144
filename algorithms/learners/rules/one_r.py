from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Attribute,
    Codes,
    Dataset,
    Explanation,
    Floats,
    Ints,
    Learner,
    Model,
    Option,
    Run,
    Term,
    cross_table,
    first_highest,
    one_hot,
    require,
    require_shape,
    wording,
)
from algorithms.learners.baselines.zero_r import ZeroR
from algorithms.numerics.cut_points import ValueTable, midpoints
from algorithms.numerics.own_labels import without_own_labels

TOLERANCE = 1e-9


@dataclass(frozen=True, kw_only=True)
class OneR(Learner):
    """Predict from the one attribute whose rule makes the fewest errors."""

    family = "Rules"
    reference = "Holte (1993), Very simple classification rules perform well on most commonly used datasets"
    accepts = Accepts("class")

    min_bucket: Annotated[
        int,
        Option(
            "For a numeric attribute: each interval needs at least this many rows of its most common class.",
            low=1,
            sweep=(1, 50),
        ),
    ] = 6

    def _fit(self, data: Dataset, run: Run) -> Model:
        data = without_own_labels(data, run)
        if not data.schema.inputs:
            return ZeroR().fit(data, run)

        def rule(index: int, part: Run) -> tuple[Floats, Floats]:
            attribute = data.schema[index]
            cuts = np.empty(0) if attribute.is_nominal else _cuts(data, index, self.min_bucket, part)
            shape = _branch_count(attribute, cuts), len(data.schema.classes)
            return cuts, cross_table(_branches(attribute, cuts, data.columns[index]), data.target, data.weights, shape)

        rules = run.for_rows(len(data)).map(rule, data.schema.inputs)
        right = np.array([counts.max(axis=1).sum() for _, counts in rules])
        best = int(first_highest(right / data.weights.sum()))
        return OneRModel(data.schema, data.schema.inputs[best], *rules[best], data.weights.sum() - right)


def _cuts(data: Dataset, index: int, min_bucket: int, run: Run) -> Floats:
    table = ValueTable.of(data, index, by_class=True)
    if len(table.values) < 2:
        return np.empty(0)
    from algorithms.learners.rules.one_r_kernels import interval_starts

    run.check()
    starts = np.flatnonzero(interval_starts(table.counts, float(min_bucket), TOLERANCE))
    # A value on a cut goes up, so the cut must lie above the lower value: the mirror of the usual midpoint.
    return 0.0 - midpoints(-table.values[starts], -table.values[starts - 1])


def _branch_count(attribute: Attribute, cuts: Floats) -> int:
    return (len(attribute.values) if attribute.is_nominal else len(cuts) + 1) + 1


def _branches(attribute: Attribute, cuts: Floats, column: Array) -> Ints:
    """The label or interval of each value; nulls take the last branch."""
    last = _branch_count(attribute, cuts) - 1
    if attribute.is_nominal:
        return np.where(column < 0, last, column).astype(np.int64)
    return np.where(np.isnan(column), last, np.searchsorted(cuts, column, side="right"))


@dataclass(frozen=True, eq=False)
class OneRModel(Model, tag="one-r"):
    attribute: int
    cuts: Floats  # a value on a cut belongs to the interval above
    counts: Floats  # branches by classes: the labels or intervals, and then the nulls
    errors: Floats  # by input: the training weight that its own rule gets wrong

    def check(self) -> None:
        require(self.schema.task == "class" and self.attribute in self.schema.inputs, "the rule's attribute")
        require(self.cuts.ndim == 1 and (self.cuts[1:] > self.cuts[:-1]).all(), "the list of cuts")
        branches = _branch_count(self.schema[self.attribute], self.cuts)
        require_shape(self.counts, (branches, len(self.schema.classes)), "the rule")
        require(np.isfinite(self.counts).all() and (self.counts >= 0).all() and self.counts.any(), "the rule")
        require_shape(self.errors, (len(self.schema.inputs),), "the errors")

    def uses(self) -> Collection[int]:
        return (self.attribute,)

    def facts(self) -> dict[str, Any]:
        return {"attribute": self.schema[self.attribute].name, "rules": len(self.shown())}

    def describe(self) -> str:
        answers = self.answers()
        lines = [f"{self.condition(branch)}: {self.schema.classes[answers[branch]]}" for branch in self.shown()]
        right = wording.half_up(self.counts.max(axis=1).sum()).removesuffix(".0")
        return "\n".join(["OneR", "", *lines, "", f"Correct for {right} of {wording.count(self.counts.sum(), 'row')}"])

    @property
    def branch_scores(self) -> Floats:
        return one_hot(self.answers(), len(self.schema.classes))

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.branch_scores[self.branches(data)]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        branch = int(self.branches(case)[0])
        counts = self.counts[branch]
        detail = "no training row was like this"
        if counts.any():
            detail = (
                f"correct for {wording.percent(counts.max() / counts.sum())} of {wording.count(counts.sum(), 'row')}"
            )
        term = Term(self.condition(branch), self._predict(case, run)[0], detail)
        return Explanation(f"Only {wording.quoted(self.schema[self.attribute].name)} is used.", self.outputs, [term])

    def branches(self, data: Dataset) -> Ints:
        return _branches(self.schema[self.attribute], self.cuts, data.columns[self.attribute])

    def answers(self) -> Codes:
        """A branch that no training row took is a tie, which goes to the first class."""
        return first_highest(self.counts, TOLERANCE)

    def shown(self) -> range:
        return range(len(self.counts) - (not self.counts[-1].any()))

    def condition(self, branch: int) -> str:
        attribute = self.schema[self.attribute]
        if branch == len(self.counts) - 1:
            return f"{attribute.name} is missing"
        if attribute.is_nominal:
            return wording.equals(attribute.name, attribute.values[branch])
        if not len(self.cuts):
            return f"{attribute.name} is known"
        cuts = self.cuts
        if attribute.has_whole_days:  # a cut at noon begins with the next day
            cuts = cuts + -cuts % wording.MILLISECONDS_PER_DAY
        if branch == len(cuts):
            return f"{attribute.name} >= {attribute.brief(cuts[-1])}"
        lower = f"{attribute.brief(cuts[branch - 1])} <= " if branch else ""
        return f"{lower}{attribute.name} < {attribute.brief(cuts[branch])}"
