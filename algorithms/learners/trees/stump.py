import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Accepts, Array, Codes, Dataset, Floats, Learner, Run, cross_table, stats
from algorithms.core.learner import Trainer
from algorithms.learners.trees.growers.sorted_column import SortedColumn, sorted_column
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL, Tree
from algorithms.numerics.cut_points import midpoints

TITLE = "Decision stump"
TOLERANCE = 1e-11  # of the total weight: a later test must win by more than rounding
NULL_BRANCH = 2


@dataclass(frozen=True, kw_only=True)
class DecisionStump(Learner):
    """A tree with one test, and a third branch for missing values. It is often used in boosting."""

    family = "Trees"
    accepts = Accepts("both")

    def _fit(self, data: Dataset, run: Run) -> AnyTree:
        return StumpSearch(data, run.part(0.8)).fit(data.weights, run.part(0.2))

    def trainer(self, data: Dataset, run: Run) -> Trainer:
        search, afresh = StumpSearch(data, run), super().trainer(data, run)
        # A row that is left out must have no say in where the cut lies.
        return lambda weights, member_run: (search.fit if weights.all() else afresh)(weights, member_run)


class StumpSearch:
    """Sorts the rows once, and then fits a stump for any weights in one pass. Boosting keeps one for all rounds.

    search = StumpSearch(data, run)     # every row has a target
    model = search.fit(weights, run)    # as DecisionStump on data.with_weights(weights)
    """

    def __init__(self, data: Dataset, run: Run) -> None:
        self._data = data
        numeric = data.schema.numeric_inputs
        columns = run.for_rows(len(data)).map(lambda index, _: sorted_column(data, index), numeric)
        self._sorted = dict(zip(numeric, columns, strict=True))

    def fit(self, weights: Floats, run: Run) -> AnyTree:
        data, weights = self._data, np.array(weights, dtype=np.float64)
        criterion = _Entropy(data, weights) if data.schema.classes else _SquaredError(data, weights)
        attribute, place, least = LEAF, -1, math.inf
        for index in data.schema.inputs:
            run.check()
            if index in self._sorted:
                column = self._sorted[index]
                null_cost = float(criterion.cost(criterion.sums(column.nulls))) if len(column.nulls) else 0.0
                best, cost = criterion.best_cut(column, least - null_cost)
                cost += null_cost
            else:
                best, cost = criterion.best_label(index)
            if best >= 0 and cost < least - criterion.tolerance:
                attribute, place, least = index, best, cost
        return self._model(attribute, place, weights)

    def _model(self, attribute: int, place: int, weights: Floats) -> AnyTree:
        """`place` is the label that is tested, or the last sorted place left of the cut."""
        data, schema = self._data, self._data.schema
        nodes = 1 if attribute == LEAF else 4
        upper, label_branch = np.full(nodes, np.inf), np.empty(0, np.int32)
        branch = np.zeros(len(data), np.int32)
        if attribute != LEAF:
            column = data.columns[attribute]
            if attribute in self._sorted:
                upper[1] = midpoints(*column[self._sorted[attribute].rows[place : place + 2]])
                branch += column > upper[1]
            else:
                label_branch = (np.arange(len(schema[attribute].values)) != place).astype(np.int32)
                branch += column != place
            branch[~data.known(attribute)] = NULL_BRANCH
        labels = data.target if schema.classes else np.zeros(len(data), np.int32)
        counts = cross_table(branch, labels, weights, (3, len(schema.classes) or 1))

        def by_node(root: int, leaf: int) -> Codes:
            return np.array([root, leaf, leaf, leaf] if nodes > 1 else [leaf], dtype=np.int32)

        tree = Tree(
            attribute=by_node(attribute, LEAF),
            branches=by_node(3, 0),
            upper=upper,
            label_start=by_node(0 if len(label_branch) else ONE_PER_LABEL, ONE_PER_LABEL),
            label_branch=label_branch,
            null_branch=by_node(NULL_BRANCH, FORK),
            counts=np.vstack([counts.sum(axis=0), counts])[:nodes],
            null_is_label=True,
        )
        if schema.classes:
            return TreeModel(schema.for_model, tree, TITLE)
        parts = [weights, *(weights * (branch == side) for side in range(nodes - 1))]
        moments = np.array([stats.mean_and_deviation(data.target, part if part.any() else weights) for part in parts])
        return NumberTree(schema.for_model, tree, TITLE, moments[:, :1].copy(), moments[:, 1:].copy())


