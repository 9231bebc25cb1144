"""One round of the additive model. Every term gets a small step, which is the mean of many stumps.

A stump counts by its gain, so a curve jumps where the rows insist on it and is smooth elsewhere.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, Floats
from algorithms.core.jit import kernel, lean_kernel
from algorithms.meta.boosting.grower import GRADIENT, HESSIAN
from algorithms.meta.boosting.term_bag import LABELS, PAIR, TermLayout, TermPace

TINY = 1e-12
LEAST_VOTE = 1e-3


class Scratch(NamedTuple):
    """By cell of one term."""

    gradient: Floats  # of a pair, accumulated from its first cell
    hessian: Floats
    gain: Floats  # of the stump that cuts after the cell
    jump: Floats  # of a curve, at that cut


class Quadrants(NamedTuple):
    top_left: float
    top_right: float
    bottom_left: float
    bottom_right: float


class Cross(NamedTuple):
    """A pair's stump. It cuts both inputs, and moves two opposite quadrants against the other two."""

    contrast: float  # the mean gradients of the one diagonal, less those of the other
    variance: float  # of the contrast
    ease: Quadrants  # 1 / hessian: a quadrant with few rows moves more


@kernel
def _fill(histogram: Floats, cells: Array, derivatives: Floats) -> None:
    """Outputs by cells by (gradient, hessian)."""
    for output in range(len(histogram)):
        sums = histogram[output]
        for row in range(len(derivatives)):
            gradient, hessian = derivatives[row, output, GRADIENT], derivatives[row, output, HESSIAN]
            for cell in cells[row]:
                sums[cell, GRADIENT] += gradient
                sums[cell, HESSIAN] += hessian


@kernel
def _label_step(sums: Floats, step: Floats, penalty: float) -> float:
    """It gives the gain. Many labels gain much by chance alone, so that is scaled down."""
    gain, filled = 0.0, 0
    mean = sums[:, GRADIENT].sum() / (sums[:, HESSIAN].sum() + TINY)
    for cell in range(len(step)):
        gradient = sums[cell, GRADIENT] - mean * sums[cell, HESSIAN]
        step[cell] = -gradient / (sums[cell, HESSIAN] + penalty)
        gain -= gradient * step[cell]
        filled += sums[cell, HESSIAN] > 0
    return float(gain / np.sqrt(max(filled - 1, 1)))


@kernel
def _vote(gain: float, best: float, sharpness: float) -> float:
    return float(np.exp(sharpness * (gain / best - 1))) if gain > 0 else 0.0


@kernel
def _curve_step(sums: Floats, step: Floats, direction: int, pace: TermPace, scratch: Scratch) -> float:
    """The first cell is for missing values, and moves on its own."""
    gradient, hessian = sums[1:, GRADIENT].sum(), sums[1:, HESSIAN].sum() + TINY
    mean = (gradient + sums[0, GRADIENT]) / (hessian + sums[0, HESSIAN])
    left_gradient = left_hessian = best = 0.0
    for cut in range(1, len(step) - 1):
        left_gradient += sums[cut, GRADIENT]
        left_hessian += sums[cut, HESSIAN]
        contrast = left_gradient - gradient * left_hessian / hessian
        jump = contrast / (left_hessian * (hessian - left_hessian) / hessian + pace.penalty)
        scratch.jump[cut] = jump
        scratch.gain[cut] = contrast * jump if direction * jump >= 0 else 0.0
        best = max(best, scratch.gain[cut])
    votes, level = TINY, 0.0
    for cut in range(1, len(step) - 1):
        vote = _vote(scratch.gain[cut], best, pace.sharpness)
        votes += vote
        step[cut + 1] = step[cut] + vote * scratch.jump[cut]
        level += step[cut + 1] * sums[cut + 1, HESSIAN] / hessian
    for cell in range(1, len(step)):
        step[cell] = (step[cell] - level) / votes
    null_gradient = sums[0, GRADIENT] - mean * sums[0, HESSIAN]
    step[0] = -null_gradient / (sums[0, HESSIAN] + pace.penalty)
    return float(best - null_gradient * step[0])


