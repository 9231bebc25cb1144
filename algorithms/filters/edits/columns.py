"""Change what a column is called, what it holds, or what it is for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Dataset, KauriError, Option, OptionError, Run, recode, wording
from algorithms.core.errors import nearest
from algorithms.core.filter import Edit, Filter, Names
from algorithms.core.kinds import convert, require_few_labels, spelling_key
from algorithms.core.schema import Kind

MOST_MARKS = 100

Name = Annotated[str, Option("The attribute to change.", names_attributes=True)]


@dataclass(frozen=True, kw_only=True)
class Rename(Edit):
    """Give an attribute another name."""

    aliases = ("RenameAttribute",)
    example = 'Rename(attribute="age", to="years")'

    attribute: Name
    to: Annotated[str, Option("The new name.")]

    def _check_options(self) -> None:
        if not self.to.strip():
            raise OptionError("Rename: the new name is empty.", "to")

    def follow(self, step: Filter) -> Filter:
        return step.after_renaming(self.attribute, self.to)

    def _change(self, data: Dataset, run: Run) -> Dataset:
        index = data.schema.index(self.attribute)
        if self.to in data.schema.names and data.schema[index].name != self.to:
            raise KauriError(f"There is already an attribute {wording.quoted(self.to)}.")
        original = data.schema[index].original_name
        renamed = replace(data.schema[index], name=self.to, renamed_from="" if original == self.to else original)
        return data.with_fields({index: (renamed, data.columns[index])})


@dataclass(frozen=True, kw_only=True)
class Retype(Edit):
    """Make an attribute numeric, nominal, free text or a date."""

    aliases = ("StringToNominal",)
    example = 'Retype(attribute="zip", type="nominal")'

    attribute: Name
    type: Annotated[Kind, Option("The new type. Dates must be written as 2024-03-31.")] = "nominal"

    def _change(self, data: Dataset, run: Run) -> Dataset:
        index = data.schema.index(self.attribute)
        (attribute, column), unreadable = convert(data.schema[index], data.columns[index], self.type)
        # So a model reads "unknown" as missing in new files too. A mark with digits would also hide that number.
        marks = [label for label in unreadable if not any(map(str.isdigit, label))][:MOST_MARKS]
        style = replace(attribute.style, missing=(*attribute.style.missing, *marks))
        before = data.schema[index]
        original = before.retyped_from or before.kind
        retyped = replace(
            attribute, settled=True, style=style, retyped_from=None if original == self.type else original
        )
        changed = data.with_fields({index: (retyped, column)})
        if unreadable:
            held = f"{wording.quoted(attribute.name)} holds {wording.listing(unreadable)}"
            if not changed.known(index).any():
                raise KauriError(f"{held}, and no value that can be read as {self.type}.")
            lost = np.count_nonzero(data.known(index) & ~changed.known(index))
            run.warn(f"{held}, now missing in {wording.count(int(lost), 'row')}.")
        return changed


@dataclass(frozen=True, kw_only=True)
class Order(Edit):
    """Put an attribute's labels in order. Those that are not named come last."""

    aliases = ("SortLabels",)
    example = 'Order(attribute="size", values=["small", "medium", "large"])'

    attribute: Name
    values: Annotated[Sequence[str], Option("The labels, in their new order.")] = ()

    def _change(self, data: Dataset, run: Run) -> Dataset:
        index = data.schema.index(self.attribute)
        attribute = data.schema[index]
        if not attribute.is_nominal:
            raise KauriError(
                f"Order works on nominal attributes, but {wording.quoted(attribute.name)} is {attribute.kind}."
            )
        places = {label: place for place, label in enumerate(dict.fromkeys([*self.values, *attribute.values]))}
        if len(places) > len(attribute.values):
            stray = next(label for label in self.values if label not in attribute.values)
            hint = nearest(stray, attribute.values)
            raise KauriError(f"{wording.quoted(attribute.name)} has no label {wording.quoted(stray)}.{hint}")
        codes = recode(data.columns[index], [places[label] for label in attribute.values])
        return data.with_fields({index: (replace(attribute, values=tuple(places)), codes)})


@dataclass(frozen=True, kw_only=True)
class Identify(Edit):
    """Make an attribute an identifier: it is shown with predictions, but never learnt from."""

    example = 'Identify(attribute="customer")'

    attribute: Name
    identifier: Annotated[bool, Option("False makes it an ordinary attribute again.")] = True

    def _change(self, data: Dataset, run: Run) -> Dataset:
        index = data.schema.index(self.attribute)
        if self.identifier and index == data.schema.target_index:
            raise KauriError(f"{wording.quoted(self.attribute)} is the target. Choose another target first.")
        attribute, column = data.schema[index], data.columns[index]
        if attribute.is_aside and not self.identifier:
            if attribute.kind == "string":  # or it would still be no input
                attribute = replace(attribute, kind="nominal")
                require_few_labels(attribute.name, len(attribute.values))
            attribute = replace(attribute, aside="undone")
        elif self.identifier:
            attribute = replace(attribute, aside="")
        return data.with_fields({index: (replace(attribute, identifier=self.identifier), column)})


@dataclass(frozen=True, kw_only=True)
class MergeCase(Edit):
    """Merge labels that differ only in capitals or spaces. The most common spelling is kept."""

    attributes: Names = ()

    def _change(self, data: Dataset, run: Run) -> Dataset:
        changes = {}
        for index in map(data.schema.index, self.attributes) if self.attributes else range(len(data.schema)):
            attribute = data.schema[index]
            folded = [spelling_key(label) for label in attribute.values] if attribute.is_nominal else []
            places = {key: place for place, key in enumerate(dict.fromkeys(folded))}
            if len(places) < len(folded):
                rarest_first = np.argsort(-data.counts(index), kind="stable")[::-1].tolist()
                spelling = {folded[code]: attribute.values[code] for code in rarest_first}
                merged = replace(attribute, values=tuple(spelling[key] for key in places))
                changes[index] = merged, recode(data.columns[index], [places[key] for key in folded])
        return data.with_fields(changes)
