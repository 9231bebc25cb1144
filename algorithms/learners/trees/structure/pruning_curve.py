"""The nested subtrees that cost-complexity pruning chose among."""

from dataclasses import dataclass

from algorithms.core import Floats, Ints, Stored, require, require_shape


@dataclass(frozen=True, eq=False)
class PruningCurve(Stored, tag="pruning-curve"):
    """From the root alone to the largest tree. Errors are relative to the root's in training."""

    complexity: Floats  # the least at which this subtree is the best
    leaves: Ints
    training: Floats
    judged: Floats  # on rows that the tree did not grow on; empty if there were none
    standard_error: Floats
    chosen: int
    judge: str  # where those rows came from
    se: float  # by how many standard errors the chosen tree could be worse than the best

    def check(self) -> None:
        for array in (self.complexity, self.leaves, self.training):
            require_shape(array, (self.leaves.size,), "the pruning curve")
        for array in (self.judged, self.standard_error):
            require_shape(array, (self.leaves.size if self.judged.size else 0,), "the pruning curve")
        require(0 <= self.chosen < self.leaves.size, "the pruning curve")
