"""A model's answers for some rows, beside the true ones where those are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array, Bools, Codes, Floats, Ints
from algorithms.core.dataset import Field, frame_of
from algorithms.core.schema import Attribute, distinct_names
from algorithms.core.stored import Stored, require, require_amounts

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictions(Stored, tag="predictions"):
    target: Attribute
    outputs: tuple[str, ...]
    scores: Floats  # rows by outputs: class probabilities, or numbers
    decisions: Array  # class codes, where -1 is "don't know", or numbers
    actual: Array
    weights: Floats
    row_numbers: Ints
    identifiers: tuple[Field, ...] = ()
    folds: Codes | None = None  # from 0: which model scored the row
    low: Floats | None = None  # the ends of each number's range; NaN where a row has none
    high: Floats | None = None

    def check(self) -> None:
        rows = self.weights.shape
        columns = [self.decisions, self.actual, self.row_numbers, *(column for _, column in self.identifiers)]
        require(len(rows) == 1 and all(column.shape == rows for column in columns), "a list of predictions")
        require(
            self.scores.shape == (*rows, len(self.outputs)) and (self.row_numbers >= 0).all(), "a list of predictions"
        )
        require(self.folds is None or (self.folds.shape == rows and (self.folds >= 0).all()), "a list of folds")
        require_amounts(self.weights, "a weight")
        ends = [end.shape for end in (self.low, self.high) if end is not None]
        require(not ends or (ends == [rows, rows] and not self.classes), "a list of ranges")
        require(not self.classes or (np.abs(self.scores - 0.5) < 0.501).all(), "a probability")
        for attribute, column in [(self.target, self.decisions), (self.target, self.actual), *self.identifiers]:
            is_sound = column.dtype.kind == "i" and (column >= -1).all() and (column < len(attribute.values)).all()
            require(is_sound or not attribute.is_coded, "a list of predictions")

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<Predictions of {self.target.name} for {len(self):,} rows>"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    @property
    def predicted(self) -> list[Any]:
        """A label (None for "don't know") or a number for each row."""
        decisions: list[Any] = self.decisions.tolist()
        return [self.classes[code] if code >= 0 else None for code in decisions] if self.classes else decisions

    @property
    def coverage(self) -> float | None:
        """The share of the true values that lie in their range. None without ranges or true values."""
        if self.low is None or self.high is None:
            return None
        weights = np.where(self.labelled() & ~np.isnan(self.low), self.weights, 0)
        is_inside = (self.low <= self.actual) & (self.actual <= self.high)
        return float(np.average(is_inside, weights=weights)) if weights.any() else None

    def answer_text(self, place: int) -> str:
        decision = self.decisions[place]
        if self.classes:
            return wording.quoted(self.classes[decision]) if decision >= 0 else "nothing (don't know)"
        return self.target.estimate_text(decision, 6)

    def to_frame(self) -> "pandas.DataFrame":
        """The columns of a prediction file."""
        return frame_of(self.fields())

    def fields(self) -> list[Field]:
        answers: list[Field] = [
            (replace(self.target, name="actual"), self.actual),
            (replace(self.target, name="predicted"), self.target.as_precise(self.decisions)),
        ]
        if self.low is not None and self.high is not None:
            answers += [(replace(self.target, name="low"), self.low), (replace(self.target, name="high"), self.high)]
        if self.classes:
            answers += [(Attribute(f"p({name})"), self.scores[:, i]) for i, name in enumerate(self.classes)]
        else:
            answers += [(Attribute(f"predicted({n})"), self.scores[:, i]) for i, n in enumerate(self.outputs) if i]
        taken = ["instance", *(attribute.name for attribute, _ in answers)]
        names = distinct_names((attribute.name for attribute, _ in self.identifiers), taken)
        identifiers = [(replace(a, name=name), c) for name, (a, c) in zip(names, self.identifiers, strict=True)]
        return [(Attribute("instance"), self.row_numbers), *identifiers, *answers]

    def labelled(self) -> Bools:
        known: Bools = self.actual >= 0 if self.target.is_coded else ~np.isnan(self.actual)
        return known

    def wrong(self) -> Bools:
        wrong: Bools = self.labelled() & (self.decisions != self.actual)
        return wrong

    def take(self, rows: Array) -> "Predictions":
        return replace(
            self,
            scores=self.scores[rows],
            decisions=self.decisions[rows],
            actual=self.actual[rows],
            weights=self.weights[rows],
            row_numbers=self.row_numbers[rows],
            identifiers=tuple((attribute, column[rows]) for attribute, column in self.identifiers),
            folds=None if self.folds is None else self.folds[rows],
            low=None if self.low is None else self.low[rows],
            high=None if self.high is None else self.high[rows],
        )

    @staticmethod
    def pooled(parts: Sequence["Predictions"]) -> "Predictions":
        """The folds' predictions as one table, in the order of the data."""
        first = parts[0]
        whole = replace(
            first,
            scores=np.concatenate([part.scores for part in parts]),
            decisions=np.concatenate([part.decisions for part in parts]),
            actual=np.concatenate([part.actual for part in parts]),
            weights=np.concatenate([part.weights for part in parts]),
            row_numbers=np.concatenate([part.row_numbers for part in parts]),
            identifiers=tuple(
                (attribute, np.concatenate([part.identifiers[i][1] for part in parts]))
                for i, (attribute, _) in enumerate(first.identifiers)
            ),
            folds=np.repeat(np.arange(len(parts), dtype=np.int32), [len(part) for part in parts]),
            low=_joined([part.low for part in parts]),
            high=_joined([part.high for part in parts]),
        )
        return whole.take(np.argsort(whole.row_numbers, kind="stable"))


def _joined(ends: Sequence[Floats | None]) -> Floats | None:
    given = [end for end in ends if end is not None]
    return np.concatenate(given) if given else None
