"""How much worse models predict when the values of one attribute are shuffled among the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Dataset, Floats, Ints, KauriError, Model, Run, one_hot, shares
from algorithms.filters.ranking import main_worth
from algorithms.inspection.answers import cells_per_row

MOST_ROWS = 5000
MOST_ATTRIBUTES = 100
MOST_REPEATS = 5  # few rows are shuffled several times
MOST_PREDICTIONS = 150_000
CELLS_PER_CALL = 2_000_000
CONFIDENCE = 0.95  # for all the attributes together


class ModelWithRows(NamedTuple):
    """A model, and rows with a target in that model's own columns."""

    model: Model
    rows: Dataset


class _RowFigures(NamedTuple):
    losses: Floats  # by row
    rises: Floats  # by attribute and row
    absolute_rises: Floats  # likewise, of the loss's square root


@dataclass(frozen=True, eq=False)
class Importance:
    """By input, the highest rise first. The loss is the Brier score for a class, and the RMSE for a number."""

    names: tuple[str, ...]
    rises: Floats  # NaN for the least promising of very many attributes
    lows: Floats  # the confidence interval; NaN if the rows are too few to give one
    highs: Floats
    used: Bools
    loss_name: str
    loss: float  # before any shuffling
    rows: int
    steady: Bools  # for a number: the absolute errors clearly rise, which one huge error cannot hide

    @property
    def matters(self) -> Bools:
        """Whether chance cannot explain the rise."""
        return (self.lows > 0) | (self.steady & (self.rises > 0))


