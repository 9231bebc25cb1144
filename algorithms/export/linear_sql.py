"""Linear regression, logistic regression and Fisher's discriminant."""

import numpy as np

from algorithms.core import Schema
from algorithms.export import syntax
from algorithms.export.lookup_sql import label_place, number_at, sum_of
from algorithms.export.syntax import Lines
from algorithms.export.writing import RULED_OUT, SqlScores, Writing, scores_sql
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.learners.functions.regression import RegressionModel
from algorithms.numerics.linear_form import LinearForm


@scores_sql.register
def _regression_scores(model: RegressionModel, writing: Writing) -> SqlScores:
    return SqlScores(_sums(model.form, model.schema, writing))


@scores_sql.register
def _class_scores(model: ClassScoreModel, writing: Writing) -> SqlScores:
    seen = dict(zip(model.seen.tolist(), _sums(model.form, model.schema, writing), strict=True))
    unseen = [syntax.real(RULED_OUT)]
    return SqlScores([seen.get(code, unseen) for code in range(len(model.outputs))], are_logs=True)


def _sums(form: LinearForm, schema: Schema, writing: Writing) -> list[Lines]:
    """By output, as `LinearForm.scores`."""
    spans = {index: span for index, span in form.spans.items() if form.coefficients[span].any()}
    nominal = [index for index in spans if schema[index].is_nominal]
    codes = [
        label_place(writing.sources[schema[index].name], np.arange(1, len(schema[index].values) + 1), 0)
        for index in nominal
    ]
    places = dict(zip(nominal, writing.query.named("label", codes), strict=True))
    parts: list[list[Lines]] = [[] for _ in form.average]
    for index, span in spans.items():
        for output in np.flatnonzero(form.coefficients[span].any(axis=0)).tolist():
            if index in places:
                part = number_at(places[index], np.roll(form.effects(span)[:, output], 1))
            else:
                offset = f"{writing.sources[schema[index].name].value()} {syntax.signed(-form.means[span.start])}"
                part = [f"{syntax.real(form.coefficients[span.start, output])} * COALESCE({offset}, 0)"]
            parts[output].append(writing.spent(part))
    return [sum_of(average, own) for average, own in zip(form.average.tolist(), parts, strict=True)]
