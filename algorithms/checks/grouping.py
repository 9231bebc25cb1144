"""The rows of a table, grouped by the values of one column."""

from dataclasses import dataclass

import numpy as np

from algorithms.checks.association import Target, drawn
from algorithms.core import Dataset, Ints

FEWEST_GROUPS = 5
FEWEST_SHARING = 0.2  # of the rows
MOST_ROWS = 20_000
MOST_GROUPS = 2_000


@dataclass(frozen=True, eq=False)
class RowGrouping:
    name: str
    rows: Ints  # those that have a value
    groups: Ints  # of each of them, numbered in the order of the values
    sizes: Ints

    @staticmethod
    def of(data: Dataset, index: int, rows: Ints) -> "RowGrouping":
        rows = rows[data.known(index)[rows]]
        values = data.columns[index][rows]
        if len(rows) and np.ptp(values) < 4 * len(rows) and (values == values.round()).all():  # spares a sort
            offsets = (values - values.min()).astype(np.int64)
            counts = np.bincount(offsets)
            groups, sizes = (np.cumsum(counts > 0) - 1)[offsets], counts[counts > 0]
        else:
            _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
        return RowGrouping(data.schema[index].name, rows, groups, sizes)

    def repeats(self, all_rows: int) -> bool:
        """A few namesakes make no groups."""
        sharing = self.sizes[self.sizes > 1].sum()
        return len(self.sizes) >= FEWEST_GROUPS and bool(sharing >= FEWEST_SHARING * all_rows)

    def is_in_runs(self) -> bool:
        """Whether each group's rows follow each other."""
        return bool(np.count_nonzero(np.diff(self.groups)) == len(self.sizes) - 1)

    def is_even(self) -> bool:
        """Whether the groups are about equally large, as subjects are and the values of a count are not."""
        return bool(self.sizes.std() <= 0.35 * self.sizes.mean())

    def likeness(self, data: Dataset) -> float:
        """How alike a group's rows are in their target, from 0 to 1."""
        every = 1 + len(self.sizes) // MOST_GROUPS
        places = drawn(np.flatnonzero(self.groups % every == 0), MOST_ROWS)
        return Target.of(data, self.rows[places]).explained(self.groups[places])
