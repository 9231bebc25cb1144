"""What a result's summary shows."""

from dataclasses import replace

import numpy as np

from algorithms.core import Column, Exhibit, Model, Table, decimals, wording
from algorithms.evaluation.result import Evaluation
from algorithms.experiments.measures import CRITERIA
from workbench.views.curves.residuals import fit_chart
from workbench.views.results import tables
from workbench.views.results.confusion import Confusion

USUAL_CLASS_FIGURES = 5  # up to AUC
ERROR_MEANINGS = {
    "Root mean squared error": CRITERIA["rmse"].meaning,
    "Mean absolute error": CRITERIA["mae"].meaning,
    "Mean squared error": "The average of the squared errors, which is the square of the RMSE.",
    "R²": CRITERIA["r2"].meaning,
    "Mean absolute percentage error (%)": CRITERIA["mape"].meaning,
    "Correlation": CRITERIA["correlation"].meaning,
    "Relative absolute error": CRITERIA["relative_absolute_error"].meaning,
    "Root relative squared error": CRITERIA["root_relative_squared_error"].meaning,
}


def summary_exhibits(evaluation: Evaluation) -> list[Exhibit]:
    predictions = evaluation.predictions
    folds = [tables.fold_table(evaluation)] if len(evaluation.scores_by_fold()) else []
    if predictions.classes:
        return [Confusion.of(predictions, evaluation.measures.confusion), *_class_tables(evaluation), *folds]
    return [fit_chart({"rows": evaluation}), error_table(evaluation), *folds]


def _class_tables(evaluation: Evaluation) -> list[Table]:
    """The figures of each class, in tables that are narrow enough to stand beside the confusion matrix."""
    whole = tables.class_table(evaluation)
    name, *figures = whole.columns
    usual, rates = figures[:USUAL_CLASS_FIGURES], len(tables.CLASS_FIGURES)
    return [
        replace(whole, columns=[name, *usual]),
        replace(whole, title="More measures by class", columns=[name, *figures[len(usual) : rates]]),
        replace(whole, title="Counts by class", columns=[name, *figures[rates:]]),
    ]


def error_table(evaluation: Evaluation) -> Table:
    ours, base = evaluation.measures, evaluation.baseline
    rows = {
        "Root mean squared error": (ours.rmse, base.rmse),
        "Mean absolute error": (ours.mae, base.mae),
        "Mean squared error": (ours.mse, base.mse),
        "R²": (evaluation.score("r2"), evaluation.baseline_score("r2")),
        "Mean absolute percentage error (%)": (100 * evaluation.score("mape"), 100 * evaluation.baseline_score("mape")),
        "Correlation": (ours.correlation, None),
        "Relative absolute error": (evaluation.relative_absolute_error, 1.0),
        "Root relative squared error": (evaluation.root_relative_squared_error, 1.0),
    }
    figures = np.array(list(rows.values()), dtype=np.float64)
    # The baseline's R² is near zero, which must not give its whole column more decimals than the model's.
    places = max(decimals.for_results(figures[:, 0]), 3)
    baseline = np.where(np.abs(figures[:, 1]) < decimals.TINY, figures[:, 1], figures[:, 1].round(places))
    columns = [Column("Model", figures[:, 0], "number"), Column("Always the mean", baseline, "number")]
    names = Column("Measure", list(rows), cell_help=[ERROR_MEANINGS[name] for name in rows])
    return Table("Errors", [names, *columns])


def model_inputs(model: Model) -> Table:
    """What a file must have for the model to score it."""
    schema = model.schema
    used = [schema[index] for index in sorted(model.uses())]
    answers = f", as {wording.listing(schema.classes)}" if schema.classes else ""
    return Table(
        "Columns that the model needs",
        [
            Column("Column", [attribute.name for attribute in used]),
            Column("Type", [attribute.kind for attribute in used]),
            Column("Values", [", ".join(attribute.values[:30]) for attribute in used]),
        ],
        f"It predicts {wording.quoted(schema.target.name)}{answers}. It learnt from {model.origin.data or 'a table'}.",
    )
