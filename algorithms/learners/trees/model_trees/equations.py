"""Many linear equations over the same terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Schema, Stored, Term, require, require_shape, wording
from algorithms.learners.trees.model_trees.encoding import Encoding
from algorithms.numerics.equation_text import Variable, digits_for, parts
from algorithms.numerics.linear_form import NUMBER

FARTHEST = 1e100  # in deviations, so that a term with a coefficient of 0 stays 0


@dataclass(frozen=True, eq=False)
class Terms(Stored, tag="ranked-terms"):
    """What the coefficients multiply: a number, or whether a label ranks above a step; both standardised."""

    encoding: Encoding
    attributes: Codes
    steps: Codes  # or NUMBER
    means: Floats
    deviations: Floats

    def __len__(self) -> int:
        return len(self.attributes)

    def check_against(self, schema: Schema) -> None:
        self.encoding.check_against(schema)
        for array in (self.attributes, self.steps, self.means, self.deviations):
            require_shape(array, (self.attributes.size,), "the terms")
        require(np.isin(self.attributes, schema.inputs), "a term")
        require(np.isin(self.attributes, schema.numeric_inputs) == (self.steps == NUMBER), "a term's kind")
        require(np.isfinite(self.means) & np.isfinite(self.deviations) & (self.deviations > 0), "a term's scale")

    @cached_property
    def read(self) -> tuple[int, ...]:
        return tuple(np.unique(self.attributes).tolist())

    def take(self, chosen: Array) -> "Terms":
        arrays = (self.attributes, self.steps, self.means, self.deviations)
        return Terms(self.encoding, *(array[chosen] for array in arrays))  # type: ignore[arg-type]

    def raw(self, data: Dataset) -> Floats:
        """Rows by terms, before standardising."""
        numbers = {index: self.encoding.numbers(data, index) for index in self.read}
        values = np.empty((len(self), len(data)))
        for term, (index, step) in enumerate(zip(self.attributes.tolist(), self.steps.tolist(), strict=True)):
            values[term] = numbers[index] if step == NUMBER else numbers[index] > step
        return values.T

    def values(self, data: Dataset) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip((self.raw(data) - self.means) / self.deviations, -FARTHEST, FARTHEST)

    def variable(self, schema: Schema, term: int) -> Variable:
        attribute, step = schema[self.attributes[term]], self.steps[term]
        if step == NUMBER:
            return Variable.of(attribute, self.means[term], self.deviations[term])
        return Variable(self.encoding.indicator_name(schema, self.attributes[term], step))


@dataclass(frozen=True, eq=False)
class Equations(Stored, tag="equations"):
    terms: Terms
    averages: Floats  # by equation: its answer where every term is at its mean
    coefficients: Floats  # equations by terms: per deviation of the term

    def check_against(self, schema: Schema, count: int) -> None:
        self.terms.check_against(schema)
        require_shape(self.averages, (count,), "the equations")
        require_shape(self.coefficients, (count, len(self.terms)), "the coefficients")
        require(np.isfinite(self.averages).all() and np.isfinite(self.coefficients).all(), "a coefficient")

    def take(self, chosen: Array) -> "Equations":
        """Those equations, with only the terms that they need."""
        coefficients = self.coefficients[chosen]
        used = np.flatnonzero(coefficients.any(axis=0))
        return Equations(self.terms.take(used), self.averages[chosen], coefficients[:, used])

    def rescaled(self, origin: float, unit: float) -> "Equations":
        return replace(self, averages=origin + unit * self.averages, coefficients=unit * self.coefficients)

    def answers(self, values: Floats, chosen: Array | int) -> Floats:
        """For rows of `Terms.values`, by one equation for all or by one each."""
        answers: Floats = self.averages[chosen] + np.einsum("...t,...t", values, self.coefficients[chosen])
        return answers


class Written:
    """One equation in the data's own units, its terms by falling coefficient times deviation."""

    def __init__(
        self, equations: Equations, line: int, schema: Schema, deviation: float, labels: Mapping[int, Sequence[int]]
    ) -> None:
        """`deviation` is the target's, which says how many digits matter.

        `labels` are those that an attribute can have where the equation applies. An indicator that they
        settle goes into the intercept.
        """
        terms = self._terms = equations.terms
        self._schema = schema
        every, average = equations.coefficients[line].copy(), equations.averages[line]
        for term in np.flatnonzero(np.isin(terms.attributes, list(labels)) & (every != 0)):
            index = terms.attributes[term]
            above = terms.encoding.ranks[index][list(labels[index])] > terms.steps[term]
            if above.all() or not above.any():
                average += every[term] * (above.any() - terms.means[term]) / terms.deviations[term]
                every[term] = 0
        self.used = np.argsort(-np.abs(every), kind="stable")[: np.count_nonzero(every)]
        variables = [self._terms.variable(schema, term) for term in self.used]
        self.names = [variable.name for variable in variables]
        self._origins, self._units = np.reshape([variable[1:] for variable in variables], (-1, 2)).T
        self.per_deviation = every[self.used]
        slopes = self.per_deviation / self._terms.deviations[self.used]
        self.slopes = slopes * self._units
        self.intercept = float(average + (self._origins - self._terms.means[self.used]) @ slopes)
        self._digits = digits_for(self.intercept, deviation)

    def parts(self) -> list[str]:
        """["3.2", "- 0.33 * length"]."""
        if self._schema.target.kind == "date" and not self.names:
            return [wording.iso_date(self.intercept)]
        return parts(self.intercept, zip(self.slopes, self.names, strict=True), self._digits)

    def text(self) -> str:
        return " ".join(self.parts())

    def amounts(self, case: Dataset) -> list[Term]:
        """The intercept and each product, for one row; indicators that do not hold are left out."""
        values = (self._terms.raw(case)[0, self.used] - self._origins) / self._units
        amounts = [Term("Intercept", np.array([self.intercept]))]
        for term, name, slope, value in zip(self.used, self.names, self.slopes, values, strict=True):
            if not value and self._terms.steps[term] != NUMBER:
                continue
            product = f"{wording.number(slope)} × {wording.number(value, 6)}"
            filled = "" if case.known(self._terms.attributes[term])[0] else " (filled in)"
            amounts.append(Term(name, np.array([slope * value]), product + filled))
        return amounts
