"""A tree's leaves as segments, best response first, as a direct marketer reads them."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import NormalDist

import numpy as np

from algorithms.core import Bools, Column, Exhibit, Floats, Ints, Lazy, Schema, Table, wording
from algorithms.core.arrays import divided
from algorithms.core.tables import Picker
from algorithms.learners.trees.cautions import cautions
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.trees.missing import missing_remark, node_describer
from workbench.views.trees.response import Figures, Response
from workbench.views.trees.samples import TRAINING, chosen_sample

EXTREME_ODDS = 3.0  # times or over the odds of all rows
EXTREME_DEVIATIONS = 1.0  # of all rows, between a segment's mean and theirs
TINY = 10  # rows
SHOWN = MAIN, ALL, CHART = "main figures", "all figures", "gains chart"
FLAGS = ("", "deviant, high", "deviant, low", "tiny, high", "tiny, low")
FLAGS_HELP = (
    f"A segment is extreme if its odds are {EXTREME_ODDS:g} times higher or lower than those of all rows, or if its "
    "mean differs by one standard deviation. Deviant means extreme, and significant at 5% over all segments. "
    f"Tiny means extreme, but with fewer than {TINY} rows, so it may be luck or bad data."
)


def segments_view(whole_model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    response = Response.chosen(whole_model, whole_model.tree.counts[0], viewer)
    sample = chosen_sample(whole_model, viewer)
    model, tree = sample.model, sample.model.tree
    leaves = np.flatnonzero((tree.attribute == LEAF) & (tree.weight > 0))
    # Always by the training response: an order taken from held-out rows would flatter their gains.
    leaves = leaves[np.lexsort([-tree.weight[leaves], -response.in_training(model).mean[leaves]])]
    figures = response.in_sample(sample, viewer)
    segments, whole = figures.at(leaves), figures.at(0)
    rows = None
    if sample.name != TRAINING:
        rows = sample.rows()
    elif viewer.has_training:
        rows = viewer.training()
    describe = node_describer(model, rows, viewer.run.part(0))
    names = [
        Column("Node", leaves, "whole"),
        Column("Segment", Lazy(len(leaves), lambda row: describe(int(leaves[row])))),
    ]
    note = sample.text + (" The order is that of the training rows." if sample.name != TRAINING else "")
    if rows is None:
        note = f"{note} {missing_remark(model, viewer)}".strip()
    pick = (lambda row: partial(model.holds, int(leaves[row]))) if model is whole_model else None
    ties = model.best_classes[leaves].sum(axis=1) > 1 if isinstance(model, TreeModel) else None
    if viewer.has_training:
        note = " ".join([note, *viewer.remembered((whole_model, "cautions"), lambda: cautions(viewer.training()))])
    return segment_exhibits(viewer, model.schema, response, names, segments, whole, note, pick, ties)


def segment_exhibits(
    viewer: Viewer,
    schema: Schema,
    response: Response,
    names: list[Column],
    segments: Figures,
    whole: Figures,
    note: str,
    pick: Callable[[int], Picker] | None,
    ties: Bools | None = None,
    details: Sequence[Column] = (),
) -> list[Exhibit]:
    """The table or the gains chart of any disjoint segments, which come in the order to be shown."""
    size, mean = divided(segments.weight, whole.weight), segments.mean
    is_date = schema.target.kind == "date" and not response.place
    has_gains = whole.mean > 0 and not (mean < 0).any() and not is_date
    shown = SHOWN[viewer.choice("Show", SHOWN)] if has_gains else ALL
    own, detail = _response_columns(schema, response, *segments)
    columns = [
        *names,
        Column("Rows", segments.weight, "weight"),
        Column("Size", size, "percent", "The segment's share of all rows."),
        own,
    ]
    if shown == ALL:
        columns.append(detail)
    if has_gains:
        index = mean / whole.mean
        gain = np.nan_to_num(index * size)
        sizes, gains = np.cumsum(size), np.cumsum(gain)
        whose = f"all rows of {response.name}" if response.is_class else f"the total of {response.name}"
        if shown == CHART:
            return [_gains_chart(sizes, gains, whose, note)]
        so_far = "Cumulative: for this segment and those before it together."
        columns += [
            Column("Index", 100 * index, "whole", "The response compared with that of all rows, which is 100."),
            Column("Gain", gain, "percent", f"The share of {whose}."),
            Column("Cum. size", sizes, "percent", so_far),
            Column("Cum. gain", gains, "percent", so_far),
        ]
        if shown == ALL:
            columns.append(Column("Cum. index", 100 * divided(gains, sizes), "whole", so_far))
    if shown == ALL:
        columns += details
    flags = _flags(response, segments.weight, mean, whole.mean, whole.deviation)
    columns.append(Column("Flag", Lazy(len(flags), partial(_flag_text, ties, flags)), help=FLAGS_HELP))
    note = (f"Response is the share of {response.name}. " if response.is_class else "") + note
    return [Table("Segments", columns, note, pick=pick)]


def _response_columns(schema: Schema, response: Response, weight: Floats, mean: Floats, spread: Floats) -> list[Column]:
    """The response, and a detail of it."""
    if response.is_class:
        return [
            Column("Response", mean, "share", f"The share of the segment that is {response.name}."),
            Column(response.name, np.nan_to_num(weight * mean), "weight", "The rows of this class."),
        ]
    if schema.target.kind == "date" and not response.place:
        return [
            Column.of(schema.target, mean, "Mean"),
            Column("Deviation, days", spread / wording.MILLISECONDS_PER_DAY, "number"),
        ]
    return [Column("Mean", mean, "number", f"The mean of {response.name}."), Column("Deviation", spread, "number")]


def _flags(response: Response, weight: Floats, mean: Floats, overall: float, deviation: float) -> Ints:
    """Positions in FLAGS."""
    distance = np.abs(divided(mean - overall, deviation))
    if response.is_class:
        own, others = mean * (1 - overall), (1 - mean) * overall
        extreme = np.maximum(own, others) > EXTREME_ODDS * np.minimum(own, others)
    else:
        extreme = distance >= EXTREME_DEVIATIONS
    significant = distance * np.sqrt(weight) > -NormalDist().inv_cdf(0.025 / len(weight))
    kind = np.where(weight < TINY, 3, np.where(significant, 1, 0)) * extreme
    flags: Ints = kind + ((kind > 0) & (mean < overall))
    return flags


def _flag_text(ties: Bools | None, flags: Ints, row: int) -> str:
    is_tied = ties is not None and ties[row]
    return "; ".join(filter(None, [FLAGS[flags[row]], "tie" if is_tied else ""]))


def _gains_chart(sizes: Floats, gains: Floats, whose: str, note: str) -> Chart:
    x, y, ends = np.append(0, sizes), np.append(0, gains), np.array([0.0, 1.0])
    series = [
        Series("Segments", x, y, "line_points" if len(x) <= 60 else "line", 0),
        Series("Random order", ends, ends, dashed=True),
    ]
    share_of_rows = Axis("Share of the rows", style="percent", limits=(0, 1))
    return Chart("Gains", share_of_rows, Axis(f"Share of {whose}", style="percent", limits=(0, 1)), series, note=note)
