"""From the columns that steps make, back to the raw columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core import Dataset, Floats, Run, shares
from algorithms.core.matching import conform
from algorithms.filters.filtered import FilteredModel
from algorithms.inspection.reasons.split import Split

Sources = dict[int, tuple[int, ...]]  # for each made column, its raw ones

CANCELLING = 0.2  # the sum of pulls, as a share of their sizes
MOST_SOURCES = 6  # of one made column; beyond that its amount says too little about each of them


def prepared(model: FilteredModel, rows: Dataset, run: Run) -> Dataset:
    """The rows as the model behind the steps sees them."""
    return conform(model.filtered(rows, run), model.base.schema, model.base.uses(), run)


def sources_of(model: FilteredModel) -> Sources | None:
    """None if the steps mix the columns too much."""
    sources = {made: model.sources([made]) for made in model.base.uses()}
    return sources if all(0 < len(raw) <= MOST_SOURCES for raw in sources.values()) else None


def through_steps(model: FilteredModel, split: Split, sources: Sources, background: Dataset) -> Split:
    mixed = [made for made, raw in sources.items() if len(raw) > 1]

    def amounts(rows: Dataset, run: Run) -> Floats:
        inner = split.amounts(prepared(model, rows, run), run)
        found = np.zeros((len(rows), len(rows.schema), inner.shape[2]))
        pulled = sorted({index for made in mixed for index in sources[made]})
        pulls = {index: _pulls(model, rows, index, mixed, background, run) for index in pulled}
        for made, raw in sources.items():
            if len(raw) == 1:
                found[:, raw[0]] += inner[:, made]
            else:
                portions = _portions(np.column_stack([pulls[index][made] for index in raw]))
                found[:, raw] += portions[:, :, None] * inner[:, made, None]
        return found

    return Split(split.base, amounts, split.methods)


def _portions(pulls: Floats) -> Floats:
    """Each pull over their sum, so that a source which pulls the other way gets the other sign.

    Where the pulls nearly cancel, that would be huge, and their sizes decide instead.
    """
    sizes = shares(np.abs(pulls))
    signed = sizes * np.sign(pulls)
    net = signed.sum(axis=1, keepdims=True)
    return np.asarray(sizes + (signed - sizes * net) * net / (net**2 + CANCELLING**2))


def _pulls(
    model: FilteredModel, rows: Dataset, index: int, mixed: Sequence[int], background: Dataset, run: Run
) -> dict[int, Floats]:
    """By made column and row: how far the row's value of this raw column moves it, against the background's values."""
    copies = rows.take(np.arange(len(rows)).repeat(len(background)))
    columns = list(copies.columns)
    columns[index] = np.tile(background.columns[index], len(rows))
    before, after = prepared(model, rows, run), prepared(model, replace(copies, columns=tuple(columns)), run)
    pulls = {}
    for made in mixed:
        old, new = before.numbers(made)[:, None], after.numbers(made).reshape(len(rows), -1)
        moves = np.nan_to_num(old - new)
        if after.schema[made].is_coded:
            moves = moves != 0
        pulls[made] = np.where(np.isnan(old[:, 0]), ~rows.known(index), moves.mean(axis=1))
    return pulls
