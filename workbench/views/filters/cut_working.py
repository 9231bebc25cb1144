"""How a discretization arrives at its cuts, step by step."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Attribute, Column, Dataset, Floats, Lazy, Table, cross_table, wording
from algorithms.numerics.binning import bin_codes, interval_labels
from algorithms.numerics.cut_points import CutTrial, Merges, ValueTable, gains
from workbench.views.base.charts import Axis, Chart, Guide, Series

# Supervised, parametric, and the kind of hierarchy.
METHODS = {
    "mdl": ("yes", "no", "splits"),
    "chimerge": ("yes", "alpha", "merges"),
    "width": ("no", "bins", "none"),
    "frequency": ("no", "bins", "none"),
    "class_runs": ("yes", "no", "none"),
    "binary": ("yes", "no", "one split"),
    "C45's own cuts": ("yes", "no", "splits"),
}


def _span(attribute: Attribute, table: ValueTable, start: int, end: int) -> str:
    low, high = attribute.brief(table.values[start]), attribute.brief(table.values[end - 1])
    return low if end - start == 1 else f"{low} to {high}"


def trial_table(attribute: Attribute, table: ValueTable, trials: Sequence[CutTrial]) -> Table:
    cuts = table.cuts_before(np.array([trial.place for trial in trials]))
    return Table(
        "Steps",
        [
            Column(
                "Values",
                ["   " * t.depth + ("└ " if t.depth else "") + _span(attribute, table, t.start, t.end) for t in trials],
            ),
            Column("Rows", [trial.weight for trial in trials], "weight"),
            Column("Best cut", [attribute.brief(cut) for cut in cuts.tolist()], sort_keys=cuts),
            Column("Gain", [trial.gain for trial in trials], "probability", "In bits."),
            Column(
                "Bound",
                [trial.bound for trial in trials],
                "probability",
                "The gain that a cut needs in order to be kept.",
            ),
            Column("Decision", ["cut" if trial.kept else "stop" for trial in trials]),
        ],
        "A cut is kept if its gain is above the bound. Then each of the two parts is tried in the same way.",
        highlight=[place for place, trial in enumerate(trials) if trial.kept],
    )


def gain_chart(attribute: Attribute, table: ValueTable, first: CutTrial, bounded: bool) -> Chart:
    cuts = table.cuts_before(np.arange(1, len(table.values)))
    best = float(cuts[first.place - 1])
    guides = [Guide(attribute.brief(best), best, first.gain), *([Guide("bound", y=first.bound)] if bounded else [])]
    x = Axis(f"Cut of {attribute.name}", style="date" if attribute.kind == "date" else "number")
    series = Series("", cuts, gains(table.counts), "line_points" if len(cuts) < 60 else "line", 0)
    return Chart("Gain of the first cut", x, Axis("Gain in bits"), [series], guides)


def merge_table(attribute: Attribute, table: ValueTable, merges: Merges) -> Table:
    size = len(merges.place)
    left = Lazy(size, lambda step: _span(attribute, table, merges.start[step], merges.place[step]))
    right = Lazy(size, lambda step: _span(attribute, table, merges.place[step], merges.end[step]))
    # Which earlier step made each side: that is the hierarchy.
    made_by: dict[tuple[int, int], int] = {}
    parents = []
    for step, (start, place, end) in enumerate(np.column_stack([merges.start, merges.place, merges.end]).tolist(), 1):
        parents.append((made_by.pop((start, place), 0), made_by.pop((place, end), 0)))
        made_by[start, end] = step
    return Table(
        "Steps",
        [
            Column("Step", np.arange(1, size + 1), "whole"),
            Column("Merged", left, sort_keys=merges.start),
            Column("With", right, sort_keys=merges.place),
            Column("χ²", merges.chi_square, "probability"),
            Column("Joins steps", Lazy(size, lambda step: ", ".join(str(at) for at in parents[step] if at))),
            Column("Intervals left", len(table.values) - np.arange(1, size + 1), "whole"),
        ],
        "The two neighbouring intervals with the lowest χ² are merged. "
        f"This stops when the lowest χ² is above {wording.number(merges.threshold)}.",
    )


def interval_table(data: Dataset, index: int, cuts: Floats) -> Table:
    codes, classes = bin_codes(data.columns[index], cuts), data.schema.classes
    columns = [
        Column("Interval", interval_labels(data.schema[index], cuts), sort_keys=np.arange(len(cuts) + 1)),
        Column("Rows", np.bincount(codes + 1, data.weights, len(cuts) + 2)[1:], "weight"),
    ]
    if classes and len(classes) * len(cuts) < 10**6:
        counts = cross_table(codes, data.target, data.weights, (len(cuts) + 1, len(classes)))
        columns.append(Column("Classes", counts, "classes", labels=classes))
    return Table("Intervals", columns, pick=lambda code: lambda rows: bin_codes(rows.columns[index], cuts) == code)


def methods_table(method: str) -> Table:
    supervised, parametric, hierarchy = zip(*METHODS.values(), strict=True)
    all_but_last = len(METHODS) - 1
    columns = {
        "Method": list(METHODS),
        "Supervised": supervised,
        "Parametric": parametric,
        "Hierarchy": hierarchy,
        "Univariate": ["yes"] * len(METHODS),
        "Disjoint": ["yes"] * len(METHODS),
        "Scope": ["global"] * all_but_last + ["local"],
        "Timing": ["eager"] * len(METHODS),
        "Result": ["nominal, in order"] * all_but_last + ["ordinal"],
    }
    shown = [Column(title, cells) for title, cells in columns.items()]
    return Table("The methods compared", shown, highlight=[list(METHODS).index(method)])
