"""Where in a plane a model gives which answer: exactly for trees and linear scores, and on a grid for the rest."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product

import numpy as np

from algorithms.core import Array, Dataset, Floats, Model, Run, wording
from algorithms.core.conditions import Condition
from algorithms.inspection.borders import areas
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.learners.trees.structure.conditions import condition_into, rule_text
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Patch, Regions
from workbench.views.data.plane import Side, Span

GRIDS = ((32, 48), (128, 192), (256, 384), (512, 768))  # rows and columns
SHADED_GRIDS = GRIDS[:3]
WHOLE_GRIDS = 2  # in the later ones, only the cells near a border are asked about
NUMBER_STEPS = 60  # a difference of less than this part of the answers' range makes no border
MOST_PATCHES = 1500


Cases = Callable[[Mapping[int, Array]], Dataset]  # rows with these values of these attributes


def copies(template: Dataset, given: Mapping[int, Array]) -> Dataset:
    """Of the first row, with the given values."""
    rows = template.take(np.zeros(len(next(iter(given.values()))), np.int64))
    return rows.with_fields({index: (template.schema[index], values) for index, values in given.items()})


def values_at(places: Mapping[Side, Array]) -> dict[int, Array]:
    return {side.index: side.values(at) for side, at in places.items()}


def grids(model: Model, cases: Cases, x: Side, y: Side, run: Run, last: Regions | None = None) -> Iterator[Regions]:
    """The model's answers on ever finer grids, after the `last`."""
    cells = np.zeros((1, 1), np.int32 if model.schema.classes else np.float64) if last is None else last.cells
    for shape in (shape for shape in GRIDS if shape[0] > len(cells)):
        cells = cells.repeat(shape[0] // len(cells), axis=0).repeat(shape[1] // cells.shape[1], axis=1)
        rows, columns = np.nonzero(np.ones(shape) if shape in GRIDS[:WHOLE_GRIDS] else _near_borders(cells))
        across, up = x.steps(shape[1]), y.steps(shape[0])
        for block in run.part(0).blocks(len(rows), 16_384):
            asked = cases(values_at({x: across[columns[block]], y: up[rows[block]]}))
            cells[rows[block], columns[block]] = model.decide(asked, run.part(0))
        yield Regions(cells, x.span, y.span, tip=partial(_cell_tip, model, cells))


def shaded_grids(
    model: Model, cases: Cases, x: Side, y: Side, run: Run, last: Regions | None = None
) -> Iterator[Regions]:
    """As `grids`, with how sure the model is of each class. That changes everywhere, so every cell is asked about."""
    even = 1 / len(model.schema.classes)
    for shape in (shape for shape in SHADED_GRIDS if last is None or shape[0] > len(last.cells)):
        across, up = (at.ravel() for at in np.meshgrid(x.steps(shape[1]), y.steps(shape[0])))
        cells, chances = np.zeros(len(up), np.int32), np.zeros(len(up))
        for block in run.part(0).blocks(len(up), 16_384):
            found = model.predict(cases(values_at({x: across[block], y: up[block]})), run.part(0, quiet=True))
            cells[block], chances[block] = found.decisions, found.scores[np.arange(len(found)), found.decisions]
        cells, chances = cells.reshape(shape), chances.reshape(shape)
        sureness = np.clip((chances - even) / (1 - even or 1), 0, 1)
        yield Regions(cells, x.span, y.span, sureness=sureness, tip=partial(_shaded_tip, model, cells, chances))


def exact_patches(model: Model, cases: Cases, x: Side, y: Side, run: Run) -> list[Patch]:
    """Empty unless the model's borders are known. For a number they are outlines only."""
    if isinstance(model, ClassScoreModel) and not (x.attribute.is_coded or y.attribute.is_coded):
        return linear_patches(model, x, y)
    if not isinstance(model, AnyTree) or model.tree.leaves > MOST_PATCHES:
        return []
    boxes = list(_leaf_boxes(model, x, y))
    covered = sum(_share(across, x) * _share(up, y) for _, across, up in boxes)
    if covered < 1 - 1e-9:  # a label that the tree never saw is spread over several leaves
        return []
    middles = np.array([[sum(across) / 2, sum(up) / 2] for _, across, up in boxes])
    answers = model.decide(cases(values_at({x: middles[:, 0], y: middles[:, 1]})), run).tolist()
    return [
        Patch(
            np.array([[left, bottom], [right, bottom], [right, top], [left, top]]),
            answer if model.schema.classes else None,
            partial(_leaf_tip, model, leaf),
        )
        for (leaf, (left, right), (bottom, top)), answer in zip(boxes, answers, strict=True)
    ]


def linear_patches(model: ClassScoreModel, x: Side, y: Side) -> list[Patch]:
    """Any other attribute is held at its mean."""
    low, size = np.array([x.span[0], y.span[0]]), np.ptp([x.span, y.span], axis=1)
    intercepts, slopes = model.linear_scores([x.index, y.index], low)
    found = areas(intercepts[model.seen], slopes[model.seen] * size)
    return [
        Patch(low + corners * size, code, partial(_answer_text, model, code))
        for code, corners in zip(model.seen.tolist(), found, strict=True)
        if len(corners)
    ]


def _near_borders(cells: Array) -> Array:
    """Within two cells of a change."""
    least = 0 if cells.dtype.kind == "i" else (cells.max() / 2 - cells.min() / 2) / NUMBER_STEPS
    halves, near = cells / 2, np.zeros(cells.shape, np.bool_)
    for step in (1, 2):
        down, along = (np.abs(each[step:] - each[:-step]) > least for each in (halves, halves.T))
        for marks, changes in ((near, down), (near.T, along)):
            marks[step:] |= changes
            marks[:-step] |= changes
    return near


def _leaf_boxes(model: AnyTree, x: Side, y: Side) -> Iterator[tuple[int, Span, Span]]:
    tree = model.tree
    stack = [(0, {side.index: Condition(side.index, tuple(range(len(side.attribute.values)))) for side in (x, y)})]
    while stack:
        node, held = stack.pop()
        if (tested := int(tree.attribute[node])) == LEAF:
            for across, up in product(_stretches(held[x.index], x), _stretches(held[y.index], y)):
                yield node, across, up
        for child in tree.children(node):
            stack.append((child, held | {tested: held[tested] & condition_into(tree, model.schema, child)}))


def _stretches(condition: Condition, side: Side) -> list[Span]:
    if side.attribute.is_coded:
        stretches: list[Span] = []
        labels = set(condition.labels or ())
        for code in sorted(labels):
            start = code - 0.5
            if code - 1 in labels:  # neighbouring labels share one stretch
                start, _ = stretches.pop()
            stretches.append((start, code + 0.5))
        return stretches
    low, high = max(condition.low, side.span[0]), min(condition.high, side.span[1])
    return [(low, high)] if low < high else []


def _share(stretch: Span, side: Side) -> float:
    return (stretch[1] - stretch[0]) / (side.span[1] - side.span[0])


def _leaf_tip(model: AnyTree, leaf: int) -> str:
    return "\n".join(filter(None, [rule_text(model.tree, model.schema, leaf), model.leaf_text(leaf)]))


def _cell_tip(model: Model, cells: Floats, row: int, column: int) -> str:
    return _answer_text(model, cells[row, column])


def _shaded_tip(model: Model, cells: Array, chances: Floats, row: int, column: int) -> str:
    answer = _cell_tip(model, cells, row, column)
    return answer if cells[row, column] < 0 else f"{answer}\nprobability: {wording.percent(chances[row, column])}"


def _answer_text(model: Model, answer: float) -> str:
    target = model.schema.target
    text = wording.number(answer) if target.kind == "numeric" else target.text(answer, "nothing (don't know)")
    return f"predicted: {wording.shorten(text)}"
