"""The reasons of rows, for any model."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Model, Run, first_highest, shares, wording
from algorithms.core.background import background_of
from algorithms.core.errors import nearest
from algorithms.core.frames import Data, as_dataset
from algorithms.core.matching import conform
from algorithms.core.run import resolve
from algorithms.inspection.reasons.choice import exact_split
from algorithms.inspection.reasons.sampling import sampled_split
from algorithms.inspection.reasons.split import Method

MOST_ROWS_PER_BLOCK = 1024
CELLS_PER_BLOCK = 1_000_000
TOLERANCE = 1e-7  # of the amounts' size; a smaller gap comes from rounding


@dataclass(frozen=True, eq=False)
class Reasons:
    """In each row, `base` and the `amounts` add up to `prediction`: a number, or the probability of a class."""

    attributes: tuple[str, ...]  # the inputs that the model uses
    base: Floats  # by row: the average answer
    amounts: Floats  # rows by attributes
    prediction: Floats  # by row
    classes: tuple[str, ...]  # by row, the class that is explained; empty for a number
    rows: Dataset  # in the model's own columns
    methods: frozenset[Method]

    def largest(self, row: int, count: int | None = None) -> list[int]:
        """Places among `attributes`, by the size of their amounts in the row at this position."""
        order: list[int] = np.argsort(-np.abs(self.amounts[row]), kind="stable")[:count].tolist()
        return order

    def largest_inputs(self, row: int) -> list[int]:
        """Likewise, as places in the model's schema."""
        return [self.rows.schema.index(self.attributes[place]) for place in self.largest(row)]

    def value_text(self, row: int, place: int) -> str:
        index = self.rows.schema.index(self.attributes[place])
        text = self.rows.schema[index].short_text(self.rows.columns[index][row])
        return wording.shorten(text) if self.rows.schema[index].kind == "string" else text


class Reasoner:
    """Prepared once for a model, so that each further row is quick. It takes rows in the model's own columns."""

    def __init__(self, model: Model, background: Dataset, run: Run) -> None:
        quiet = run.part(0, seed=model.origin.seed, quiet=True)
        self.model = model
        self.background = conform(background, model.schema, model.uses(), quiet, model.schema.names)
        self._split = exact_split(model, self.background, quiet) or sampled_split(model, self.background, quiet)

    def reasons(self, rows: Dataset, run: Run, code: int | None = None) -> Reasons:
        """For the class with that code, or else for each row's predicted class."""
        schema, used = self.model.schema, sorted(self.model.uses())
        cells_per_row = max(len(schema), len(self.background)) * len(self.model.outputs)
        size = min(max(CELLS_PER_BLOCK // cells_per_row, 1), MOST_ROWS_PER_BLOCK)
        outputs, prediction = np.zeros(len(rows), np.int64), np.zeros(len(rows))
        amounts = np.zeros((len(rows), len(used)))

        def fill(start: int, part: Run) -> None:
            block = slice(start, start + size)
            outputs[block], prediction[block], found = self._of_block(rows.take(block), code, part)
            amounts[block] = found[:, used]

        run.map(fill, range(0, len(rows), size), quiet=True)
        classes = tuple(schema.classes[output] for output in outputs) if schema.classes else ()
        names = tuple(schema[index].name for index in used)
        return Reasons(names, self._split.base[outputs], amounts, prediction, classes, rows, self._split.methods)

    def _of_block(self, rows: Dataset, code: int | None, run: Run) -> tuple[Ints, Floats, Floats]:
        """By row: the output that is explained, its prediction, and the amounts."""
        model, places = self.model, np.arange(len(rows))
        scores, decisions = model.answer(rows, run.part(0))
        outputs = np.full(len(rows), code or 0)
        if model.schema.classes and code is None:
            outputs = np.where(decisions >= 0, decisions, first_highest(scores))
        prediction, base = scores[places, outputs], self._split.base[outputs]
        amounts = self._split.amounts(rows, run)[places, :, outputs]
        size = 1.0 if model.schema.classes else np.abs(amounts).sum(axis=1) + np.abs(base)
        # The split can miss a row, as when a missing value spreads it over leaves whose votes are then counted.
        missed = ~(np.abs(prediction - base - amounts.sum(axis=1)) <= TOLERANCE * size)
        if missed.any() and self._split.methods != {"sampling"}:
            sampled = sampled_split(model, self.background, run.part(0, seed=model.origin.seed))
            amounts[missed] = sampled.amounts(rows.take(missed), run)[np.arange(missed.sum()), :, outputs[missed]]
        sizes, gaps = np.abs(amounts), prediction - base - amounts.sum(axis=1)
        sizes[:, list(model.uses())] += missed[:, None] * 1e-300
        return outputs, prediction, amounts + gaps[:, None] * shares(sizes) * sizes.any(axis=1, keepdims=True)


def reasons(
    model: Model, data: Data, run: Run | None = None, *, label: str | None = None, allow_absent: Collection[str] = ()
) -> Reasons:
    """The reasons of every row: for the class `label`, or else for the row's predicted class or number."""
    run = resolve(run)
    rows = model.conformed(as_dataset(data, run), run, allow_absent)
    return Reasoner(model, background_for(model, rows), run).reasons(rows, run, class_code(model, label))


def background_for(model: Model, rows: Dataset | None) -> Dataset:
    """The model's own. One from an older file has none, so the rows at hand stand for the training data."""
    if model.origin.background is not None:
        return model.origin.background
    if rows is None or not len(rows):
        raise KauriError("This model has no summary of its training data. Score a file with it first.")
    return background_of(rows, Run())


def class_code(model: Model, label: str | None) -> int | None:
    classes = model.schema.classes
    if label is None:
        return None
    if not classes:
        raise KauriError(f"The model predicts a number, so it has no class {wording.quoted(label)}.")
    if label not in classes:
        raise KauriError(f"There is no class {wording.quoted(label)}.{nearest(label, classes)}")
    return classes.index(label)
