"""Where a tree's boxes, labels and edges go, so that nothing overlaps. Nothing here recurses.

Positions are worked out as "along" a level and "down" the levels, and turned for a sideways tree at the end.
A box shares its slot with the label of the edge that leads to it and with the tab of a fold. Edges run in the
gutters between levels, where nothing else is.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Floats, Ints, Run
from workbench.state.tree_folding import BRANCHES_AT_A_TIME, Box, Folding

MARGIN = 6.0
GAP = {False: 8.0, True: 4.0}  # between neighbours, by whether the tree lies sideways
GUTTER = 14.0
THICKEST, THINNEST = 11.0, 1.2
SMALLEST_JOG = 6.0
MOST_BOXES_FITTED = 400
FILLING_EFFORT = 1000  # boxes laid out while trying single folds, so that a large window opens as promptly


class Sizes(NamedTuple):
    label_width: float
    label_height: float
    width: float
    height: float
    tab_width: float
    tab_height: float


Measure = Callable[[Box, bool], Sizes]  # of a box, in a tree that lies sideways or not


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """Every array has a line per box. Rectangles are left, top, right, bottom."""

    folding: Folding
    sideways: bool
    boxes: Sequence[Box]
    labels: Floats
    frames: Floats
    tabs: Floats
    edges: Floats  # the four corners of the edge from the parent, as x and y
    lanes: Floats  # how far outside its siblings' an edge takes its first bend
    weights: Floats  # the training rows in each box
    thickness: Floats
    size: tuple[float, float]

    @cached_property
    def places(self) -> dict[int, int]:
        """The box of each node that has one, alone or with its siblings."""
        return {node: place for place, box in enumerate(self.boxes) for node in box.nodes}

    @cached_property
    def nodes(self) -> Ints:
        """The first node of each box."""
        return np.array([box.node for box in self.boxes])

    @cached_property
    def slots(self) -> Floats:
        """Around each box with its label and tab."""
        parts = np.stack([self.labels, self.frames, self.tabs])
        return np.hstack([parts[..., :2].min(axis=0), parts[..., 2:].max(axis=0)])

    @cached_property
    def _reaches(self) -> Floats:
        low, high = self.edges.min(axis=1) - THICKEST, self.edges.max(axis=1) + THICKEST
        return np.hstack([np.minimum(low, self.slots[:, :2]), np.maximum(high, self.slots[:, 2:])])

    @cached_property
    def owners(self) -> Ints:
        """By node, its box or the one that it is folded into."""
        tree = self.folding.tree
        owners = np.full(len(tree), -1)
        owners[list(self.places)] = list(self.places.values())
        for level in tree.levels[1:]:
            owners[level] = np.where(owners[level] < 0, owners[tree.parent[level]], owners[level])
        return owners

    def place_of(self, node: int) -> int:
        return int(self.owners[node])

    def place_at(self, x: float, y: float) -> int | None:
        hits = np.flatnonzero(_meets(self.slots, (x, y, x, y)))
        return int(hits[0]) if len(hits) else None

    def boxes_in(self, area: Sequence[float]) -> Ints:
        return np.flatnonzero(_meets(self.slots, area))

    def edges_in(self, area: Sequence[float]) -> Ints:
        return np.flatnonzero(_meets(self._reaches[1:], area)) + 1

    def fits(self, room: tuple[float, float]) -> bool:
        return self.size[0] <= room[0] and self.size[1] <= room[1]


def lay_out(folding: Folding, measure: Measure, sideways: bool = False, run: Run | None = None) -> TreeLayout:
    boxes = folding.boxes()
    blocks = (run or Run()).blocks(len(boxes), 500)
    sizes = np.array([measure(box, sideways) for block in blocks for box in boxes[block]]).reshape(-1, 3, 2)
    breadths, lengths = sizes[..., int(sideways)], sizes[..., int(not sideways)]  # of the label, box and tab
    parents, depths = np.array([(box.parent, box.depth) for box in boxes]).T
    along = _centres(parents.tolist(), breadths.max(axis=1).tolist(), GAP[sideways])
    along += MARGIN - (along - breadths.max(axis=1) / 2).min()

    weights = by_box(boxes, folding.tree.weight)
    bands = THICKEST * weights / (weights.max() or 1)
    starts, lanes = _lanes(parents, along, bands)

    def per_level(values: Floats) -> Floats:
        highest = np.zeros(depths[-1] + 1)
        np.maximum.at(highest, depths, values)
        return highest

    gutters = GUTTER + per_level(lanes + bands / 2)
    gutters[0] = MARGIN
    heads, bodies = per_level(lengths[:, 0]), per_level(lengths[:, 1] + lengths[:, 2])
    level_ends = np.cumsum(gutters + heads + bodies)
    top = (level_ends - bodies)[depths]
    bottom = top + lengths[:, 1]
    stops = [top - lengths[:, 0], top, bottom, bottom + lengths[:, 2]]
    turn = [1, 0, 3, 2] if sideways else [0, 1, 2, 3]
    labels, frames, tabs = (
        np.column_stack([along - half, stops[part], along + half, stops[part + 1]])[:, turn]
        for part, half in enumerate(breadths.T / 2)
    )

    ends = np.where(np.abs(along - starts) < SMALLEST_JOG, starts, along)
    turns = lanes + level_ends[depths - 1] + GUTTER / 2
    edges = np.column_stack([starts, bottom[parents], starts, turns, ends, turns, ends, stops[0]]).reshape(-1, 4, 2)
    size = float((along + breadths.max(axis=1) / 2).max() + MARGIN), float(level_ends[-1] + MARGIN)
    if sideways:
        edges, size = edges[..., ::-1], size[::-1]
    return TreeLayout(
        folding, sideways, boxes, labels, frames, tabs, edges, lanes, weights, np.maximum(bands, THINNEST), size
    )


def by_box(boxes: Sequence[Box], by_node: Floats) -> Floats:
    """Adds up the figures of the nodes that share a box."""
    starts = np.cumsum([0, *(len(box.nodes) for box in boxes[:-1])])
    return np.add.reduceat(by_node[[node for box in boxes for node in box.nodes]], starts)


class _Outline:
    """The left and right edges of a subtree by level, deepest first, measured from `origin`."""

    __slots__ = "left", "origin", "right"

    def __init__(self) -> None:
        self.left: list[float] = []
        self.right: list[float] = []
        self.origin = 0.0

    def clearance(self, other: "_Outline") -> float:
        """How far the other must move to lie wholly to the right."""
        pairs = zip(reversed(self.right), reversed(other.left), strict=False)
        return max(right - left for right, left in pairs) + self.origin - other.origin

    def joined(self, other: "_Outline") -> "_Outline":
        """Reuses the deeper of the two, so that the whole tree takes linear time."""
        shift = self.origin - other.origin
        if len(self.left) >= len(other.left):
            self.right[-len(other.right) :] = [edge - shift for edge in other.right]
            return self
        other.left[-len(self.left) :] = [edge + shift for edge in self.left]
        return other


def _centres(parents: list[int], breadths: list[float], gap: float) -> Floats:
    """Subtrees are pushed together until their outlines meet, and each parent is centred over its children."""
    children: list[list[int]] = [[] for _ in parents]
    for place, parent in enumerate(parents[1:], 1):
        children[parent].append(place)
    offsets, outlines = [0.0] * len(parents), dict[int, _Outline]()
    for place in reversed(range(len(parents))):
        family = children[place]
        outline = outlines.pop(family[0]) if family else _Outline()
        for child in family[1:]:
            other = outlines.pop(child)
            offsets[child] = outline.clearance(other) + gap
            other.origin += offsets[child]
            outline = outline.joined(other)
        if family:
            _spread_leaves(family, children, offsets, breadths, gap)
            middle = offsets[family[-1]] / 2
            outline.origin -= middle
            for child in family:
                offsets[child] -= middle
        outline.left.append(-breadths[place] / 2 - outline.origin)
        outline.right.append(breadths[place] / 2 - outline.origin)
        outlines[place] = outline
    for place, parent in enumerate(parents[1:], 1):
        offsets[place] += offsets[parent]
    return np.array(offsets)


def _spread_leaves(
    family: list[int], children: list[list[int]], offsets: list[float], breadths: list[float], gap: float
) -> None:
    """Leaves between two wide subtrees share the room evenly, instead of huddling at the left."""
    between: list[int] = []
    for child in family[1:]:
        if not children[child]:
            between.append(child)
        elif between:
            last = between[-1]
            slack = offsets[child] - offsets[last] - (breadths[child] + breadths[last]) / 2 - gap
            for step, leaf in enumerate(between, 1):
                offsets[leaf] += slack * step / (len(between) + 1)
            between = []


def _lanes(parents: Ints, along: Floats, bands: Floats) -> tuple[Floats, Floats]:
    """Edges leave a parent side by side, and the outer ones turn off first, so that none cross."""
    total = np.cumsum(bands)
    before = total - bands / 2 - (total - bands)[np.searchsorted(parents, parents)]
    after = total[np.searchsorted(parents, parents, side="right") - 1] - total + bands / 2
    starts = along[parents] + (before - after) / 2
    return starts, np.where(along < starts, before, after)


def _meets(rectangles: Floats, area: Sequence[float]) -> Bools:
    left, top, right, bottom = rectangles.T
    area_left, area_top, area_right, area_bottom = area
    meets: Bools = (left <= area_right) & (right >= area_left) & (top <= area_bottom) & (bottom >= area_top)
    return meets


def opening(folding: Folding, measure: Measure, room: tuple[float, float], sideways: bool | None = None) -> TreeLayout:
    """As many whole levels as fit, and then the heaviest folds that still do.

    Unless told which way, the tree lies sideways only if that shows more of the root's branches.
    """
    ways = [False, True] if sideways is None else [sideways]
    layout = max((_first_level(folding, measure, room, way) for way in ways), key=lambda one: _merit(one, room))

    def grown(wider: Folding) -> TreeLayout | None:
        if np.count_nonzero(wider.shown & (folding.tree.weight > 0)) > MOST_BOXES_FITTED:
            return None
        attempt = lay_out(wider, measure, layout.sideways)
        return attempt if attempt.fits(room) else None

    while folds := [box.node for box in layout.boxes if box.kind == "fold"]:
        wider = layout.folding
        for node in folds:
            wider = wider.unfold(node)
        if (deeper := grown(wider)) is None:
            break
        layout = deeper
    tried: set[int] = set()
    while len(tried) * len(layout.boxes) < FILLING_EFFORT:
        folds = [box.node for box in layout.boxes if box.kind == "fold" and box.node not in tried]
        if not folds:
            break
        tried.add(heaviest := max(folds, key=lambda node: folding.tree.weight[node]))
        layout = grown(layout.folding.unfold(heaviest)) or layout
    return layout


def _first_level(folding: Folding, measure: Measure, room: tuple[float, float], sideways: bool) -> TreeLayout:
    """The root with as many of its branches as fit side by side, and at least two."""
    root, most = folding.to_depth(0), BRANCHES_AT_A_TIME
    while True:
        layout = lay_out(root.unfold(0, most), measure, sideways)
        breadth, space = layout.size[sideways], max(room[sideways], 0)
        most = min(most, len(layout.boxes) - 2)
        if breadth <= space or most <= 2:
            return layout
        most = max(min(most - 1, int(most * space / breadth) + 2), 2)


def _merit(layout: TreeLayout, room: tuple[float, float]) -> tuple[bool, int]:
    return layout.fits(room), int(np.count_nonzero(layout.folding.shown))
