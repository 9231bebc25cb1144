from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from algorithms.core import (
    Accepts,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Term,
    one_hot,
    shares,
    wording,
)
from algorithms.learners.neighbours.terms import neighbour_terms, neighbourhood_text
from algorithms.numerics.neighbours import Memory, Weighting
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class KNN(Learner):
    """k nearest neighbours: predict from the training rows that are most similar."""

    family = "Neighbours"
    aliases = ("IBk", "IB1")
    accepts = Accepts("both")

    k: Annotated[
        int,
        Option("How many neighbours vote. Rows at the same distance as the last one vote too.", low=1, sweep=(1, 50)),
    ] = 1
    weighting: Weighting = "uniform"

    def _fit(self, data: Dataset, run: Run) -> "KNNModel":
        data = without_own_labels(data, run)
        memory = Memory.of(data, self.k, self.weighting == "inverse")
        if self.k > memory.counts.sum():
            run.warn(f"k is {self.k:,} but there are fewer training rows, so all of them are neighbours.")
        return KNNModel(memory.rows.schema, memory)


@dataclass(frozen=True, eq=False)
class KNNModel(Model, tag="knn"):
    memory: Memory

    def check(self) -> None:
        self.memory.check_against(self.schema)

    @property
    def keeps_rows(self) -> bool:
        return True

    def facts(self) -> dict[str, Any]:
        return {"stored_rows": len(self.memory.rows)}

    def describe(self) -> str:
        answer = "vote" if self.schema.classes else "mean"
        return f"Nearest neighbours\n\nThe {answer} of {self.memory.text()}."

    def _predict(self, data: Dataset, run: Run) -> Floats:
        if self.schema.classes:
            return shares(self.memory.class_votes(data, run) + self._start())
        return self.memory.means(data, self.memory.rows.target, run)[:, None]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        memory, classes = self.memory, len(self.schema.classes)
        near = memory.near(case, run)
        targets, who = memory.rows.target[near.rows], neighbourhood_text(memory, near)
        if not classes:
            terms = neighbour_terms(memory, near, (shares(near.votes) * targets)[:, None])
            return Explanation(f"The prediction is the mean of the {who}. Each one adds its part.", self.outputs, terms)
        terms = neighbour_terms(memory, near, one_hot(targets, classes) * near.votes[:, None])
        start = f"1 / {wording.count(memory.counts.sum(), 'row')}"
        terms.append(Term("Every class starts at", np.full(classes, self._start()), start))
        return Explanation(f"The vote of the {who}.", self.outputs, terms, "votes")

    def _start(self) -> float:
        return 1 / float(self.memory.counts.sum())
