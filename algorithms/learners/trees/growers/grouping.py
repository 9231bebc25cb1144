"""One attribute in one node of CHAID: its categories, how they merge, and how significant the result is."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.core import Codes, Floats, Ints, Run, Schema
from algorithms.learners.trees.growers.chaid_tables import JOINED, KEPT
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.learners.trees.structure.tree import FORK
from algorithms.numerics.binning import interval_labels

PAIRS_PER_CALL = 200_000


@dataclass(frozen=True, eq=False)
class Predictor:
    """An input as categories. The nulls are the last of them."""

    index: int
    categories: int
    is_ordinal: bool
    cuts: Floats | None  # of a number

    def names(self, schema: Schema) -> tuple[str, ...]:
        attribute = schema[self.index]
        return (*(attribute.values if self.cuts is None else interval_labels(attribute, self.cuts)), "missing")


@dataclass(frozen=True, eq=False)
class Grouping:
    predictor: Predictor
    present: Ints  # the categories that the node has; merges count positions in this
    steps: Floats  # as in `Groups`
    statistic: float
    freedom: float
    log_p: float
    log_adjusted: float

    @staticmethod
    def of(
        predictor: Predictor, sums: Floats, is_number: bool, merge_alpha: float, min_leaf: int, bonferroni: bool,
        run: Run,
    ) -> "Grouping":  # fmt: skip
        """`sums` has a line for every category, as in `Groups`."""
        from algorithms.learners.trees.growers.chaid_kernels import Groups, merge_some

        present = sums[:, 0].nonzero()[0]
        size, has_nulls = len(present), bool(sums[-1, 0])
        groups = Groups.of(sums.take(present, axis=0), is_number, predictor.is_ordinal, size - 1 if has_nulls else -1)
        merges, (statistic, freedom, log_p) = -1, [math.nan] * 3
        while math.isnan(freedom):
            run.check()
            rounds = 1 + PAIRS_PER_CALL // size
            merges, (statistic, freedom, log_p) = merge_some(
                groups, merges, math.log(merge_alpha), float(min_leaf), rounds
            )
        ways = log_ways(size, size - merges, predictor.is_ordinal, has_nulls) if bonferroni else 0.0
        return Grouping(predictor, present, groups.steps[:merges], statistic, freedom, log_p, log_p + ways)

    @property
    def groups(self) -> int:
        return len(self.present) - len(self.steps)

    def branch_of_category(self) -> Codes:
        """-1 for one that the node does not have."""
        group = np.arange(len(self.present))
        for kept, joined in self.steps[::-1, [KEPT, JOINED]].astype(np.int64).tolist():
            group[joined] = group[kept]
        branches = np.full(self.predictor.categories, -1, np.int32)
        branches[self.present] = np.unique(group, return_inverse=True)[1]
        return branches

    def split(self) -> NodeTest:
        """An absent category between ordered ones goes with the next higher. Without nulls to learn from, they fork."""
        predictor, branches = self.predictor, self.branch_of_category()
        null_branch, seen = max(int(branches[-1]), FORK), np.flatnonzero(branches[:-1] >= 0)
        if not predictor.is_ordinal:
            return NodeTest(predictor.index, self.groups, None, branches[:-1], null_branch)
        filled = branches[np.append(seen, seen[-1])[np.searchsorted(seen, np.arange(len(branches) - 1))]]
        if predictor.cuts is None:
            return NodeTest(predictor.index, self.groups, None, filled, null_branch)
        uppers = np.full(self.groups, np.inf)
        uppers[: filled[-1]] = predictor.cuts[np.flatnonzero(np.diff(filled))]
        return NodeTest(predictor.index, self.groups, uppers, None, null_branch)


@lru_cache(maxsize=4096)
def log_ways(categories: int, groups: int, is_ordinal: bool, has_nulls: bool) -> float:
    """Bonferroni's multiplier: the number of ways to make so many groups."""
    if groups < 2:
        return 0.0
    if is_ordinal and has_nulls:
        return math.log(math.comb(categories - 2, groups - 2) + groups * math.comb(categories - 2, groups - 1))
    if is_ordinal:
        return math.log(math.comb(categories - 1, groups - 1))
    stirling = np.append(0.0, np.full(groups, -np.inf))  # S(n, 0), S(n, 1), … for n = 0, 1, …
    multipliers = np.log(np.arange(1, groups + 1))
    for _ in range(categories):
        stirling[1:], stirling[0] = np.logaddexp(stirling[:-1], stirling[1:] + multipliers), -np.inf
    return float(stirling[groups])
