"""Rules that are averaged, or that vote, as SQL."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Floats
from algorithms.export import syntax
from algorithms.export.syntax import Lines


def weighted_mean(tests: Sequence[str], products: Sequence[str], weights: Floats, default: float) -> Lines:
    """`products` are the rules' answers, already times their weights."""
    above = syntax.indented(syntax.total([*map(syntax.either, tests, products)]))
    below = syntax.indented(added_up(tests, weights))
    return ["COALESCE((", *above, ") / NULLIF(", *below, f", 0), {syntax.real(default)})"]


def added_up(tests: Sequence[str], amounts: Floats) -> Lines:
    """The amounts of the rules that a row meets."""
    rules = np.flatnonzero(amounts).tolist()
    return syntax.total([syntax.either(tests[rule], syntax.real(amounts[rule])) for rule in rules])
