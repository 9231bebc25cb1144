"""The views of association rules: their table, their picture, and the frequent sets."""

from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Exhibit, Ints, Lazy, Table, wording
from algorithms.learners.rules.metrics import Metrics
from algorithms.unsupervised.associations.model import AprioriModel
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.registry import views_of
from workbench.views.rules.table import association_table

MOST_POINTS = 5000


@views_of.register
def _apriori_views(model: AprioriModel) -> list[View]:
    return [
        View("Rules", partial(_rules_view, model), key="rules"),
        View("Plot", partial(_plot_view, model)),
        View("Frequent sets", partial(_sets_view, model)),
    ]


def _rules_view(model: AprioriModel, viewer: Viewer) -> list[Exhibit]:
    shown = _chosen_rules(model, viewer)
    return [association_table(model, shown, " ".join([_tally(model, shown), *model.remarks]))]


def _tally(model: AprioriModel, shown: Ints) -> str:
    return model.summary() if len(shown) == len(model.both) else f"{len(shown):,} of {model.summary()}"


def _chosen_rules(model: AprioriModel, viewer: Viewer) -> Ints:
    chosen = _with_item(model, model.left, "If has", viewer) & _with_item(model, model.right, "Then has", viewer)
    if viewer.switch("Hide rules that add nothing"):
        chosen &= model.improving
    return np.flatnonzero(chosen)


def _with_item(model: AprioriModel, sets: Ints, control: str, viewer: Viewer) -> Bools:
    """Which of those sets hold the item that the user chooses among theirs."""
    offered = [item for item in np.unique(model.sets[sets]).tolist() if item >= 0]
    offered.sort(key=lambda item: model.item_names[item].casefold())
    place = viewer.choice(control, ["any item", *(model.item_names[item] for item in offered)])
    return model.sets_with(offered[place - 1])[sets] if place else np.ones(len(sets), np.bool_)


def _plot_view(model: AprioriModel, viewer: Viewer) -> list[Exhibit]:
    chosen, metrics = _chosen_rules(model, viewer), model.metrics
    shown = _distinct_points(metrics, chosen)
    note = f"{_tally(model, chosen)} Each point is a rule. If rules have equal measures, the shortest is shown."
    if len(shown) > MOST_POINTS:
        shown = shown[np.linspace(0, len(shown) - 1, MOST_POINTS).astype(np.int64)]
        note += f" A sample of {MOST_POINTS:,} points is drawn."
    lefts, rights, lift = model.texts(model.left[shown]), model.texts(model.right[shown]), metrics.lift[shown]
    points = Series(
        "",
        metrics.support[shown],
        metrics.confidence[shown],
        "points",
        shades=lift,
        tips=Lazy(len(shown), lambda at: f"IF {lefts[at]}\nTHEN {rights[at]}\nLift {wording.number(lift[at], 3)}"),
        pick=lambda at: partial(model.rows_with, int(model.both[shown[at]])),
    )
    chart = Chart(
        "Support, confidence and lift",
        Axis("Support", style="percent"),
        Axis("Confidence", style="percent"),
        [points],
        note=note,
        scale=Axis("Lift", limits=(float(lift[0]), float(lift[-1]))) if len(shown) else None,
        figures=partial(association_table, model, chosen, note),
    )
    return [chart]


def _distinct_points(metrics: Metrics, rules: Ints) -> Ints:
    """The first rule at each point, by rising lift, so that the highest are drawn on top."""
    measures = np.array([metrics.support[rules], metrics.confidence[rules], metrics.lift[rules]])
    order = np.lexsort(measures)
    is_new = np.diff(measures[:, order], prepend=-1).any(axis=0)
    distinct: Ints = rules[order[is_new]]
    return distinct


def _sets_view(model: AprioriModel, viewer: Viewer) -> list[Exhibit]:
    by_size = np.bincount(model.sizes)[1:]
    sizes = list(range(1, len(by_size) + 1))
    size = 1 + viewer.choice("Size", [str(size) for size in sizes]) if sizes else 1
    sets = np.flatnonzero(model.sizes == size)
    sets = sets[_with_item(model, sets, "Set has", viewer)]
    sets = sets[np.argsort(-model.counts[sets], kind="stable")]
    units = f"{model.unit}s"
    columns = [
        Column("Items", model.texts(sets)),
        Column(units.title(), model.counts[sets], "weight", f"The {units} that contain all the items."),
        Column("Support", model.counts[sets] / model.total, "share", f"Their share of all {units}."),
    ]
    note = f"A set is frequent if at least {wording.number(100 * model.min_support)}% of the {units} contain it."
    table = Table("Frequent sets", columns, note, pick=lambda row: partial(model.rows_with, int(sets[row])))
    levels = [Column("Size", sizes, "whole"), Column("Frequent sets", by_size, "whole")]
    return [table, Table("Sets of each size", levels, highlight=[size - 1] if sizes else [])]
