"""What boosted trees and the additive model share: a score that is a sum of parts, on binned inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Model, Run, Term, require, require_shape
from algorithms.core.loss_curve import LossCurve
from algorithms.meta.boosting.losses import Loss
from algorithms.numerics.byte_bins import ByteBins, Bytes


@dataclass(frozen=True, eq=False)
class SummedModel(Model):
    bins: ByteBins
    loss: Loss
    start: Floats  # by output: the score before any part is added
    curves: tuple[LossCurve, ...]

    def check(self) -> None:
        self.bins.check_against(self.schema)
        self.loss.check_against(self.schema)
        require_shape(self.start, (self.loss.outputs,), "the first score")
        require(np.isfinite(self.start), "the first score")

    def sums(self, by_column: Bytes, run: Run) -> Floats:
        """Rows by outputs, without `start`."""
        raise NotImplementedError

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.loss.answers(self.start + self.sums(self.bins.by_column(data, run.part(0)), run))

    def name_of(self, column: int) -> str:
        return self.schema[self.bins.attributes[column]].name

    def value_text(self, case: Dataset, column: int) -> str:
        index = self.bins.attributes[column]
        return self.schema[index].short_text(case.columns[index][0])

    def _summed(self, headline: str, average: Floats, parts: Sequence[Term]) -> Explanation:
        """The amounts come as scores, and go in the target's unit or by class. The largest parts come first."""
        terms = [Term("Average row", self.loss.spread(average) + self.loss.centre)]
        for part in sorted(parts, key=lambda part: -np.abs(part.amounts).max()):
            terms.append(Term(part.label, self.loss.spread(part.amounts), part.detail))
        return Explanation(headline, self.outputs, terms, "logs" if self.schema.classes else "sum")
