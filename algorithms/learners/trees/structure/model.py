"""The trees that predict a class or a number."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.core import (
    Array,
    Bools,
    Codes,
    Dataset,
    Floats,
    Ints,
    Run,
    first_highest,
    one_hot,
    require,
    require_shape,
    shares,
    stats,
    wording,
)
from algorithms.learners.trees.structure.any_tree import AnyTree as AnyTree
from algorithms.learners.trees.structure.sparse_counts import sparse_if_worthwhile
from algorithms.learners.trees.structure.tree import LEAF, Tree

TOLERANCE = 1e-6
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class TreeModel(AnyTree, tag="class-tree"):
    """A tree that predicts a class from the counts in its leaves."""

    laplace: bool = False
    smoothing: float = field(default=0.0, kw_only=True)  # further rows in each node, with its parent's probabilities
    by_gini: bool = field(default=False, kw_only=True)  # its tests were chosen by Gini, not by entropy
    class_scale: Floats | None = field(default=None, kw_only=True)  # what priors multiply each class's weight by
    costs: Floats | None = field(default=None, kw_only=True)  # actual by predicted
    drawn: Codes | None = field(default=None, kw_only=True)  # by node: its class, where ties are settled by lot

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        super().check()
        require(0 <= self.smoothing < np.inf, "the smoothing")
        classes = len(self.schema.classes)
        for array, shape in ((self.class_scale, (classes,)), (self.costs, (classes, classes))):
            require(array is None or (array.shape == shape and (np.isfinite(array) & (array >= 0)).all()), "a cost")
        if self.drawn is not None:
            require_shape(self.drawn, (len(self.tree),), "the leaves' classes")
            require((self.drawn >= 0) & (self.drawn < classes), "a leaf's class")

    def compact(self) -> Self:
        """The same model in less memory, if it has many classes. Smoothing would need the whole table at each use."""
        counts = None if self.smoothing else sparse_if_worthwhile(self.tree.counts[:])
        return self if counts is None else replace(self, tree=replace(self.tree, counts=counts))

    def _answers_for(self, data: Dataset, run: Run) -> Floats:
        if not self.tree.is_sparse:
            return self.answers
        leaves, answers = self.tree.leaves_reached(data, run), np.zeros(self.tree.counts.shape)
        answers[leaves] = self._probabilities_of(leaves)
        return answers

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        if self.costs is None and self.drawn is None:
            return super().answer(data, run)
        scores = self._predict(data, run)
        own_class = self.tree.mix(data, one_hot(self.majorities, len(self.outputs)), run.part(0))
        return scores, first_highest(self._merits(scores) + TOLERANCE * own_class)

    @property
    def decisions(self) -> Codes:
        """By node, what `answer` decides for a row that ends there."""
        if self.costs is None and self.drawn is None:
            return first_highest(self.answers)
        return first_highest(self._merits(self.answers) + TOLERANCE * one_hot(self.majorities, len(self.outputs)))

    @property
    def answers(self) -> Floats:
        return self.probabilities

    @property
    def verdicts(self) -> Array:
        return self.majorities

    def answer_text(self, node: int) -> str:
        return self.schema.classes[int(self.majorities[node])]

    def leaf_text(self, node: int) -> str:
        """`good (30.96/1.0)`: the class, the weight that arrives, and how much of that is misclassified."""
        weight = self.tree.weight[node]
        errors = weight - self.tree.counts[node, self.majorities[node]]
        figures = [weight, errors] if errors > TOLERANCE else [weight]
        return f"{self.answer_text(node)} ({'/'.join(map(wording.half_up, figures))})"

    def record_text(self, node: int) -> str:
        right = self.tree.counts[node, self.majorities[node]]
        return wording.record(self.answer_text(node), right, self.tree.weight[node])

    def impurity(self) -> Floats:
        masses = self.masses
        impurity: Floats = (stats.gini if self.by_gini else stats.entropy)(masses) * masses.sum(axis=1)
        return impurity

    def node_lines(self, node: int) -> list[str]:
        tie, (best,) = [], self._best_classes_of(np.array([node]))
        if self.tree.attribute[node] == LEAF and self.tree.weight[node] > 0 and best.sum() > 1:
            names = wording.listing(np.array(self.schema.classes)[best].tolist(), 3)
            tie = [f"A tie between {names}" + (", decided at random" if self.drawn is not None else "")]
        return [*tie, *super().node_lines(node)]

    def with_ties_drawn(self, run: Run) -> Self:
        lots = (1 + run.random().random(self.tree.counts.shape)) * self.best_classes
        return replace(self, drawn=lots.argmax(axis=1).astype(np.int32))

    def _with_nodes(self, tree: Tree, nodes: Ints) -> Self:
        return replace(super()._with_nodes(tree, nodes), drawn=None if self.drawn is None else self.drawn[nodes])

    @cached_property
    def majorities(self) -> Codes:
        """By node, the class that it answers: with costs, the cheapest."""
        return self.best_classes.argmax(axis=1).astype(np.int32) if self.drawn is None else self.drawn

    @property
    def best_classes(self) -> Bools:
        """Nodes by classes; a tie has several."""
        return self._best_classes_of(ALL)

    def _best_classes_of(self, nodes: Ints | slice) -> Bools:
        merits = self._merits(self._deciding_counts(nodes))
        best: Bools = merits >= merits.max(axis=1, keepdims=True) - TOLERANCE
        return best

    @property
    def masses(self) -> Floats:
        """The counts as the priors weigh them."""
        return self._scaled(self.tree.counts[:])

    def _scaled(self, counts: Floats) -> Floats:
        return counts if self.class_scale is None else counts * self.class_scale

    def _merits(self, masses: Floats) -> Floats:
        return masses if self.costs is None else -masses @ (self.costs / (self.costs.max() or 1))

    @property
    def probabilities(self) -> Floats:
        return self._probabilities_of(ALL) if self.tree.is_sparse else self._kept_probabilities

    @cached_property
    def _kept_probabilities(self) -> Floats:
        return self._probabilities_of(ALL)

    def _probabilities_of(self, nodes: Ints | slice) -> Floats:
        return shares(self._deciding_counts(nodes) + self.laplace)

    def _deciding_counts(self, nodes: Ints | slice) -> Floats:
        """An empty leaf answers as its parent."""
        if self.smoothing:
            return self._smoothed_counts[nodes]
        tree = self.tree
        deciding = np.where(tree.weight[nodes] > 0, np.arange(len(tree))[nodes], tree.parent[nodes])
        return self._scaled(tree.counts_of(deciding))

    @cached_property
    def _smoothed_counts(self) -> Floats:
        """The root has no parent, so it shares one further row evenly among the classes."""
        counts = self.masses.copy()
        counts[0] += 1 / counts.shape[1]
        for level in self.tree.levels[1:]:
            counts[level] += self.smoothing * shares(counts[self.tree.parent[level]])
        return counts


@dataclass(frozen=True, eq=False)
class NumberTree(AnyTree, tag="number-tree"):
    """A tree that predicts the mean in its leaves."""

    means: Floats  # nodes by targets; an empty node holds its parent's
    deviations: Floats  # nodes by targets: the population's standard deviation
    also: tuple[str, ...] = field(default=(), kw_only=True)  # the names of further targets
    units: Floats | None = field(default=None, kw_only=True)  # by target: what makes their deviances comparable

    def check(self) -> None:
        require(self.schema.task == "number", "the target")
        super().check()
        require_shape(self.means, (len(self.tree), len(self.outputs)), "the means")
        require_shape(self.deviations, self.means.shape, "the deviations")
        require(self.units is None or (self.units.shape == self.means[0].shape and (self.units > 0).all()), "a unit")

    @property
    def outputs(self) -> tuple[str, ...]:
        return (self.schema.target.name, *self.also)

    @property
    def answers(self) -> Floats:
        return self.means

    def node_lines(self, node: int) -> list[str]:
        if self.schema.target.kind == "date":
            days = wording.number(self.deviations[node, 0] / wording.MILLISECONDS_PER_DAY)
            return [f"{self.schema.target.estimate_text(self.means[node, 0])} ± {days} days", *super().node_lines(node)]
        figures = zip(self.outputs, self.means[node], self.deviations[node], strict=True)
        lines = [f"{name}: {wording.number(mean)} ± {wording.number(spread)}" for name, mean, spread in figures]
        return lines + super().node_lines(node)

    def _with_nodes(self, tree: Tree, nodes: Ints) -> Self:
        return replace(super()._with_nodes(tree, nodes), means=self.means[nodes], deviations=self.deviations[nodes])

    def answer_text(self, node: int) -> str:
        dated = self.schema.target.kind == "date"
        first, *others = self.means[node]
        return ", ".join(
            [(self.schema.target.estimate_text if dated else wording.number)(first), *map(wording.number, others)]
        )

    def impurity(self) -> Floats:
        deviations = self.deviations if self.units is None else self.deviations / self.units
        relative = deviations / (deviations.max() or 1)  # so that squares cannot overflow
        deviance: Floats = np.square(relative).sum(axis=1) * self.tree.weight
        return deviance
