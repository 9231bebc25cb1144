"""The calls into scikit-learn. None draws random numbers, since its solvers share one generator among threads."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Array, Floats, KauriError, Run
from algorithms.learners.functions.svm.machine import (
    KernelMachine,
    LinearMachine,
    Machine,
    SvmKernel,
    output_count,
    pairs_of,
)

USUAL = {"tol": 1e-3, "max_iter": 10_000_000}  # libsvm's own; scikit-learn would set no limit
FINE = {"tol": 1e-7, "max_iter": 99_999}  # tried first on few rows, so that rounding in the inputs leaves no trace
FEW_ROWS = 200
EARLY_END = rf"Solver terminated early \(max_iter=({FINE['max_iter']}|{USUAL['max_iter']})\)"
INTERCEPT_SCALING = 10.0  # liblinear penalises the intercept too, but only by 1 / 10²


@dataclass(frozen=True)
class Solver:
    kernel: SvmKernel
    cost: float
    epsilon: float
    squared: bool  # liblinear, with squared penalties

    def solve(self, inputs: Floats, target: Array, weights: Floats, classes: int, run: Run) -> Machine:
        """`classes` is 0 for a number. Otherwise each of them occurs in the target."""
        if classes == 1:
            return LinearMachine(np.empty(0), np.empty((inputs.shape[1], 0)))
        if not inputs.shape[1]:  # the libraries need a column
            blank = Solver(SvmKernel("linear"), self.cost, self.epsilon, squared=True)
            constant = blank.solve(np.zeros((len(inputs), 1)), target, weights, classes, run)
            return LinearMachine(constant.intercepts, np.empty((0, output_count(classes))))
        if self.squared:
            return self._by_liblinear(inputs, target, weights, classes, run)
        machine = run.wait_for(lambda: self._by_libsvm(inputs, target, weights, classes, run))
        if self.kernel.name == "linear":
            return LinearMachine(machine.intercepts, machine.summed(machine.vectors.T))
        return machine

    def _by_libsvm(self, inputs: Floats, target: Array, weights: Floats, classes: int, run: Run) -> KernelMachine:
        from sklearn.svm import SVC, SVR

        kernel = self.kernel
        settings: dict[str, object] = {
            "kernel": "poly" if kernel.name == "polynomial" else kernel.name,
            "gamma": kernel.gamma,
            "degree": kernel.degree,
            "coef0": kernel.offset,
            "C": self.cost,
        }
        # The run gets a plainer warning below. `catch_warnings` would not be safe among threads.
        warnings.filterwarnings("ignore", EARLY_END)
        for precision in (FINE, USUAL) if len(inputs) <= FEW_ROWS else (USUAL,):
            settings |= precision
            found = SVC(random_state=0, **settings) if classes else SVR(epsilon=self.epsilon, **settings)
            try:
                found.fit(inputs, target, weights.copy())
            except ValueError as error:
                raise KauriError("SVM's numbers grew too large. Use a lower degree, gamma or cost.") from error
            if not found.fit_status_:
                break
        else:
            run.warn("SVM stopped before it had found the best solution. A lower cost makes that easier to find.")
        sign = -1 if classes == 2 else 1  # with two classes, scikit-learn's output is above 0 for the second
        counts = np.array(found.n_support_ if classes else [], np.int64)
        coefficients = np.ascontiguousarray(sign * found.dual_coef_.T)
        return KernelMachine(sign * found.intercept_, kernel, inputs[found.support_], counts, coefficients)

    def _by_liblinear(self, inputs: Floats, target: Array, weights: Floats, classes: int, run: Run) -> LinearMachine:
        def line(rows: Array | slice, wanted: Array) -> Floats:
            """The intercept, and then the weights."""
            middle = inputs[rows].mean(axis=0)
            found = self._liblinear(classes).fit(inputs[rows] - middle, wanted[rows], weights[rows].copy())
            return np.append(found.intercept_ - middle @ found.coef_.ravel(), found.coef_)

        def of_pair(pair: tuple[int, int], pair_run: Run) -> Floats:
            return pair_run.wait_for(lambda: line(np.isin(target, pair), target == pair[0]))

        lines = run.map(of_pair, pairs_of(classes)) if classes else [run.wait_for(lambda: line(slice(None), target))]
        table = np.column_stack(lines)
        return LinearMachine(table[0], table[1:], squared=True)

    def _liblinear(self, classes: int) -> Any:
        from sklearn.svm import LinearSVC, LinearSVR

        settings = {"C": self.cost, "dual": False, "intercept_scaling": INTERCEPT_SCALING, "random_state": 0}
        if classes:
            return LinearSVC(**settings)
        return LinearSVR(epsilon=self.epsilon, loss="squared_epsilon_insensitive", **settings)


def exact_minutes(rows: int, width: int) -> float:
    """Roughly how long libsvm takes with a kernel, where the classes overlap."""
    return rows**2 * (width + 30) * 1e-9 / 60
