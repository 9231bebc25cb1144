"""Sort and search a table's rows."""

import numpy as np

from algorithms.core.arrays import Array, Bools, Ints, shares
from algorithms.core.run import Run
from algorithms.core.tables import Column, Table


def sorted_rows(column: Column, rows: Ints, falling: bool) -> Ints:
    """Ties keep their order, and undefined cells come last either way."""
    keys = _sort_keys(column)[rows].astype(np.float64)
    return rows[np.argsort(-keys if falling else keys, kind="stable")]


def rows_with(table: Table, text: str, run: Run) -> Bools:
    """The rows that have every word of the text in some cell, whatever the letter case."""
    found = np.ones(len(table), np.bool_)
    for word in text.casefold().split():
        found &= np.any([_cells_with(column, word, run) for column in table.columns], axis=0)
    return found


def _cells_with(column: Column, word: str, run: Run) -> Bools:
    size = len(column.values)
    if column.style in ("classes", "spread"):
        return np.zeros(size, np.bool_)
    if column.labels is not None:
        hits: Bools = np.array([*(word in label.casefold() for label in column.labels), word == "?"])
        return hits[np.asarray(column.values, np.int64)]
    if column.style != "text":
        return _numbers_with(column, word, run)
    found = np.zeros(size, np.bool_)
    for block in run.blocks(size, 5000):
        found[block] = [word in str(cell).casefold() for cell in column.values[block]]
    return found


def _numbers_with(column: Column, word: str, run: Run) -> Bools:
    """A number is found by its whole value, so that 1 does not find nearly every row."""
    run.check()
    try:
        wanted = np.nan if word == "?" else float(word.replace(",", ""))
    except ValueError:
        return np.zeros(len(column.values), np.bool_)
    values = np.asarray(column.values, np.float64)
    found: Bools = np.isnan(values) if word == "?" else values == wanted
    return found


def _sort_keys(column: Column) -> Array:
    if column.sort_keys is not None:
        return column.sort_keys
    if column.style == "classes":
        return shares(np.array(column.values, np.float64).reshape(len(column.values), -1))[:, 0]
    if column.labels is not None:
        return np.append(_ranks(list(column.labels)), np.nan)[np.asarray(column.values, np.int64)]
    return _ranks([str(cell) for cell in column.values]) if column.style == "text" else np.asarray(column.values, float)


def _ranks(texts: list[str]) -> Array:
    places = {text: place for place, text in enumerate(sorted(set(texts), key=str.casefold))}
    return np.array([places[text] for text in texts], np.float64)
