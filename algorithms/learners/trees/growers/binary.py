"""Grow the binary trees of CART and AID, in which every row takes exactly one path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from algorithms.core import Array, Bools, Codes, Column, Dataset, Floats, Ints, Run
from algorithms.core.arrays import divided
from algorithms.learners.trees.growers.binary_tables import (
    ENTROPY,
    GINI,
    MAP_START,
    NULL_BRANCH,
    PLACE,
    SCORE,
    SWAPPED,
    UPPER,
    VARIANCE,
    BinaryNodes,
    BinarySample,
    BinarySettings,
    BinarySpace,
)
from algorithms.learners.trees.growers.contest import GAIN_NAMES, Contest
from algorithms.learners.trees.growers.pieces import CELLS_PER_PIECE, Piece, grow_in_pieces
from algorithms.learners.trees.growers.stops import Stops
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.reshape import NodeTest, above, packed_maps
from algorithms.learners.trees.structure.surrogates import Surrogates, label_counts
from algorithms.learners.trees.structure.tree import FORK, LEAF, Tree
from algorithms.numerics.presorted import presort

Impurity = Literal["gini", "entropy", "variance"]
Stretch = tuple[int, int, int]  # a node's start and end in the sample, and its depth


@dataclass(frozen=True, eq=False, kw_only=True)
class Binary:
    """How to grow."""

    impurity: Impurity
    stops: Stops
    min_leaf: int = 1
    min_risk: float = 0.0  # as a share of the root's, like the next
    min_score: float = 0.0
    surrogates: int = 0
    null_is_label: bool = False
    ordinal: frozenset[int] = frozenset()
    class_scale: Floats | None = None
    also: Sequence[int] = ()  # further targets
    units: Floats | None = None  # by target: what it is divided by before deviances are added

    def contest(self, rows: Dataset, run: Run) -> Contest:
        return BinaryGrower(self, rows, run).contest()


class BinaryGrower:
    """Sorts the rows once, for the trees of all folds."""

    def __init__(self, method: Binary, data: Dataset, run: Run) -> None:
        self.method, self.schema, self._weights = method, data.schema, data.weights
        hidden = {i: (replace(data.schema[i], identifier=True), data.columns[i]) for i in method.also}
        predictors = data.with_fields(hidden)
        self._inputs = predictors.schema.inputs
        self._table, cases = presort(predictors, run, method.ordinal)
        self._order = cases.order[:-1]
        self._targets = data.matrix([] if data.schema.classes else [data.schema.require_target(), *method.also])
        self._units = 1.0 if method.units is None else method.units
        self._targets /= self._units
        # A power of two, which changes no digit and keeps squares from overflowing.
        self._scale = np.ldexp(1.0, int(np.frexp(np.abs(self._targets).max(initial=0))[1]) - 1)
        self._targets /= self._scale
        self._outputs = len(data.schema.classes) or self._targets.shape[1]
        self._summary = len(data.schema.classes) or 1 + 2 * self._outputs

    def grow(self, title: str, run: Run, among: Bools | None = None, lean: bool = False) -> tuple[AnyTree, Floats]:
        """The tree of these rows, and by node its test's gain as `Stops` takes it.

        Without `among` it has all rows, and uses the sorting up. A `lean` tree has no surrogates.
        """
        from algorithms.learners.trees.growers import binary_kernels

        sample = self._sample(among)
        settings, table = self._settings(sample)[0], self._table
        settings = settings._replace(surrogates=0) if lean else settings

        def grow_piece(stretch: Stretch) -> Piece[Stretch]:
            space = BinarySpace.blank(table, self._outputs)
            nodes = BinaryNodes.blank(
                stretch[1] - stretch[0], self._summary, settings.surrogates, len(space.by_label) - 1
            )
            nodes.waiting[0] = 0, *stretch
            size, height, mapped = binary_kernels.grow_piece(table, settings, sample, space, nodes, CELLS_PER_PIECE)
            unfinished = [(node, (start, end, depth)) for node, start, end, depth in nodes.waiting[:height].tolist()]
            arrays: list[Array] = [nodes.summaries[:size].copy(), nodes.tests[:size].copy(), nodes.maps[:mapped].copy()]
            return Piece(nodes.first_child[:size], 2 * (nodes.first_child[:size] > 0), arrays, unfinished)

        order, pieces = grow_in_pieces(grow_piece, [(0, len(sample.rows), 0)], lambda s: s[1] - s[0], run)
        mapped = 0
        for _, tests, maps in pieces:
            tests[:, :, MAP_START] += mapped
            mapped += len(maps)
        summaries, tests, maps = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
        return self._model(title, summaries[order], tests[order], maps)

    def contest(self) -> Contest:
        from algorithms.learners.trees.growers import binary_kernels

        sample, schema = self._sample(None), self.schema
        settings, risk, space = self._settings(sample)
        winner = binary_kernels.score_inputs(self._table, settings, sample, 0, len(sample.rows), risk, space)
        places, splits = np.flatnonzero(space.found[:, SCORE]), []
        for place in places.tolist():
            index, null_branch = self._inputs[place], int(space.found[place, NULL_BRANCH])
            if self._table.sorted_line[place] >= 0:
                splits.append(NodeTest.cut(schema, index, space.found[place, UPPER], null_branch))
            else:
                sides = space.maps[space.map_starts[place] : space.map_starts[place + 1]]
                splits.append(NodeTest(index, 2, None, sides, null_branch))
        gains = space.found[places, SCORE] / (space.node[:-1].sum() if schema.classes else risk)
        name = "M²" if self.method.also else GAIN_NAMES[self.method.impurity]
        meaning = (
            "How much the split lowers the impurity."
            if schema.classes
            else "The share of the node's squared error that the split explains."
        )
        return Contest(
            splits,
            gains,
            [Column(name, gains, "number", meaning)],
            None if winner == LEAF else self._inputs[winner],
            f"The highest {name} wins.",
            self.method.impurity,
            self._inputs,
            self.method.ordinal,
            targets=self._targets,
            class_scale=self.method.class_scale,
        )

    def _sample(self, among: Bools | None) -> BinarySample:
        size, order = len(self._weights), self._order
        rows = np.arange(size) if among is None else np.flatnonzero(among)
        if among is not None:
            order = np.empty((len(order), len(rows)), np.int64)
            for line, entries in zip(order, self._order, strict=True):
                np.compress(among[entries & (1 << self._table.case_bits) - 1], entries, out=line)
        residuals, votes = np.empty(self._targets.shape), np.empty(size, np.int8)
        return BinarySample(rows, order, np.empty_like(rows), self._targets, self._weights.copy(), residuals, votes)

    def _settings(self, sample: BinarySample) -> tuple[BinarySettings, float, BinarySpace]:
        """With the root's risk, and scratch space that holds its sums."""
        from algorithms.learners.trees.growers import binary_kernels

        method, weights = self.method, self._weights
        whole = method.class_scale is None and (weights % 1 == 0).all() and weights.sum() < len(self._table.xlog2x)
        settings = BinarySettings(
            {"gini": GINI, "entropy": ENTROPY, "variance": VARIANCE}[method.impurity],
            np.ones(self._outputs) if method.class_scale is None else method.class_scale,
            bool(whole),
            bool((weights == 1).all()),
            float(method.stops.min_split),
            float(method.min_leaf),
            method.stops.depth_limit,
            0.0,
            0.0,
            min(method.surrogates, max(len(self._inputs) - 1, 0)),
            method.null_is_label,
        )
        space, summary = BinarySpace.blank(self._table, self._outputs), np.zeros(self._summary)
        risk = binary_kernels.summarise(self._table, settings, sample, sample.rows, space.node, summary)
        return settings._replace(min_risk=method.min_risk * risk, min_score=method.min_score * risk), risk, space

    def _model(self, title: str, summaries: Floats, tests: Floats, maps: Codes) -> tuple[AnyTree, Floats]:
        method, schema, scores = self.method, self.schema, tests[:, 0, SCORE]
        tree = self._tree(summaries if schema.classes else summaries[:, :1].copy(), tests, maps)
        if schema.classes:
            model = TreeModel(schema, tree, title, by_gini=method.impurity == "gini", class_scale=method.class_scale)
            return model, divided(scores, model.masses.sum(axis=1), 0)
        means, deviances = np.hsplit(summaries[:, 1:], 2)
        deviations = np.sqrt(deviances / summaries[:, :1]) * self._scale * self._units
        also = tuple(schema[index].name for index in method.also)
        numbers = NumberTree(
            schema, tree, title, means * self._scale * self._units, deviations, also=also, units=method.units
        )
        return numbers, divided(scores, deviances.sum(axis=1), 0)

    def _tree(self, counts: Floats, tests: Floats, maps: Codes) -> Tree:
        attribute = np.array([*self._inputs, LEAF], np.int32)[tests[:, :, PLACE].astype(np.int64)]
        starts, maps = self._with_ordinal_maps(attribute, tests, maps)
        labels, is_test = label_counts(self.schema)[attribute], attribute[:, 0] != LEAF
        upper = np.full(len(counts), np.inf)
        upper[1::2] = np.where(labels[is_test, 0], np.inf, tests[is_test, 0, UPPER])
        node, rank = np.nonzero(attribute[:, 1:] != LEAF)
        others = node, rank + 1
        surrogates = Surrogates(
            node.astype(np.int32),
            attribute[others],
            tests[:, :, UPPER][others],
            (tests[:, :, SWAPPED][others] > 0) & (labels[others] == 0),
            *packed_maps(starts[others], labels[others], maps),
            tests[:, :, SCORE][others],
        )
        return Tree(
            attribute[:, 0].copy(),
            2 * is_test.astype(np.int32),
            upper,
            *packed_maps(starts[:, 0], labels[:, 0], maps),
            np.where(is_test, tests[:, 0, NULL_BRANCH], FORK).astype(np.int32),
            counts,
            self.method.null_is_label,
            surrogates,
        )

    def _with_ordinal_maps(self, attribute: Array, tests: Floats, maps: Codes) -> tuple[Ints, Codes]:
        """Where each test's map starts, once the cuts through ordinal labels are maps too."""
        starts, more, mapped = tests[:, :, MAP_START].astype(np.int64), [maps], len(maps)
        for node, rank in np.argwhere(np.isin(attribute, list(self.method.ordinal))).tolist():
            swapped = rank > 0 and tests[node, rank, SWAPPED] > 0
            more.append(above(self.schema, attribute[node, rank], tests[node, rank, UPPER]) ^ np.int32(swapped))
            starts[node, rank], mapped = mapped, mapped + len(more[-1])
        return starts, np.concatenate(more)
