"""The model that `Additive` gives."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Run, Term, require_shape, wording
from algorithms.meta.boosting.summed import SummedModel
from algorithms.meta.boosting.terms import AdditiveTerm
from algorithms.numerics.byte_bins import Bytes


@dataclass(frozen=True, eq=False)
class AdditiveModel(SummedModel, tag="additive"):
    terms: tuple[AdditiveTerm, ...]  # the strongest first
    ends: Floats  # columns by (lowest, highest): how far a curve is drawn

    def check(self) -> None:
        super().check()
        require_shape(self.ends, (len(self.bins), 2), "the curves' ends")
        for term in self.terms:
            term.check_against(self.bins, self.loss.outputs)

    def uses(self) -> Collection[int]:
        return sorted({self.bins.attributes[column] for term in self.terms for column in term.grid.columns})

    def sums(self, by_column: Bytes, run: Run) -> Floats:
        sums = np.zeros((by_column.shape[1], self.loss.outputs))
        for term in self.terms:
            run.check()
            sums += term.values.take(term.grid.cells(by_column), axis=0)
        return sums

    def title_of(self, term: AdditiveTerm) -> str:
        return " × ".join(map(self.name_of, term.grid.columns))

    @property
    def score_name(self) -> str:
        """What the terms add to."""
        classes = self.schema.classes
        if len(classes) == 2:
            return f"log odds of {classes[1]}"
        return "score of each class" if classes else self.schema.target.name

    def facts(self) -> dict[str, Any]:
        pairs = sum(len(term.grid.columns) == 2 for term in self.terms)
        return {"curves": len(self.terms) - pairs, "pairs": pairs}

    def describe(self) -> str:
        if not self.terms:
            return (
                "An additive model with no terms. No input helped on held-out rows, so every row gets the same "
                "prediction."
            )
        lines = [["Term", "Average effect", "Lowest", "Highest"]]
        for term in self.terms:
            seen = self.loss.unit * term.values[term.weight > 0]
            figures = self.loss.unit * term.strength, seen.min(), seen.max()
            lines.append([self.title_of(term), *(wording.number(figure, 3) for figure in figures)])
        start = ", ".join(wording.number(each) for each in self.loss.centre + self.loss.unit * self.start)
        rule = f"Additive model: start from {start}, and add one value from each term to get the {self.score_name}."
        return f"{rule}\n\n{wording.aligned(lines)}"

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        by_column, parts = self.bins.by_column(case, run), []
        for term in self.terms:
            values = " × ".join(self.value_text(case, column) for column in term.grid.columns)
            parts.append(Term(self.title_of(term), term.values[term.grid.cells(by_column)[0]], values))
        return self._summed("The prediction is the exact sum of these terms.", self.start, parts)
