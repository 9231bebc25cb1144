"""OneR's rule, and how each other attribute would have done."""

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Table
from algorithms.core.tables import Picker
from algorithms.learners.rules.one_r import OneRModel
from workbench.views.base.viewer import Viewer


def one_rule_view(model: OneRModel, viewer: Viewer) -> list[Exhibit]:
    shown = model.shown()
    counts, weight = model.counts[: len(shown)], model.counts[: len(shown)].sum(axis=1)

    def pick(branch: int) -> Picker:
        def rows(data: Dataset) -> Bools:
            taken: Bools = model.branches(data) == branch
            return taken

        return rows

    rules = [
        Column("If", [model.condition(branch) for branch in shown], key="if"),
        Column("Then", model.answers()[: len(shown)], labels=model.schema.classes, key="then"),
        Column("Rows", weight, "weight", key="rows"),
        Column("Accuracy", counts.max(axis=1) / np.where(weight > 0, weight, np.nan), "share"),
        Column("Classes", counts, "classes", labels=model.schema.classes, key="classes"),
    ]
    order = np.argsort(model.errors.round(9), kind="stable")
    rivals = [
        Column("Attribute", [model.schema[model.schema.inputs[place]].name for place in order]),
        Column("Errors", model.errors[order], "weight"),
        Column("Accuracy", 1 - model.errors[order] / model.counts.sum(), "share"),
    ]
    return [
        Table("The rule", rules, "Figures are for the training rows.", pick=pick),
        Table("Each attribute's own rule", rivals, highlight=[0]),
    ]
