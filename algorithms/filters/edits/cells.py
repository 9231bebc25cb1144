"""Change one cell."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from algorithms.core import Attribute, Dataset, KauriError, Option, Run, wording
from algorithms.core.filter import Edit
from algorithms.core.kinds import parse_iso_date, parse_number


@dataclass(frozen=True, kw_only=True)
class SetCell(Edit):
    """Put a value into one cell."""

    example = 'SetCell(row=1, attribute="age", value="42")'

    row: Annotated[int, Option("The row's number in the file, from 1.", low=1)]
    attribute: Annotated[str, Option("The attribute to change.", names_attributes=True)]
    value: Annotated[
        str | None, Option("A label, a number or a date such as 2024-03-31. None makes the value missing.")
    ] = None

    def _change(self, data: Dataset, run: Run) -> Dataset:
        index, rows = data.schema.index(self.attribute), data.row_numbers == self.row
        if not rows.any():
            raise KauriError(f"There is no row {self.row}.")
        attribute, column = data.schema[index], data.columns[index].copy()
        if self.value is None:
            column[rows] = -1 if attribute.is_coded else math.nan
        elif attribute.is_coded:
            if self.value not in attribute.values:
                attribute = replace(attribute, values=(*attribute.values, self.value))
                if attribute.is_nominal:
                    run.warn(f"{wording.quoted(self.value)} is a new label of {wording.quoted(attribute.name)}.")
            column[rows] = attribute.values.index(self.value)
        else:
            column[rows] = number_for(attribute, self.value)
        return data.with_fields({index: (attribute, column)})


def number_for(attribute: Attribute, text: str) -> float:
    number = parse_iso_date(text.strip()) if attribute.kind == "date" else parse_number(text)
    if math.isnan(number):
        wanted = "a date such as 2024-03-31" if attribute.kind == "date" else "a number such as 1234.5"
        raise KauriError(f"{wording.quoted(attribute.name)} takes {wanted}, not {wording.quoted(text)}.")
    return number
