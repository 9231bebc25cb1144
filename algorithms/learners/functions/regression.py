from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from algorithms.core import (
    Accepts,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Term,
    require,
    require_shape,
    stats,
    wording,
)
from algorithms.core.dataset import blank_column
from algorithms.learners.functions.akaike import AkaikeSteps, akaike_steps
from algorithms.numerics import equation_text as equations
from algorithms.numerics.design import DesignMatrix, Ridge
from algorithms.numerics.linear_form import LinearForm
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class LinearRegression(Learner):
    """Predict a number with one linear equation, fitted by least squares."""

    family = "Functions"
    accepts = Accepts("number")

    ridge: Ridge = 1e-8
    select: Annotated[
        Literal["none", "m5"],
        Option('With "m5", attributes are removed as long as Akaike\'s information criterion improves.'),
    ] = "none"

    def _fit(self, data: Dataset, run: Run) -> "RegressionModel":
        data = without_own_labels(data, run)
        design = DesignMatrix(data, run, null_label="shares")
        mean, deviation = stats.mean_and_deviation(data.target, data.weights)
        target = (data.target - mean) / (deviation or 1)
        steps = None
        if self.select == "m5" and 1 + sum(design.terms_by_attribute().values()) >= min(len(data), data.weights.sum()):
            run.warn("No attribute was dropped, since Akaike's criterion needs more rows than terms.")
        elif self.select == "m5":
            steps = akaike_steps(design, target, run.part(0.5))
            blanks = {i: (data.schema[i], blank_column(data.schema[i], len(data))) for i in steps.dropped}
            design = DesignMatrix(data.with_fields(blanks), run.part(0, quiet=True), null_label="shares")
        axes = design.axes(run.part(0.9))
        along = axes.directions.T @ design.sums((target * data.weights)[:, None])
        coefficients = axes.directions @ (along / (axes.squares + self.ridge)[:, None])
        kept = axes.squares / (axes.squares + self.ridge)  # of each axis, by the ridge

        squared_error = data.weights @ np.square(target - design.times(coefficients)[:, 0])
        total = data.weights.sum()
        freedom = round(max(float(total - kept.sum() - 1), 0.0), 4)
        error = deviation * np.sqrt(squared_error / freedom) if freedom else np.nan
        if kept.sum() + 1e-3 >= len(data) - 1 > 0:
            run.warn(
                "There are as many terms as rows, so the equation fits the training rows exactly, including their "
                "noise."
            )
        form = design.form(coefficients * deviation, np.array([mean]))
        # The error of the mean is independent of the coefficients' errors, so it has a column of its own.
        spread = np.pad(axes.whitening * kept, ((0, 0), (0, 1)))
        mean_spread = np.append(np.zeros(len(axes.squares)), total**-0.5)
        return RegressionModel(
            data.schema,
            form,
            design.standard_errors(axes, spread, mean_spread, form.origins(data.schema)) * error,
            freedom,
            float(1 - squared_error / total) if deviation else 0.0,
            deviation,
            steps,
        )


@dataclass(frozen=True, eq=False)
class RegressionModel(Model, tag="linear-regression"):
    form: LinearForm
    standard_errors: Floats  # of the intercept and each term; NaN where undefined
    degrees_of_freedom: float
    r_squared: float
    target_deviation: float
    selection: AkaikeSteps | None = None

    def check(self) -> None:
        require(self.schema.task == "number", "the target")
        self.form.check_against(self.schema, 1)
        require_shape(self.standard_errors, (len(self.form.means) + 1,), "the standard errors")
        if self.selection:
            self.selection.check_against(self.schema)

    def uses(self) -> Collection[int]:
        return self.form.spans.keys()

    def facts(self) -> dict[str, Any]:
        return {"terms": int(np.count_nonzero(self.form.coefficients))}

    def describe(self) -> str:
        names, coefficients, (intercept,) = self.form.printed(self.schema)
        digits = equations.digits_for(intercept, self.target_deviation)
        equation = "\n    ".join(equations.parts(intercept, zip(coefficients[:, 0], names, strict=True), digits))
        dropped = ""
        if self.selection and self.selection.dropped:
            listed = wording.listing([self.schema[index].name for index in self.selection.dropped], 20)
            dropped = f"Akaike's criterion dropped {listed}.\n"
        return f"Linear regression\n\n{self.schema.target.name} =\n    {equation}\n\n{dropped}{self.fit_text()}"

    def fit_text(self) -> str:
        freedom = wording.count(self.degrees_of_freedom, "degree")
        return f"R² is {self.r_squared:.4f} on the training rows, with {freedom} of freedom left."

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.form.scores(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        terms = [Term("The average row", self.form.average), *self.form.terms(case)]
        return Explanation("Each value moves the prediction away from that of the average row.", self.outputs, terms)
