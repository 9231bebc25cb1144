"""The working of the filters."""

from collections.abc import Sequence

from algorithms.core import Dataset, Exhibit, Run
from algorithms.filters.discretize import Discretize
from algorithms.numerics import cut_points
from algorithms.numerics.cut_points import ValueTable
from workbench.views.filters import cut_working
from workbench.views.registry import working_of


@working_of.register
def _discretize_working(step: Discretize, data: Dataset, index: int, run: Run) -> Sequence[Exhibit]:
    attribute, steps = data.schema[index], list[Exhibit]()
    table = ValueTable.of(data, index, by_class=step.supervised)
    if step.method == "chimerge" and len(table.values) > 1:
        merges = cut_points.chimerge_steps(table, step.alpha, step.threshold, run)
        steps.append(cut_working.merge_table(attribute, table, merges))
    elif step.method in ("mdl", "binary") and len(table.values) > 1:
        trials, is_mdl = cut_points.mdl_trials(table, run), step.method == "mdl"
        if is_mdl:
            steps.append(cut_working.trial_table(attribute, table, trials))
        steps.append(cut_working.gain_chart(attribute, table, trials[0], bounded=is_mdl))
    intervals = cut_working.interval_table(data, index, step.cuts(data, index, run))
    return [*steps, intervals, cut_working.methods_table(step.method)]
