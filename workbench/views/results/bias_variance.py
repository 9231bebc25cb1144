"""Bias and variance as stacked bars: a learner beside its base, beside its ensembles, or along one option."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, KauriError, Learner, OptionError, Table, Task
from algorithms.core.dials import changed
from algorithms.core.errors import nearest
from algorithms.core.options import OptionSpec, write_value
from algorithms.core.schema import distinct_names
from algorithms.evaluation.decompose import REPEATS, Decomposition, decompose
from algorithms.meta.ensembles.adaboost import AdaBoostM1
from algorithms.meta.ensembles.bagging import Bagging
from algorithms.meta.ensembles.learner import Ensemble, unwrapped
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

Case = tuple[Learner, Dataset, int]  # with a seed

STEPS = 7
REPEAT_CHOICES = (10, 20, REPEATS, 100)


def bias_variance_view(learner: Learner, data: Dataset, seed: int, viewer: Viewer) -> list[Exhibit]:
    core, task = unwrapped(learner), data.schema.task
    options = [spec.name for spec in _sweepable(core)]
    first = "With its base" if isinstance(core, Ensemble) else "With its ensembles"
    choice = viewer.choice("Compare", [first, *(f"Along {name}" for name in options)])
    rivals = along(learner, options[choice - 1]) if choice else relatives(learner, task)
    cases = {name: (rival, data, seed) for name, rival in rivals.items()}
    return side_by_side_view(cases, viewer, options[choice - 1] if choice else "learner")


def selected_view(cases: Mapping[str, Case], viewer: Viewer) -> list[Exhibit]:
    """Several results. Those of several data sets are grouped by data set, and each can bring its relatives."""
    groups: dict[str, dict[str, Case]] = {}
    for name, case in cases.items():
        _, data, _ = case
        groups.setdefault(data.name.removeprefix("sample:"), {})[name] = case
    if len(groups) == 1:
        return side_by_side_view(cases, viewer)
    if viewer.choice("Compare", ["Selected results", "With related learners"]):
        groups = {name: _with_relatives(group) for name, group in groups.items()}
    data_names = [name for name, group in groups.items() for _ in group]
    names, every = zip(*(item for group in groups.values() for item in group.items()), strict=True)
    return _exhibits(names, _decomposed(every, viewer), "learner", data_names)


def _with_relatives(cases: Mapping[str, Case]) -> dict[str, Case]:
    every = [
        (rival, data, seed)
        for learner, data, seed in cases.values()
        for rival in relatives(learner, data.schema.task).values()
    ]
    distinct = {str(case[0]): case for case in every}.values()
    return dict(zip(distinct_names(unwrapped(case[0]).name for case in distinct), distinct, strict=True))


def side_by_side_view(cases: Mapping[str, Case], viewer: Viewer, heading: str = "result") -> list[Exhibit]:
    return _exhibits(list(cases), _decomposed(list(cases.values()), viewer), heading)


def _decomposed(cases: Sequence[Case], viewer: Viewer) -> list[Decomposition]:
    if len({data.schema.task for _, data, _ in cases}) > 1:
        raise KauriError("An error rate and a squared error cannot share a chart. Select results of one kind.")
    repeats = REPEAT_CHOICES[viewer.choice("Samples", [str(n) for n in REPEAT_CHOICES], REPEAT_CHOICES.index(REPEATS))]

    def parts(learner: Learner, data: Dataset, seed: int) -> Decomposition:
        run = viewer.run.part(1 / len(cases), seed=seed, quiet=True)
        return viewer.remembered((learner, data, seed, repeats), lambda: decompose(learner, data, run, repeats))

    return [parts(*case) for case in cases]


def relatives(learner: Learner, task: Task) -> dict[str, Learner]:
    """An ensemble after its bases, or a single learner before its bagging and boosting; all behind the same filters."""
    core = unwrapped(learner)
    if isinstance(core, Ensemble):
        family = [*core.bases(task), core]
    else:
        family = [core, Bagging(base=core), *([AdaBoostM1(base=core)] if task == "class" else [])]
    return dict(
        zip(distinct_names(each.name for each in family), map(partial(_rewrapped, learner), family), strict=True)
    )


def along(learner: Learner, option: str) -> dict[str, Learner]:
    """The learner at several settings of one option, from one end of its useful range to the other."""
    core = unwrapped(learner)
    specs = {spec.name: spec for spec in _sweepable(core)}
    if option not in specs:
        raise OptionError(f'{core.name} has no option "{option}" to vary.{nearest(option, specs)}', option)
    low, high = specs[option].option.sweep or (0, 1)
    steps = np.geomspace(low, high, STEPS) if low > 0 else np.linspace(low, high, STEPS)
    values: list[Any] = [round(step) if specs[option].type is int else float(f"{step:.2g}") for step in steps.tolist()]
    return {write_value(value): _rewrapped(learner, changed(core, (), **{option: value})) for value in values}


def _exhibits(
    names: Sequence[str], found: Sequence[Decomposition], heading: str, data_names: Sequence[str] = ()
) -> list[Exhibit]:
    is_class = all(each.task == "class" for each in found)
    # Each data set starts with an empty place, where a line carries its name.
    starts = np.array([data_names.index(name) for name in dict.fromkeys(data_names)], np.int64)
    places = np.arange(len(names)) + np.searchsorted(starts, np.arange(len(names)), "right")
    guides = [Guide(data_names[start], x=places[start] - 1) for start in starts.tolist()]
    labels = dict(zip(places.tolist(), names, strict=True))
    x = Axis(heading.capitalize(), [labels.get(place, "") for place in range(places[-1] + 1)])
    bias, variance = np.array([(each.bias_squared, each.variance) for each in found]).T
    error = "Error" if is_class else "MSE"
    series = [
        Series("bias²", places, bias, "bars", 0, sizes=0.6),
        Series("variance", places, variance, "bars", 1, sizes=0.6),
    ]
    y = Axis("Error" if is_class else "Mean squared error", style="percent" if is_class else "number")
    if guides and (highest := float((bias + variance).max())) > 0:
        y = replace(y, limits=(0, 1.12 * highest))  # room for the names above the bars
    designs = {each.design() for each in found}
    note = f"{designs.pop() if len(designs) == 1 else ''} Noise in the target counts as bias.".strip()
    figures = {"Bias²": bias, "Variance": variance, error: np.array([each.error for each in found])}
    columns = [Column(title, values, "percent" if is_class else "number") for title, values in figures.items()]
    columns.insert(0, Column(heading.capitalize(), names, sort_keys=places))
    if data_names:
        columns.insert(0, Column("Data set", data_names))
    return [Chart("Bias and variance", x, y, series, guides, note), Table("The figures", columns)]


def _sweepable(learner: Learner) -> list[OptionSpec]:
    return [spec for spec in learner.options() if spec.option.sweep]


def _rewrapped(learner: Learner, core: Learner) -> Learner:
    """With another learner inside its filters and costs."""
    return core if unwrapped(learner) is learner else changed(learner, (), base=_rewrapped(vars(learner)["base"], core))
