"""The second process is of use only if it compiles the very kernels that training asks for."""

from algorithms import C45
from algorithms.learners.trees.pruning.pessimistic_kernels import prune_piece
from algorithms.learners.trees.structure.predict_kernels import exchange, trace
from tests.support import mixed, quiet
from workbench.state import first_tree


def test_a_tree_of_one_leaf_needs_the_same_kernels_as_a_grown_one():
    model = C45().fit(mixed(), quiet())
    model.explain(mixed(), 0, quiet())
    needed = [list(kernel.signatures) for kernel in (prune_piece, exchange, trace)]
    first_tree.compile_without_growing()
    assert all(needed)
    assert [kernel.signatures for kernel in (prune_piece, exchange, trace)] == needed


def test_no_process_starts_once_the_tree_has_been_compiled(monkeypatch):
    started = []
    monkeypatch.setattr(first_tree.subprocess, "Popen", lambda *arguments, **_: started.append(arguments))
    C45().fit(mixed(), quiet())
    with first_tree.compiling_beside(C45(), quiet(jobs=2)):
        assert not started
