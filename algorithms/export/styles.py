"""Where the way in which training wrote a column changes the meaning of a value that looks plain."""

import math
import re
from typing import NamedTuple

from algorithms.core import Attribute, KauriError, Run, wording
from algorithms.core.cells.births import century_of
from algorithms.export import syntax
from algorithms.export.dialects import SqlDialect


class Guard(NamedTuple):
    """Kauri would read some values otherwise than the database does, so they stop the query."""

    test: str
    wanted: str  # follows "The column x"


def guards(attribute: Attribute, dialect: SqlDialect, cell: str, plain: str) -> list[Guard]:
    """`cell` names the column's text, and `plain` the number or date that the database reads in it."""
    style, found = attribute.style, []
    if attribute.kind == "date":
        if re.match("[yY]+-d", style.pattern):
            raise KauriError(
                f"The model reads {wording.quoted(attribute.original_name)} as year, day, month, and a database "
                "would swap the day and the month. Score a file instead."
            )
        if century_of(attribute) == "past":
            is_ahead = f"SUBSTR({plain}, 1, 10) > {dialect.whole_text('CURRENT_DATE')}"
            found.append(Guard(is_ahead, "should hold dates in the past"))
        return found
    if style.decimal == ",":
        may_be_grouped = f"({cell} LIKE '%_.___' OR {cell} LIKE '%_.___e%') AND {plain} IS NOT NULL"
        test = f"{may_be_grouped} AND {dialect.is_text(dialect.name(attribute.original_name))}"
        found.append(Guard(test, "should have a type of number (in training, the text 1.234 meant 1234)"))
    if style.clock == "h:mm":
        test = f"{plain} > 0 AND {plain} <= 24 AND {dialect.is_text(dialect.name(attribute.original_name))}"
        found.append(Guard(test, "should have a type of number (among times, the text 8 means 08:00)"))
    if math.isfinite(style.largest_fraction):
        test = f"ABS({plain}) > {syntax.bound(style.largest_fraction)}"
        found.append(Guard(test, "should hold fractions (0.12 for 12%)"))
    return found


def missing_codes(attribute: Attribute, run: Run) -> list[str]:
    """The numbers or dates that stand for a missing value, such as -999."""
    if not attribute.style.missing:
        return []
    from algorithms.core.cells.styled import marked_values  # pyarrow is slow to import

    write = syntax.moment if attribute.kind == "date" else syntax.bound
    return [write(value) for value in dict.fromkeys(marked_values(attribute, run).tolist()) if math.isfinite(value)]


def expectation(attribute: Attribute) -> str | None:
    """For the comment above the query: what the table must hold, where training had more than plain numbers."""
    style = attribute.style
    if attribute.kind != "numeric":
        return None
    if style.clock:
        wanted = "seconds, such as 90 for a minute and a half"
    elif style.unit == "%":
        wanted = "numbers, such as 12 for 12%" if style.per_hundred else "fractions, such as 0.12 for 12%"
    elif style.unit:
        wanted = f"amounts in {style.unit} as plain numbers, such as 1234.5"
    elif style.decimal == ",":
        wanted = "plain numbers, such as 1234.5 for 1.234,5"
    else:
        return None
    return f"The column {wording.quoted(attribute.original_name)} must hold {wanted}."
