"""Where each of several linear scores is the highest, within the unit square or cube."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from algorithms.core import Floats


def areas(intercepts: Floats, slopes: Floats) -> list[Floats]:
    """For each score, the corners of the convex area where it wins; none if it never does. Ties go to the first."""
    found = []
    for own in range(len(intercepts)):
        corners = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
        for rival in range(len(intercepts)):
            lead = intercepts[own] - intercepts[rival] + corners @ (slopes[own] - slopes[rival])
            if not (lead > 0).any() and (rival < own or lead.any()):
                corners = corners[:0]
                break
            if (lead < 0).any():
                corners = _clipped(corners, lead)
        found.append(corners)
    return found


def _clipped(corners: Floats, lead: Floats) -> Floats:
    """The part of a convex area where a linear function, given at its corners, is not negative."""
    kept = []
    for here, there, own, theirs in zip(corners, np.roll(corners, -1, axis=0), lead, np.roll(lead, -1), strict=True):
        if own >= 0:
            kept.append(here)
        if min(own, theirs) < 0 < max(own, theirs):
            kept.append(here + (there - here) * (own / (own - theirs)))
    return np.array(kept)


def borders(intercepts: Floats, slopes: Floats) -> Iterator[tuple[int, int, Floats]]:
    """Each pair of winning scores that meet within the unit cube, with the corners of their flat border."""
    for first, second in combinations(range(len(intercepts)), 2):
        normal, gap = slopes[first] - slopes[second], intercepts[first] - intercepts[second]
        if not np.isfinite(size := normal @ normal) or not size:
            continue
        # Start from a square in the plane that reaches past the cube, and cut it to size.
        middle = 0.5 - (gap + normal.sum() / 2) * normal / size
        corners = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ np.linalg.svd(normal[None])[2][1:]
        others = np.delete(np.arange(len(intercepts)), [first, second])
        # Each limit reads offset + gradient · point ≥ 0: the cube's sides, then beating every other score.
        offsets = np.concatenate([np.zeros(3), np.ones(3), intercepts[first] - intercepts[others]])
        gradients = np.vstack([np.eye(3), -np.eye(3), slopes[first] - slopes[others]])
        for offset, gradient in zip(offsets, gradients, strict=True):
            if len(corners) and ((lead := offset + corners @ gradient) < 0).any():
                corners = _clipped(corners, lead)
        if len(corners) > 2:
            yield first, second, corners
