from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Codes, Dataset, Floats, Ints, Learner, Option, Run, require_shape, wording
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.learners.functions.likelihood import MOST_NEWTON_PARAMETERS, Likelihood, Point
from algorithms.learners.functions.shrinkage import Shrinkage
from algorithms.numerics.design import DesignMatrix
from algorithms.numerics.own_labels import without_own_labels

PLAIN_RIDGE = 1e-8
# On new rows the loss is higher by about 1 for each parameter. The plain fit stands if that adds at most a third.
LOSS_PER_PARAMETER = 3.0


@dataclass(frozen=True, kw_only=True)
class Logistic(Learner):
    """Logistic regression: predict class probabilities with a linear equation for the log odds."""

    family = "Functions"
    accepts = Accepts("class")

    ridge: Annotated[
        float | None,
        Option(
            "The penalty on large coefficients (on their squares, after standardising). None chooses it from the data.",
            low=1e-12,
            high=1e12,
            sweep=(1e-8, 10),
        ),
    ] = None

    def _fit(self, data: Dataset, run: Run) -> "LogisticModel":
        data = without_own_labels(data, run)
        seen, labels = np.unique(data.target, return_inverse=True)
        design = DesignMatrix(data, run, null_label="mode")
        parameters = (1 + sum(design.terms_by_attribute().values())) * (len(seen) - 1)
        if self.ridge is not None or parameters <= MOST_NEWTON_PARAMETERS:
            likelihood = Likelihood(design, design.axes(run.part(0.1)), labels, len(seen), self.ridge or PLAIN_RIDGE)
            if self.ridge is not None:
                return _tested(likelihood, likelihood.minimum(run.part(0.85)), seen, run)
            if best := likelihood.minimum_above(LOSS_PER_PARAMETER, run.part(0.4)):
                return _tested(likelihood, best, seen, run)
        return _shrunk(DesignMatrix(data, run, null_label="mode", scaling="numbers"), seen, labels, run.part(0.5))


def _shrunk(design: DesignMatrix, seen: Codes, labels: Ints, run: Run) -> "LogisticModel":
    """It has no standard errors, since the usual ones do not hold under a ridge."""
    parameters, ridge = Shrinkage(design, labels, len(seen), run.part(0.1)).fit(run.part(0.9))
    against_last = parameters - parameters[:, -1:]
    form = design.form(against_last[1:], against_last[0]).evenly_shared(design.data)
    return LogisticModel(design.data.schema, form, seen, np.full((len(form.means) + 1, len(seen) - 1), np.nan), ridge)


def _tested(likelihood: Likelihood, best: Point, seen: Codes, run: Run) -> "LogisticModel":
    """The model at that point, with its standard errors."""
    design, axes, labels, data = likelihood.design, likelihood.axes, likelihood.labels, likelihood.design.data
    parameters = np.pad(best.parameters, ((0, 0), (0, 1)))
    form = design.form(likelihood.basis @ parameters[1:], parameters[0]).evenly_shared(data)

    errors = np.full((len(form.means) + 1, len(seen) - 1), np.nan)
    if len(seen) > 1 and (best.probabilities[np.arange(len(data)), labels] > 0.99).all():
        run.warn("The classes are perfectly separable, so Logistic's probabilities are overconfident. Try ridge=None.")
    elif len(seen) > 1 and likelihood.is_small:
        curvatures, directions = np.linalg.eigh(likelihood.hessian(best, run))
        spread = directions / np.sqrt(np.maximum(curvatures, 1e-16 * curvatures.max()))
        for label, part in enumerate(np.split(spread, len(seen) - 1)):
            errors[:, label] = design.standard_errors(
                axes, likelihood.basis @ part[1:], part[0], form.origins(data.schema)
            )
    return LogisticModel(data.schema, form, seen, errors)


@dataclass(frozen=True, eq=False)
class LogisticModel(ClassScoreModel, tag="logistic"):
    """The last class in use scores 0, so every other score is the log odds against it."""

    standard_errors: Floats  # the intercept and each term, by every class but the last; NaN where undefined
    chosen_ridge: float | None = None

    def check(self) -> None:
        super().check()
        require_shape(self.standard_errors, (len(self.form.means) + 1, len(self.seen) - 1), "the standard errors")

    def describe(self) -> str:
        *others, last = self.seen_names
        if not others:
            return f"Logistic regression\n\nEvery training row is {last}."
        names, coefficients, intercepts = self.form.printed(self.schema)
        terms = [(names[term], coefficients[term]) for term in np.flatnonzero(~self.form.is_reference)]
        lines = [[name, *map(wording.number, line[:-1])] for name, line in [("(intercept)", intercepts), *terms]]
        text = f"Logistic regression\n\nLog odds against {last}\n\n{wording.aligned([['', *others], *lines])}"
        return f"{text}\n\n{self.ridge_text()}".rstrip()

    def ridge_text(self) -> str:
        if self.chosen_ridge is None:
            return ""
        return (
            "Without a penalty, the model could be overconfident on this data. So a ridge of "
            f"{wording.number(self.chosen_ridge, 2)} makes the coefficients smaller, and they have no standard errors."
        )
