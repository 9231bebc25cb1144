"""The splits that competed for a node, and the scan over one attribute's cuts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core import Array, Column, Dataset, Floats, Ints, cross_table, shares, stats
from algorithms.learners.trees.growers.grouping import Grouping
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.numerics.cut_points import ValueTable

GAIN_NAMES = {"entropy": "Gain", "gini": "Gini gain", "variance": "η²"}


class Reductions(NamedTuple):
    """How much each admissible cut of one attribute lowers the standard deviation."""

    cuts: Floats  # those of labels lie between ranks
    amounts: Floats
    ranks: Array  # by label; empty for a number


class CutGains(NamedTuple):
    """What every cut of one attribute would gain."""

    values: Array  # the distinct ones, rising; a cut follows each but the last
    gains: Floats
    running: Floats | None  # values by classes: the weight up to each value


@dataclass(frozen=True, eq=False)
class Contest:
    """Each attribute's best split, scored by the learner's own code."""

    splits: Sequence[NodeTest]
    merit: Floats  # by split: the figure that ranks them
    columns: Sequence[Column]  # by split: the learner's figures
    winner: int | None  # an attribute
    rule: str
    impurity: Literal["entropy", "gini", "variance"]
    inputs: Sequence[int]  # the attributes that could take part
    ordinal: Collection[int] = ()
    details: Callable[[int], Grouping | Reductions] | None = None  # how an attribute's split was found, if not by gain
    targets: Floats | None = None  # for a scan: rows by numeric targets, in comparable units
    class_scale: Floats | None = None

    def ranking(self) -> Ints:
        has_lost = np.array([split.attribute != self.winner for split in self.splits])
        return np.lexsort([-self.merit, has_lost])

    def split_of(self, attribute: int) -> NodeTest | None:
        return next((split for split in self.splits if split.attribute == attribute), None)


def cut_gains(contest: Contest, rows: Dataset, index: int) -> CutGains | None:
    """Of a number or of ordinal labels, among the rows with a value. None if there is no cut."""
    has_value = ~np.isnan(rows.numbers(index))
    known = rows.take(has_value)
    if not len(known):
        return None
    if contest.impurity == "variance" and contest.targets is not None:
        values, places = np.unique(known.numbers(index), return_inverse=True)
        scan = CutGains(values, _explained(contest.targets[has_value], known.weights, places), None)
    else:
        table = ValueTable.of(known, index, by_class=True)
        running = np.cumsum(table.counts, axis=0)
        masses = running if contest.class_scale is None else running * contest.class_scale
        scan = CutGains(table.values, _removed(masses, contest.impurity), running)
    return scan if len(scan.values) > 1 else None


def textbook_measures(splits: Sequence[NodeTest], rows: Dataset) -> Floats:
    """By split: gain, split info, gain ratio, the entropy and Gini that are left, Gini gain and χ², a line each."""
    figures, total = np.zeros((7, len(splits))), rows.weights.sum()
    for place, split in enumerate(splits):
        table = cross_table(split.taken(rows), rows.target, rows.weights, (split.branches, len(rows.schema.classes)))
        sizes, known = table.sum(axis=1), table.sum(axis=0)
        entropy, gini = shares(sizes) @ stats.entropy(table), shares(sizes) @ stats.gini(table)
        gain, gini_gain = np.array([stats.entropy(known) - entropy, stats.gini(known) - gini]) * sizes.sum() / total
        split_info = stats.entropy(np.append(sizes, max(total - sizes.sum(), 0)))
        ratio = gain / split_info if split_info else 0
        figures[:, place] = gain, split_info, ratio, entropy, gini, gini_gain, stats.chi_square(table)
    return figures


def _removed(running: Floats, impurity: str) -> Floats:
    measure = stats.gini if impurity == "gini" else stats.entropy
    left, total = running[:-1], running[-1:]
    remaining = sum(side.sum(axis=1) * measure(side) for side in (left, np.maximum(total - left, 0)))
    gains: Floats = measure(total) - remaining / total.sum()
    return gains


def _explained(targets: Floats, weights: Floats, places: Ints) -> Floats:
    weights = shares(weights)
    distances = targets - weights @ targets
    below = np.cumsum(np.bincount(places, weights))[:-1]
    between = sum(np.cumsum(np.bincount(places, weights * column))[:-1] ** 2 for column in distances.T)
    scale = below * (1 - below) * (weights @ np.square(distances)).sum()
    explained: Floats = np.divide(between, scale, out=np.zeros(len(below)), where=scale > 0)
    return explained
