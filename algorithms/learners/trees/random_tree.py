"""The member of a random forest. It scores only a few attributes in each node, so it sorts just those there."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Array, Codes, Dataset, Floats, Learner, Option, Run, stats
from algorithms.core.learner import Trainer
from algorithms.core.options import LARGEST_WHOLE
from algorithms.learners.trees.growers.random_tables import (
    DEPTH,
    END,
    FIRST_CHILD,
    HIGH,
    INPUT,
    LOW,
    MAP,
    NODE_FIELDS,
    NULL_BRANCH,
    START,
    Growing,
    RandomSpace,
    Ranked,
)
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.tree import LEAF, ONE_PER_LABEL, Tree, breadth_first
from algorithms.numerics.cut_points import midpoints
from algorithms.numerics.own_labels import without_own_labels
from algorithms.numerics.ranks import ranking

CASES_PER_PIECE = 1_000_000  # times attributes tried; some tens of milliseconds
HAIR = 2.0**-52  # of a number: about its last digit
TITLE = "Random tree"

Tried = Annotated[
    int | None,
    Option(
        "How many random attributes each node chooses from. None means log2 of the number of inputs, rounded down, "
        "plus 1.",
        low=1,
    ),
]
MinLeaf = Annotated[int, Option("The smallest number of rows in a leaf.", low=1, sweep=(1, 50))]
MaxDepth = Annotated[
    int | None, Option("The largest number of tests on a path from the root to a leaf. None means no limit.", low=1)
]


@dataclass(frozen=True, kw_only=True)
class RandomTree(Learner):
    """An unpruned tree that chooses each test from a few random attributes."""

    family = "Trees"
    reference = "Breiman (2001), Random forests"
    accepts = Accepts("both")

    tried: Tried = None
    min_leaf: MinLeaf = 1
    max_depth: MaxDepth = None

    def _fit(self, data: Dataset, run: Run) -> AnyTree:
        data = without_own_labels(data, run)
        return _Grower(self, data, run.part(0.2)).grow(data.weights, run.part(0.8))

    def trainer(self, data: Dataset, run: Run) -> Trainer:
        return _Grower(self, data, run).grow


class _Grower:
    """Replaces every number by its rank, once for all the trees."""

    def __init__(self, options: RandomTree, data: Dataset, run: Run) -> None:
        self.schema, inputs = data.schema.for_model, data.schema.inputs
        ranks = np.empty((len(inputs), len(data)), np.int32)

        def rank(place: int, _: Run) -> Floats:
            index = inputs[place]
            if self.schema[index].is_nominal:
                labels = len(self.schema[index].values)
                ranks[place] = np.where(data.known(index), data.columns[index], labels)
                return np.append(np.arange(labels), np.inf)
            ranked = ranking(data, index)
            ranks[place] = ranked.by_row(missing_rank=len(ranked.distinct))
            return np.append(ranked.distinct, np.inf)

        values = run.for_rows(len(data)).map(rank, range(len(inputs)))
        self.values, self.starts = np.concatenate([np.empty(0), *values]), np.cumsum([0, *map(len, values)])
        self.scale = 1.0
        if not self.schema.classes:
            _, deviation = stats.mean_and_deviation(data.target, data.weights)
            self.scale = math.ldexp(1.0, math.frexp(deviation)[1] - 1)  # a power of two changes no digit
        self.table = Ranked(
            ranks,
            ranks.T.copy(),
            np.diff(self.starts) - 1,
            np.array([self.schema[index].is_nominal for index in inputs], np.bool_),
            np.asarray(data.target / self.scale, np.float64),
            len(self.schema.classes),
            options.tried or len(inputs).bit_length(),
            float(options.min_leaf),
            options.max_depth or LARGEST_WHOLE,
        )

    def grow(self, weights: Floats, run: Run) -> AnyTree:
        from algorithms.learners.trees.growers import random_kernels

        table, random = self.table, run.random()
        rows, weights = np.flatnonzero(weights).astype(np.int32), np.array(weights)
        most_labels = int(table.levels[table.nominal].max(initial=0)) + 1
        space = RandomSpace.blank(len(rows), len(table.levels), table.classes, most_labels)
        nodes = np.empty((2 * len(rows), NODE_FIELDS), np.int32)
        sums = np.zeros((len(nodes), table.classes or 3))
        waiting, maps = np.zeros(len(nodes), np.int32), np.empty(0, np.int32)
        nodes[0, [START, END, DEPTH]] = 0, len(rows), 0
        size, height, mapped = 1, 1, 0
        while height:
            if len(maps) - mapped < most_labels:
                maps = np.append(maps, np.empty(len(maps) + 256 * most_labels, np.int32))
            draws = random.random(min(len(rows) * table.tried, 30_000) + 2 * len(table.levels) + 2)
            tree = Growing(rows, weights, nodes, sums, waiting, maps)
            size, height, mapped = random_kernels.grow_piece(
                table, tree, size, height, mapped, draws, CASES_PER_PIECE, space
            )
            run.progress(1 - nodes[waiting[height - 1], END] / len(rows) if height else 1)
        return self._model(nodes[:size], sums[:size], maps[:mapped].copy())

    def _model(self, nodes: Codes, sums: Floats, maps: Codes) -> AnyTree:
        order = breadth_first(nodes[:, FIRST_CHILD], 2 * (nodes[:, INPUT] != LEAF))
        nodes, sums = nodes.take(order, axis=0), sums.take(order, axis=0)
        place, label_start = nodes[:, INPUT], nodes[:, MAP].copy()
        tests = np.flatnonzero(place != LEAF)
        numeric = label_start[tests] == ONE_PER_LABEL
        cuts = nodes[tests[numeric]]
        low, high = (self.values[self.starts[cuts[:, INPUT]] + cuts[:, f]] for f in (LOW, HIGH))
        upper = np.full(len(nodes), np.inf)
        upper[1::2][numeric] = _between(low, high)
        tree = Tree(
            attribute=np.array([*self.schema.inputs, LEAF], np.int32)[place],
            branches=np.where(place == LEAF, np.int32(0), np.int32(2)),
            upper=upper,
            label_start=label_start,
            label_branch=maps,
            null_branch=nodes[:, NULL_BRANCH].copy(),
            counts=sums if self.schema.classes else sums[:, :1].copy(),
            null_is_label=True,
        )
        if self.schema.classes:
            return TreeModel(self.schema, tree, TITLE)
        return NumberTree(self.schema, tree, TITLE, sums[:, 1:2] * self.scale, sums[:, 2:] * self.scale)


def _between(low: Floats, high: Floats) -> Array:
    """A hair above the midpoint, so that a value on it goes left in any unit, however it was rounded.

    A test that parts only the nulls from the rest has no bound.
    """
    middle = midpoints(low, high)
    raised = np.where(middle == 0, 0, middle + HAIR * np.maximum(np.abs(low), np.abs(high)))
    return np.where(np.isinf(high), np.inf, np.where(raised < high, raised, middle))
