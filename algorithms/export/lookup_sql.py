"""Tables of numbers, looked up by a label, an interval, or a whole number that the query has named."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Array, Floats
from algorithms.export import syntax
from algorithms.export.columns import Source
from algorithms.export.regions import Region
from algorithms.export.syntax import Lines

MISSING = Region(np.empty(0), null=True)


def label_place(source: Source, places: Array, for_missing: int) -> Lines:
    """`places` has a whole number for each label."""
    others = np.setdiff1d(places, [for_missing]).tolist()
    return syntax.case(
        [(source.test(Region.of_labels(places == place)), str(place)) for place in others], str(for_missing)
    )


def interval_place(source: Source, cuts: Floats) -> Lines:
    """0 for a missing value, 1 up to the first cut, and so on."""
    branches = [(source.test(Region(np.array([-np.inf, cut]))), str(place)) for place, cut in enumerate(cuts, 1)]
    return syntax.case([(source.test(MISSING), "0"), *branches], str(len(cuts) + 1))


def looked_up(place: str, answers: Sequence[str], first: int = 0) -> Lines:
    """The answers belong to the places from `first` on. Places beyond either end get the nearest one."""
    changes = [at for at in range(len(answers) - 1) if answers[at] != answers[at + 1]]
    return syntax.case([(f"{place} <= {first + at}", answers[at]) for at in changes], answers[-1])


def number_at(place: str, values: Floats, first: int = 0) -> Lines:
    return looked_up(place, [syntax.real(value) for value in values.tolist()], first)


def sum_of(start: float, parts: Sequence[Lines]) -> Lines:
    return syntax.chain_of_blocks([[f"{syntax.ZERO} {syntax.signed(start)}"], *parts], "+")
