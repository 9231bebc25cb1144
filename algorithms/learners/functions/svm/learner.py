from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, KauriError, Learner, Option, Remedy, Run, shares, wording
from algorithms.learners.functions.scaled import InputScaling, ScaledRows, judging_folds
from algorithms.learners.functions.svm.machine import HIGHEST_DEGREE, KernelName, SvmKernel
from algorithms.learners.functions.svm.model import SvmModel
from algorithms.learners.functions.svm.probabilities import learnt_slope
from algorithms.learners.functions.svm.solver import Solver, exact_minutes
from algorithms.numerics.own_labels import without_own_labels

MOST_ROWS_EXACT = 4000  # with the linear kernel; beyond these limits liblinear takes over from libsvm
MOST_MINUTES_EXACT = 0.2
MOST_CLASSES = 200  # each pair of them has a machine
USE_LINEAR = Remedy("use the linear SVM", "kernel", "linear", learner="SVM")


@dataclass(frozen=True, kw_only=True)
class SVM(Learner):
    """A support vector machine: find the widest margin between classes, or predict a number.

    For a number, it ignores errors inside a narrow tube around the prediction. It scales its inputs itself. Its
    probabilities are learnt from inner folds of the training rows.
    """

    family = "Functions"
    aliases = ("SMO", "SMOreg", "LibSVM")
    reference = "Cortes and Vapnik (1995), Support-vector networks"
    accepts = Accepts("both")

    kernel: Annotated[
        KernelName, Option('The shape of the boundary: straight ("linear"), any smooth shape ("rbf"), or a polynomial.')
    ] = "linear"
    cost: Annotated[
        float,
        Option(
            "The penalty C for rows inside the margin or outside the tube. A higher value fits the training rows more "
            "closely.",
            low=1e-6,
            high=1e6,
            sweep=(0.01, 100),
        ),
    ] = 1.0
    gamma: Annotated[
        float | None,
        Option(
            "A higher gamma lets the boundary bend more sharply. None chooses it from the spread of the inputs.",
            low=1e-9,
            high=1e6,
            only_for=("kernel", "rbf", "polynomial"),
        ),
    ] = None
    degree: Annotated[
        int,
        Option("The degree of the polynomial kernel.", low=1, high=HIGHEST_DEGREE, only_for=("kernel", "polynomial")),
    ] = 2
    offset: Annotated[
        float,
        Option(
            "The constant in the polynomial kernel. With 0, the polynomial has no terms of lower degree.",
            low=0,
            high=1e6,
            advanced=True,
            only_for=("kernel", "polynomial"),
        ),
    ] = 1.0
    epsilon: Annotated[
        float,
        Option(
            "For a numeric target: errors up to this size, after scaling, are ignored.", low=0, high=10, advanced=True
        ),
    ] = 0.1
    scaling: Annotated[
        InputScaling,
        Option("Divide numbers by their standard deviation, or by their range.", advanced=True),
    ] = "standard"
    most_minutes: Annotated[
        float | None,
        Option(
            "Do not start if one training is likely to take more minutes than this. None means no limit.",
            above=0,
            advanced=True,
            only_for=("kernel", "rbf", "polynomial"),
        ),
    ] = 10.0

    def _fit(self, data: Dataset, run: Run) -> SvmModel:
        data = without_own_labels(data, run)
        rows = ScaledRows.of(data, self.scaling, self.name, run)
        self._refuse_long_work(rows)
        portions, classes = shares(rows.weights), len(rows.seen)
        average = portions @ rows.inputs
        variance = float(np.einsum("r,rc,rc->", portions, rows.inputs, rows.inputs) - average @ average)
        kernel = SvmKernel(self.kernel, self.gamma or 1 / max(variance, 1e-9), self.degree, self.offset)
        solver = Solver(kernel, self.cost, self.epsilon, self._needs_liblinear(rows))
        machine = solver.solve(rows.inputs, rows.target, rows.weights, classes, run.part(0.4))
        run.progress(0.4)
        slope = learnt_slope(rows, solver, judging_folds(data, run), run.part(0.6)) if classes > 1 else 1.0
        return SvmModel(
            data.schema, rows.encoder, rows.seen, rows.centre, rows.scale, machine, average, slope, self.epsilon
        )

    def _needs_liblinear(self, rows: ScaledRows) -> bool:
        """With the linear kernel, libsvm's time also grows with the cost."""
        minutes = exact_minutes(*rows.inputs.shape) * max(self.cost, 1)
        return self.kernel == "linear" and (len(rows.inputs) > MOST_ROWS_EXACT or minutes > MOST_MINUTES_EXACT)

    def _refuse_long_work(self, rows: ScaledRows) -> None:
        if len(rows.seen) > MOST_CLASSES:
            raise KauriError(
                f"SVM trains a machine for each pair of classes, and takes at most {MOST_CLASSES} classes. "
                f"This target has {len(rows.seen):,}."
            )
        minutes = exact_minutes(*rows.inputs.shape) * (2 if len(rows.seen) else 1)  # the probabilities need a fit too
        if self.kernel != "linear" and self.most_minutes is not None and minutes > self.most_minutes:
            raise KauriError(
                f"On {len(rows.inputs):,} rows, an SVM with the {self.kernel} kernel would take roughly "
                f"{_duration(minutes)} to train once, and {_duration(10 * minutes)} to cross-validate. The linear SVM "
                "is much faster. To start anyway, set most_minutes to None.",
                [USE_LINEAR],
            )


def _duration(minutes: float) -> str:
    if minutes < 90:
        return wording.count(max(round(minutes), 1), "minute")
    return wording.count(round(minutes / 60), "hour")
