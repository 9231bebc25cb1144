"""Predicted against actual on the training rows, for any model of a number."""

import numpy as np

from algorithms.core import Exhibit, Model
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View, Viewer


def fit_view(model: Model) -> View:
    def build(viewer: Viewer) -> list[Exhibit]:
        data = viewer.training()
        predicted, name = model.score(data, viewer.run)[:, 0], model.schema.target.name
        ends = np.array([data.target.min(), data.target.max()])
        note = "These are the training rows, so the model will fit new rows less well."
        points = Series("", data.target, predicted, "points", 0, row_numbers=data.row_numbers)
        diagonal = Series("perfect fit", ends, ends, dashed=True)
        residuals = Series("", predicted, data.target - predicted, "points", 0, row_numbers=data.row_numbers)
        actual_axis, predicted_axis = Axis(f"actual {name}"), Axis(f"predicted {name}")
        return [
            Chart("Predicted against actual", actual_axis, predicted_axis, [points, diagonal], note=note),
            Chart("Residuals", predicted_axis, Axis("actual − predicted"), [residuals], [Guide(y=0)]),
        ]

    return View("Fit", build, key="fit")
