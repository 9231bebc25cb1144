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
from algorithms.learners.trees.structure.tree import LEAF, Tree

TOLERANCE = 1e-6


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
        impurity: Floats = (stats.gini if self.by_gini else stats.entropy)(self.masses) * self.masses.sum(axis=1)
        return impurity

    def node_lines(self, node: int) -> list[str]:
        tie = []
        if self.tree.attribute[node] == LEAF and self.tree.weight[node] > 0 and self.best_classes[node].sum() > 1:
            names = wording.listing(np.array(self.schema.classes)[self.best_classes[node]].tolist(), 3)
            tie = [f"A tie between {names}" + (", decided at random" if self.drawn is not None else "")]
        return [*tie, *super().node_lines(node)]

    def with_ties_drawn(self, run: Run) -> Self:
        lots = (1 + run.random().random(self.best_classes.shape)) * self.best_classes
        return replace(self, drawn=lots.argmax(axis=1).astype(np.int32))

    def _with_nodes(self, tree: Tree, nodes: Ints) -> Self:
        return replace(super()._with_nodes(tree, nodes), drawn=None if self.drawn is None else self.drawn[nodes])

    @cached_property
    def majorities(self) -> Codes:
        """By node, the class that it answers: with costs, the cheapest."""
        return self.best_classes.argmax(axis=1).astype(np.int32) if self.drawn is None else self.drawn

    @cached_property
    def best_classes(self) -> Bools:
        """Nodes by classes; a tie has several."""
        merits = self._merits(self._deciding_counts)
        best: Bools = merits >= merits.max(axis=1, keepdims=True) - TOLERANCE
        return best

    @cached_property
    def masses(self) -> Floats:
        """The counts as the priors weigh them."""
        return self.tree.counts if self.class_scale is None else self.tree.counts * self.class_scale

    def _merits(self, masses: Floats) -> Floats:
        return masses if self.costs is None else -masses @ (self.costs / (self.costs.max() or 1))

    @cached_property
    def probabilities(self) -> Floats:
        return shares(self._deciding_counts + self.laplace)

    @property
    def _deciding_counts(self) -> Floats:
        """An empty leaf answers as its parent."""
        if self.smoothing:
            return self._smoothed_counts
        return self.masses.take(np.where(self.tree.weight > 0, np.arange(len(self.tree)), self.tree.parent), axis=0)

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
