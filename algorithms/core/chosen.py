"""A model that was chosen among several, and keeps the record of that choice."""

from algorithms.core.arrays import Array, Floats
from algorithms.core.dataset import Dataset
from algorithms.core.explanation import Explanation
from algorithms.core.matching import conform
from algorithms.core.model import WrapperModel
from algorithms.core.run import Run
from algorithms.core.stored import require


class ChosenModel(WrapperModel):
    """It answers exactly as its base does."""

    def check(self) -> None:
        require(self.schema == self.base.schema, "the chosen model")

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.base.outputs

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        return self.base.answer(conform(data, self.base.schema, self.uses(), run), run)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.base.score(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return self.base.explain(case, 0, run)
