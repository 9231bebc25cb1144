"""A trained machine as plain arrays. It has one output for each pair of classes, or one for a number."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from algorithms.core import Floats, Ints, Stored, require, require_shape, softmax, wording

KernelName = Literal["linear", "rbf", "polynomial"]
HIGHEST_DEGREE = 10


@dataclass(frozen=True)
class SvmKernel(Stored, tag="svm-kernel"):
    """How alike two scaled rows are."""

    name: KernelName
    gamma: float = 1.0
    degree: int = 2
    offset: float = 1.0

    def check(self) -> None:
        require(0 < self.gamma < np.inf and 0 <= self.offset < np.inf, "the kernel")
        require(1 <= self.degree <= HIGHEST_DEGREE, "the kernel's degree")

    def between(self, rows: Floats, vectors: Floats) -> Floats:
        products: Floats = rows @ vectors.T
        if self.name == "linear":
            return products
        if self.name == "polynomial":
            return (self.gamma * products + self.offset) ** self.degree
        squared_distances = np.square(rows).sum(axis=1)[:, None] + np.square(vectors).sum(axis=1) - 2 * products
        return np.asarray(np.exp(-self.gamma * np.maximum(squared_distances, 0)))

    def text(self) -> str:
        gamma = wording.number(self.gamma)
        if self.name == "linear":
            return "Linear kernel: K(x, y) = x·y"
        if self.name == "rbf":
            return f"RBF kernel: K(x, y) = exp(−{gamma} × |x − y|²)"
        return f"Polynomial kernel: K(x, y) = ({gamma} × x·y + {wording.number(self.offset)})^{self.degree}"


class Machine(Stored):
    """A pair's output is above 0 for its first class, and is 1 or −1 on the margins."""

    intercepts: Floats

    def outputs(self, inputs: Floats) -> Floats:
        raise NotImplementedError

    def check_against(self, width: int, classes: int) -> None:
        """`classes` is 0 for a number."""
        require_shape(self.intercepts, (output_count(classes),), "the intercepts")
        require(np.isfinite(self.intercepts), "an intercept")


@dataclass(frozen=True, eq=False)
class LinearMachine(Machine, tag="svm-linear"):
    """The support vectors are summed into weights, so it keeps no rows."""

    intercepts: Floats
    weights: Floats  # scaled inputs by outputs
    squared: bool = False  # it was trained with squared penalties

    def outputs(self, inputs: Floats) -> Floats:
        return inputs @ self.weights + self.intercepts

    def check_against(self, width: int, classes: int) -> None:
        super().check_against(width, classes)
        require_shape(self.weights, (width, len(self.intercepts)), "the weights")
        require(np.isfinite(self.weights), "a weight")


@dataclass(frozen=True, eq=False)
class KernelMachine(Machine, tag="svm-vectors"):
    intercepts: Floats
    kernel: SvmKernel
    vectors: Floats  # the support vectors, class after class
    counts: Ints  # of each class's vectors; empty for a number
    coefficients: Floats  # vectors by the other classes, in their order; one column for a number

    def outputs(self, inputs: Floats) -> Floats:
        return self.summed(self.kernel.between(inputs, self.vectors)) + self.intercepts

    def summed(self, by_vector: Floats) -> Floats:
        """For each output, these columns added up with the coefficients of their vectors."""
        if not len(self.counts):
            return by_vector @ self.coefficients
        starts = np.cumsum(self.counts)[:-1]
        parts = zip(np.split(by_vector, starts, axis=1), np.split(self.coefficients, starts), strict=True)
        by_class = np.stack([columns @ coefficients for columns, coefficients in parts], axis=1)
        first, second = np.triu_indices(len(self.counts), 1)
        return np.asarray(by_class[:, first, second - 1] + by_class[:, second, first])

    def check_against(self, width: int, classes: int) -> None:
        super().check_against(width, classes)
        require(self.vectors.ndim == 2 and self.vectors.shape[1] == width, "the size of the support vectors")
        require_shape(self.counts, (classes,), "the counts of support vectors")
        require(not classes or ((self.counts >= 0).all() and self.counts.sum() == len(self.vectors)), "their count")
        require_shape(self.coefficients, (len(self.vectors), max(classes - 1, 1)), "the coefficients")
        require(np.isfinite(self.vectors).all() and np.isfinite(self.coefficients).all(), "a support vector")


def output_count(classes: int) -> int:
    return classes * (classes - 1) // 2 if classes else 1


def pairs_of(classes: int) -> list[tuple[int, int]]:
    return list(combinations(range(classes), 2))


def leads_of(outputs: Floats, classes: int) -> Floats:
    """Rows by classes by rivals: the output in favour of the class. Against itself a class has 0."""
    leads = np.zeros((len(outputs), classes, classes))
    first, second = np.triu_indices(classes, 1)
    leads[:, first, second], leads[:, second, first] = outputs, -outputs
    return leads


def coupled(leads: Floats, slope: float) -> Floats:
    """Probabilities, by how far each class trails its strongest rival. One that wins all its pairs is the likeliest."""
    return softmax(slope * leads.min(axis=2))
