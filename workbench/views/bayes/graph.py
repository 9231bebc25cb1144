"""A Bayesian model as a graph whose nodes hold tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from algorithms.core import Column, Exhibit, Table
from algorithms.learners.bayes.graph import refuse_cycles, refuse_large_table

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
