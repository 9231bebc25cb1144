"""Probabilities that come true: on request, and after the classes were balanced."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, KauriError, Learner, Model, Option, Run
from algorithms.filters.filtered import FilteredModel, Filtering
from algorithms.filters.skewing import restores_shares, unrestored
from algorithms.meta.out_of_fold import out_of_fold
from algorithms.meta.wrappers.base_task import require_base_task
from algorithms.meta.wrappers.calibrated_model import CalibratedModel
from algorithms.meta.wrappers.calibration import Calibration
from algorithms.meta.wrappers.cost_model import CostSensitiveModel
from algorithms.meta.wrappers.cost_sensitive import CostSensitive
from algorithms.meta.wrappers.reweighting import ReweightedModel
from algorithms.meta.wrappers.thresholds import with_best_threshold

INNER_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class Calibrated(Learner):
    """Correct a learner's probabilities, so that a probability of 30% is right 3 times in 10.

    The correction is learnt from an inner cross-validation of the training rows, so training takes about five times
    as long. The class with the highest corrected probability is predicted, unless costs or Balance decide.
    """

    family = "Wrappers"
    reference = "Platt (1999), Probabilistic outputs for support vector machines"
    accepts = Accepts("class", unlabelled=True)
    example = "Calibrated(base=NaiveBayes())"

    base: Annotated[Learner, Option("The learner whose probabilities are corrected.")]

    def _check_options(self) -> None:
        require_base_task("Calibrated", self.base, "class")

    def _fit(self, data: Dataset, run: Run) -> Model:
        return fit_calibrated(self, data, run)


def asks_for_calibration(learner: Learner) -> bool:
    """Whether Calibrated is among its wrappers."""
    while isinstance(learner, Filtering | CostSensitive):
        learner = learner.base
    return isinstance(learner, Calibrated)


def with_calibration(learner: Learner) -> Learner:
    """Filters and costs stay outermost, as in any run."""
    if isinstance(learner, Filtering | CostSensitive):
        return replace(learner, base=with_calibration(learner.base))
    return learner if isinstance(learner, Calibrated) else Calibrated(base=learner)


def fit_calibrated(learner: Learner, data: Dataset, run: Run) -> Model:
    """One calibration serves the whole learner, so each inner fold fits the filters again and tests on real rows."""
    model = uncalibrated(learner).fit(data, run.part(1 / INNER_FOLDS))
    return _calibrate(model, learner, data, run.part(1 - 1 / INNER_FOLDS))


def uncalibrated(learner: Learner) -> Learner:
    if isinstance(learner, Calibrated):
        return uncalibrated(learner.base)
    if isinstance(learner, Filtering | CostSensitive):
        learner = replace(learner, base=uncalibrated(learner.base))
    return unrestored(learner)


def _calibrate(model: Model, learner: Learner, data: Dataset, run: Run) -> Model:
    """`model` is what `uncalibrated(learner)` has learnt from the data."""
    balanced, rows = restores_shares(learner), data.take(data.usable())
    by_costs = any(isinstance(part, CostSensitive) and part.restores for part in learner.walk())
    run.announce("calibrating")
    said = None
    try:
        said = out_of_fold([uncalibrated(learner)], rows, INNER_FOLDS, run)
    except KauriError as error:
        run.warn(f"The probabilities could not be calibrated on held-out rows. {error}")
        counts = rows.class_counts() + 1
        calibration = Calibration(counts / counts.max() if balanced else np.ones(len(counts)))
    else:
        calibration = Calibration.learnt(said.scores[0], said.rows.target, said.rows.weights, run)

    def inside_wrappers(part: Model) -> Model:
        if isinstance(part, CostSensitiveModel) and part.tuned_for and said:  # its threshold was for the old scores
            scores = calibration.apply(said.scores[0])
            part = replace(part, policy=with_best_threshold(part.policy, part.tuned_for, scores, said.rows))
        if isinstance(part, FilteredModel | CostSensitiveModel | ReweightedModel):
            return replace(part, base=inside_wrappers(part.base))
        origin = part.origin
        if asks_for_calibration(learner):
            origin = replace(origin, learner=f"Calibrated(base={origin.learner})")
        return CalibratedModel(part.schema, part, calibration, balanced, by_costs, origin=origin)

    return inside_wrappers(model)
