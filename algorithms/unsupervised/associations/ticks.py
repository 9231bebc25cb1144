"""Recognise a table of ticks, in which each attribute says whether a basket holds one item."""

from typing import Literal

import numpy as np

from algorithms.core import Dataset, Run
from algorithms.core.conditions import Condition

Unticked = Literal["auto", "ignore", "item"]
Ticks = dict[int, Condition | None]  # by attribute: what counts as ticked, or None if no label does

TICKED = {"1", "1.0", "yes", "y", "true", "t", "x", "✓", "✔", "bought", "present"}
UNTICKED = {"0", "0.0", "no", "n", "false", "f", "-", "", "not bought", "absent"}
FEWEST_AMONG_OTHERS = 3  # attributes of ticks, in a table that has other attributes too
MOSTLY_EMPTY = 0.4  # the share of their cells that are ticked is below this


def ticks_of(data: Dataset, unticked: Unticked, run: Run) -> Ticks:
    """The attributes whose "not bought" is no item. Answers such as yes and no in a survey are both items."""
    if unticked == "item":
        return {}
    ticks: Ticks = {}
    for index in data.schema.inputs:
        run.check()
        ticks |= _label_ticks(data, index) if data.schema[index].is_nominal else _number_ticks(data, index)
    if unticked == "ignore" or len(ticks) == len(data.schema.inputs):
        return ticks
    if len(ticks) < FEWEST_AMONG_OTHERS or 2 * len(ticks) <= len(data.schema.inputs):
        return {}
    ticked = sum(data.weights[each.holds(data.columns[each.attribute])].sum() for each in ticks.values() if each)
    return ticks if ticked < MOSTLY_EMPTY * len(ticks) * data.weights.sum() else {}


def _label_ticks(data: Dataset, index: int) -> Ticks:
    labels = [label.strip().casefold() for label in data.schema[index].values]
    if not set(labels) <= TICKED | UNTICKED:
        return {}
    ticked = tuple(code for code, label in enumerate(labels) if label in TICKED)
    if len({labels[code] for code in ticked}) > 1:  # labels such as x and y are names
        return {}
    return {index: Condition(index, ticked) if ticked else None}


def _number_ticks(data: Dataset, index: int) -> Ticks:
    """Zeros and ones, or quantities of which most baskets have none."""
    column = data.columns[index]
    if data.schema[index].kind != "numeric" or (column < 0).any():
        return {}
    bought = column > 0
    is_quantity = 2 * data.weights[bought].sum() <= data.weights.sum() and not (column[bought] % 1).any()
    return {index: Condition(index, low=0.0)} if is_quantity or np.all(column[bought] == 1) else {}
