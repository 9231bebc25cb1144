"""Changes to data: an edit is made once, and a filter is fitted to the training rows of each fold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np

from algorithms.core import wording
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.frames import Data, as_training_data
from algorithms.core.identifiers import default_target
from algorithms.core.kinds import choose_task, settle_target
from algorithms.core.options import Configurable, Option
from algorithms.core.positions import positions
from algorithms.core.remedies import Remedy
from algorithms.core.run import Run, resolve
from algorithms.core.schema import Attribute, Schema, Task
from algorithms.core.stored import Stored

Names = Annotated[
    Sequence[str],
    Option("The attributes to work on. If empty, all suitable attributes are used.", names_attributes=True),
]


@dataclass(frozen=True, kw_only=True)
class Change(Configurable):
    noun = "filter or edit"

    def apply(
        self, data: Data, run: Run | None = None, *, target: str | None = None, seed: int | None = None
    ) -> Dataset:
        """The changed data. To test a learner after a filter, use Filtered, which fits it in each fold.

        A filter that needs no target works on every column of a DataFrame, unless `target` names one to spare.
        """
        run = resolve(run, seed)
        return self._change(as_training_data(data, before_changes(run, self), target), run)

    def with_names(self, schema: Schema) -> Self:
        """The same, with names in the place of positions such as "#3"."""
        return self

    def carries_out(self, remedy: Remedy) -> bool:
        return remedy.value == self.notation()

    def _change(self, data: Dataset, run: Run) -> Dataset:
        raise NotImplementedError


def before_changes(run: Run, *coming: Configurable) -> Run:
    """A run for reading data. It does not advise an edit or a step that is among these, or inside one of them."""

    def is_coming(remedy: Remedy) -> bool:
        parts = (part for each in coming for part in each.walk())
        return any(isinstance(part, Change) and part.carries_out(remedy) for part in parts)

    return run.before_remedies(is_coming)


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
    works_on_columns: ClassVar[bool] = True  # False for one that draws or weighs whole rows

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

    def texts(self, schema: Schema) -> tuple[int, ...]:
        """The attributes that it reads as free text, so that a text which training lacked is no missing value."""
        return ()

    def after_renaming(self, old: str, new: str) -> "Filter":
        return replace(self, attributes=[new if name == old else name for name in self.attributes])

    def with_names(self, schema: Schema) -> Self:
        if not any(positions(name, schema.names) for name in self.attributes):
            return self
        return replace(self, attributes=[schema[index].name for index in self.chosen(schema)])

    def _meant_by(self, name: str, schema: Schema) -> list[int]:
        """A range passes over what does not suit, unless nothing in it suits."""
        named = _named(name, schema)
        return [index for index in named if index != schema.target_index and self.suits(schema[index])] or named

    def chosen(self, schema: Schema) -> tuple[int, ...]:
        if not self.attributes:
            return tuple(index for index in schema.inputs if self.suits(schema[index]))
        indices = tuple(dict.fromkeys(index for name in self.attributes for index in self._meant_by(name, schema)))
        for index in indices:
            name = wording.quoted(schema[index].name)
            if index == schema.target_index:
                raise KauriError(f"{self.type_name} cannot work on {name}, which is the target.")
            if not self.suits(schema[index]):
                kind = "an identifier" if schema[index].identifier else schema[index].kind
                raise KauriError(f"{self.type_name} works on {self.works_on}, but {name} is {kind}.")
        return indices

    def fit(self, data: Dataset, run: Run) -> FittedFilter:
        if self.supervised:
            data.schema.require_target(self.notation())
        return self._fit(data, self.chosen(data.schema), run)

    def fit_settled(self, data: Dataset, run: Run) -> tuple[FittedFilter, Dataset]:
        """For data that is being learnt from: what it learns, and what it makes of those rows."""
        if self.supervised:
            choose_task(data, self.tasks(), self.notation())
        fitted = self.fit(data, run.part(0.8))
        result = fitted.apply_to_training(data, run.part(0.2))
        if not result.columns:
            raise KauriError(f"{self.type_name} would leave no attribute.")
        return fitted, result

    def fit_whole(self, data: Dataset, run: Run) -> tuple[FittedFilter, Dataset]:
        """For a table that is not being learnt from, where `attributes` may name the target too."""
        if self.supervised:
            return self._fit_supervised(data, run)
        is_target_named = any(data.schema.target_index in _named(name, data.schema) for name in self.attributes)
        if not is_target_named and not data.target_is_default:
            return self.fit_settled(data, run)
        fitted, result = self.fit_settled(data.with_target(None), run)
        target = result.schema.find(data.schema.target.name)
        if is_target_named and target is None:
            target = default_target(result)
        if not is_target_named and _has_used_target(fitted, data, result):
            return fitted, result  # a later learner must not take that column for its target unasked
        return fitted, result.with_target(target, is_default=data.target_is_default)

    def _fit_supervised(self, data: Dataset, run: Run) -> tuple[FittedFilter, Dataset]:
        settled = settle_target(data, self.tasks(), self.notation(), run.part(0, quiet=True))
        fitted, result = self.fit_settled(settled, run)
        target = data.schema.target
        if target.kind != result.schema.target.kind:  # whole numbers stood for classes
            numbers = np.array([*map(float, result.schema.classes), np.nan])[result.target]
            result = result.with_fields({result.schema.require_target(): (target, numbers)})
        return fitted, replace(result, target_is_default=False)  # it has served as the target, so it stays one

    def warn_of_leak(self, schema: Schema, run: Run) -> None:
        """`schema` is the one that it was fitted to."""
        if self.leak:
            run.warn(
                f"{self.notation()} {self.leak}, so scores on this output will be optimistic. For fair scores, "
                f"evaluate Filtered(filters=[{self.notation()}], base=...) on the unfiltered data."
            )

    def _change(self, data: Dataset, run: Run) -> Dataset:
        fitted, result = self.fit_whole(data, run)
        self.warn_of_leak(fitted.schema, run)
        return result

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> FittedFilter:
        """Some rows may lack their target."""
        raise NotImplementedError


def _named(name: str, schema: Schema) -> list[int]:
    return positions(name, schema.names) or [schema.index(name)]


def _has_used_target(fitted: FittedFilter, before: Dataset, after: Dataset) -> bool:
    """Whether a filter that took the target for an input has changed it, or made other columns from it."""
    target = before.schema.target
    if target.name not in after.schema.names:
        return True
    index = after.schema.index(target.name)
    others = [name for name in after.schema.names if name != target.name]
    if after.schema[index] != target or target.name in fitted.sources(others):
        return True
    has_same_rows = after.row_numbers is before.row_numbers
    return has_same_rows and not np.array_equal(after.columns[index], before.target, equal_nan=True)
