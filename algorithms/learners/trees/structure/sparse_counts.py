"""A tree's class counts without the zeros. With many classes, nearly all the counts of a deep tree are 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Array, Codes, Floats, Ints, Stored, require, require_shape

# A smaller or fuller table stays whole, since it predicts faster and would shrink little.
FEWEST_CLASSES = 16
FEWEST_CELLS = 2**15
MOST_FILLED = 1 / 3
CELLS_PER_BLOCK = 2**17

Nodes = int | slice | range | list[int] | Array


@dataclass(frozen=True, eq=False)
class SparseCounts(Stored, tag="sparse-counts"):
    """Indexed like the table of nodes by classes that it stands for. So `counts[:]` is that whole table."""

    classes: int
    starts: Ints  # by node, and one more: where its cells start
    codes: Codes  # by cell: its class
    amounts: Floats  # by cell

    def check(self) -> None:
        require_shape(self.amounts, (self.codes.size,), "the tree's counts")
        require_shape(self.codes, self.amounts.shape, "the tree's counts")
        require(self.starts.ndim == 1 and len(self.starts) > 1, "the tree's counts")
        require(self.starts[0] == 0 and self.starts[-1] == len(self.codes), "the tree's counts")
        require(self.starts[:-1] <= self.starts[1:], "the tree's counts")
        require((self.codes >= 0) & (self.codes < self.classes), "a count's class")
        require(np.isfinite(self.amounts), "a count")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.starts) - 1, self.classes

    def __getitem__(self, key: Nodes | tuple[Nodes, int | Array]) -> Any:
        """The lines of some nodes; or with a class for each of them, just those counts."""
        if isinstance(key, tuple):
            nodes, codes = key
            lines = self[nodes]
            return lines[codes] if lines.ndim == 1 else lines[np.arange(len(lines)), codes]
        firsts = self.starts[:-1][key]
        sizes = np.ravel(self.starts[1:][key] - firsts)
        cells = np.repeat(firsts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        table = np.zeros((len(sizes), self.classes))
        table[np.repeat(np.arange(len(sizes)), sizes), self.codes[cells]] = self.amounts[cells]
        return table.reshape(*np.shape(firsts), self.classes)

    def totals(self) -> Floats:
        """By node. They are summed with the zeros in place, so that they round as those of the whole table do."""
        step = CELLS_PER_BLOCK // self.classes + 1
        return np.concatenate([self[start : start + step].sum(axis=1) for start in range(0, self.shape[0], step)])


def sparse_if_worthwhile(table: Floats) -> SparseCounts | None:
    nodes, classes = table.shape
    if classes < FEWEST_CLASSES or table.size < FEWEST_CELLS:
        return None
    cells = np.flatnonzero(table != 0)
    if len(cells) > MOST_FILLED * table.size:
        return None
    starts = np.searchsorted(cells, np.arange(nodes + 1) * classes)
    return SparseCounts(classes, starts, (cells % classes).astype(np.int32), table.take(cells))
