"""A test file whose target is missing in every row. It gets predictions, but no score."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NoReturn

from algorithms.core import Dataset, KauriError, Model, Predictions, Run, wording


@dataclass(frozen=True, eq=False, repr=False)
class PredictedFile:
    """What `evaluate` gives in the place of an Evaluation."""

    model: Model
    predictions: Predictions
    tested: Dataset

    def __repr__(self) -> str:
        return f"<Predictions for {wording.count(len(self.predictions), 'row')}, without a score>"

    @property
    def reason(self) -> str:
        file, target = self.tested.name or "The test data", wording.quoted(self.model.schema.target.name)
        return f"{file} has no values of the target {target}, so there are predictions but no score."

    @property
    def measures(self) -> NoReturn:
        raise KauriError(self.reason)

    def score(self, measure: str | None = None) -> NoReturn:
        raise KauriError(self.reason)


class NothingToScore(KauriError):
    """It ends a test early, and brings the predictions to whoever can show them."""

    def __init__(self, predicted: PredictedFile) -> None:
        super().__init__(predicted.reason)
        self.predicted = predicted


def require_labels(model: Model, test: Dataset, run: Run, allow_absent: Collection[str]) -> None:
    """A file without the target's column is left to the test to refuse, since the column may only be misnamed."""
    target = model.schema.target
    index = test.schema.find(target.name if target.name in test.schema.names else target.original_name)
    if index is not None and len(test) and not test.known(index).any():
        predicted = PredictedFile(model, model.predict(test, run, allow_absent=allow_absent), test)
        run.warn(predicted.reason)
        raise NothingToScore(predicted)
