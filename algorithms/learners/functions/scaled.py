"""What the learners share that compute with scaled rows: the rows, the scaled target, and their models' base."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, KauriError, Model, Run, require, stats
from algorithms.core.blocks import Fold
from algorithms.numerics.held_back import inner_folds
from algorithms.numerics.row_encoder import RowEncoder

InputScaling = Literal["standard", "range"]

MOST_SCALED_CELLS = 250_000_000
FARTHEST_SCALED = 1e15  # a new value is held to this, so that no power of it overflows
INNER_FOLDS = 5
ENOUGH_HELD_OUT = 1000  # rows


@dataclass(frozen=True, eq=False)
class ScaledRows:
    encoder: RowEncoder
    inputs: Floats
    target: Array  # places in `seen`, or scaled numbers
    weights: Floats
    seen: Codes  # the classes that have training rows
    centre: float = 0.0  # of a numeric target
    scale: float = 1.0

    @staticmethod
    def of(data: Dataset, scaling: InputScaling, who: str, run: Run) -> "ScaledRows":
        encoder = RowEncoder.of(data, run, "range" if scaling == "range" else "numbers")
        if len(data) * encoder.width > MOST_SCALED_CELLS:
            raise KauriError(
                f"{who} would need a table of {len(data):,} rows by {encoder.width:,} numbers, which is above the "
                f"limit of {MOST_SCALED_CELLS:,} cells. Use fewer rows or inputs, or merge rare labels."
            )
        inputs = np.empty((len(data), encoder.width))
        for block in run.part(0).blocks(len(data), 8192):
            inputs[block] = encoder.matrix(data, block)
        if data.schema.classes:
            seen, labels = np.unique(data.target, return_inverse=True)
            return ScaledRows(encoder, inputs, labels, data.weights, seen.astype(np.int32))
        centre, scale = stats.mean_and_deviation(data.target, data.weights)
        if scaling == "range":
            scale = float(np.ptp(data.target))
        scale = scale or 1.0
        target = (data.target - centre) / scale
        return ScaledRows(encoder, inputs, target, data.weights, np.empty(0, np.int32), float(centre), float(scale))


def judging_folds(data: Dataset, run: Run) -> list[Fold]:
    """Only as many inner folds as hold out enough rows. The last come first, since by time they train on the most."""
    folds: list[Fold] = []
    for fold in reversed(inner_folds(data, INNER_FOLDS, run)):
        if len(fold.training) and len(fold.test) and sum(len(each.test) for each in folds) < ENOUGH_HELD_OUT:
            folds.append(fold)
    return folds


@dataclass(frozen=True, eq=False)
class ScaledModel(Model):
    """Subclasses write `_scaled_scores`. A class without training rows gets no probability."""

    encoder: RowEncoder
    seen: Codes
    centre: float
    scale: float

    def check(self) -> None:
        self.encoder.check_against(self.schema)
        require(self.seen.ndim == 1 and (self.seen.size > 0) == bool(self.schema.classes), "the list of classes")
        require((self.seen >= 0) & (self.seen < len(self.schema.classes)), "the list of classes")
        require(np.diff(self.seen) > 0, "the list of classes")
        require(np.isfinite([self.centre, self.scale]).all() and self.scale > 0, "the scaling of the target")

    def uses(self) -> Collection[int]:
        return np.unique(self.encoder.attributes).tolist()  # type: ignore[no-any-return]

    @property
    def seen_names(self) -> list[str]:
        return [self.schema.classes[code] for code in self.seen]

    @property
    def input_names(self) -> list[str]:
        return self.encoder.names(self.schema)

    @property
    def rows_at_a_time(self) -> int:
        return 2048

    def scaled(self, data: Dataset, rows: slice = slice(None)) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip(self.encoder.matrix(data, rows), -FARTHEST_SCALED, FARTHEST_SCALED)

    def _scaled_scores(self, inputs: Floats) -> Floats:
        """The probabilities of the seen classes, or one column with the scaled number."""
        raise NotImplementedError

    def _predict(self, data: Dataset, run: Run) -> Floats:
        scores = np.zeros((len(data), len(self.outputs)))
        for block in run.blocks(len(data), self.rows_at_a_time):
            found = self._scaled_scores(self.scaled(data, block))
            if self.schema.classes:
                scores[block, self.seen] = found
            else:
                scores[block] = self.centre + self.scale * found
        return scores