@lean_kernel
def _accumulate(table: Floats, width: int) -> None:
    """In place: each cell of a grid becomes the sum of the rectangle from the first cell up to itself."""
    for row in range(len(table) // width):
        along_row = 0.0
        for cell in range(row * width, (row + 1) * width):
            along_row += table[cell]
            table[cell] = along_row + (table[cell - width] if row else 0.0)


@lean_kernel
def _quadrants(accumulated: Floats, width: int, row: int, column: int) -> Quadrants:
    """The sums on each side of the cuts after that row and that column."""
    top_left, top = accumulated[row * width + column], accumulated[(row + 1) * width - 1]
    bottom_left = accumulated[len(accumulated) - width + column] - top_left
    return Quadrants(top_left, top - top_left, bottom_left, accumulated[-1] - top - bottom_left)


@lean_kernel
def _cross(gradients: Floats, hessians: Floats, width: int, row: int, column: int, penalty: float) -> Cross:
    gradient, hessian = _quadrants(gradients, width, row, column), _quadrants(hessians, width, row, column)
    ease = Quadrants(
        1 / (hessian.top_left + penalty),
        1 / (hessian.top_right + penalty),
        1 / (hessian.bottom_left + penalty),
        1 / (hessian.bottom_right + penalty),
    )
    contrast = (
        gradient.top_left * ease.top_left
        - gradient.top_right * ease.top_right
        - gradient.bottom_left * ease.bottom_left
        + gradient.bottom_right * ease.bottom_right
    )
    return Cross(contrast, ease.top_left + ease.top_right + ease.bottom_left + ease.bottom_right, ease)


@lean_kernel
def _add_cross(changes: Floats, width: int, row: int, column: int, cross: Cross, vote: float) -> None:
    """Only where each quadrant starts. `_accumulate` later spreads these changes over the grid."""
    size, ease = -vote * cross.contrast / cross.variance, cross.ease
    changes[0] += size * ease.top_left
    changes[column + 1] -= size * (ease.top_left + ease.top_right)
    changes[(row + 1) * width] -= size * (ease.top_left + ease.bottom_left)
    changes[(row + 1) * width + column + 1] += size * cross.variance


@kernel
def _pair_step(sums: Floats, step: Floats, width: int, pace: TermPace, scratch: Scratch) -> float:
    """It gives the gain of the best cross. The step is the mean of all the crosses, by their votes."""
    cells = len(step)
    height, gradients, hessians = cells // width, scratch.gradient[:cells], scratch.hessian[:cells]
    for cell in range(cells):
        gradients[cell], hessians[cell] = sums[cell, GRADIENT], sums[cell, HESSIAN]
    _accumulate(gradients, width)
    _accumulate(hessians, width)
    best = 0.0
    for row in range(height - 1):
        for column in range(width - 1):
            cross = _cross(gradients, hessians, width, row, column, pace.penalty)
            gain = cross.contrast**2 / cross.variance
            scratch.gain[row * width + column] = gain
            best = max(best, gain)
    votes = TINY
    for row in range(height - 1):
        for column in range(width - 1):
            vote = _vote(scratch.gain[row * width + column], best, pace.sharpness)
            if vote >= LEAST_VOTE:
                cross = _cross(gradients, hessians, width, row, column, pace.penalty)
                _add_cross(step, width, row, column, cross, vote)
                votes += vote
    for cell in range(cells):
        step[cell] /= votes
    _accumulate(step, width)
    return best


@kernel
def propose(cells: Array, derivatives: Floats, layout: TermLayout, pace: TermPace) -> tuple[Floats, Floats]:
    """The steps, as outputs by cells, and the gains, as outputs by terms."""
    outputs, terms = derivatives.shape[1], len(layout.kind)
    histogram = np.zeros((outputs, layout.first_cell[-1], 2))
    steps, gains = np.zeros((outputs, layout.first_cell[-1])), np.zeros((outputs, terms))
    size = layout.most_cells
    scratch = Scratch(np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size))
    _fill(histogram, cells, derivatives)
    for output in range(outputs):
        for term in range(terms):
            start, stop = layout.first_cell[term], layout.first_cell[term + 1]
            sums, step = histogram[output, start:stop], steps[output, start:stop]
            if layout.kind[term] == LABELS:
                gains[output, term] = _label_step(sums, step, pace.label_penalty)
            elif layout.kind[term] == PAIR:
                gains[output, term] = _pair_step(sums, step, layout.width[term], pace, scratch)
            else:
                gains[output, term] = _curve_step(sums, step, layout.direction[term], pace, scratch)
    return steps, gains


@kernel
def add_up(cells: Array, values: Floats) -> Floats:
    """Rows by outputs, from values that are outputs by cells."""
    sums = np.empty((len(cells), len(values)))
    for output in range(len(values)):
        by_cell = values[output]
        for row in range(len(cells)):
            total = 0.0
            for cell in cells[row]:
                total += by_cell[cell]
            sums[row, output] = total
    return sums
