"""One round of the additive model. Every term gets a small step, which is the mean of many stumps.

A stump counts by its gain, so a curve jumps where the rows insist on it and is smooth elsewhere.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, Floats
from algorithms.core.jit import kernel
from algorithms.meta.boosting.grower import GRADIENT, HESSIAN
from algorithms.meta.boosting.term_bag import LABELS, PAIR, TermLayout, TermPace

TINY = 1e-12


class Scratch(NamedTuple):
    """By cell of one term. The sums run from its first cell."""

    gradient: Floats
    hessian: Floats
    gain: Floats
    jump: Floats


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


@kernel
def _pair_step(sums: Floats, step: Floats, width: int, pace: TermPace, scratch: Scratch) -> float:
    """A stump cuts both inputs, and moves two opposite quadrants against the other two."""
    height, best = len(step) // width, 0.0
    for row in range(height):
        gradient = hessian = 0.0
        for cell in range(row * width, (row + 1) * width):
            gradient += sums[cell, GRADIENT]
            hessian += sums[cell, HESSIAN]
            scratch.gradient[cell] = gradient + (scratch.gradient[cell - width] if row else 0.0)
            scratch.hessian[cell] = hessian + (scratch.hessian[cell - width] if row else 0.0)
    votes = TINY
    for is_voting in (False, True):
        for row in range(height - 1):
            for column in range(width - 1):
                corner, top, left, whole = (
                    row * width + column,
                    (row + 1) * width - 1,
                    len(step) - width + column,
                    len(step) - 1,
                )
                vote = _vote(scratch.gain[corner], best, pace.sharpness) if is_voting else 0.0
                if is_voting and vote < 1e-3:
                    continue
                g1, g2, g3, g4 = _quadrants(scratch.gradient, corner, top, left, whole)
                h1, h2, h3, h4 = _quadrants(scratch.hessian, corner, top, left, whole)
                v1, v2 = 1 / (h1 + pace.penalty), 1 / (h2 + pace.penalty)
                v3, v4 = 1 / (h3 + pace.penalty), 1 / (h4 + pace.penalty)
                contrast, variance = g1 * v1 - g2 * v2 - g3 * v3 + g4 * v4, v1 + v2 + v3 + v4
                scratch.gain[corner] = contrast**2 / variance
                best = max(best, scratch.gain[corner])
                # Written as differences, which the running sums below turn into the four quadrants.
                size = -vote * contrast / variance
                step[0] += size * v1
                step[column + 1] -= size * (v1 + v2)
                step[(row + 1) * width] -= size * (v1 + v3)
                step[corner + width + 1] += size * variance
                votes += vote
    for row in range(height):
        running = 0.0
        for cell in range(row * width, (row + 1) * width):
            running += step[cell] / votes
            step[cell] = running + (step[cell - width] if row else 0.0)
    return best


@kernel
def _quadrants(running: Floats, corner: int, top: int, left: int, whole: int) -> tuple[float, float, float, float]:
    """Top left, top right, bottom left and bottom right, from sums that run from the first cell."""
    top_right, bottom_left = running[top] - running[corner], running[left] - running[corner]
    return running[corner], top_right, bottom_left, running[whole] - running[top] - bottom_left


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
