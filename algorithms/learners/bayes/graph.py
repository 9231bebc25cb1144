"""The arcs of a Bayesian network, and the tables of its nodes."""

import graphlib
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from algorithms.core import Attribute, Column, Floats, KauriError, Table, wording

MOST_CELLS = 2_000_000  # in one table
MOST_LABEL_COLUMNS = 30
ADDED = "The option prior_count was added to every count."

Key = TypeVar("Key", bound=Hashable)


def conditional_table(attribute: Attribute, given: Sequence[Attribute], probabilities: Floats) -> Table:
    """`probabilities` has a row for each combination of the given values, the first changing slowest."""
    title = f"P({attribute.name} | {', '.join(parent.name for parent in given)})"
    if len(attribute.values) > MOST_LABEL_COLUMNS:
        given, figures = [*given, attribute], [Column("Probability", probabilities.ravel(), "number")]
    else:
        figures = [Column(label, probabilities[:, code], "probability") for code, label in enumerate(attribute.values)]
    rest = np.arange(len(figures[0].values) if figures else len(probabilities))
    conditions: list[Column] = []
    for parent in reversed(given):
        rest, codes = np.divmod(rest, max(len(parent.values), 1))
        conditions.insert(0, Column.of(parent, codes - (not parent.values)))
    return Table(title, conditions + figures, f"The probability of each value of {attribute.name}. {ADDED}")


def refuse_cycles(arcs: Iterable[tuple[str, str]]) -> None:
    try:
        parents_first(arcs)
    except graphlib.CycleError as error:
        raise KauriError(f"The arcs make a cycle: {' → '.join(map(wording.quoted, error.args[1]))}.") from None


def parents_first(arcs: Iterable[tuple[Key, Key]]) -> list[Key]:
    """The ends of the arcs, each after its parents."""
    sorter: graphlib.TopologicalSorter[Key] = graphlib.TopologicalSorter()
    for parent, child in arcs:
        sorter.add(child, parent)
    return list(sorter.static_order())


def refuse_large_table(names: Sequence[str], sizes: Sequence[int]) -> None:
    """The table's own attribute comes first, and then its parents."""
    cells = math.prod(max(size, 1) for size in sizes)
    if cells > MOST_CELLS:
        amount = f"{cells:,}" if cells < 10**15 else f"about 1e{round(math.log10(cells))}"
        raise KauriError(
            f"The table of {wording.quoted(names[0])} given {wording.listing(names[1:])} would have {amount} cells, "
            f"but the limit is {MOST_CELLS:,}. Use fewer parents, or attributes with fewer values."
        )
