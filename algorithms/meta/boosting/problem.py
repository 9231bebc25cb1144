"""The training rows as bins and numbers, prepared once for every bag."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Option, OptionError, Run, Schema, wording
from algorithms.core.blocks import Fold
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.meta.boosting.losses import Loss
from algorithms.numerics.byte_bins import ByteBins, Bytes
from algorithms.numerics.own_labels import without_own_labels

LEAST_ROWS_TO_TEST = 4
MANY_CLASSES = 30
MOST_HASTE = 10.0

Monotone = Annotated[
    Mapping[str, int],
    Option(
        "Numeric inputs for which the prediction may only rise (1) or only fall (-1) as the input rises, as in "
        '{"area": 1}. With two classes, this applies to the probability of the second class.',
        low=-1,
        high=1,
        advanced=True,
    ),
]


class Problem(NamedTuple):
    bins: ByteBins
    by_column: Bytes
    direction: Ints  # by column: 1 or -1 if the answer may only rise or fall with it, else 0
    loss: Loss
    target: Floats
    weights: Floats

    @staticmethod
    def of(data: Dataset, monotone: Mapping[str, int], most_bins: int, run: Run) -> "Problem":
        directions = _directions(data.schema, monotone)
        data = without_own_labels(data, run)
        bins, loss = ByteBins.of(data, run.part(0), most_bins), Loss.of(data)
        direction = np.array([directions.get(index, 0) for index in bins.attributes], np.int64)
        weights = data.with_weights_as_rows().weights
        return Problem(bins, bins.by_column(data, run.part(0)), direction, loss, loss.target(data), weights)

    @property
    def rows(self) -> int:
        return len(self.target)

    @property
    def haste(self) -> float:
        """Penalties and the most rounds are divided by this. It is 1 unless there are many classes.

        Each of many classes has tiny hessians, beside which the usual penalty would make every step tiny too.
        """
        return min(max(self.loss.outputs / MANY_CLASSES, 1.0), MOST_HASTE)


def stopping_folds(data: Dataset, count: int, run: Run) -> Sequence[Fold]:
    """With too few rows there is nothing to test on."""
    if len(data) < LEAST_ROWS_TO_TEST:
        return plain_folds(len(data), 1)
    return inner_cross_validation(data, count, run.part(0))


def plain_folds(rows: int, count: int) -> list[Fold]:
    """For bags whose number of rounds is already known. A single bag gets every row."""
    positions = np.arange(rows)
    if count == 1 or rows < count:
        return [Fold(positions, positions[:0])]
    return [Fold(positions[positions % count != bag], positions[bag::count]) for bag in range(count)]


def is_by_time(data: Dataset) -> bool:
    """Such folds never train on the latest rows, so their models only serve to find the rounds."""
    return data.blocks is not None and data.blocks.kind == "time"


def _directions(schema: Schema, monotone: Mapping[str, int]) -> dict[int, int]:
    if any(monotone.values()) and len(schema.classes) > 2:
        raise OptionError("monotone needs a numeric target, or a target with two classes.", "monotone")
    directions = {}
    for name, direction in monotone.items():
        index = schema.index(name)
        if index not in schema.inputs or schema[index].is_nominal:
            raise KauriError(f"monotone takes numeric inputs, and {wording.quoted(name)} is not one.")
        directions[index] = direction
    return directions
