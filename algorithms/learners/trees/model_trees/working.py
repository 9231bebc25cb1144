"""Why M5 split and pruned as it did, worked out in plain numpy when someone asks."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Floats, Ints, Run, stats
from algorithms.core.wording import exact, percent
from algorithms.learners.trees.growers.contest import Contest, Reductions
from algorithms.learners.trees.growers.growth import Growth, Ruling
from algorithms.learners.trees.model_trees.arrays import Limits
from algorithms.learners.trees.model_trees.builder import handicap
from algorithms.learners.trees.model_trees.encoding import Encoding
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.numerics.cut_points import midpoints


@dataclass(frozen=True, eq=False)
class EstimateRuling(Ruling):
    """The arrays are by node of the model, whose `estimates` are the errors as a leaf."""

    model: ModelTree
    place: Ints  # the grown node that it was
    subtree_estimates: Floats  # NaN where it never had a subtree


@dataclass(frozen=True, eq=False)
class Working:
    model: ModelTree
    grown: ModelTree
    limits: Limits
    subtree_estimates: Floats | None  # by node of the model, if it was pruned; NaN where it never had a subtree

    def growth(self, rows: Dataset) -> Growth:
        tree, grown = self.model.tree, self.grown.tree
        place = np.zeros(len(tree), np.int64)
        for level in tree.levels[1:]:
            parents = tree.parent[level]
            branches = np.arange(level.start, level.stop) - tree.first_child[parents]
            place[level] = grown.first_child[place[parents]] + branches
        rulings = [] if self.subtree_estimates is None else [EstimateRuling(self.model, place, self.subtree_estimates)]
        return Growth(self.model, self.grown, rows, self._contest, self._why_leaf, place, place, rulings)

    @property
    def _encoding(self) -> Encoding:
        return self.model.equations.terms.encoding

    def _why_leaf(self, node: int) -> str:
        deviations = self.grown.deviations[:, 0]
        if self.grown.tree.weight[node] < self.limits.node:
            return f"It has fewer than min_leaf={exact(self.limits.node)} rows."
        if deviations[node] <= self.limits.deviation * deviations[0]:
            return (
                f"Its standard deviation is below {percent(self.limits.deviation, 0)} of the standard deviation of "
                "all the rows."
            )
        return ""

    def _scan(self, rows: Dataset, index: int) -> Reductions:
        values, places = np.unique(self._encoding.numbers(rows, index), return_inverse=True)
        mean, deviation = stats.mean_and_deviation(rows.target, rows.weights)
        offsets = (rows.target - mean) / (deviation or 1)
        running = np.cumsum([np.bincount(places, rows.weights * offsets**power) for power in range(3)], axis=1)
        left, right, total = running[:, :-1], running[:, -1:] - running[:, :-1], running[0, -1]
        spread = sum(np.sqrt(np.abs(weight * squares - moment**2)) for weight, moment, squares in (left, right))
        admissible = np.minimum(left[0], right[0]) >= max(self.limits.side, self.limits.side_share * total)
        cuts, amounts = midpoints(values[:-1], values[1:]), deviation * (1 - spread / total)
        return Reductions(cuts[admissible], amounts[admissible], self._encoding.ranks[index])

    def _contest(self, rows: Dataset, run: Run) -> Contest:
        splits, reductions, handicaps = [], [], []
        for index in rows.schema.inputs:
            run.check()
            scan, ranks = self._scan(rows, index), self._encoding.ranks[index]
            if len(scan.cuts):
                cut = float(scan.cuts[scan.amounts.argmax()])
                present = np.isin(np.arange(len(ranks)), self._encoding.filled_column(rows, index))
                branch = np.where(present, ranks > cut, -1).astype(np.int32)
                splits.append(
                    NodeTest(index, 2, label_branch=branch) if len(ranks) else NodeTest.cut(rows.schema, index, cut)
                )
                reductions.append(scan.amounts.max())
                handicaps.append(handicap(ranks))
        merit = np.multiply(reductions, np.exp(-np.array(handicaps) / rows.weights.sum()))
        columns = [Column("SDR", reductions, "number", "How much the split lowers the standard deviation.")]
        if any(handicaps):
            columns.append(
                Column(
                    "Discounted",
                    merit,
                    "number",
                    "Corrected for the number of labels, because many labels make a split of few rows look too good.",
                )
            )
        winner = splits[int(merit.argmax())].attribute if splits else None
        rule = "The split that lowers the standard deviation most wins."
        details = partial(self._scan, rows)
        return Contest(splits, merit, columns, winner, rule, "variance", rows.schema.inputs, details=details)
