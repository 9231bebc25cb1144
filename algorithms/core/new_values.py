"""A column of new data as the numbers or dates that a model knows, whatever kind it came in."""

from dataclasses import replace

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array, Floats, recode
from algorithms.core.cells.births import in_the_past
from algorithms.core.dataset import Field
from algorithms.core.kinds import as_labels, finite
from algorithms.core.run import Run
from algorithms.core.schema import Attribute


def values_like(source: Attribute, column: Array, wanted: Attribute, run: Run) -> tuple[Floats, list[str], str]:
    """The values, the cells that could not be read and became missing, and perhaps a sentence on why."""
    if wanted.retyped_from == "date" and source.kind != "numeric":
        as_dates = values_like(source, column, replace(wanted, kind="date", retyped_from=None), run)
        if not as_dates[1]:  # or else the file holds the numbers already
            return as_dates
    if source.kind == wanted.kind and source.style == wanted.style:
        return _without_future_births(column, source, wanted), [], ""
    if source.kind == "date" and wanted.kind == "numeric":
        return np.full(len(column), np.nan), ["dates"], ""
    if source.kind == wanted.kind:
        values = _without_future_births(without_marks((wanted, column), run)[1], source, wanted)
        return _with_percent_sign(values, source, wanted, run), [], ""
    from algorithms.core.cells.styled import read_texts  # pyarrow is slow to import

    labels, codes = as_labels(source, column)
    held = np.unique(codes[codes >= 0])
    texts = [labels.values[code] for code in held]
    cells = read_texts(texts, wanted, run)
    for doubt in cells.doubts:
        run.warn(doubt.text)
    by_code = np.full(len(labels.values) + 1, np.nan)
    by_code[held] = cells.values
    values = without_marks((wanted, finite(by_code[codes], wanted.name, run)), run)[1]
    unreadable = [texts[place] for place in np.flatnonzero(cells.unreadable)]
    return _without_future_births(values, source, wanted), unreadable, cells.obstacle.text if cells.obstacle else ""


def without_marks(field: Field, run: Run) -> Field:
    """Missing wherever the column holds one of the marks of its style."""
    attribute, column = field
    marks = attribute.style.missing
    if not marks:
        return field
    if attribute.is_coded:
        kept = tuple(label for label in attribute.values if label not in marks)
        places = {label: place for place, label in enumerate(kept)}
        return replace(attribute, values=kept), recode(column, [places.get(label, -1) for label in attribute.values])
    from algorithms.core.cells.styled import marked_values

    return attribute, np.where(np.isin(column, marked_values(attribute, run)), np.nan, column)


def _without_future_births(values: Floats, source: Attribute, wanted: Attribute) -> Floats:
    if wanted.kind == "date" and (source.style.century or wanted.style.century) == "past":
        return in_the_past(values)
    return values


def _with_percent_sign(values: Floats, source: Attribute, wanted: Attribute, run: Run) -> Floats:
    lost_sign = np.abs(values) > wanted.style.largest_fraction
    if source.style.unit == "%" or not lost_sign.any():
        return values
    from algorithms.core.cells.numbers import as_fractions
    from algorithms.core.cells.styled import lost_percent_sign

    run.warn(lost_percent_sign(wanted.name, wording.exact(values[lost_sign][0])).text)
    fractions = values.copy()
    fractions[lost_sign] = as_fractions(values[lost_sign])
    return fractions
