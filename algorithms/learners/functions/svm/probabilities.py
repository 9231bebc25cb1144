"""How far the machines' outputs can be trusted, learnt from rows that they did not see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Floats, Run
from algorithms.core.blocks import Fold
from algorithms.learners.functions.scaled import ScaledRows
from algorithms.learners.functions.svm.machine import coupled, leads_of
from algorithms.learners.functions.svm.solver import Solver
from algorithms.numerics.platt import softened_classes

SLOPES = (0.01, 100.0)  # above 0, so that the likelier class of a pair is always on its own side of the boundary
MOST_JUDGED = 2000  # rows of one fold
MOST_LEADS = 1_000_000  # in one fold


class _HeldOut(NamedTuple):
    leads: Floats
    wanted: Floats  # rows by classes, times the row's weight


def learnt_slope(rows: ScaledRows, solver: Solver, folds: Sequence[Fold], run: Run) -> float:
    """The slope of least log loss; 1 if no fold can judge it."""
    from scipy.optimize import minimize_scalar

    judged = run.map(lambda fold, fold_run: _held_out(rows, solver, fold, fold_run), folds, quiet=True)
    parts = [part for part in judged if part is not None]
    if not parts:
        return 1.0

    def loss(log_slope: float) -> float:
        total = 0.0
        for part in parts:
            run.check()
            total -= float((part.wanted * np.log(coupled(part.leads, np.exp(log_slope)) + 1e-300)).sum())
        return total

    bounds = float(np.log(SLOPES[0])), float(np.log(SLOPES[1]))
    return float(np.exp(minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-6}).x))


def _held_out(rows: ScaledRows, solver: Solver, fold: Fold, run: Run) -> _HeldOut | None:
    present, labels = np.unique(rows.target[fold.training], return_inverse=True)
    classes, test = len(present), fold.test[np.isin(rows.target[fold.test], present)]
    if classes < 2 or not len(test):
        return None
    test = run.random().permutation(test)[: min(MOST_JUDGED, MOST_LEADS // classes**2)]
    machine = solver.solve(rows.inputs[fold.training], labels, rows.weights[fold.training], classes, run)
    outputs = [machine.outputs(rows.inputs[test[block]]) for block in run.blocks(len(test), 128)]
    actual = rows.target[test]
    wanted = softened_classes(np.searchsorted(present, actual), classes, np.bincount(rows.target)[actual])
    return _HeldOut(leads_of(np.vstack(outputs), classes), wanted * rows.weights[test, None])
