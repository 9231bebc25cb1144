"""One quick look at every input, so that only a few need a close one."""

import numpy as np

from algorithms.checks.association import MOST_CLASS_VALUES, Target, drawn
from algorithms.core import Dataset, Ints, Run

MOST_ROWS = 2_000
CELLS_AT_ONCE = 200_000


def telling_inputs(data: Dataset, rows: Ints, run: Run) -> dict[int, float]:
    """For each input, best first: how well rows that are neighbours by its values agree in their target."""
    inputs, target = data.schema.inputs, Target.of(data, _with_every_class(data, rows))
    if not inputs or not target.spread:
        return {}
    agreement = np.empty(len(inputs))
    for block in run.blocks(len(inputs), CELLS_AT_ONCE // len(target.rows)):
        table = np.array([data.columns[index][target.rows] for index in inputs[block]], np.float64)
        # The rows are shuffled, so it does not matter how the sort leaves ties.
        agreement[block] = target.agreement(np.argsort(np.where(np.isnan(table), np.inf, table)))
    return {inputs[place]: float(agreement[place]) for place in np.argsort(-agreement, kind="stable").tolist()}


def _with_every_class(data: Dataset, rows: Ints) -> Ints:
    """A plain draw could miss a rare class."""
    classes = len(data.schema.classes)
    if len(rows) <= MOST_ROWS or not 0 < classes <= MOST_CLASS_VALUES:
        return drawn(rows, MOST_ROWS)
    codes = data.target[rows]
    parts = [drawn(rows[codes == code], MOST_ROWS // classes) for code in range(classes)]
    return drawn(np.concatenate(parts), MOST_ROWS)
