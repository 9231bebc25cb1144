from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algorithms.core import (
    Accepts,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Run,
    Term,
    first_highest,
    require,
    require_shape,
)
from algorithms.core.learner import prior


@dataclass(frozen=True, kw_only=True)
class ZeroR(Learner):
    """The baseline: always predict the most common class, or the mean."""

    family = "Baselines"
    accepts = Accepts("both")

    def _fit(self, data: Dataset, run: Run) -> "ConstantModel":
        return ConstantModel(data.schema, prior(data))


@dataclass(frozen=True, eq=False)
class ConstantModel(Model, tag="constant"):
    scores: Floats

    def check(self) -> None:
        require(bool(self.schema.classes) == (self.schema.task == "class"), "the target")
        require_shape(self.scores, (len(self.outputs),), "the answer")

    def uses(self) -> Collection[int]:
        return ()

    def describe(self) -> str:
        answer = first_highest(self.scores) if self.schema.classes else self.scores[0]
        return f"ZeroR always predicts {self.schema.target.brief(float(answer))}"

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return np.tile(self.scores, (len(data), 1))

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return Explanation(f"{self.describe()}.", self.outputs, [Term("All training rows", self.scores)])
