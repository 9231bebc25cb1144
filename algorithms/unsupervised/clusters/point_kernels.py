"""Squared distances between rows, and one step of k-means. The other rows, or the centres, come as columns."""

import numpy as np

from algorithms.core import Array, Codes, Floats
from algorithms.core.jit import lean_kernel


@lean_kernel
def _measure(numbers: Floats, codes: Codes, row: int, other_numbers: Floats, other_codes: Codes, out: Floats) -> None:
    for other in range(len(out)):
        out[other] = 0.0
    for column in range(numbers.shape[1]):
        number = numbers[row, column]
        for other in range(len(out)):
            out[other] += (number - other_numbers[column, other]) ** 2
    for column in range(codes.shape[1]):
        code = codes[row, column]
        for other in range(len(out)):
            out[other] += code != other_codes[column, other]


@lean_kernel
def squared_distances(numbers: Floats, codes: Codes, other_numbers: Floats, other_codes: Codes, out: Floats) -> None:
    for row in range(len(out)):
        _measure(numbers, codes, row, other_numbers, other_codes, out[row])


@lean_kernel
def reassign(
    rows: tuple[Floats, Codes, Floats],
    centres: tuple[Floats, Codes, Floats],
    assigned: Codes,
    margins: Floats,
    totals: tuple[Array, Floats, Floats, Floats],
    squares: Floats,
) -> int:
    """Move each row to its nearest centre, keep the clusters' totals up to date, and count the rows that moved.

    A row's margin is a lower bound of how much nearer its own centre is than any other (Hamerly, 2010).
    While it is above 0, the row need not be measured.
    """
    numbers, codes, weights = rows
    means, modes, margin_losses = centres
    members, sizes, sums, tallies = totals
    moved = 0
    for row in range(len(weights)):
        old = assigned[row]
        if old >= 0:
            margins[row] -= margin_losses[old]
            if margins[row] > 0:
                continue
        _measure(numbers, codes, row, means, modes, squares)
        new, nearest, second = 0, np.inf, np.inf
        for cluster in range(len(squares)):
            second = min(second, max(nearest, squares[cluster]))
            if squares[cluster] < nearest:
                new, nearest = cluster, squares[cluster]
        margins[row] = np.sqrt(second) - np.sqrt(nearest)
        if new == old:
            continue
        moved += 1
        assigned[row] = new
        for cluster, sign in ((old + 0, -1), (new, 1)):  # + 0 gives both the same type
            if cluster >= 0:
                weight = sign * weights[row]
                members[cluster] += sign
                sizes[cluster] += weight
                for column in range(numbers.shape[1]):
                    sums[cluster, column] += weight * numbers[row, column]
                for column in range(codes.shape[1]):
                    tallies[cluster, codes[row, column]] += weight
    return moved
