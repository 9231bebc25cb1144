"""Keep a learner from memorising rows by a column that has a label of its own for nearly each of them."""

import numpy as np

from algorithms.core import Array, Dataset, Field, Run, recode, stats, wording

MANY_LABELS = 25
RARE_LABEL = 5  # rows


def without_own_labels(data: Dataset, run: Run) -> Dataset:
    """Where labels average under two rows, the rare ones become missing. Common ones among them still count.

    So do all, if most rows share their label and it foretells the target, as with two visits of each patient.
    """
    changes: dict[int, Field] = {}
    for index in data.schema.nominal_inputs:
        attribute, column = data.schema[index], data.columns[index]
        if len(attribute.values) <= MANY_LABELS:
            continue
        # A weight repeats a row, but a light row is still a row.
        rows = np.bincount(column + 1, np.maximum(data.weights, 1), len(attribute.values) + 1)[1:]
        if np.count_nonzero(rows) <= max(MANY_LABELS, rows.sum() / 2):
            continue
        mostly_alone = np.count_nonzero(rows == 1) > rows.sum() / 2
        if mostly_alone or not _sharers_agree(data, column):
            changes[index] = attribute, recode(column, np.where(rows < RARE_LABEL, -1, np.arange(len(rows))))
    if changes:
        names = wording.listing(data.schema[index].name for index in changes)
        run.warn(
            f"Nearly every row has a different label in {names}, so the model ignores labels with fewer than "
            f"{RARE_LABEL} rows. If such an attribute only names the rows, make it an identifier."
        )
    return data.with_fields(changes)


def _sharers_agree(data: Dataset, column: Array) -> bool:
    """Whether two rows of one label differ in their target under half as much as any two rows do."""
    order = np.argsort(column, kind="stable")
    labels, target = column[order], data.target[order]
    pairs = np.flatnonzero((labels[:-1] == labels[1:]) & (labels[1:] >= 0))
    if not len(pairs):
        return False
    if data.schema.classes:
        return bool(np.mean(target[pairs] != target[pairs + 1]) < stats.gini(data.class_counts()) / 2)
    standard = target / (stats.mean_and_deviation(data.target, data.weights)[1] or 1)
    return bool(np.mean(np.square(standard[pairs] - standard[pairs + 1])) < 1)  # any two rows give 2
