"""Which attributes the splits of an ensemble's trees lean on in the training rows."""

import numpy as np

from algorithms.core import Column, Exhibit, Table
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.ensembles.rounds import RoundsModel
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.trees import importance

MOST_DRAWN = 12


def impurity_falls(model: RoundsModel) -> dict[int, float]:
    """By input: its share of what the tests of all trees lower the impurity by. Empty unless the members are trees."""
    total = np.zeros(len(model.schema))
    for member, vote in zip(model.members, model.votes.tolist(), strict=True):
        if not isinstance(member, AnyTree):
            return {}
        total += vote * importance.by_attribute(member, importance.impurity_falls(member))
    return {index: float(total[index] / (total.sum() or 1)) for index in model.schema.inputs}


def importance_view(model: RoundsModel, viewer: Viewer) -> list[Exhibit]:
    falls = viewer.remembered((model, "falls"), lambda: impurity_falls(model))
    order = sorted(falls, key=lambda index: -falls[index])
    names = [model.schema[index].name for index in order]
    meaning = "Its share of the impurity that the tests of all the trees remove."
    scores = Column("Fall in impurity", np.array([falls[index] for index in order]), "share", meaning)
    table = Table("Importance", [Column("Attribute", names), scores], importance.TRAINING_CAUTION)
    return [table, _ranking(names[:MOST_DRAWN], scores)]


def _ranking(names: list[str], scores: Column) -> Chart:
    """Stalks from left to right, which leaves room for the names."""
    values, heights = np.asarray(scores.values)[: len(names)], np.arange(len(names))[::-1]
    stalks = Series("", np.outer(values, [0, 1, np.nan]).ravel(), heights.repeat(3), colour=4)
    x = Axis(f"{scores.title} in training", style="percent")
    return Chart(
        "The most important attributes", x, Axis("", names[::-1]), [stalks, Series("", values, heights, "points", 0)]
    )
