"""A Bayesian model as a graph whose nodes hold tables."""

import graphlib
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from algorithms.core import Attribute, Column, Exhibit, Floats, KauriError, Schema, Table, wording
from workbench.views.base.viewer import View, Viewer

MOST_CELLS = 2_000_000  # in one table
MOST_LABEL_COLUMNS = 30
ADDED = "The option prior_count was added to every count."

Key = TypeVar("Key", bound=Hashable)
Arc = tuple[int, int]  # from parent to child


@dataclass(frozen=True, eq=False)
class Graph(Exhibit):
    """Nodes are places in `names`. Node 0 is the class, a parent of all others; `arcs` has only the rest."""

    title: str
    note: str
    names: Sequence[str]
    sizes: Sequence[int]  # how many values each node has; 0 for a number that is not binned
    arcs: Sequence[Arc]
    node_table: Callable[[int], Table]
    prior_count: float = 1.0  # for a network that is redrawn from this one

    def table(self) -> Table:
        parents = [[], *([self.names[0]] for _ in self.names[1:])]
        for parent, child in self.arcs:
            parents[child].append(self.names[parent])
        columns = [Column("Node", self.names), Column("Parents", [", ".join(names) for names in parents])]
        return Table(self.title, columns)

    def check_arcs(self, arcs: Sequence[Arc]) -> None:
        """Refuse arcs that no network of these nodes could have."""
        families = {child: [child, 0] for child in range(1, len(self.names))}
        everything = [*((0, child) for child in families), *arcs]
        refuse_cycles((self.names[parent], self.names[child]) for parent, child in everything)
        for parent, child in arcs:
            families[child].append(parent)
        for family in families.values():
            refuse_large_table([self.names[node] for node in family], [self.sizes[node] for node in family])


def graph_views(schema: Schema, priors: Floats, graph: Callable[[Table], Graph]) -> list[View]:
    """`graph` is given the class's own table."""

    def build() -> Graph:
        columns = [Column.of(schema.target, np.arange(len(priors))), Column("Probability", priors, "probability")]
        return graph(Table(f"P({schema.target.name})", columns, f"Before any value is known. {ADDED}"))

    def tables(viewer: Viewer) -> list[Exhibit]:
        whole = build()
        return [whole.node_table(viewer.choice("Node", whole.names, min(1, len(whole.names) - 1)))]

    return [View("Graph", lambda _: [build()]), View("Tables", tables)]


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
            f"and {MOST_CELLS:,} is the most. Use fewer parents, or attributes with fewer values."
        )
