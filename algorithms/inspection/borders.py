"""Where each of several linear scores is the highest, within the unit square."""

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


def borders(intercepts: Floats, slopes: Floats) -> Iterator[Floats]:
    """The ends of each straight border between two winning scores, within the unit square."""
    # Scores that never come near the top cannot have a border, which spares most pairs of many classes.
    corners = intercepts[:, None] + slopes @ np.array([[0, 0, 1, 1], [0, 1, 0, 1]])
    rivals = [own for own, line in enumerate(corners) if not (corners > line).all(axis=1).any()]
    for first, second in combinations(rivals, 2):
        normal, gap = slopes[first] - slopes[second], intercepts[first] - intercepts[second]
        if not normal.any():
            continue
        foot, along = -gap * normal / (normal @ normal), np.array([-normal[1], normal[0]]) / np.hypot(*normal)
        others = [rival for rival in rivals if rival not in (first, second)]
        # Each limit reads offset + gradient · point ≥ 0: the square's sides, then beating every other score.
        gradients = np.vstack([np.eye(2), -np.eye(2), slopes[first] - slopes[others]])
        room = np.concatenate([[0, 0, 1, 1], intercepts[first] - intercepts[others]]) + gradients @ foot
        rates = gradients @ along
        start, stop = (-room[rates > 0] / rates[rates > 0]).max(), (-room[rates < 0] / rates[rates < 0]).min()
        if start < stop and (room[rates == 0] >= 0).all():
            yield foot + np.outer([start, stop], along)
