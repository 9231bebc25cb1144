"""The curves of scores that the data already holds, such as another program's predictions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Dataset, Exhibit, Run, wording
from algorithms.evaluation.evaluate import evaluate_model
from algorithms.evaluation.result import Evaluation
from algorithms.learners.baselines.zero_r import ZeroR
from workbench.views.base.viewer import View, Viewer
from workbench.views.curves.entrants import Results
from workbench.views.curves.views import FOR_A_CLASS


def score_attributes(data: Dataset) -> list[int]:
    """The numeric inputs whose values all lie from 0 to 1, if the target is a class."""
    if len(data.schema.classes) < 2:
        return []
    ends = {index: _ends(data, index) for index in data.schema.numeric_inputs}
    return [index for index, (low, high) in ends.items() if 0 <= low < high <= 1]


def score_views(data: Dataset) -> list[View]:
    indices = score_attributes(data)
    tested: dict[int, Evaluation] = {}

    def build(curve: Callable[[Results, Viewer], list[Exhibit]], viewer: Viewer) -> list[Exhibit]:
        names = [data.schema[index].name for index in indices]
        place = viewer.choice("Score", names)
        if place not in tested:
            tested[place] = _as_predictions(data, indices[place], viewer.run)
        remark = f"High values of {wording.quoted(names[place])} predict the chosen class."
        if unused := len(data) - len(tested[place].predictions):
            remark += f" Left out for a missing score or class: {wording.count(unused, 'row')}."
        return list(View("", partial(curve, {names[place]: tested[place]})).noted(remark).build(viewer))

    # Ranking needs a probability for every class, which one attribute cannot give.
    curves = {name: curve for name, curve in FOR_A_CLASS.items() if indices and name != "Ranking"}
    return [View(name, partial(build, curve)) for name, curve in curves.items()]


def _ends(data: Dataset, index: int) -> tuple[float, float]:
    values = data.columns[index]
    return np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)


def _as_predictions(data: Dataset, index: int, run: Run) -> Evaluation:
    """The baseline's test supplies the actual classes. The attribute is then the score of whichever class is chosen."""
    rows, run = data.take(data.known(index) & (data.target >= 0)), run.part(0, quiet=True)
    bare = rows.without(rows.schema.inputs)
    test = evaluate_model(ZeroR().fit(bare, run), bare, run)
    scores = np.broadcast_to(rows.columns[index][:, None], test.predictions.scores.shape)
    return replace(test, predictions=replace(test.predictions, scores=scores))
