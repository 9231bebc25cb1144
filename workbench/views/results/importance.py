"""The view Drivers, which every model has: which rows it is measured on, and what else it offers."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Exhibit, Model, Note, Run
from algorithms.evaluation.result import Evaluation
from algorithms.inspection.answers import in_model_columns
from algorithms.inspection.importance import MOST_ROWS, Importance, ModelWithRows, shuffling_importance
from workbench.views.base.viewer import View, Viewer
from workbench.views.results.importance_chart import importance_chart, importance_table
from workbench.views.results.retraining import winners_trained_on

NAME = "Drivers"
DEPENDENCE_CHOICE = "Input"
METHODS = SHUFFLING, SPLITS = "shuffling held-out rows", "splits on training rows"
MOST_FOLDS = 200
MOST_FOLDS_AFTER_STOP = 3
ROWS_WORTH_TRAINING_FOR = 2000  # where the folds' models were too large to keep
NO_HELD_OUT_ROWS = (
    "There are no held-out rows to measure importance on. On the training rows, even a useless attribute can look "
    "important. Test the learner by cross-validation, or test the model on a file of new rows."
)


def importance_view(model: Model, evaluation: Evaluation | None, by_splits: View | None) -> View:
    """A model's own Importance, which comes from its splits, becomes the second choice."""
    return View(NAME, partial(_build, model, evaluation, by_splits), key="importance")


def held_out_importance(model: Model, evaluation: Evaluation | None, viewer: Viewer) -> Importance | None:
    """By the folds' models on their own test rows, or else on a test file. None without either."""
    run = viewer.run.part(seed=evaluation.seed if evaluation else model.origin.seed, quiet=True)

    def work() -> Importance | None:
        if evaluation and evaluation.chose_model:
            return shuffling_importance(_trials_of_winners(evaluation, run.part(0.7)), run.part(0.3))
        if evaluation and len(evaluation.folds):
            return shuffling_importance(_fold_trials(evaluation, run.part(0.5)), run.part(0.5))
        if evaluation and evaluation.protocol.mode == "test":
            # The test has been carried out, so any column that is absent was allowed to be.
            rows = in_model_columns(model, evaluation.tested, run, model.schema.names)
            return shuffling_importance([ModelWithRows(model, rows)], run)
        return shuffling_importance([ModelWithRows(model, viewer.held_out())], run) if viewer.has_held_out else None

    return viewer.remembered((model, "importance"), work)


def caution_text(evaluation: Evaluation | None) -> str:
    if evaluation and (evaluation.is_flattered or evaluation.chose_model or evaluation.protocol.filters_on_all):
        return "The test is optimistic, so these figures can be too."
    return ""


def _build(model: Model, evaluation: Evaluation | None, own: View | None, viewer: Viewer) -> Sequence[Exhibit]:
    if own and METHODS[viewer.choice("Method", METHODS)] == SPLITS:
        return own.build(viewer)
    found = held_out_importance(model, evaluation, viewer)
    if found is None:
        return [Note(NAME, NO_HELD_OUT_ROWS)]
    table, chart = importance_table(found, caution_text(evaluation)), importance_chart(found)
    table = replace(table, opens=("dependence", DEPENDENCE_CHOICE))
    return [table] if chart is None else [table, chart]


def _trials_of_winners(evaluation: Evaluation, run: Run) -> list[ModelWithRows]:
    data = evaluation.data
    assert data is not None
    folds = evaluation.protocol.folds(data, run.part(0))
    count = min(len(folds), MOST_FOLDS_AFTER_STOP, math.ceil(ROWS_WORTH_TRAINING_FOR * len(folds) / len(data)))

    def trial(place: int, part: Run) -> ModelWithRows:
        model = winners_trained_on(evaluation.model, data.take(folds[place].training), part)
        return ModelWithRows(model, in_model_columns(model, data.take(folds[place].test), part.part(0)))

    return run.map(trial, range(len(folds) - count, len(folds)))  # by time, the last train on the most


def _fold_trials(evaluation: Evaluation, run: Run) -> list[ModelWithRows]:
    folds = len(evaluation.folds)
    count = min(folds, MOST_FOLDS)
    if not evaluation.fold_models:
        count = min(count, math.ceil(ROWS_WORTH_TRAINING_FOR * folds / len(evaluation.predictions)))

    def trial(place: int, part: Run) -> ModelWithRows:
        model, test = evaluation.model_of_fold(place, part), evaluation.folds[place].test
        test = test[evaluation.tested.usable()[test]]
        drawn = np.sort(part.random().permutation(test)[:MOST_ROWS])
        return ModelWithRows(model, in_model_columns(model, evaluation.tested.take(drawn), part))

    evenly_spread = ((np.arange(count) + 0.5) * folds / count).astype(int)
    return run.map(trial, evenly_spread.tolist())
