"""Why pruning kept or cut a subtree: the figures that it compared."""

from dataclasses import dataclass

from algorithms.core import Bools, Floats, Ints
from algorithms.learners.trees.growers.growth import Ruling
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.significance import SplitTests

KEEP, CUT, RAISE = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Weighing(Ruling):
    """One pass of pruning. The arrays are by grown node."""

    title: str
    measure: str
    rule: str
    grown: AnyTree
    costs: Floats  # nodes by KEEP, CUT and perhaps RAISE; NaN where the pass has nothing to say
    choice: Ints
    weight: Floats
    # The node whose branches make up the subtree, with the cost that each came to; -1 lists none.
    branches_of: Ints
    settled: Floats


@dataclass(frozen=True, eq=False)
class SignificanceRuling(Ruling):
    grown: AnyTree
    tests: SplitTests
    alpha: float
    ends: Bools
