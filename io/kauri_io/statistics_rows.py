"""Find the rows such as Mean, SD, Min and Max that people type below a table."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import Floats
from kauri_io.sheet import Sheet
from kauri_io.totals import LABEL_COLUMNS, MEAN, MOST_SUMMED_COLUMNS, TOTAL, column_numbers, last_digits

_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    MEAN: np.mean,
    TOTAL: np.sum,
    r"median[ae]?": np.median,
    r"m[ií]n(?:imum|imo)?": np.min,
    r"m[aá]x(?:imum|imo)?": np.max,
    r"sd|std|(?:std?|standard)\.? ?dev(?:iation)?": partial(np.std, ddof=1),
    r"var(?:iance)?": partial(np.var, ddof=1),
    r"sem?|(?:std|standard)\.? ?err(?:or)?": lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
    r"range": np.ptp,
    r"n|count": len,
}
_FEWEST_ROWS_OF_DATA = 3


def find_statistics(sheet: Sheet) -> range:
    """The last rows, if each names a statistic and the figures of two prove it. One alone may be a person, Max."""
    rows = first = len(sheet)
    named = {}
    while first > _FEWEST_ROWS_OF_DATA and (statistic := _named_statistic(sheet, first - 1)):
        first -= 1
        named[first] = statistic
    if len(named) < 2:
        return range(rows, rows)
    places = [place for place, numeric in enumerate(sheet.numeric) if numeric][:MOST_SUMMED_COLUMNS]
    columns = [column_numbers(sheet.columns[place]) for place in places]
    proven = [row for row, statistic in named.items() if _holds(statistic, row, columns, first)]
    return range(first if len(proven) > 1 else rows, rows)


def _named_statistic(sheet: Sheet, row: int) -> Callable[[Floats], Any] | None:
    for column, cell in enumerate(sheet.row(row)[:LABEL_COLUMNS]):
        for name, statistic in _STATISTICS.items():
            if re.fullmatch(rf"(?:{name})\.?:?", cell, re.IGNORECASE) and sheet.occurrences(column, cell) == 1:
                return statistic
    return None


def _holds(statistic: Callable[[Floats], Any], row: int, columns: list[Floats], rows_of_data: int) -> bool:
    """Whether most of the row's figures are that statistic of the data, as far as they were printed."""
    agree = []
    for column in columns:
        data = column[:rows_of_data][np.isfinite(column[:rows_of_data])]
        if np.isfinite(figure := column[row]) and len(data) > 1:
            slack = last_digits(column[row : row + 1])[0] / 2 + abs(figure) * 1e-9
            with np.errstate(all="ignore"):
                agree.append(abs(statistic(data) - figure) <= slack)
    return bool(2 * sum(agree) > len(agree))
