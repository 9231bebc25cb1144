"""The steps that add attributes: by a formula, or from the parts of dates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Attribute, Dataset, Field, KauriError, Option, OptionError, Run, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.kinds import require_few_labels
from algorithms.core.schema import distinct_names
from algorithms.filters.formulas.calculation import Calculation, calculate, calculation_of, references
from algorithms.filters.formulas.parsing import parse_formula, with_name_changed, written_name

MANY_RARE_LABELS, RARE_SHARE = 10, 0.02  # labels that occur once, and their share of the rows

DatePart = Literal["year", "quarter", "month", "day", "weekday", "hour", "minute"]


@dataclass(frozen=True, kw_only=True)
class Formula(Filter):
    """Add an attribute that is calculated from the other values in its row."""

    aliases = ("AddExpression",)
    example = 'Formula(name="age", expression="sold - built")'

    attributes: Annotated[Sequence[str], Option("Not used: the formula names its attributes.", advanced=True)] = ()
    name: Annotated[str, Option("The name of the new attribute.")] = field()
    expression: Annotated[str, Option("The formula. A name with spaces goes in square brackets.")]

    def _check_options(self) -> None:
        if self.attributes:
            raise OptionError("Formula takes no attributes=[...]. Name them in the expression.", "attributes")
        if not self.name.strip():
            raise OptionError("Formula needs a name for the new attribute.", "name")
        parse_formula(self.expression)

    def after_renaming(self, old: str, new: str) -> Filter:
        return replace(self, expression=with_name_changed(self.expression, old, new))

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Deriving":
        calculation = calculation_of(self.expression, data.schema)
        if self.name in data.schema.names:
            raise KauriError(f"There is already an attribute {wording.quoted(self.name)}. Choose another name.")
        attribute = Attribute(self.name, "date" if calculation.sort == "date" else "numeric")
        if calculation.sort == "text":
            labels = set(calculate(calculation, data, run).tolist()) - {None}
            require_few_labels(self.name, len(labels))
            attribute = Attribute(self.name, "nominal", tuple(sorted(labels)))
        nominal = sorted({index for index in references(calculation) if index in data.schema.nominal_inputs})
        unseen = {data.schema[index].name: _unseen_codes(data, index, run) for index in nominal}
        return Deriving(data.schema.for_model, (attribute,), (self.expression,), unseen)


def _unseen_codes(data: Dataset, index: int, run: Run) -> tuple[int, ...]:
    rows = np.bincount(data.columns[index] + 1, minlength=len(data.schema[index].values) + 1)[1:]
    if np.count_nonzero(rows == 1) > max(MANY_RARE_LABELS, RARE_SHARE * len(data)):
        run.warn(
            f"{wording.quoted(data.schema[index].name)} has many rare labels, and a formula treats a new label as "
            "missing. To read any text, change the type of this attribute to string."
        )
    return tuple(np.flatnonzero(rows == 0).tolist())


@dataclass(frozen=True, kw_only=True)
class DateParts(Filter):
    """Add the year, month, weekday and hour of each date as attributes."""

    works_on = "dates"

    parts: Annotated[Sequence[DatePart], Option("The parts to add. The weekday runs from 1 for Monday to 7.")] = (
        "year",
        "month",
        "weekday",
        "hour",
    )

    def _check_options(self) -> None:
        if not self.parts:
            raise OptionError("DateParts needs at least one part in parts=[...].", "parts")

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable and attribute.kind == "date"

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Deriving":
        wanted = [(data.schema[index].name, part) for index in indices for part in dict.fromkeys(self.parts)]
        names = distinct_names((f"{date}_{part}" for date, part in wanted), data.schema.names)
        formulas = tuple(f"{part}({written_name(date)})" for date, part in wanted)
        return Deriving(data.schema.for_model, tuple(map(Attribute, names)), formulas)


@dataclass(frozen=True, eq=False)
class Deriving(FittedFilter, tag="deriving"):
    added: tuple[Attribute, ...]
    formulas: tuple[str, ...]  # one for each added attribute
    # Codes by attribute. Labels that training lacked are missing in a new file, so a test must not read them either.
    unseen: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    def check(self) -> None:
        names = {attribute.name for attribute in self.added} - set(self.schema.names)
        require(len(names) == len(self.added) == len(self.formulas), "a formula")
        for name, codes in self.unseen.items():
            require([0 <= code < len(self.schema[self.schema.index(name)].values) for code in codes], "a formula")
        kinds = {"number": "numeric", "text": "nominal", "date": "date"}
        require([kinds[each.sort] for each in self.calculations] == [each.kind for each in self.added], "a formula")

    @cached_property
    def calculations(self) -> tuple[Calculation, ...]:
        return tuple(calculation_of(formula, self.schema) for formula in self.formulas)

    def apply(self, data: Dataset, run: Run) -> Dataset:
        seen = self._without_unseen(data)
        fields = [_field(*pair, seen, run) for pair in zip(self.added, self.calculations, strict=True)]
        return data.with_added(fields)

    def _without_unseen(self, data: Dataset) -> Dataset:
        changes = {}
        for name, codes in self.unseen.items():
            index = self.schema.index(name)
            column = data.columns[index]
            changes[index] = data.schema[index], np.where(np.isin(column, codes), -1, column)
        return data.with_fields(changes)

    def sources(self, names: Collection[str]) -> set[str]:
        needed = set(names)
        for attribute, calculation in zip(self.added, self.calculations, strict=True):
            if attribute.name in needed:
                needed.remove(attribute.name)
                needed.update(self.schema[index].name for index in references(calculation))
        return needed

    def summary(self) -> str:
        return f"{wording.listing((attribute.name for attribute in self.added), 4) or 'nothing'} added"

    def describe(self) -> str:
        pairs = zip(self.added, self.formulas, strict=True)
        return "\n".join(f"{attribute.name} = {formula}" for attribute, formula in pairs)


def _field(attribute: Attribute, calculation: Calculation, data: Dataset, run: Run) -> Field:
    values = calculate(calculation, data, run)
    if not attribute.is_nominal:
        return attribute, values
    codes = {label: code for code, label in enumerate(attribute.values)}
    return attribute, np.array([codes.get(text, -1) for text in values.tolist()], np.int32)
