"""One step of the level-wise search: the frequent itemsets that are one item longer than those of a level."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core import Ints, Run
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.numerics.bitsets import WORDS_PER_CALL, Bits, Layout

CANDIDATES_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class LevelSearch:
    """An itemset is frequent if it has `least_hits` in one group of rows: a class, or all the rows."""

    bits: Bits  # items by words
    attributes: Ints  # by item, rising; items of the same attribute never occur together
    layout: Layout
    least_hits: float
    label: int = 0
    numeric: bool = False

    def root(self, run: Run) -> Itemsets:
        """The level whose only itemset is empty."""
        return self._frequent(Itemsets.uncounted(np.empty((1, 0)), np.empty((1, 0)), self.label), run)

    def after(self, level: Itemsets, run: Run) -> Iterator[Itemsets]:
        """The next level, in parts and in the order of the items."""
        for candidates in self._candidates(level, run):
            yield self._frequent(candidates, run)

    def _frequent(self, candidates: Itemsets, run: Run) -> Itemsets:
        from algorithms.numerics import bit_kernels

        def count(piece: slice, _: Run) -> None:
            itemsets, figures = candidates.items[piece], candidates.figures[piece]
            bit_kernels.measure(self.bits, itemsets, self.layout, self.label, self.numeric, self.least_hits, figures)

        size = 4 * WORDS_PER_CALL // self.bits.shape[1] + 1
        run.part(0).map(count, [slice(start, start + size) for start in range(0, len(candidates), size)])
        return candidates.take(candidates.cover > 0)

    def _candidates(self, level: Itemsets, run: Run) -> Iterator[Itemsets]:
        """Join itemsets that differ only in their last item, if all the other subsets are in the level too."""
        items, attributes = len(self.bits), self.attributes
        if not level.items.shape[1]:
            yield Itemsets.uncounted(np.arange(items)[:, None], np.zeros((items, 1)), self.label)
            return
        prefix, last = level.subsets[:, -1].astype(np.int64), level.items[:, -1]
        keys, groups = prefix * items + last, prefix * (attributes.max() + 1) + attributes[last]
        starts = np.searchsorted(groups, groups, side="right")
        partners = np.searchsorted(prefix, prefix, side="right") - starts
        batches = np.flatnonzero(np.diff(np.cumsum(partners) // CANDIDATES_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(level)), batches):
            run.progress(batch[0] / len(level))
            first = np.repeat(batch, partners[batch])
            second = starts[first] + np.arange(len(first)) - np.searchsorted(first, first)
            subsets = np.column_stack([level.subsets[first, :-1], second, first])
            for place in range(subsets.shape[1] - 2):
                wanted = subsets[:, place] * items + last[subsets[:, -2]]
                subsets[:, place] = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
                subsets = subsets[keys[subsets[:, place]] == wanted]
            joined = np.column_stack([level.items[subsets[:, -1]], last[subsets[:, -2]]])
            yield Itemsets.uncounted(joined, subsets, self.label)
