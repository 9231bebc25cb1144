"""Which score of a summed model a view shows."""

from typing import NamedTuple

from algorithms.core import wording
from algorithms.meta.boosting.summed import SummedModel
from workbench.views.base.viewer import Viewer


class ShownScore(NamedTuple):
    name: str  # follows "adds to the"
    output: int
    unit: float  # what the model's own values are multiplied by

    @staticmethod
    def chosen(model: SummedModel, viewer: Viewer) -> "ShownScore":
        classes, target = model.schema.classes, model.schema.target
        if target.kind == "date":
            return ShownScore(f"{target.name}, in days", 0, model.loss.unit / wording.MILLISECONDS_PER_DAY)
        if not classes:
            return ShownScore(target.name, 0, model.loss.unit)
        if len(classes) == 2:
            code = viewer.choice("Class", classes, 1)
            return ShownScore(f"log odds of {classes[code]}", 0, 1 if code else -1)
        code = viewer.choice("Class", classes)
        return ShownScore(f"score of {classes[code]}", code, 1)
