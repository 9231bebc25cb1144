"""The training rows that a tree does not grow on, so that they can judge its pruning."""

import numpy as np

from algorithms.core import Bools, Dataset, Ints, Run
from algorithms.core.blocking import inner_blocks
from algorithms.core.blocks import Fold


def inner_folds(data: Dataset, count: int, run: Run) -> list[Fold]:
    """By the data's groups or times if it has enough of them, and else at random with the classes spread evenly."""
    if blocks := inner_blocks(data):
        labels = data.target if data.schema.classes else None
        return blocks.folds(min(count, blocks.most_folds()), labels, run.random())
    part = _dealt(data, count, run)
    return [Fold(np.flatnonzero(part != fold), np.flatnonzero(part == fold)) for fold in range(count)]


def set_aside(data: Dataset, run: Run, parts: int = 3) -> Bools:
    """The one part of the rows that judges a model grown on the others."""
    if blocks := inner_blocks(data):
        return row_mask(blocks.split((parts - 1) / parts, run.random()).test, len(data))
    aside: Bools = _dealt(data, parts, run) == parts - 1
    return aside


def row_mask(positions: Ints, rows: int) -> Bools:
    mask = np.zeros(rows, np.bool_)
    mask[positions] = True
    return mask


def _dealt(data: Dataset, parts: int, run: Run) -> Ints:
    order = run.random().permutation(len(data))
    if data.schema.classes:
        order = order[np.argsort(data.target[order], kind="stable")]
    part = np.empty(len(data), np.int64)
    part[order] = np.arange(len(data)) % parts
    return part
