"""The table of a linear form's coefficients."""

from collections.abc import Callable, Sequence

import numpy as np

from algorithms.core import Array, Bools, Column, Dataset, Floats, Schema, Table
from algorithms.core.tables import Picker
from algorithms.learners.functions.logistic import LogisticModel
from algorithms.learners.functions.regression import RegressionModel
from algorithms.numerics.linear_form import NUMBER, LinearForm
from workbench.views.base.viewer import Viewer

UNSETTLED = 100.0  # a standard error, in log odds per deviation of the term
UNSETTLED_LABEL = 5.0  # the same for a label, in log odds


class TermRows:
    """The intercept and then each term, bar the labels that others are measured against."""

    def __init__(self, form: LinearForm, schema: Schema) -> None:
        self._form, self._schema = form, schema
        self._shown = np.flatnonzero(~form.is_reference)
        names, coefficients, intercepts = form.printed(schema)
        self.names = ["(intercept)", *(names[term] for term in self._shown)]
        self.coefficients = np.vstack([intercepts, coefficients[self._shown]])

    def of_terms(self, values: Floats) -> Floats:
        """Figures by term as figures by row; the intercept has none."""
        return np.append(np.nan, values[self._shown])

    def per_deviation(self, output: int) -> Floats:
        return self.of_terms(self._form.coefficients[:, output] * self._form.deviations)

    def test_columns(
        self, output: int, errors: Floats, statistic: str, tail: Callable[[Floats], Array]
    ) -> list[Column]:
        """`errors` are those of the intercept and every term. `tail` gives the probability below a statistic."""
        units = np.array([variable.unit for variable in self._form.variables(self._schema)])
        errors = np.append(errors[0], (errors[1:] * units)[self._shown])
        ratios = self.coefficients[:, output] / np.where(errors > 0, errors, np.nan)
        return [
            Column("Std. error", errors, "number", "It is undefined if the term can be calculated from other terms."),
            Column(statistic, ratios, "number", "The coefficient divided by its standard error."),
            Column(
                "p", 2 * tail(-np.abs(ratios)), "probability", "The two-sided p-value for the hypothesis of no effect."
            ),
        ]

    def table(self, title: str, columns: Sequence[Column], note: str) -> Table:
        if self._form.is_reference.any():
            note += " Each label is compared with the first label of its attribute."
        return Table(title, [Column("Term", self.names), *columns], note, pick=self._pick)

    def _pick(self, row: int) -> Picker:
        def rows(data: Dataset) -> Bools:
            if not row:
                return np.ones(len(data), dtype=np.bool_)
            index, label = self._form.attributes[self._shown[row - 1]], self._form.labels[self._shown[row - 1]]
            return data.known(index) if label == NUMBER else np.asarray(data.columns[index] == label)

        return rows


def equation_table(model: RegressionModel) -> Table:
    from scipy.special import stdtr

    rows = TermRows(model.form, model.schema)
    standardised = rows.per_deviation(0) / (model.target_deviation or 1)
    columns = [
        Column("Coefficient", rows.coefficients[:, 0], "number"),
        Column(
            "Standardised",
            standardised,
            "number",
            "The coefficient if the term and the target both had the standard deviation 1.",
        ),
        *rows.test_columns(0, model.standard_errors, "t", lambda t: stdtr(model.degrees_of_freedom, t)),
    ]
    note = model.fit_text()
    if model.selection:
        note += " The attributes were chosen on these rows, so the p-values are too small."
    return rows.table(f"The equation for {model.schema.target.name}", columns, note)


def log_odds_table(model: LogisticModel, viewer: Viewer) -> Table:
    from scipy.special import ndtr

    names = model.seen_names
    output = viewer.choice("Class", names) if len(names) > 1 else 0
    chosen, rival, form = names[output], names[-1], model.form
    if output == len(names) - 1:  # the last class against the first is the first against the last, turned round
        output, rival, form = 0, names[0], form.combined(-np.eye(len(names)))
    rows = TermRows(form, model.schema)
    with np.errstate(over="ignore"):
        odds = np.append(np.nan, np.exp(rows.coefficients[1:, output]))
    columns = [
        Column("Coefficient", rows.coefficients[:, output], "number"),
        Column("Odds ratio", odds, "number", "One more unit of the term multiplies the odds by this."),
        Column(
            "Per deviation", rows.per_deviation(output), "number", "The effect of one standard deviation of the term."
        ),
    ]
    note = f"A positive coefficient makes {chosen} more likely, compared with {rival}."
    if model.chosen_ridge is None:
        columns += rows.test_columns(output, model.standard_errors[:, output], "z", ndtr)
    else:
        note += f" {model.ridge_text()}"
    errors = model.standard_errors[1:, output]
    if np.where(form.labels == NUMBER, errors * form.deviations > UNSETTLED, errors > UNSETTLED_LABEL).any():
        note += " Some standard errors are huge. If classes do not overlap, the size of a coefficient is uncertain."
    return rows.table(f"Log odds of {chosen} against {rival}", columns, note)