class _Criterion:
    """Scores groups of rows from sums that can be added and subtracted. The least total cost wins."""

    def __init__(self, data: Dataset, weights: Floats) -> None:
        self.data, self.weights = data, weights
        self.tolerance = TOLERANCE * float(weights.sum())

    def grouped_sums(self, rows: Array | slice, groups: Array, count: int) -> Floats:
        raise NotImplementedError

    def cost(self, sums: Floats) -> Floats:
        raise NotImplementedError

    def best_cut(self, column: SortedColumn, ceiling: float) -> tuple[int, float]:
        """The last place left of the best cut, or -1, and the cost of its two sides."""
        raise NotImplementedError

    def sums(self, rows: Array) -> Floats:
        sums: Floats = self.grouped_sums(rows, np.zeros(len(rows), np.int32), 1)[0]
        return sums

    def best_label(self, index: int) -> tuple[int, float]:
        sums = self.grouped_sums(slice(None), self.data.columns[index] + 1, len(self.data.schema[index].values) + 1)
        place, cost = self.best_side(sums[1:], sums[1:].sum(axis=0))
        return place, cost + float(self.cost(sums[0]))

    def best_side(self, sides: Floats, total: Floats) -> tuple[int, float]:
        if not len(sides):
            return -1, math.inf
        costs = self.cost(sides) + self.cost(total - sides)
        best = int(np.argmax(costs <= costs.min() + self.tolerance))
        return best, float(costs[best])


class _Entropy(_Criterion):
    def grouped_sums(self, rows: Array | slice, groups: Array, count: int) -> Floats:
        return cross_table(groups, self.data.target[rows], self.weights[rows], (count, len(self.data.schema.classes)))

    def cost(self, sums: Floats) -> Floats:
        cost: Floats = (stats.xlog2x(sums.sum(axis=-1)) - stats.xlog2x(sums).sum(axis=-1)) * math.log(2)
        return cost

    def best_cut(self, column: SortedColumn, ceiling: float) -> tuple[int, float]:
        from algorithms.learners.trees.growers.stump_kernels import least_entropy_cut

        classes, bit = len(self.data.schema.classes), math.log(2)
        place, bits = least_entropy_cut(column, self.weights, classes, ceiling / bit, self.tolerance / bit)
        return place, bits * bit


class _SquaredError(_Criterion):
    """Leaves out the sum of squares, which is the same for every test."""

    def __init__(self, data: Dataset, weights: Floats) -> None:
        super().__init__(data, weights)
        mean, deviation = stats.mean_and_deviation(data.target, weights)
        self.moments = np.array([weights, weights * ((data.target / 2 - mean / 2) / (deviation or 1))])

    def grouped_sums(self, rows: Array | slice, groups: Array, count: int) -> Floats:
        return np.column_stack([np.bincount(groups, moment[rows], count) for moment in self.moments]).astype(float)

    def cost(self, sums: Floats) -> Floats:
        weight, total = sums[..., 0], sums[..., 1]
        cost: Floats = -total * np.divide(total, weight, out=np.zeros(np.shape(weight)), where=weight > self.tolerance)
        return cost

    def best_cut(self, column: SortedColumn, ceiling: float) -> tuple[int, float]:
        places = np.flatnonzero(column.rises)
        if not len(places):
            return -1, math.inf
        running = np.cumsum(self.moments.take(column.rows, axis=1), axis=1)
        best, cost = self.best_side(running.take(places, axis=1).T, running[:, -1])
        return int(places[best]), cost
