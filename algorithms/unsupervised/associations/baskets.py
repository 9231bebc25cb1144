"""Data as baskets of items. In a table each row is a basket; order lines are gathered into baskets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Dataset, Floats, KauriError, Run, wording
from algorithms.core.conditions import Condition
from algorithms.learners.rules.association.levels import LevelSearch
from algorithms.numerics.bitsets import Bits, one_group, pack
from algorithms.numerics.cut_points import ValueTable, decimal_midpoint, equal_frequency

MOST_BYTES = 2**31  # of the bits that say which baskets hold the frequent items


class Item(NamedTuple):
    name: str
    condition: Condition
    weight: float  # of the baskets that hold it


@dataclass
class Baskets:
    items: Sequence[Item]
    weights: Floats  # by basket
    holding: Callable[[int], Bools]  # the baskets that hold an item
    are_order_lines: bool = False
    has_ticks: bool = False
    _packed: dict[int, Bits] = field(default_factory=dict)

    def search(self, least: float, run: Run) -> tuple[list[Item], LevelSearch]:
        """The items that have at least that weight, and the search among them."""
        chosen = [place for place, item in enumerate(self.items) if item.weight >= least]
        layout = one_group(self.weights)
        if len(chosen) * layout.everything.nbytes > MOST_BYTES:
            raise KauriError(
                f"{len(chosen):,} frequent items in {len(self.weights):,} baskets need too much memory. "
                "Raise min_support, or use a sample of the data."
            )
        bits = np.empty((len(chosen), len(layout.everything)), np.uint64)
        for line, place in enumerate(chosen):
            run.check()
            if place not in self._packed:
                self._packed[place] = pack(self.holding(place))
            bits[line] = self._packed[place]
        items = [self.items[place] for place in chosen]
        attributes = chosen if self.are_order_lines else [item.condition.attribute for item in items]
        return items, LevelSearch(bits, np.array(attributes, dtype=np.int64), layout, least)


def table_baskets(data: Dataset, ticks: dict[int, Condition | None], bins: int, run: Run) -> Baskets:
    """An attribute of ticks is one item. Any other has an item for each label or bin. A missing value is no item."""
    items: list[Item] = []
    for index in data.schema.inputs:
        run.check()
        if index in ticks:
            items += _tick_items(data, ticks[index])
        elif data.schema[index].is_nominal:
            items += _label_items(data, index)
        else:
            items += _bin_items(data, index, bins)

    def holding(place: int) -> Bools:
        condition = items[place].condition
        return condition.holds(data.columns[condition.attribute])

    return Baskets(items, data.weights, holding, has_ticks=bool(ticks))


def _tick_items(data: Dataset, ticked: Condition | None) -> list[Item]:
    if ticked is None:
        return []
    weight = data.weights[ticked.holds(data.columns[ticked.attribute])].sum()
    return [Item(data.schema[ticked.attribute].name, ticked, weight)]


def _label_items(data: Dataset, index: int) -> list[Item]:
    weights = data.counts(index)
    conditions = {code: Condition(index, (code,)) for code in np.flatnonzero(weights).tolist()}
    return [Item(condition.text(data.schema), condition, weights[code]) for code, condition in conditions.items()]


def _bin_items(data: Dataset, index: int, bins: int) -> list[Item]:
    attribute, table = data.schema[index], ValueTable.of(data, index, by_class=False)
    values, weights = table.values, table.counts[:, 0]
    if not len(values):
        return []
    if len(values) <= bins:
        places = list(range(1, len(values)))
    else:
        places = np.searchsorted(values, equal_frequency(table, bins), side="right").tolist()
    cuts = [-np.inf, *(decimal_midpoint(values[place - 1], values[place]) for place in places), np.inf]
    items = []
    for (start, end), (low, high) in zip(pairwise([0, *places, len(values)]), pairwise(cuts), strict=True):
        condition = Condition(index, None, low, high)
        name = (
            f"{attribute.name} = {attribute.text(values[start])}" if end == start + 1 else condition.text(data.schema)
        )
        items.append(Item(name, condition, weights[start:end].sum()))
    return items


def order_baskets(data: Dataset, basket: int, item: int, run: Run) -> Baskets:
    """Each basket counts once, and so does an item that it holds several times."""
    placed = data.known(basket)
    if not placed.any():
        raise KauriError(f"There are no baskets, because {wording.quoted(data.schema[basket].name)} has no values.")
    if not placed.all():
        left_out = wording.count(int((~placed).sum()), "row")
        run.warn(f"Left out: {left_out} without a value for {wording.quoted(data.schema[basket].name)}.")
    keys, basket_of = run.wait_for(lambda: np.unique(data.columns[basket][placed], return_inverse=True))
    named = data.known(item)[placed]
    values, item_of = run.wait_for(lambda: np.unique(data.columns[item][placed][named], return_inverse=True))
    pairs = run.wait_for(lambda: np.sort(item_of * len(keys) + basket_of[named]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    starts = np.searchsorted(pairs, np.arange(len(values) + 1) * len(keys))
    attribute, items = data.schema[item], []
    for value, baskets in zip(values.tolist(), np.diff(starts).tolist(), strict=True):
        run.check()
        if attribute.is_coded:
            condition = Condition(item, (value,))
        else:
            condition = Condition(item, None, float(np.nextafter(value, -np.inf)), value)
        items.append(Item(attribute.text(value), condition, baskets))

    def holding(place: int) -> Bools:
        holds = np.zeros(len(keys), np.bool_)
        holds[pairs[starts[place] : starts[place + 1]] % len(keys)] = True
        return holds

    return Baskets(items, np.ones(len(keys)), holding, are_order_lines=True)
