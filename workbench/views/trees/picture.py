"""What the diagram of a tree says: the words and figures of every node and branch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np

from algorithms.core import Array, Bools, Column, Dataset, Exhibit, Floats, Ints, KauriError, Lazy, Run, Table, wording
from algorithms.learners.trees.growers.growth import Unpruned
from algorithms.learners.trees.structure.conditions import conditions_in, edge_text, rule_text
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.node_text import (
    node_figures,
    node_heading,
    rows_text,
    share_text,
    target_text,
    weight_text,
)
from algorithms.learners.trees.structure.text import branch_text
from algorithms.learners.trees.structure.tree import LEAF, Tree
from workbench.views.base.viewer import Viewer
from workbench.views.trees.retrace import unpruned_of
from workbench.views.trees.working import pruned_working, working

MOST_CLASSES_LISTED = 5
DEEPEST_INDENT = 40
FateName = Literal["kept", "pruned", "raised"]
FATES: tuple[FateName, ...] = "kept", "pruned", "raised"  # by `growth.Fate`


@dataclass(frozen=True, eq=False)
class TreePicture(Exhibit):
    """Words are made node by node, so that a large tree costs only what is looked at."""

    title: str
    final: AnyTree
    note: str = ""
    path: Mapping[int, float] = field(default_factory=dict)  # the nodes that one row passes, with its weights
    unpruned: Unpruned | None = None  # if given, this is drawn, with the final tree showing through it
    training: Callable[[], Dataset] | None = None  # this tree's own rows, which in an ensemble are not the whole's

    @staticmethod
    def of(model: AnyTree, viewer: Viewer) -> "TreePicture":
        return TreePicture(model.title, model, training=cache(viewer.training) if viewer.has_training else None)

    @property
    def model(self) -> AnyTree:
        """The one whose nodes are drawn."""
        return self.final if self.unpruned is None else self.unpruned.model

    @property
    def tree(self) -> Tree:
        return self.model.tree

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.schema.classes

    @property
    def letters(self) -> set[str]:
        """Those of the data's names and labels that the picture may have to write."""
        schema = self.model.schema
        attributes = [schema.target, *(schema[index] for index in self.tree.tested)]
        return set("".join([*self.model.outputs, *(a.name + "".join(a.values) for a in attributes)]))

    # One node.

    def is_leaf(self, node: int) -> bool:
        return bool(self.tree.attribute[node] == LEAF)

    def heading(self, node: int) -> str:
        return node_heading(self.model, node)

    def edge(self, node: int) -> str:
        return edge_text(self.tree, self.model.schema, node) if node else ""

    def branch(self, node: int) -> str:
        return branch_text(self.tree, self.model.schema, node) if node else "All rows"

    def rule(self, node: int) -> str:
        return rule_text(self.tree, self.model.schema, node) or "All rows"

    def conditions(self, node: int) -> list[str]:
        """The parts of its rule, one per attribute."""
        schema = self.model.schema
        return [condition.text(schema, alone=True) for condition in conditions_in(self.tree, schema, node)]

    def rows(self, nodes: Sequence[int]) -> str:
        return rows_text(self.tree.weight[list(nodes)].sum())

    def arrival(self, nodes: Sequence[int]) -> str:
        """How much of the explained row comes here, if a null has spread it."""
        weight = sum(self.path.get(node, 0) for node in nodes)
        return f"{share_text(weight)} of the row" if 0 < weight < 1 - 1e-9 else ""

    def figures(self, node: int) -> str:
        return node_figures(self.model, node)

    def details(self, node: int) -> list[str]:
        """The node's share of the rows, its classes or means, and what the model adds."""
        weight = self.tree.weight[node]
        if weight <= 0:
            return []
        lines = [f"{wording.percent(weight / self.tree.weight[0])} of all rows"] if node else []
        if self.classes:
            counts = self.tree.counts[node]
            present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            for code in np.sort(present[:MOST_CLASSES_LISTED]).tolist():
                lines.append(f"{self.classes[code]}: {weight_text(counts[code])} ({share_text(counts[code] / weight)})")
            if others := len(present[MOST_CLASSES_LISTED:]):
                lines.append(wording.count(others, "other class", "other classes"))
        return lines + "\n".join(self.model.node_lines(node)).splitlines()

    def mean(self, node: int) -> str:
        return self.target_text(self.verdicts[node])

    def target_text(self, value: float) -> str:
        return target_text(self.model.schema, value)

    def working(self, node: int, viewer: Viewer) -> Sequence[Exhibit]:
        """A node that pruning removed is explained by the decision that removed it."""
        if self.finals[node] >= 0:
            return working(self.final, int(self.finals[node]), viewer)
        return pruned_working(self.final, node, viewer)

    # Pruning.

    def before_pruning(self, run: Run) -> "TreePicture":
        if self.training is None:
            raise KauriError("The pruned parts need the training rows, which a saved model does not keep.")
        if (unpruned := unpruned_of(self.final, Viewer(run, self.training))) is None:
            raise KauriError("There are no pruned parts to show.")
        return replace(self, unpruned=unpruned, path={})

    @cached_property
    def finals(self) -> Ints:
        """By node, its number in the final tree, or -1."""
        return np.arange(len(self.tree)) if self.unpruned is None else self.unpruned.final

    def fate(self, node: int) -> FateName:
        return "kept" if self.unpruned is None else FATES[self.unpruned.fates[node]]

    @cached_property
    def fates_present(self) -> list[FateName]:
        return [] if self.unpruned is None else [FATES[fate] for fate in np.unique(self.unpruned.fates) if fate]

    def answers(self, node: int) -> bool:
        """Whether the node is a leaf of the final tree."""
        return bool(self.finals[node] >= 0 and self.final.tree.attribute[self.finals[node]] == LEAF)

    def remarks(self, node: int) -> list[str]:
        """What pruning did here."""
        remarks = []
        if self.fate(node) == "raised" and self.fate(self.tree.parent[node]) == "pruned":
            remarks.append("raised")
        if self.unpruned is None or not self.answers(node):
            return remarks
        final = int(self.finals[node])
        if not self.is_leaf(node):
            remarks.append(f"pruned to {self.final.answer_text(final)}")
        elif self.verdicts[node] != self.model.verdicts[node]:
            remarks.append(f"now predicts {self.final.answer_text(final)}")
        if self.fate(node) == "raised" and not np.isclose(
            weight := self.final.tree.weight[final], self.tree.weight[node]
        ):
            remarks.append(f"now {rows_text(weight)}")
        return remarks

    # All the nodes.

    def with_path(self, nodes: Mapping[int, float]) -> "TreePicture":
        """`nodes` are the final tree's, as in an explanation."""
        places = np.flatnonzero(np.isin(self.finals, list(nodes))).tolist()
        return replace(self, path={place: nodes[int(self.finals[place])] for place in places})

    def holds(self, nodes: Sequence[int], data: Dataset) -> Bools:
        """Which rows arrive at any of these nodes, at least in part."""
        below = np.zeros((len(self.tree), 1))
        below[list(nodes)] = 1
        for level in self.tree.levels[1:]:
            below[level] += below[self.tree.parent[level]]
        held: Bools = self.tree.mix(data, below, Run())[:, 0] > 0
        return held

    def arriving(self, data: Dataset, run: Run) -> Floats:
        """By node, the weight of these rows that arrives."""
        return self.tree.tally(data, lambda rows: rows.weights[:, None], run)[:, 0]

    @cached_property
    def verdicts(self) -> Array:
        """By node, the class's code or the mean. A raised node has gained rows, so its class is the final tree's."""
        if self.unpruned is None or not self.classes:
            return self.model.verdicts
        return np.where(self.finals >= 0, self.final.verdicts[self.finals], self.model.verdicts)

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        """Of the nodes of a tree for a number."""
        return float(self.verdicts.min()), float(self.verdicts.max())

    @cached_property
    def tones(self) -> Floats:
        """Where each node's mean lies in that range, from 0 to 1."""
        low, high = self.mean_range
        halved: Floats = self.verdicts / 2 - low / 2  # so that the difference cannot overflow
        return halved / (high / 2 - low / 2) if high > low else halved + 0.5

    @cached_property
    def reading_order(self) -> tuple[Ints, Ints]:
        """The nodes as the indented text lists them, and their depths in that order."""
        nodes, depths = np.array(list(self.tree.walk())).T
        return nodes, depths

    def find(self, text: str, run: Run) -> list[int]:
        """The nodes whose heading or branch holds the text, in reading order."""
        wanted, found = _searchable(text), []
        for node in self.reading_order[0].tolist() if wanted else ():
            run.check()
            # An attribute's name alone finds its test, and not each of the test's branches as well.
            asked_above = node and wanted in _searchable(self.heading(int(self.tree.parent[node])))
            on_branch = node and wanted in _searchable(self.edge(node) if asked_above else self.branch(node))
            if on_branch or wanted in _searchable(self.heading(node)):
                found.append(node)
        return found

    def table(self) -> Table:
        nodes, depths = self.reading_order

        def indented(row: int) -> str:
            return "|  " * min(depths[row], DEEPEST_INDENT) + self.branch(nodes[row])

        def answer(row: int) -> str:
            return self.heading(nodes[row]) if self.is_leaf(nodes[row]) else ""

        columns = [
            Column("Node", nodes, "whole"),
            Column("Branch", Lazy(len(nodes), indented)),
            Column("Prediction", Lazy(len(nodes), answer)),
            Column("Rows", self.tree.weight[nodes], "weight"),
        ]
        if self.classes:
            title = wording.shorten(" / ".join(self.classes))
            columns.append(Column(title, self.tree.counts[nodes], "classes", labels=self.classes))
        else:
            columns.append(Column("Mean", Lazy(len(nodes), lambda row: self.mean(nodes[row]))))
        if self.unpruned is not None:
            columns.append(Column("Pruning", self.unpruned.fates[nodes], labels=FATES))
        return Table(self.title, columns, self.note)


def _searchable(text: str) -> str:
    return " ".join(text.casefold().replace("≤", "<=").split())
