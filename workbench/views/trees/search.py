"""How one attribute's split was found: a scan over its cuts, or the merging of its categories."""

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Floats, Ints, Lazy, Schema, Table, wording
from algorithms.learners.trees.growers.chaid_tables import BY_SIZE, FREEDOM, JOINED, KEPT, LOG_P, STATISTIC
from algorithms.learners.trees.growers.contest import GAIN_NAMES, Contest, Reductions, cut_gains
from algorithms.learners.trees.growers.grouping import Grouping
from algorithms.learners.trees.structure.split_statistics import p_column
from algorithms.numerics.cut_points import midpoints
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.trees.contest import MOST_BRANCHES_NAMED

MOST_POINTS = 1000
MOST_CATEGORIES_NAMED = 8


def search_exhibit(contest: Contest, rows: Dataset, index: int) -> Exhibit | None:
    if contest.details is None:
        return _gains_chart(contest, rows, index)
    found = contest.details(index)
    return _merge_table(found, rows.schema) if isinstance(found, Grouping) else _reductions_chart(found, rows, index)


def _gains_chart(contest: Contest, rows: Dataset, index: int) -> Chart | None:
    if (scan := cut_gains(contest, rows, index)) is None:
        return None
    attribute, (values, gains, running) = rows.schema[index], scan
    cuts = midpoints(values[:-1].astype(np.float64), values[1:].astype(np.float64))
    shown = _outline(gains)
    measure = GAIN_NAMES[contest.impurity]

    def tip(point: int) -> str:
        cut = shown[point]
        bound = attribute.text(values[cut]) if attribute.is_nominal else attribute.brief(cuts[cut])
        text = f"≤ {bound}: {measure} {wording.number(gains[cut])}"
        if running is None or running.shape[1] > MOST_BRANCHES_NAMED:
            return text
        sides = Column("", np.array([running[cut], running[-1] - running[cut]]), "classes")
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
        "Rows with a missing value are left out. A cut that leaves too few rows on one side cannot be chosen.",
    )


def _reductions_chart(scan: Reductions, rows: Dataset, index: int) -> Chart | None:
    attribute, (cuts, reductions, ranks) = rows.schema[index], scan
    if not len(cuts):
        return None
    shown = _outline(reductions)
    labels = [attribute.values[np.argmax(ranks == rank)] for rank in range(ranks.max(initial=-1) + 1)]
    title = f"{attribute.name}: the last label on the left" if labels else attribute.name
    cuts = np.floor(cuts) if labels else cuts
    best = float(cuts[reductions.argmax()])
    return Chart(
        f"Cuts of {attribute.name}",
        Axis(title, labels or None, "date" if attribute.kind == "date" else "number"),
        Axis("SDR"),
        [Series("", cuts[shown], reductions[shown], "line" if len(shown) > 60 else "line_points")],
        [Guide("best" if labels else attribute.brief(best), x=best)],
        f"Calculated on the node's {wording.count(rows.weights.sum(), 'row')}, after missing values were filled in.",
    )


def _outline(gains: Floats) -> Ints:
    """Every cut, or where there are too many to draw, the best of each stretch."""
    if len(gains) <= MOST_POINTS:
        return np.arange(len(gains))
    return np.array([part[gains[part].argmax()] for part in np.array_split(np.arange(len(gains)), MOST_POINTS)])


def _merge_table(grouping: Grouping, schema: Schema) -> Table:
    names = grouping.predictor.names(schema)
    members, pairs = [[names[category]] for category in grouping.present], []
    for kept, joined in grouping.steps[:, [KEPT, JOINED]].astype(np.int64).tolist():
        pairs.append((_named(members[kept]), _named(members[joined])))
        members[kept] += members[joined]
    statistic = "χ²" if schema.classes else "F"
    by_size = grouping.steps[:, BY_SIZE]
    columns = [
        Column("Step", np.arange(1, len(pairs) + 1), "whole"),
        Column("Group", [name for name, _ in pairs]),
        Column("Joined by", [name for _, name in pairs]),
        Column(statistic, grouping.steps[:, STATISTIC], "number", "It tests whether the groups differ in the target."),
        Column("df", grouping.steps[:, FREEDOM], "whole", "Degrees of freedom."),
        p_column("p", grouping.steps[:, LOG_P], "The pair with the highest p merges first.", logs=True),
        Column("Why", Lazy(len(pairs), lambda step: "fewer rows than min_leaf" if by_size[step] else "similar")),
    ]
    categories = wording.count(len(grouping.present), "starting group")
    note = f"{categories} in this node, {wording.count(grouping.groups, 'group')} after merging."
    return Table(f"Merges of {schema[grouping.predictor.index].name}", columns, note)


def _named(members: list[str]) -> str:
    others = len(members) - MOST_CATEGORIES_NAMED
    return ", ".join(members[:MOST_CATEGORIES_NAMED]) + (f" and {others:,} more" if others > 0 else "")
