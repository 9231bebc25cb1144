"""The model that `ShortEquation` gives."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Model, Run, Stored, Term, require, softmax, wording
from algorithms.core.conditions import Condition
from algorithms.learners.functions.short_equation.factors import Factor, Ramp, product_text, product_values
from algorithms.numerics.equation_text import digits_for, signed


@dataclass(frozen=True)
class EquationTerm(Stored, tag="equation-term"):
    factors: tuple[Factor, ...]  # none for a constant
    output: int  # the class whose score it adds to; 0 for a number
    coefficient: float
    effect: float  # the standard deviation of what it adds to the training rows


@dataclass(frozen=True, eq=False)
class EquationModel(Model, tag="short-equation"):
    """A number is kept between `low` and `high`. A class's score is at most `-low` under the highest score."""

    terms: tuple[EquationTerm, ...]  # the constants first, and then by their effect
    low: float
    high: float

    def check(self) -> None:
        require(math.isfinite(self.low) and math.isfinite(self.high) and self.low <= self.high, "the limits")
        for term in self.terms:
            require(0 <= term.output < len(self.outputs) and math.isfinite(term.coefficient), "a term")
            for factor in term.factors:
                factor.check_against(self.schema)

    def uses(self) -> Collection[int]:
        return sorted({factor.attribute for factor in self._factors})

    def facts(self) -> dict[str, Any]:
        return {"terms": len(self.terms)}

    def term_text(self, term: EquationTerm) -> str:
        return product_text(term.factors, self.schema) or "(constant)"

    def score_name(self, output: int) -> str:
        """What the terms of that output add up to."""
        if not self.schema.classes:
            return self.outputs[0]
        return f"{'log odds' if len(self.outputs) == 2 else 'score'} of {self.outputs[output]}"

    def describe(self) -> str:
        shown = [1] if len(self.outputs) == 2 else range(len(self.outputs))
        title = f"Short equation with {wording.count(len(self.terms), 'term')}"
        sentences = self.reading()
        if fills := self.fills_text(self._factors):
            sentences.append(f"Outside [ ], a missing number is replaced by a typical value: {fills}.")
        return "\n\n".join([title, *map(self._equation_text, shown), "\n".join(sentences)])

    def fills_text(self, factors: Iterable[Factor]) -> str:
        """What stands in for their missing numbers."""
        fills = {factor.attribute: factor.fill for factor in factors if isinstance(factor, Ramp)}
        schema = self.schema
        return ", ".join(f"{schema[index].name} = {schema[index].brief(fill)}" for index, fill in fills.items())

    def reading(self) -> list[str]:
        """Sentences that say how to work the equation out by hand."""
        schema, sentences = self.schema, []
        if any(isinstance(factor, Condition) for factor in self._factors):
            sentences.append("A condition in [ ] is 1 if it is true, and 0 if it is false.")
        if len(schema.classes) > 2:
            sentences.append("A class's probability is exp(its score), divided by the sum of that over all classes.")
        if schema.classes:
            sentences.append(f"The odds between two classes are kept within {math.exp(-self.low):,.0f} to 1.")
            return sentences
        if schema.target.kind == "date":
            sentences.append("The prediction is a date, in milliseconds from the start of 1970.")
        low, high = schema.target.brief(self.low), schema.target.brief(self.high)
        return [*sentences, f"The prediction is kept between {low} and {high}, the range of the training rows."]

    @property
    def _factors(self) -> list[Factor]:
        return [factor for term in self.terms for factor in term.factors]

    def _equation_text(self, output: int) -> str:
        terms = [term for term in self.terms if term.output == output]
        constant = sum(term.coefficient for term in terms if not term.factors)
        digits = digits_for(constant, max((term.effect for term in terms), default=0.0))
        lines = [f"    {signed(term.coefficient)} * {self.term_text(term)}" for term in terms if term.factors]
        return "\n".join([f"{self.score_name(output)} = {wording.number(constant, digits)}", *lines])

    def _amounts(self, term: EquationTerm, data: Dataset) -> Floats:
        return np.asarray(term.coefficient * product_values([term.factors], data)[0])

    def _sums(self, data: Dataset, run: Run) -> Floats:
        sums = np.zeros((len(data), len(self.outputs)))
        with np.errstate(over="ignore", invalid="ignore"):
            for term in self.terms:
                run.check()
                sums[:, term.output] += self._amounts(term, data)
        return np.nan_to_num(sums)

    def _limited(self, sums: Floats) -> Floats:
        if self.schema.classes:
            return np.asarray(np.maximum(sums, sums.max(axis=1, keepdims=True) + self.low))
        return sums.clip(self.low, self.high)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        limited = self._limited(self._sums(data, run))
        return softmax(limited) if self.schema.classes else limited

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        parts = []
        for term in self.terms:
            amounts = np.zeros(len(self.outputs))
            amounts[term.output] = self._amounts(term, case)[0] + 0.0  # never -0
            inputs = [(self.schema[each.attribute], case.columns[each.attribute][0]) for each in term.factors]
            detail = ", ".join(f"{attribute.name} = {attribute.short_text(value)}" for attribute, value in inputs)
            parts.append(Term(self.term_text(term), amounts, detail))
        sums = self._sums(case, run)
        if (correction := (self._limited(sums) - sums)[0]).any() or not parts:
            parts.append(Term("Kept within the limits", correction))
        headline = "The prediction is the sum of the terms of the equation."
        return Explanation(headline, self.outputs, parts, "logs" if self.schema.classes else "sum")
