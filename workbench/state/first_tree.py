"""Halve the wait for the very first tree. Numba compiles on one core, so a second process takes half of the kernels.

Run as a module, this compiles the kernels that prune a tree and predict with it.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from algorithms.core import Learner, Run
from algorithms.core.rehearsal import ROWS, learner_types, made_up


@contextmanager
def compiling_beside(learner: Learner, run: Run) -> Iterator[None]:
    """While the caller compiles the kernel that grows C45's tree. The other process has ended afterwards."""
    uses_c45 = any(kind.__name__ == "C45" for kind in learner_types(learner))
    if not uses_c45 or run.jobs == 1 or not _is_first_run():
        yield
        return
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], env=environment, stderr=subprocess.DEVNULL):
        yield


def _is_first_run() -> bool:
    from algorithms.core.jit import awaits_cache
    from algorithms.learners.trees.growers.multiway_kernels import grow_piece

    return awaits_cache(grow_piece)


def compile_without_growing() -> None:
    from algorithms.learners.trees.growers.multiway_grower import Draft, freeze
    from algorithms.learners.trees.pruning.pessimistic import prune_in_place
    from algorithms.numerics.presorted import presort

    data, run = made_up("class", ROWS), Run(on_warning=None)
    table, _ = presort(data, run)
    leaf = Draft.leaf(data.class_counts())
    prune_in_place(leaf, table, data.weights, 0.25, True, run)
    tree = freeze(leaf, table, data.schema)
    tree.mix(data, leaf.counts, run)
    tree.visits(data)


if __name__ == "__main__":
    compile_without_growing()
