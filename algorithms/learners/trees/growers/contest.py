"""The splits that competed for a node, and the scan over one attribute's cuts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from algorithms.core import (
    Column,
    Dataset,
    Exhibit,
    Floats,
    Ints,
    Lazy,
    Schema,
    Table,
    cross_table,
    shares,
    stats,
    wording,
)
from algorithms.learners.trees.structure.reshape import Split
from algorithms.numerics.cut_points import ValueTable, midpoints
from workbench.views.base.charts import Axis, Chart, Guide, Series

MOST_BRANCHES_NAMED = 6
MOST_POINTS = 1000
GAIN_NAMES = {"entropy": "Gain", "gini": "Gini gain", "variance": "η²"}


@dataclass(frozen=True, eq=False)
class Contest:
    """Each attribute's best split, scored by the learner's own code."""

    splits: Sequence[Split]
    merit: Floats  # by split: the figure that ranks them
    columns: Sequence[Column]  # by split: the learner's figures
    winner: int | None  # an attribute
    rule: str
    impurity: Literal["entropy", "gini", "variance"]
    inputs: Sequence[int]  # the attributes that could take part
    ordinal: Collection[int] = ()
    details: Callable[[int], list[Exhibit]] | None = None  # how an attribute's split was found, if not by a scan
    targets: Floats | None = None  # for a scan: rows by numeric targets, in comparable units
    class_scale: Floats | None = None

    def ranking(self) -> Ints:
        has_lost = np.array([split.attribute != self.winner for split in self.splits])
        return np.lexsort([-self.merit, has_lost])

    def split_of(self, attribute: int) -> Split | None:
        return next((split for split in self.splits if split.attribute == attribute), None)


def contest_table(contest: Contest, rows: Dataset, chosen: int, note: str) -> Table:
    schema, order = rows.schema, contest.ranking()
    splits = [contest.splits[place] for place in order]
    own = [
        replace(c, values=[c.values[i] for i in order], sort_keys=None if c.sort_keys is None else c.sort_keys[order])
        for c in contest.columns
    ]
    usual = _class_columns(splits, rows) if schema.classes else []
    titles = {column.title for column in own}
    columns = [
        Column("Attribute", [schema[split.attribute].name for split in splits]),
        *own,
        *(column for column in usual if column.title not in titles),
        Column("Branches", [branches_text(split, schema) for split in splits]),
    ]
    idle = [schema[index].name for index in sorted({*contest.inputs} - {split.attribute for split in splits})]
    notes = [contest.rule, note, f"No admissible split: {wording.listing(idle)}." if idle else ""]
    highlight = [row for row, split in enumerate(splits) if split.attribute == chosen]
    return Table("Competing splits", columns, " ".join(filter(None, notes)), highlight)


def branches_text(split: Split, schema: Schema) -> str:
    texts = [wording.shorten(text, 50) for text in split.texts(schema, MOST_BRANCHES_NAMED)]
    return " | ".join(texts + [f"{split.branches - len(texts):,} more"] * (split.branches > len(texts)))


def _class_columns(splits: Sequence[Split], rows: Dataset) -> list[Column]:
    """The textbook's measures side by side, whichever of them the learner goes by."""
    figures, total = np.zeros((7, len(splits))), rows.weights.sum()
    for place, split in enumerate(splits):
        table = cross_table(split.taken(rows), rows.target, rows.weights, (split.branches, len(rows.schema.classes)))
        sizes, known = table.sum(axis=1), table.sum(axis=0)
        entropy, gini = shares(sizes) @ stats.entropy(table), shares(sizes) @ stats.gini(table)
        gain, gini_gain = np.array([stats.entropy(known) - entropy, stats.gini(known) - gini]) * sizes.sum() / total
        split_info = stats.entropy(np.append(sizes, max(total - sizes.sum(), 0)))
        ratio = gain / split_info if split_info else 0
        figures[:, place] = gain, split_info, ratio, entropy, gini, gini_gain, stats.chi_square(table)
    meanings = {
        "Gain": "The entropy that the split removes, in bits.",
        "SplitInfo": "The entropy of the branch sizes.",
        "Ratio": "Gain over SplitInfo.",
        "Entropy": "What is left in the branches, weighted by their sizes.",
        "Gini": "What is left in the branches, weighted by their sizes.",
        "Gini gain": "The Gini impurity that the split removes.",
        "χ²": "Of branches against classes.",
    }
    lines = figures.round(12) + 0.0
    return [Column(title, line, "number", text) for (title, text), line in zip(meanings.items(), lines, strict=True)]


