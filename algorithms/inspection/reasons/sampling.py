"""Shapley values of any model, estimated from its answers alone (Štrumbelj and Kononenko, 2014)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, Model, Run, shares
from algorithms.inspection.answers import cells_per_row
from algorithms.inspection.reasons.split import Split

FEW_INPUTS = 12  # then each order is also walked backwards
CELLS_PER_CALL = 1_000_000
FEWEST_PER_CALL = 1000  # rows


class Walks(NamedTuple):
    """All rows share them, so no row's reasons depend on another row."""

    starts: Ints  # the background row of each walk
    orders: Ints  # walks by steps: the place, among the inputs in use, of the one that changes
    portions: Floats  # the weight of each walk; they add up to 1


def walks_from(background: Dataset, inputs: int, run: Run) -> Walks:
    starts = np.arange(len(background))
    orders = run.random().permuted(np.tile(np.arange(inputs), (len(starts), 1)), axis=1)
    if inputs <= FEW_INPUTS:
        starts, orders = np.tile(starts, 2), np.vstack([orders, orders[:, ::-1]])
    return Walks(starts, orders, shares(background.weights[starts]))


def sampled_split(model: Model, background: Dataset, run: Run) -> Split:
    """A walk starts at a background row, and takes over the explained row's values one by one, in a random order.

    Each input is credited with the change at its step.
    """
    used = sorted(model.uses())
    starts, orders, portions = walks_from(background, len(used), run)
    turns = np.argsort(orders, axis=1)  # walks by inputs: the step at which the input changes
    start_values, start_answers = background.matrix(used)[starts], model.score(background, run.part(0))[starts]

    def halfway(rows: Dataset, row: Array, walk: Array, step: Array) -> Dataset:
        """Where each of these walks towards these rows stands after that step."""
        mixed = background.take(starts[walk])
        columns = list(mixed.columns)
        for place, index in enumerate(used):
            columns[index] = np.where(turns[walk, place] <= step, rows.columns[index][row], columns[index])
        return replace(mixed, schema=rows.schema, columns=tuple(columns))

    def walked(rows: Dataset, run: Run) -> Floats:
        values = rows.matrix(used)[:, None, :]
        is_same = (values == start_values) | (np.isnan(values) & np.isnan(start_values))
        # Only the steps that change a value need an answer.
        row, walk, step = np.nonzero(~np.take_along_axis(is_same, orders[None], axis=2))
        amounts = np.zeros((len(rows), len(used), start_answers.shape[1]))
        if not len(row):
            return amounts
        after = np.empty((len(row), start_answers.shape[1]))
        for block in run.part(0).blocks(len(row), max(CELLS_PER_CALL // cells_per_row(model, rows), FEWEST_PER_CALL)):
            after[block] = model.score(halfway(rows, row[block], walk[block], step[block]), run.part(0))
        is_first_step = np.diff(row * len(starts) + walk, prepend=-1) != 0
        before = np.where(is_first_step[:, None], start_answers[walk], np.roll(after, 1, axis=0))
        np.add.at(amounts, (row, orders[walk, step]), (after - before) * portions[walk, None])
        return amounts

    def amounts(rows: Dataset, run: Run) -> Floats:
        found = np.zeros((len(rows), len(rows.schema), start_answers.shape[1]))
        size = max(CELLS_PER_CALL // max(orders.size * cells_per_row(model, rows), 1), 1)
        for block in run.part(0).blocks(len(rows), size):
            found[block, used] = walked(rows.take(block), run)
        return found

    return Split(portions @ start_answers, amounts, frozenset(["sampling"]))
