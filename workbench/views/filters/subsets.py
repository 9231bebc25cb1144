"""How attributes came to be kept or removed."""

import numpy as np

from algorithms.core import Column, Table, wording
from algorithms.filters.remove import UselessRemoval
from algorithms.filters.subsets.search import SearchStep, best_step
from algorithms.meta.steps.select_subset import SubsetChoice
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View
from workbench.views.registry import step_views


@step_views.register
def _subset_views(fitted: SubsetChoice) -> list[View]:
    return [View("Subset search", lambda _: [_search_table(fitted), _search_chart(fitted)])]


@step_views.register
def _useless_views(fitted: UselessRemoval) -> list[View]:
    columns = [
        Column("Attribute", [fitted.schema[index].name for index in fitted.indices]),
        Column("Reason", fitted.reasons),
    ]
    return (
        [View("Useless attributes", lambda _: [Table("Useless attributes", columns)], minor=True)]
        if fitted.indices
        else []
    )


def _search_table(fitted: SubsetChoice) -> Table:
    steps, names = fitted.steps, fitted.schema.names
    columns = [
        Column("Step", np.arange(len(steps)), "whole"),
        Column("Change", [_change_text(step, names) for step in steps], help="The best change that this step tried."),
        Column(fitted.score_name, [fitted.score(step) for step in steps], "number"),
        Column("Attributes", [", ".join(names[index] for index in step.subset) or "none" for step in steps]),
    ]
    sentences = [f"{wording.count(sum(step.tried for step in steps), 'set')} tried. The best one is highlighted."]
    if fitted.measure:
        sentences.append("Its score is optimistic, since it is the best of many.")
    if fitted.added:
        added = wording.listing((names[index] for index in fitted.added), 3)
        sentences.append(f"These were added after the search, because they give extra information: {added}.")
    return Table(
        "Subset search", columns, " ".join(sentences), highlight=[steps.index(best_step(steps))], follows_highlight=True
    )


def _change_text(step: SearchStep, names: tuple[str, ...]) -> str:
    if step.changed is None:
        return "start"
    return f"{'add' if step.changed in step.subset else 'remove'} {names[step.changed]}"


def _search_chart(fitted: SubsetChoice) -> Chart:
    scores, best = np.array([fitted.score(step) for step in fitted.steps]), fitted.steps.index(best_step(fitted.steps))
    line = Series("", np.arange(len(scores)), scores, "line_points", 0)
    guides = [Guide("best", best, float(scores[best]))] if np.isfinite(scores[best]) else []
    return Chart(f"{fitted.score_name} by step", Axis("Step", style="whole"), Axis(fitted.score_name), [line], guides)
