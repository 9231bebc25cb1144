"""Training rows that are sorted once by every number, and stay sorted while a rule narrows them down."""

import numpy as np

from algorithms.core import Codes, Dataset, Ints, Run
from algorithms.core.conditions import Condition
from algorithms.numerics.cut_points import decimal_midpoint
from algorithms.numerics.presorted import presort


class SortedRows:
    """`cases.order` has all the rows. `working` has the same shape, and room for those of one rule."""

    def __init__(self, data: Dataset, run: Run) -> None:
        from algorithms.learners.rules import sorted_kernels

        self.kernels, self._inputs = sorted_kernels, data.schema.inputs
        self.table, self.cases = presort(data, run)
        self.working, self._spare = np.empty_like(self.cases.order), np.empty(len(data), np.int64)

    def bring_forward(self, source: Ints, target: Ints, start: int, end: int, branch_of: Codes, branch: int) -> int:
        """Copy a stretch with the rows of this branch first, and give where those end. The target may be the source."""
        bits = self.table.case_bits
        return self.kernels.bring_forward(source, target, start, end, bits, branch_of, branch, self._spare)

    def rows(self, order: Ints, start: int, end: int) -> Ints:
        rows: Ints = order[-1, start:end] & (1 << self.table.case_bits) - 1
        return rows

    def condition(self, place: int, low: int, high: int, above: bool) -> Condition:
        """That the input has the label `low`, or lies on one side of a cut between these ranks."""
        if self.table.sorted_line[place] < 0:
            return Condition(self._inputs[place], (low,))
        values = self.table.distinct[self.table.starts[place] :]
        cut = decimal_midpoint(values[low], values[high])
        return Condition(self._inputs[place], low=cut) if above else Condition(self._inputs[place], high=cut)
