"""The items that rules are made of: the labels of nominal inputs, and the bins of numeric ones."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Ints, Run
from algorithms.core.conditions import Condition
from algorithms.numerics.binning import Binning
from algorithms.numerics.bitsets import Antecedents, Bits, Layout, condition_bits, lay_out

NO_ITEM = -1  # pads the shorter lines of a table of itemsets


@dataclass(frozen=True, eq=False)
class Items:
    """In the order of attributes and values, each with the training rows that have it. A null is no item."""

    conditions: tuple[Condition, ...]
    bits: Bits
    layout: Layout
    totals: Floats  # by class

    @staticmethod
    def of(data: Dataset, binning: Binning, least: float, run: Run) -> "Items":
        """Only those on at least that weight of rows."""
        binned, conditions = binning.apply(data, run), []
        for index in data.schema.inputs:
            weights, cuts = binned.counts(index), binning.cuts_of(index)
            common = np.flatnonzero((weights >= least) & (weights > 0)).tolist()
            if cuts is None:
                conditions += [Condition(index, (code,)) for code in common]
            else:
                ranges = list(pairwise([-np.inf, *cuts.tolist(), np.inf]))
                conditions += [Condition(index, None, *ranges[code]) for code in common]
        layout, placed = lay_out(data)
        totals = np.diff(np.append(0, np.cumsum(layout.weights))[64 * layout.group_starts])
        return Items(tuple(conditions), condition_bits(conditions, placed, run), layout, totals)

    def __len__(self) -> int:
        return len(self.conditions)

    @property
    def attributes(self) -> Ints:
        return np.array([condition.attribute for condition in self.conditions], dtype=np.int64)

    def take(self, chosen: Array) -> "Items":
        return replace(self, conditions=tuple(self.conditions[item] for item in chosen), bits=self.bits[chosen])

    def antecedents(self, itemsets: Codes) -> Antecedents:
        present = itemsets != NO_ITEM
        return Antecedents.of(self.bits, np.append(0, np.cumsum(present.sum(axis=1))), itemsets[present])

    def counts(self, itemsets: Codes, run: Run) -> Floats:
        return self.antecedents(itemsets).counts(self.layout, self.layout.everything, run)
