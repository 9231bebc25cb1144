"""Trees of a chosen shape, a check for overlaps, and ways to find things on the canvas."""

from functools import cache

import numpy as np

from algorithms import C45
from algorithms.core import Attribute, Schema
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL, Tree
from tests.support import quiet, sample
from workbench.gui.tree.painting import rectangle


@cache
def c45(name):
    return C45().fit(sample(name), quiet())


def shaped(branches, seed=0):
    """From each node's number of branches, level by level. About one leaf in five is empty."""
    random, branches = np.random.default_rng(seed), np.array(branches, dtype=np.int32)
    widths = np.unique(branches[branches > 0])
    inputs = [Attribute(f"choice of {n}", "nominal", tuple(f"label {i}" for i in range(n))) for n in widths]
    schema = Schema((*inputs, Attribute("outcome", "nominal", ("yes", "no"))), len(inputs))
    counts = random.integers(1, 20, (len(branches), 2)) * (random.random((len(branches), 1)) > 0.2) * 1.0
    counts[branches > 0] = 0
    counts[-1] += 1
    parents = np.repeat(np.arange(len(branches)), branches)
    for node in range(len(branches) - 1, 0, -1):
        counts[parents[node - 1]] += counts[node]
    tree = Tree(
        attribute=np.where(branches > 0, np.searchsorted(widths, branches), LEAF).astype(np.int32),
        branches=branches,
        upper=np.zeros(len(branches)),
        label_start=np.full_like(branches, ONE_PER_LABEL),
        label_branch=np.empty(0, dtype=np.int32),
        null_branch=np.full_like(branches, FORK),
        counts=counts,
    )
    return TreeModel(schema, tree, "A tree")


def bushy(nodes, seed=0):
    random, branches, waiting = np.random.default_rng(seed), [], 1
    while waiting:
        grows = len(branches) + waiting < nodes and (waiting == 1 or random.random() < 0.42)
        branches.append(int(random.choice([2, 2, 3, 6])) if grows else 0)
        waiting += branches[-1] - 1
    return shaped(branches, seed)


def deep(levels):
    return shaped([2, *[0, 2] * (levels - 1), 0, 0])


def wide(branches):
    return shaped([branches, *[0] * branches])


def overlaps(first, second=None):
    """The pairs of rectangles (left, top, right, bottom) that share some area."""
    a = np.array(first)[:, None]
    b = np.array(first if second is None else second)[None]
    shared = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    meets = (shared > 1e-6).all(axis=2)
    return np.argwhere(np.triu(meets, 1) if second is None else meets).tolist()


def more(widget, text):
    """Choose from the More menu."""
    next(action for action in widget.toolbar.menu.actions() if action.text().startswith(text)).trigger()


def spot(canvas, node, part="frames"):
    layout = canvas.scene.layout
    return canvas.to_screen(rectangle(getattr(layout, part)[layout.places[node]])).center().toPoint()


def kind(canvas, node):
    return canvas.scene.layout.boxes[canvas.scene.layout.places[node]].kind


def first(canvas, wanted):
    return next(box for box in canvas.scene.layout.boxes if box.kind == wanted)


def in_sight(canvas, node):
    return node in canvas.scene.layout.places and canvas.rect().contains(spot(canvas, node))
