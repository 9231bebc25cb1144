"""Why a model says what it says about one row, in parts that add up to the prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from algorithms.core.arrays import Floats, shares, softmax
from algorithms.core.dataset import Dataset
from algorithms.core.tables import Column, Style, Table

MOST_CLASSES_IN_ORDER = 5  # of more, the likeliest come first, where they can be seen


@dataclass(frozen=True, eq=False)
class Term:
    label: str
    amounts: Floats  # per class, or per target
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Explanation:
    """The terms' sum is the prediction: as it is, scaled to 1 ("votes"), or by the softmax ("logs")."""

    headline: str
    outputs: Sequence[str]
    terms: Sequence[Term]
    scale: Literal["sum", "votes", "logs"] = "sum"
    nodes: Mapping[int, float] = field(default_factory=dict)  # the path in a tree, with the row's weights
    case: Dataset | None = None  # the row, in the model's own columns; `Model.explain` fills it in

    def total(self) -> Floats:
        total: Floats = np.sum([term.amounts for term in self.terms], axis=0)
        return total

    def scores(self) -> Floats:
        if self.scale == "sum":
            return self.total()
        return shares(self.total()) if self.scale == "votes" else softmax(self.total())

    def table(self) -> Table:
        terms = list(self.terms)
        if self.scale != "sum":
            terms.append(Term("Total score" if self.scale == "logs" else "All votes", self.total()))
        terms.append(Term("Prediction", self.scores()))
        columns = [Column("Part", [term.label for term in terms])]
        if any(term.detail for term in terms):
            columns.append(Column("Detail", [term.detail for term in terms]))
        amounts = np.array([term.amounts for term in terms])
        style: Style = "probability" if len(self.outputs) > 1 and self.scale == "sum" else "number"
        crowded = len(self.outputs) > MOST_CLASSES_IN_ORDER
        order = np.argsort(-amounts[-1], kind="stable").tolist() if crowded else range(len(self.outputs))
        columns += [Column(self.outputs[i], amounts[:, i], style) for i in order]
        rule = " The class with the highest total is the most probable." if self.scale == "logs" else ""
        return Table("", columns, self.headline + rule, highlight=[len(terms) - 1])
