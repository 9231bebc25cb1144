"""What training gives: immutable data that predicts, explains and describes itself."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array, Floats, first_highest
from algorithms.core.background import weighted_background
from algorithms.core.budget import Budget
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.explanation import Explanation, Term
from algorithms.core.frames import Data, as_dataset
from algorithms.core.matching import actual_values, conform, identifier_fields
from algorithms.core.predictions import Predictions
from algorithms.core.ranges import FarRows, Ranges, far_rows, ranges_of, showing
from algorithms.core.run import Run, resolve
from algorithms.core.schema import Schema, listed_names
from algorithms.core.stored import Stored


@dataclass(frozen=True)
class Origin(Stored, tag="origin"):
    """How a model was made."""

    learner: str = ""  # the notation with every option, so that a later change of defaults is harmless
    seed: int = 1
    data: str = ""
    rows: int = 0
    prior: tuple[float, ...] = ()  # the baseline's scores, to stand beside later ones
    ranges: Ranges = field(default_factory=dict)  # of the numbers in training; a model inside other work has none
    background: Dataset | None = field(default=None, compare=False)  # made-up rows; likewise
    budget: Budget | None = None  # chosen after training, for the lists that the model scores


@dataclass(frozen=True, eq=False, repr=False)
class Model(Stored):
    """Subclasses write `_predict` and `describe`, and where they can `uses` and `_explain`."""

    schema: Schema
    origin: Origin = field(default_factory=Origin, kw_only=True)

    def __init_subclass__(cls, tag: str = "") -> None:
        super().__init_subclass__(tag)
        cls.__repr__ = Model.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        subject = f" of {self.schema.target.name}" if self.schema.has_target else ""
        return f"<Model{subject} by {self.origin.learner.partition('(')[0]}>"

    def __str__(self) -> str:
        return self.describe()

    def predict(self, data: Data, run: Run | None = None, *, allow_absent: Collection[str] = ()) -> Predictions:
        """Score every row. Columns and labels are matched by name, and the target is never read.

        A column that the model uses must be there and readable, unless `allow_absent` names it.
        """
        if not self.schema.has_target:
            raise KauriError(
                f"A model of {self.origin.learner.partition('(')[0]} describes its data, and predicts nothing."
            )
        run = resolve(run)
        table = as_dataset(data, run)
        conformed = self.conformed(table, run, allow_absent)
        for far in far_rows(conformed, self.uses(), self.origin.ranges):
            run.warn(far.text, showing(far.row_numbers))
        scores, decisions = self.answer(conformed, run)
        target, actual = actual_values(table, self.schema, run)
        if len(target.values) > len(self.schema.classes):
            scores = np.pad(scores, ((0, 0), (0, len(target.values) - scores.shape[1])))
        low, high = self.range_ends(conformed, decisions, run.part(0)) or (None, None)
        return Predictions(
            target=target,
            outputs=target.values or self.outputs,
            scores=scores,
            decisions=decisions,
            actual=actual,
            weights=table.weights,
            row_numbers=table.row_numbers,
            identifiers=tuple(identifier_fields(table, self.schema)),
            low=low,
            high=high,
        )

    def explain(
        self, data: Data, row: int, run: Run | None = None, *, allow_absent: Collection[str] = ()
    ) -> Explanation:
        """The reasons behind the prediction for the row at this position, from 0."""
        run = resolve(run)
        table = as_dataset(data, run)
        if not 0 <= row < len(table):
            raise KauriError(f"There is no row {row + 1} among {wording.count(len(table), 'row')}.")
        case = self.conformed(table.take(slice(row, row + 1)), run, allow_absent)
        return replace(self._explain(case, run), case=case)

    def far_rows(self, data: Dataset, run: Run, allow_absent: Collection[str] = ()) -> list[FarRows]:
        """Those that `predict` warns of."""
        return far_rows(self.conformed(data, run, allow_absent), self.uses(), self.origin.ranges)

    def with_ranges(self, training: Dataset, run: Run) -> "Model":
        """For a model that will meet new rows, so that it can tell how they differ from its own."""
        quiet = run.part(0, quiet=True)
        background = weighted_background(training, lambda rows: self.score(rows, quiet), self.keeps_rows, quiet)
        return replace(self, origin=replace(self.origin, ranges=ranges_of(training), background=background))

    def with_budget(self, budget: Budget | None) -> "Model":
        """The same model, whose scored lists are ranked and have their best rows marked."""
        settled = budget.settled(self.schema, self.origin.prior) if budget else None
        return replace(self, origin=replace(self.origin, budget=settled))

    def score(self, data: Dataset, run: Run) -> Floats:
        """Just the scores, for models that are built on this one."""
        return self._predict(conform(data, self.schema, self.uses(), run), run)

    def decide(self, data: Dataset, run: Run) -> Array:
        """Just the decisions, for models that are built on this one."""
        return self.answer(conform(data, self.schema, self.uses(), run), run)[1]

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        """Scores and decisions for conformed rows. Override it where the highest score does not decide."""
        scores = self._predict(data, run)
        return scores, first_highest(scores) if self.schema.task == "class" else scores[:, 0]

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats] | None:
        """The low and the high end of each conformed row's range, if the model gives ranges."""
        return None

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the columns of scores: the classes, or the targets."""
        return self.schema.classes or (self.schema.target.name,)

    @property
    def inner(self) -> "Model":
        """The model that does the work; a wrapper gives the one inside it."""
        return self

    @property
    def keeps_rows(self) -> bool:
        """Whether training rows are part of the model, which matters to whoever hands it on."""
        return False

    def uses(self) -> Collection[int]:
        """The attributes that new data must have."""
        return self.schema.inputs

    def spares(self) -> Collection[int]:
        """Those of `uses` that may be absent all the same, with a warning."""
        return ()

    def describe(self) -> str:
        raise NotImplementedError

    def facts(self) -> dict[str, Any]:
        """Figures for the JSON's `model` and the summary, such as `leaves` or `rules`."""
        return {}

    def conformed(self, data: Dataset, run: Run, allow_absent: Collection[str]) -> Dataset:
        spared = [self.schema[index].name for index in self.spares()]
        return conform(data, self.schema, self.uses(), run, [*listed_names(allow_absent), *spared])

    def _predict(self, data: Dataset, run: Run) -> Floats:
        """Rows by outputs. The data has this model's schema, with the target and unused columns blank."""
        raise NotImplementedError

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        """`case` is one row, prepared as for `_predict`."""
        term = Term("The model's prediction", self._predict(case, run)[0])
        return Explanation("This model cannot split its prediction into parts.", self.outputs, [term])


class WrapperModel(Model):
    """A model around one other, for which it answers unless it says otherwise. Subclasses declare the field."""

    base: Model

    @property
    def inner(self) -> Model:
        return self.base.inner

    @property
    def keeps_rows(self) -> bool:
        return self.base.keeps_rows

    def uses(self) -> Collection[int]:
        return self.base.uses()

    def spares(self) -> Collection[int]:
        return self.base.spares()

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats] | None:
        """A wrapper that changes the columns or the target has to translate the ranges itself."""
        return self.base.range_ends(data, predicted, run) if self.schema == self.base.schema else None

    def facts(self) -> dict[str, Any]:
        return self.base.facts()
