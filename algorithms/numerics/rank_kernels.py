"""Turn a sorted column into ranks."""

import numpy as np

from algorithms.core.arrays import Codes, Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.numerics.presorted import NULLS


@lean_kernel
def rank_values(values: Floats, entries: Ints, case_mask: int, rank_shift: int, codes: Codes) -> int:
    """Add the ranks to the entries of these rising values, and to the rows' codes.

    Moves the distinct values to the front, and returns their number.
    """
    rank = -1
    for at in range(len(values)):
        if np.isnan(values[at]):
            codes[entries[at] & case_mask] = -1
            entries[at] |= NULLS
        else:
            rank += rank < 0 or values[at] != values[rank]
            values[rank], codes[entries[at] & case_mask] = values[at], rank
            entries[at] |= rank << rank_shift
    return rank + 1
