"""Rows that are copies of each other, as against rows that agree by chance."""

from dataclasses import replace
from itertools import islice

import numpy as np

from algorithms.checks.association import drawn
from algorithms.checks.finding import Finding
from algorithms.core import Array, Dataset, Ints, Run, wording
from algorithms.core.blocking import row_hashes

FEWEST_TWINS = 0.2  # of the rows
BEYOND_CHANCE = 0.1  # of the rows
FIRST_LOOKS = (3, 24)  # columns; most tables show in their first few that the rows differ
MOST_JUDGED = 20_000  # rows


def duplicates(data: Dataset, rows: Ints, run: Run) -> tuple[list[Finding], Ints]:
    """The finding, if there is one, and the rows without their copies."""
    schema = data.schema
    columns = (*schema.numeric_inputs, *schema.nominal_inputs, schema.require_target())
    for width in (*(width for width in FIRST_LOOKS if width < len(columns)), len(columns)):
        run.check()
        hashes = row_hashes(data, columns[:width])[rows]
        twins = _twins(hashes)
        if twins < FEWEST_TWINS * len(rows):
            return [], rows
    _, first, copies = np.unique(hashes, return_index=True, return_counts=True)
    distinct = rows[np.sort(first)]
    fine = _fine_numbers(data, drawn(distinct, MOST_JUDGED), run)
    if not fine or (fine == 1 and _are_heaps(copies)):
        return [], rows
    if twins - _twins_by_chance(data, rows, columns, run) < BEYOND_CHANCE * len(rows):
        return [], rows
    text = (
        f"{twins:,} of the {len(rows):,} rows have an exact duplicate, so the data has only "
        f"{wording.count(len(distinct), 'different row')}."
    )
    return [Finding("duplicates", "", text)], distinct


def _twins(hashes: Ints) -> int:
    """How many rows have a twin."""
    same = np.diff(np.sort(hashes)) == 0
    return int(np.count_nonzero(np.append(same, False) | np.append(False, same)))


def _fine_numbers(data: Dataset, distinct: Ints, run: Run) -> int:
    """How many differ in most of these rows, up to 2. Without one, different people can well have the same row."""

    def is_fine(column: Array) -> bool:
        run.check()
        return len(np.unique(column[distinct])) > len(distinct) / 2

    schema = data.schema
    fine = len(list(islice((index for index in schema.numeric_inputs if is_fine(data.columns[index])), 2)))
    # Beside a few coarse inputs, a target repeats because people round it.
    if fine < 2 and not schema.target.is_coded and is_fine(data.target) and is_fine(row_hashes(data, schema.inputs)):
        fine += 1
    return fine


def _are_heaps(copies: Ints) -> bool:
    """Copied rows repeat about equally often, while a few round numbers, such as wages, repeat far more than others."""
    repeated = copies[copies > 1]
    return bool(np.average(repeated, weights=repeated) > 3 * np.median(repeated))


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
