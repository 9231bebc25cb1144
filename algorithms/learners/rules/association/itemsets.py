"""Rules while they are being mined, and a store that keeps only the best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Codes, Floats, Ints
from algorithms.learners.rules.association.items import NO_ITEM
from algorithms.numerics.bitsets import COVER, HITS, MERIT, OTHER

LABEL, BAR, FIGURES = OTHER + 1, OTHER + 2, OTHER + 3


@dataclass(frozen=True, eq=False)
class Itemsets:
    items: Codes  # rising along each line
    subsets: Codes  # for each item, where the itemset without it lies in the level before
    figures: Floats

    @staticmethod
    def uncounted(items: Array, subsets: Array, label: int) -> "Itemsets":
        figures = np.zeros((len(items), FIGURES))
        figures[:, LABEL] = label
        return Itemsets(np.ascontiguousarray(items, np.int32), subsets.astype(np.int32), figures)

    @staticmethod
    def joined(parts: Sequence["Itemsets"]) -> "Itemsets":
        width = max(part.items.shape[1] for part in parts)

        def padded(table: Codes) -> Codes:
            return np.pad(table, ((0, 0), (0, width - table.shape[1])), constant_values=NO_ITEM)

        items, subsets = (np.vstack([padded(getattr(part, name)) for part in parts]) for name in ("items", "subsets"))
        return Itemsets(items, subsets, np.vstack([part.figures for part in parts]))

    def __len__(self) -> int:
        return len(self.items)

    def take(self, chosen: Array) -> "Itemsets":
        places = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return Itemsets(self.items.take(places, 0), self.subsets.take(places, 0), self.figures.take(places, 0))

    @property
    def cover(self) -> Floats:
        return self.figures[:, COVER]

    @property
    def hits(self) -> Floats:
        """The weight covered in the rule's class; all of it for a numeric target."""
        return self.figures[:, HITS]

    @property
    def merit(self) -> Floats:
        """The confidence, or minus the variance."""
        return self.figures[:, MERIT]

    @property
    def top_confidence(self) -> Floats:
        """That of the itemset's best class."""
        return self.figures[:, OTHER]

    @property
    def means(self) -> Floats:
        return self.figures[:, OTHER]

    @property
    def labels(self) -> Codes:
        return self.figures[:, LABEL].astype(np.int32)

    @property
    def bars(self) -> Floats:
        """What the rules that extend each one have to beat."""
        return self.figures[:, BAR]

    def ranking(self) -> Ints:
        """By merit, then support, then brevity, then the order of the items."""
        lengths = (self.items != NO_ITEM).sum(axis=1)
        return np.lexsort([self.labels, *self.items.T[::-1], lengths, -self.hits, -self.merit])


class Best:
    """Keeps the itemsets of highest rank, in the order in which they came."""

    def __init__(self, most: int) -> None:
        self.offered = 0
        self._most, self._held, self._floor = most, 0, -np.inf
        self._parts = [Itemsets.uncounted(np.empty((0, 1)), np.empty((0, 1)), 0)]

    @property
    def overflowed(self) -> bool:
        return self.offered > self._most

    def add(self, itemsets: Itemsets) -> None:
        self.offered += len(itemsets)
        self._parts.append(itemsets.take(itemsets.merit >= self._floor))
        self._held += len(self._parts[-1])
        if self._held > 2 * self._most:
            self.kept()

    def kept(self) -> Itemsets:
        every = Itemsets.joined(self._parts)
        if len(every) > self._most:
            every = every.take(np.sort(every.ranking()[: self._most]))
            self._floor = every.merit.min()
        self._parts, self._held = [every], len(every)
        return every
