"""Whether the branches of a tree's tests differ in the target by more than chance."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, shares
from algorithms.learners.trees.structure.model import AnyTree


@dataclass(frozen=True, eq=False)
class SplitTests:
    """By node: χ² of branches against classes, or F for a number. A leaf has p = 1."""

    name: str
    statistic: Floats
    freedom: Floats
    p: Floats


def split_tests(model: AnyTree) -> SplitTests:
    from scipy.special import chdtrc, fdtrc

    tree = model.tree
    freedom = np.maximum(tree.of_children(tree.weight > 0) - 1, 0)
    if model.schema.classes:
        counts = tree.counts[:]
        expected = tree.weight[:, None] * shares(counts)[tree.parent]
        cells = np.divide(np.square(counts - expected), expected, out=np.zeros_like(expected), where=expected > 0)
        statistic = tree.of_children(cells.sum(axis=1))
        freedom *= np.maximum(np.count_nonzero(counts, axis=1) - 1, 0)
        return SplitTests("χ²", statistic, freedom, np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1))
    deviance = model.impurity()
    within, spare = tree.of_children(deviance), tree.weight - freedom - 1
    testable = (freedom > 0) & (spare > 0) & (deviance > within)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = np.where(testable, (deviance - within) / freedom / (within / spare), 0)
    p = fdtrc(np.maximum(freedom, 1), np.where(testable, spare, 1), statistic)
    return SplitTests("F", statistic, freedom, np.where(np.isinf(statistic), 0, p))
