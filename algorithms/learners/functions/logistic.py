from dataclasses import dataclass

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Learner, Run, require_shape, wording
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.learners.functions.likelihood import Likelihood
from algorithms.numerics.design import Design, Ridge
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class Logistic(Learner):
    """Class probabilities whose log odds are linear in the attributes."""

    family = "Functions"
    accepts = Accepts("class")

    ridge: Ridge = 1e-8

    def _fit(self, data: Dataset, run: Run) -> "LogisticModel":
        data = without_own_labels(data, run)
        seen, labels = np.unique(data.target, return_inverse=True)
        design = Design(data, run, null_label="mode")
        axes = design.axes(run.part(0.1))
        likelihood = Likelihood(design, axes, labels, len(seen), self.ridge)
        best = likelihood.minimum(run.part(0.85))
        parameters = np.pad(best.parameters, ((0, 0), (0, 1)))
        form = design.form(likelihood.basis @ parameters[1:], parameters[0])

        errors = np.full((len(form.means) + 1, len(seen) - 1), np.nan)
        if len(seen) > 1 and (best.probabilities[np.arange(len(data)), labels] > 0.99).all():
            run.warn(
                "The classes are perfectly separable, so Logistic's probabilities are overconfident. Try ridge=0.1."
            )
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
        return f"Logistic regression\n\nLog odds against {last}\n\n{wording.aligned([['', *others], *lines])}"
