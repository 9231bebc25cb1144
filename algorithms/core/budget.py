"""A limit on how many rows can be acted on, and what acting on one gains and costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Floats
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError, nearest
from algorithms.core.matching import conform, label_places
from algorithms.core.run import Run
from algorithms.core.schema import Schema
from algorithms.core.stored import Stored

LARGEST_AMOUNT = 1e15


@dataclass(frozen=True)
class Budget(Stored, tag="budget"):
    """Choose the `rows` rows with the highest expected return.

    Each chosen row costs `cost`. If it is of the class `positive`, it gains `gain`, times its number in the column
    `value` if one is named. Without `positive`, the class is the rarest.
    """

    rows: int
    positive: str | None = None
    gain: float = 1.0
    cost: float = 0.0
    value: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.rows, Integral) or not 1 <= self.rows <= LARGEST_AMOUNT:
            raise KauriError(f"The number of best rows must be a whole number of at least 1, not {self.rows!r}.")
        if not isinstance(self.gain, Real) or not 0 < self.gain <= LARGEST_AMOUNT:
            raise KauriError(f"The gain must be a number above 0, not {self.gain!r}.")
        if not isinstance(self.cost, Real) or not 0 <= self.cost <= LARGEST_AMOUNT:
            raise KauriError(f"The cost of a row must be a number of at least 0, not {self.cost!r}.")
        for name, plain in (("rows", int), ("gain", float), ("cost", float)):  # numpy's numbers cannot be stored
            object.__setattr__(self, name, plain(getattr(self, name)))

    @property
    def only_counts(self) -> bool:
        """Whether the return is just the number of rows that are found."""
        return (self.gain, self.cost, self.value) == (1, 0, None)

    def settled(self, schema: Schema, prior: Sequence[float]) -> "Budget":
        """With the class and the column named as this model names them."""
        if not schema.classes:
            target = wording.quoted(schema.target.name)
            raise KauriError(f"A class, a gain and a budget need a target with classes, but {target} is a number.")
        positive = class_named(self.positive, schema.classes, prior)
        value = None if self.value is None else schema[schema.index(self.value)].name
        if value is not None and value not in value_columns(schema):
            raise KauriError(f"The value of a row must come from a numeric attribute, not {wording.quoted(value)}.")
        return replace(self, positive=schema.classes[positive], value=value)

    def gains(self, data: Dataset, schema: Schema, run: Run) -> Floats:
        """What each row gains if it is chosen and is of the class. A missing value counts as the mean."""
        if self.value is None:
            return np.full(len(data), self.gain)
        index = schema.index(self.value)
        values = conform(data, schema, [index], run).columns[index]
        known, name = np.isfinite(values), wording.quoted(self.value)
        if known.all():
            return self.gain * values
        if not known.any():
            raise KauriError(f"The rows are ranked by their value in {name}, but no row has one.")
        mean, rows = float(values[known].mean()), wording.count(int((~known).sum()), "row")
        run.warn(f"{name} is missing in {rows}. These rows get the mean value, {wording.amount(mean)}.")
        return self.gain * np.where(known, values, mean)

    def text(self) -> str:
        rows, name = wording.count(self.rows, "row"), wording.quoted(self.positive or "")
        by = f"the probability of {name}"
        if self.value is not None:
            by += f" times {wording.quoted(self.value)}"
        text = f"The best {rows} are chosen, by {by}."
        if self.only_counts:
            return text
        gain = wording.amount(self.gain)
        if self.value is not None:
            gain = "its value" if math.isclose(self.gain, 1) else f"{gain} times its value"
        return f"{text} A chosen row costs {wording.amount(self.cost)}, and gains {gain} if it is {name}."


def class_named(label: str | None, classes: Sequence[str], prior: Sequence[float]) -> int:
    """Its place. Without a label, that of the rarest class in training."""
    if label is None:
        return int(np.argmin([share or math.inf for share in prior] or [0]))
    (place,) = label_places([str(label)], classes)
    if place < 0:
        raise KauriError(f"The target has no class {wording.quoted(str(label))}.{nearest(str(label), classes)}")
    return place


def value_columns(schema: Schema) -> list[str]:
    """Those that can give the value of a row."""
    return [a.name for i, a in enumerate(schema.attributes) if a.kind == "numeric" and i != schema.target_index]
