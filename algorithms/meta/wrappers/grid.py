"""The settings of a learner that Tuned tries."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms.core import Learner, OptionError, wording
from algorithms.core.addresses import address_named, addresses, with_values
from algorithms.core.dials import dials
from algorithms.core.options import write_value

Grid = Mapping[str, Sequence[Any]]

MOST_SETTINGS = 2000  # of a given grid
MOST_USUAL_SETTINGS = 20
MOST_USUAL_OPTIONS = 3


class Setting(NamedTuple):
    values: tuple[Any, ...]  # one for each option of the grid
    learner: Learner


def given_settings(base: Learner, grid: Grid) -> list[Setting]:
    """Every combination that the learner takes. A value that is in none of them is an error."""
    count = math.prod(map(len, grid.values()))
    if count > MOST_SETTINGS:
        raise OptionError(f"The grid has {count:,} combinations, which is above the limit of {MOST_SETTINGS:,}.")
    settings, refusals = _combinations(base, grid)
    for place, (name, values) in enumerate(grid.items()):
        if not values:
            raise OptionError(f"The grid has no value for {wording.quoted(name)}.")
        taken = {write_value(setting.values[place]) for setting in settings}
        untaken = set(map(write_value, values)) - taken
        for refused, error in refusals:
            if write_value(refused[place]) in untaken:
                raise error
    return settings


def usual_settings(base: Learner) -> tuple[list[str], list[Setting]]:
    """The options with a declared range, or else those with named choices. The base's own setting comes first."""
    ranged = [dial for dial in dials(base) if dial.spec.option.sweep and dial.counts(base)][:MOST_USUAL_OPTIONS]
    grid: dict[str, Sequence[Any]] = {dial.name: dial.values(base, 10 if len(ranged) == 1 else 4) for dial in ranged}
    if not grid:
        named = [each for each in addresses(base) if each.spec.choices and each.counts(base)]
        grid = {each.name: each.spec.choices for each in named[:MOST_USUAL_OPTIONS]}
    own = Setting(tuple(address_named(base, name).value(base) for name in grid), base)
    others = [setting for setting in _combinations(base, grid)[0] if setting.learner != base]
    drawn = np.random.default_rng(0).permutation(len(others))[: MOST_USUAL_SETTINGS - 1]
    return list(grid), [own, *(others[place] for place in sorted(drawn.tolist()))]


def _combinations(base: Learner, grid: Grid) -> tuple[list[Setting], list[tuple[tuple[Any, ...], OptionError]]]:
    """Those that the learner takes, and the others with its reason."""
    paths = [(*address.path, address.spec.name) for address in (address_named(base, name) for name in grid)]
    for (name, path), (other, longer) in itertools.permutations(zip(grid, paths, strict=True), 2):
        if longer[: len(path)] == path:
            raise OptionError(f"The grid sets {wording.quoted(other)} twice, since it also has {wording.quoted(name)}.")
    settings: dict[Learner, Setting] = {}
    refusals = []
    for values in itertools.product(*grid.values()):
        try:
            learner = with_values(base, dict(zip(paths, values, strict=True)))
        except OptionError as error:
            refusals.append((values, error))
        else:
            settings.setdefault(learner, Setting(values, learner))
    return list(settings.values()), refusals
