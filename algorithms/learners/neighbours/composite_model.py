"""A model whose answers are corrected by its errors on the nearest training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Model, Run, Term, require, require_shape, shares
from algorithms.learners.neighbours.terms import neighbourhood_text
from algorithms.numerics.neighbours import Memory


@dataclass(frozen=True, eq=False)
class CompositeModel(Model, tag="composite"):
    base: Model
    memory: Memory
    fitted: Floats  # the base's answer for each stored row
    adjust: bool = True

    @staticmethod
    def around(
        base: Model, data: Dataset, k: int, run: Run, *, adjust: bool = True, inverse: bool = False
    ) -> "CompositeModel":
        """`base` has learnt a number from `data`, in which every row has a target."""
        memory = Memory.of(data, k, inverse)
        return CompositeModel(memory.rows.schema, base, memory, base.score(data, run)[:, 0].copy(), adjust)

    def check(self) -> None:
        require(self.schema.task == self.base.schema.task == "number", "the target")
        self.memory.check_against(self.schema)
        require_shape(self.fitted, (len(self.memory.rows),), "the base's answers")

    @property
    def keeps_rows(self) -> bool:
        return True

    def facts(self) -> dict[str, Any]:
        return self.base.facts() | {"stored_rows": len(self.memory.rows)}

    def describe(self) -> str:
        how = "corrected by its errors on" if self.adjust else "averaged with the mean of"
        return f"{self.base.describe()}\n\nThis model's prediction is {how} {self.memory.text()}."

    def _predict(self, data: Dataset, run: Run) -> Floats:
        answers, targets = self.base.score(data, run.part(0.1))[:, :1], self.memory.rows.target
        if self.adjust:
            return answers + self.memory.means(data, targets - self.fitted, run.part(0.9))[:, None]
        return answers / 2 + self.memory.means(data, targets, run.part(0.9))[:, None] / 2

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        near, answer = self.memory.near(case, run), self.base.score(case, run)[0, :1]
        share, who = shares(near.votes), neighbourhood_text(self.memory, near)
        true_mean = np.array([share @ self.memory.rows.target[near.rows]])
        if self.adjust:
            headline = f"The model's prediction, corrected by its errors on the {who}."
            terms = [
                Term("T(y)", true_mean, "the neighbours' mean actual value"),
                Term("+ M(x)", answer, "the model's prediction for this row"),
                Term("− M(y)", -np.array([share @ self.fitted[near.rows]]), "its mean prediction for the neighbours"),
            ]
        else:
            headline = f"Halfway between the model's prediction and the mean of the {who}."
            terms = [
                Term("T(y) / 2", true_mean / 2, "half the neighbours' mean actual value"),
                Term("+ M(x) / 2", answer / 2, "half the model's prediction for this row"),
            ]
        return Explanation(headline, self.outputs, terms, nodes=self.base.explain(case, 0, run).nodes)
