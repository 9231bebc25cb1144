"""Rows that are copies of each other, as against rows that agree by chance."""

from dataclasses import replace

import numpy as np

from algorithms.checks.finding import Finding
from algorithms.core import Array, Dataset, Ints, Run, wording
from algorithms.core.blocking import row_hashes

FEWEST_TWINS = 0.2  # of the rows
BEYOND_CHANCE = 0.1  # of the rows
FIRST_LOOKS = (3, 24)  # columns; most tables show in their first few that the rows differ
MOST_JUDGED = 20_000  # rows


def duplicates(data: Dataset, rows: Ints, run: Run) -> list[Finding]:
    schema = data.schema
    if not schema.inputs:
        return []
    columns = (*schema.numeric_inputs, *schema.nominal_inputs, schema.target_index)
    for width in (*(width for width in FIRST_LOOKS if width < len(columns)), len(columns)):
        run.check()
        hashes = row_hashes(data, columns[:width])[rows]
        twins = _twins(hashes)
        if twins < FEWEST_TWINS * len(rows):
            return []
    distinct = rows[np.unique(hashes, return_index=True)[1]]
    if not _has_a_fine_number(data, distinct[:MOST_JUDGED], run):
        return []
    if twins - _twins_by_chance(data, rows, columns, run) < BEYOND_CHANCE * len(rows):
        return []
    text = (
        f"{twins:,} of the {len(rows):,} rows have an exact duplicate, "
        f"so the data holds only {wording.count(len(distinct), 'different row')}."
    )
    return [Finding("duplicates", "", text)]


def _twins(hashes: Ints) -> int:
    """How many rows have a twin."""
    same = np.diff(np.sort(hashes)) == 0
    return int(np.count_nonzero(np.append(same, False) | np.append(False, same)))


def _has_a_fine_number(data: Dataset, distinct: Ints, run: Run) -> bool:
    """One that differs in most of these rows. Without it, different people can well have the same row."""

    def is_fine(column: Array) -> bool:
        run.check()
        return len(np.unique(column[distinct])) > len(distinct) / 2

    if any(is_fine(data.columns[index]) for index in data.schema.numeric_inputs):
        return True
    # Beside a few coarse inputs, a target repeats because people round it.
    return not data.schema.target.is_coded and is_fine(data.target) and is_fine(row_hashes(data, data.schema.inputs))


def _twins_by_chance(data: Dataset, rows: Ints, columns: tuple[int, ...], run: Run) -> int:
    """With each column shifted against the others, as if they had nothing to do with each other."""
    random = np.random.default_rng(0)
    order = random.permutation(rows)
    shuffled = list(data.columns)
    for width, index in enumerate(columns, 1):
        run.check()
        shuffled[index] = np.roll(data.columns[index][order], random.integers(len(rows)))
        if width in FIRST_LOOKS or width == len(columns):
            table = replace(data, columns=tuple(shuffled), weights=data.weights[rows])
            twins = _twins(row_hashes(table, columns[:width]))
            if twins < BEYOND_CHANCE * len(rows):
                break
    return twins