def shuffling_importance(trials: Sequence[ModelWithRows], run: Run) -> Importance:
    """The trials share one schema, as the folds of a test do. It is honest only on rows that a model has not seen.

    Values are shuffled across all the trials, since a fold may hold just one row, one group or one moment.
    """
    if not any(len(trial.rows) for trial in trials):
        raise KauriError("There are no rows with a known target to measure importance on.")
    schema, outputs = trials[0].model.schema, trials[0].model.outputs
    readable = sorted({*schema.inputs, *(index for trial in trials for index in trial.model.uses())})  # also texts
    inputs = [index for index in readable if schema.classes or schema[index].name not in outputs]
    used = sorted({index for trial in trials for index in trial.model.uses()}.intersection(inputs))
    most_rows = min(MOST_ROWS, MOST_PREDICTIONS // min(max(len(used), 1), MOST_ATTRIBUTES))
    trials = _sampled(trials, most_rows, run)
    pool = _pooled([trial.rows for trial in trials])
    measured = _most_promising(pool, used, run)
    unit = 1.0 if schema.classes else float(np.abs(pool.target).max()) or 1.0  # so that squares cannot overflow
    repeats = min(max(most_rows // len(pool), 1), MOST_REPEATS)
    random = run.random()
    donors = np.array([random.permutation(len(pool)) for _ in range(repeats)])
    starts = np.cumsum([0, *(len(trial.rows) for trial in trials)])

    def try_one(place: int, part: Run) -> _RowFigures:
        own_donors = donors[:, starts[place] : starts[place + 1]]
        return _row_rises(trials[place], {i: pool.columns[i][own_donors] for i in measured}, unit, part)

    losses, rises, absolute_rises = zip(*run.map(try_one, range(len(trials)), quiet=True), strict=True)
    loss = float(np.concatenate(losses) @ shares(pool.weights))
    mean, margin = _mean_and_margin(np.hstack(rises), pool.weights, _units(trials), len(used))
    figures = np.zeros((3, len(schema)))
    figures[:, used] = np.nan
    figures[:, measured] = mean, mean - margin, mean + margin
    steady = np.zeros(len(schema), bool)
    if not schema.classes:
        mean, margin = _mean_and_margin(np.hstack(absolute_rises), pool.weights, _units(trials), len(used))
        steady[measured] = mean > margin
        figures = (np.sqrt(np.maximum(loss + figures, 0)) - np.sqrt(loss)) * unit
        loss = float(np.sqrt(loss)) * unit
    means, lows, highs = figures
    order = np.array(inputs, np.int64)[np.argsort(-means[inputs], kind="stable")]
    return Importance(
        names=tuple(schema[index].name for index in order),
        rises=means[order],
        lows=lows[order],
        highs=highs[order],
        used=np.isin(order, used),
        loss_name="Brier score" if schema.classes else "RMSE",
        loss=loss,
        rows=len(np.unique(pool.row_numbers)),
        steady=steady[order],
    )


def _sampled(trials: Sequence[ModelWithRows], most_rows: int, run: Run) -> list[ModelWithRows]:
    share, random = most_rows / sum(len(trial.rows) for trial in trials), run.random()
    return [
        ModelWithRows(model, rows.take(np.sort(random.permutation(len(rows))[: max(int(share * len(rows)), 1)])))
        for model, rows in trials
        if len(rows)
    ]


def _pooled(parts: Sequence[Dataset]) -> Dataset:
    return Dataset(
        parts[0].schema,
        tuple(np.concatenate(pieces) for pieces in zip(*(part.columns for part in parts), strict=True)),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.row_numbers for part in parts]),
    )


def _most_promising(rows: Dataset, used: list[int], run: Run) -> list[int]:
    if len(used) <= MOST_ATTRIBUTES:
        return used
    order = np.argsort(-main_worth(rows, used, run.part(0, quiet=True).alone()), kind="stable")
    return [used[place] for place in order[:MOST_ATTRIBUTES]]


def _units(trials: Sequence[ModelWithRows]) -> Ints:
    """By row, which independent piece of evidence it belongs to. The rows of a group or a moment are one."""
    keys = [rows.row_numbers if rows.blocks is None else rows.blocks.keys for _, rows in trials]
    return np.unique(np.concatenate(keys), return_inverse=True)[1]


def _row_losses(model: Model, rows: Dataset, unit: float, run: Run) -> Floats:
    scores = model.score(rows, run.part(0))
    losses: Floats
    if model.schema.classes:
        losses = np.square(scores - one_hot(rows.target, scores.shape[1])).sum(axis=1) / 2
    else:
        losses = np.square(scores[:, 0] / unit - rows.target / unit)
    return losses


def _row_rises(trial: ModelWithRows, shuffled: dict[int, Array], unit: float, run: Run) -> _RowFigures:
    """`shuffled` has each attribute's values by repeat and row."""
    model, rows = trial
    before, used = _row_losses(model, rows, unit, run), set(model.uses())
    rises, absolute_rises = np.zeros((2, len(shuffled), len(rows)))
    work = [(place, index) for place, index in enumerate(shuffled) if index in used]
    if not work:
        return _RowFigures(before, rises, absolute_rises)
    # Many shuffled copies go into one call, since a call costs a large model more than a few rows do.
    repeats = len(next(iter(shuffled.values())))
    size = repeats * len(rows)
    for block in run.blocks(len(work), max(CELLS_PER_CALL // (size * cells_per_row(model, rows)), 1)):
        batch = work[block]
        columns = [np.tile(column, repeats * len(batch)) for column in rows.columns]
        for copy, (_, index) in enumerate(batch):
            columns[index][copy * size : (copy + 1) * size] = shuffled[index].ravel()
        copies = rows.take(np.tile(np.arange(len(rows)), repeats * len(batch)))
        is_changed = np.concatenate([(shuffled[index] != rows.columns[index]).ravel() for _, index in batch])
        after = np.tile(before, repeats * len(batch))
        if is_changed.any():
            after[is_changed] = _row_losses(model, replace(copies, columns=tuple(columns)).take(is_changed), unit, run)
        changes = after.reshape(len(batch), repeats, len(rows)) - before
        changes[np.abs(changes) <= 1e-9 * before + 1e-24] = 0  # rounding is no evidence
        places = [place for place, _ in batch]
        rises[places] = changes.mean(axis=1)
        absolute_rises[places] = (np.sqrt(before + changes) - np.sqrt(before)).mean(axis=1)
    return _RowFigures(before, rises, absolute_rises)


def _mean_and_margin(rises: Floats, weights: Floats, units: Ints, attributes: int) -> tuple[Floats, Floats]:
    """Student's interval, widened by Bonferroni's rule: among many useless attributes, one would look good."""
    from scipy.special import stdtrit

    parts, count = shares(weights), int(units.max()) + 1
    means = rises @ parts
    if count < 2:
        return means, np.full(len(means), np.nan)
    squares = [
        np.square(np.bincount(units, parts * (row - mean))).sum() for row, mean in zip(rises, means, strict=True)
    ]
    errors = np.sqrt(np.array(squares) * count / (count - 1))
    return means, errors * stdtrit(count - 1, 1 - (1 - CONFIDENCE) / 2 / max(attributes, 1))