def scan_chart(contest: Contest, rows: Dataset, index: int) -> Chart | None:
    """What every cut of a number, or of ordinal labels, would gain among the rows with a value."""
    attribute, column = rows.schema[index], rows.numbers(index)
    known = rows.take(~np.isnan(column))
    if not len(known):
        return None
    if contest.impurity == "variance" and contest.targets is not None:
        values, places = np.unique(known.numbers(index), return_inverse=True)
        gains, left = _explained(contest.targets[~np.isnan(column)], known.weights, places), None
    else:
        table = ValueTable.of(known, index, by_class=True)
        values, running = table.values, np.cumsum(table.counts, axis=0)
        gains, left = (
            _removed(running * (1 if contest.class_scale is None else contest.class_scale), contest.impurity),
            running[:-1],
        )
    if len(values) < 2:
        return None
    cuts = midpoints(values[:-1].astype(np.float64), values[1:].astype(np.float64))
    shown = outline(gains)
    measure = GAIN_NAMES[contest.impurity]

    def tip(point: int) -> str:
        cut = shown[point]
        bound = attribute.text(values[cut]) if attribute.is_nominal else attribute.brief(cuts[cut])
        text = f"≤ {bound}: {measure} {wording.number(gains[cut])}"
        if left is None or left.shape[1] > MOST_BRANCHES_NAMED:
            return text
        sides = Column("", np.array([left[cut], running[-1] - left[cut]]), "classes")
        return f"{text}; classes {sides.cell(0)} against {sides.cell(1)}"

    split, guides = contest.split_of(index), []
    if split is not None and split.uppers is not None:
        guides = [Guide(attribute.brief(upper), x=upper) for upper in split.uppers.tolist() if np.isfinite(upper)]
    elif split is not None and split.label_branch is not None:
        guides = [Guide("cut", x=float(np.flatnonzero(split.label_branch == 0)[-1]) + 0.5)]
    return Chart(
        f"Cuts of {attribute.name}",
        Axis(attribute.name, attribute.values or None, "date" if attribute.kind == "date" else "number"),
        Axis(measure),
        [
            Series(
                "", cuts[shown], gains[shown], "line" if len(shown) > 60 else "line_points", tips=Lazy(len(shown), tip)
            )
        ],
        guides,
        "Among the rows with a value. A cut that leaves too few rows on one side cannot be chosen.",
    )


def _removed(running: Floats, impurity: str) -> Floats:
    measure = stats.gini if impurity == "gini" else stats.entropy
    left, total = running[:-1], running[-1:]
    remaining = sum(side.sum(axis=1) * measure(side) for side in (left, np.maximum(total - left, 0)))
    gains: Floats = measure(total) - remaining / total.sum()
    return gains


def _explained(targets: Floats, weights: Floats, places: Ints) -> Floats:
    weights = shares(weights)
    distances = targets - weights @ targets
    below = np.cumsum(np.bincount(places, weights))[:-1]
    between = sum(np.cumsum(np.bincount(places, weights * column))[:-1] ** 2 for column in distances.T)
    scale = below * (1 - below) * (weights @ np.square(distances)).sum()
    explained: Floats = np.divide(between, scale, out=np.zeros(len(below)), where=scale > 0)
    return explained


def outline(gains: Floats) -> Ints:
    """Every cut, or where there are too many to draw, the best of each stretch."""
    if len(gains) <= MOST_POINTS:
        return np.arange(len(gains))
    return np.array([part[gains[part].argmax()] for part in np.array_split(np.arange(len(gains)), MOST_POINTS)])
