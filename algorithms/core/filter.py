"""Changes to data: an edit is made once, and a filter is fitted to the training rows of each fold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from algorithms.core import wording
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.frames import Data, as_training_data
from algorithms.core.kinds import choose_task, settle_target
from algorithms.core.options import Configurable, Option
from algorithms.core.run import Run, resolve
from algorithms.core.schema import Attribute, Schema, Task, distinct_names
from algorithms.core.stored import Stored
from algorithms.core.tables import Exhibit

Names = Annotated[Sequence[str], Option("The attributes to work on; empty for all that suit.", names_attributes=True)]


@dataclass(frozen=True, kw_only=True)
class Change(Configurable):
    noun = "filter or edit"

    def apply(
        self, data: Data, run: Run | None = None, *, target: str | None = None, seed: int | None = None
    ) -> Dataset:
        """The changed data. To test a learner after a filter, use Filtered, which fits it in each fold."""
        run = resolve(run, seed)
        return self._change(as_training_data(data, run, target), run)

    def _change(self, data: Dataset, run: Run) -> Dataset:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Edit(Change):
    """Subclasses write `_change`. An edit learns nothing from the rows."""

    noun = "edit"
    family = "Edits"

    def follow(self, step: "Filter") -> "Filter":
        """A later step, made to mean the same after this edit."""
        return step


@dataclass(frozen=True, eq=False)
class FittedFilter(Stored):
    """What a filter learnt. It is given data in the columns of `schema`."""

    schema: Schema

    def apply(self, data: Dataset, run: Run) -> Dataset:
        """For new rows: the same rows in the same order, and the target unread."""
        raise NotImplementedError

    def apply_to_training(self, data: Dataset, run: Run) -> Dataset:
        """For the rows that it was fitted to. Only here may it read their class, or resample them."""
        return self.apply(data, run)

    def sources(self, names: Collection[str]) -> set[str]:
        """The attributes that it needs in order to give these."""
        return set(names)

    @property
    def keeps_rows(self) -> bool:
        return False

    def summary(self) -> str:
        """What it did, in a few words: "326 values filled"."""
        raise NotImplementedError

    def describe(self) -> str:
        """What it learnt, in full."""
        return ""


@dataclass(frozen=True, kw_only=True)
class Filter(Change):
    """Subclasses write `_fit`, and narrow `suits`."""

    noun = "filter"
    family = "Filters"
    works_on: ClassVar[str] = "inputs"  # for messages: what `suits` lets through

    attributes: Names = ()

    @property
    def supervised(self) -> bool:
        """Whether it reads the target, so that applying it to a whole file leaks the answers."""
        return False

    @property
    def leak(self) -> str:
        """Why a file that it has filtered is unfit for testing on; empty if it is fit."""
        return "has read the target of every row" if self.supervised else ""

    def tasks(self) -> frozenset[Task]:
        return frozenset(["class", "number"])

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable

    def chosen(self, schema: Schema) -> tuple[int, ...]:
        if not self.attributes:
            return tuple(index for index in schema.inputs if self.suits(schema[index]))
        indices = tuple(dict.fromkeys(map(schema.index, self.attributes)))
        for index in indices:
            name = wording.quoted(schema[index].name)
            if index == schema.target_index:
                raise KauriError(f"{self.name} cannot work on {name}, which is the target.")
            if not self.suits(schema[index]):
                kind = "an identifier" if schema[index].identifier else schema[index].kind
                raise KauriError(f"{self.name} works on {self.works_on}, but {name} is {kind}.")
        return indices

    def fit(self, data: Dataset, run: Run) -> FittedFilter:
        return self._fit(data, self.chosen(data.schema), run)

    def fit_settled(self, data: Dataset, run: Run) -> tuple[FittedFilter, Dataset]:
        """For data that is being learnt from: what it learns, and what it makes of those rows."""
        if self.supervised:
            choose_task(data, self.tasks(), self.notation())
        fitted = self.fit(data, run.part(0.8))
        return fitted, fitted.apply_to_training(data, run.part(0.2))

    def fit_whole(self, data: Dataset, run: Run) -> tuple[FittedFilter, Dataset]:
        """For a file that is not being learnt from, whose last column is the target only by default."""
        target = data.schema.target
        if self.supervised:
            settled = settle_target(data, self.tasks(), self.notation(), run.part(0, quiet=True))
            fitted, result = self.fit_settled(settled, run)
            if target.kind != result.schema.target.kind:  # whole numbers stood for classes
                numbers = np.array([*map(float, result.schema.classes), np.nan])[result.target]
                result = result.with_fields({result.schema.target_index: (target, numbers)})
            return fitted, result
        if data.schema.target_index not in map(data.schema.index, self.attributes):
            return self.fit_settled(data, run)
        stand_in = Attribute(distinct_names(["target"], data.schema.names)[0])
        schema = Schema((*data.schema.attributes, stand_in), len(data.schema))
        fitted, result = self.fit_whole(replace(data, schema=schema, columns=(*data.columns, data.weights)), run)
        if len(result.schema) == 1:
            raise KauriError(f"{self.name} would leave no attribute.")
        kept = result.schema.find(target.name)
        return fitted, result.with_target(len(result.schema) - 2 if kept is None else kept).without(
            [len(result.schema) - 1]
        )

    def working(self, data: Dataset, index: int, run: Run) -> Sequence[Exhibit]:
        """How it arrives at its result for one attribute, if there is anything to show."""
        return ()

    def warn_of_leak(self, run: Run) -> None:
        if self.leak:
            run.warn(
                f"{self.notation()} {self.leak}, so scores on this output will be optimistic. "
                f"For honest ones, evaluate Filtered(filters=[{self.notation()}], base=...) on the unfiltered data."
            )

    def _change(self, data: Dataset, run: Run) -> Dataset:
        result = self.fit_whole(data, run)[1]
        self.warn_of_leak(run)
        return result

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> FittedFilter:
        """Some rows may lack their target."""
        raise NotImplementedError
