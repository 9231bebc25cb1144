"""Fitted linear scores in the data's own units."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core import Bools, Codes, Dataset, Floats, Run, Schema, Stored, Term, require, require_shape, wording
from algorithms.numerics.equation_text import Variable, rounded

NUMBER = -1


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearForm(Stored, tag="linear-form"):
    """score = average + Σ coefficient · (value − mean), over a term for each number and for each label.

    Terms follow the order of the attributes. An attribute that never varied has none.
    """

    attributes: Codes
    labels: Codes  # NUMBER, or the label that the term indicates
    means: Floats
    deviations: Floats
    fills: Floats  # the term's value where the attribute is null
    coefficients: Floats  # terms by outputs; 0 for an attribute's first label in use
    average: Floats  # by output

    def check_against(self, schema: Schema, outputs: int) -> None:
        terms = (self.attributes.size,)
        for array in (self.attributes, self.labels, self.means, self.deviations, self.fills):
            require_shape(array, terms, "the terms")
        require_shape(self.coefficients, (*terms, outputs), "the coefficients")
        require_shape(self.average, (outputs,), "the intercepts")
        for array in (self.means, self.deviations, self.fills, self.coefficients, self.average):
            require(np.isfinite(array), "a coefficient")
        require(np.isin(self.attributes, schema.inputs).all() and (np.diff(self.attributes) >= 0).all(), "a term")
        for index, span in self.spans.items():
            expected = range(len(schema[index].values)) if schema[index].is_nominal else [NUMBER]
            require(self.labels[span].tolist() == list(expected), "a term")

    @cached_property
    def spans(self) -> dict[int, slice]:
        """Each attribute's terms."""
        indices, starts, counts = np.unique(self.attributes, return_index=True, return_counts=True)
        return {int(i): slice(int(s), int(s + c)) for i, s, c in zip(indices, starts, counts, strict=True)}

    @cached_property
    def is_reference(self) -> Bools:
        """By term: whether it is the label that its attribute's other labels are measured against."""
        marks = np.zeros(len(self.labels), dtype=np.bool_)
        for span in self.spans.values():
            marks[span.start + np.argmax(self.means[span] > 0)] = self.labels[span.start] != NUMBER
        return marks

    def combined(self, mixture: Floats) -> "LinearForm":
        """The form of the scores times a table of outputs by new outputs, such as a difference of two."""
        return replace(self, coefficients=self.coefficients @ mixture, average=self.average @ mixture)

    def evenly_shared(self, data: Dataset) -> "LinearForm":
        """Labels that mark the same training rows get the mean of their coefficients. No training row's score moves."""
        marks = np.random.default_rng(0).random(len(data))
        twins = defaultdict(list)
        for index, span in self.spans.items():
            if self.labels[span.start] == NUMBER:
                continue
            sums = np.bincount(data.columns[index] + 1, marks, span.stop - span.start + 1)
            fingerprints = sums[1:] + sums[0] * self.fills[span]
            for term, fingerprint in enumerate(fingerprints.tolist(), span.start):
                if fingerprint and not self.is_reference[term]:
                    twins[fingerprint].append(term)
        coefficients = self.coefficients.copy()
        for terms in twins.values():
            coefficients[terms] = coefficients[terms].mean(axis=0)
        return replace(self, coefficients=coefficients)

    def scores(self, data: Dataset, run: Run) -> Floats:
        numeric = self.labels == NUMBER
        indices, slopes = self.attributes[numeric].tolist(), self.coefficients[numeric]
        effects = {i: self.effects(span) for i, span in self.spans.items() if not numeric[span.start]}
        scores = np.empty((len(data), len(self.average)))
        for rows in run.blocks(len(data), max(2**21 // max(len(self.spans), len(self.average)), 256)):
            offsets = data.matrix(indices, rows) - self.means[numeric]
            offsets[np.isnan(offsets)] = 0
            scores[rows] = self.average + offsets @ slopes
            for index, by_label in effects.items():
                scores[rows] += by_label[data.columns[index][rows]]
        return scores

    def moves(self, data: Dataset, index: int) -> Floats:
        """Rows by outputs: how far one attribute's values move the scores from the average."""
        span, values = self.spans[index], data.columns[index]
        if self.labels[span.start] != NUMBER:
            return np.asarray(self.effects(span)[values])
        offsets = np.where(np.isnan(values), 0.0, values - self.means[span.start])
        return np.outer(offsets, self.coefficients[span.start])

    def terms(self, case: Dataset) -> list[Term]:
        """How far each value of one row moves the scores from the average, the weightiest first."""
        terms = []
        for index, span in self.spans.items():
            attribute, value, known = case.schema[index], case.columns[index][0], case.known(index)[0]
            amounts, detail = self.moves(case, index)[0], ""
            if not attribute.is_nominal:
                detail = f"the mean is {rounded(attribute, self.means[span.start], self.deviations[span.start])}"
            label = wording.equals(attribute.name, attribute.text(value))
            terms.append(Term(label, amounts, detail if known else "filled in"))
        return sorted(terms, key=lambda term: -np.ptp(np.append(term.amounts, 0)))

    def variables(self, schema: Schema) -> list[Variable]:
        return [
            Variable.of(schema[index], mean, deviation)
            if label == NUMBER
            else Variable(f"[{wording.equals(schema[index].name, schema[index].values[label])}]")
            for index, label, mean, deviation in zip(
                self.attributes, self.labels, self.means, self.deviations, strict=True
            )
        ]

    def origins(self, schema: Schema) -> Floats:
        """Where each term is 0 as printed, counted from its mean."""
        return np.array([variable.origin for variable in self.variables(schema)], dtype=np.float64) - self.means

    def printed(self, schema: Schema) -> tuple[list[str], Floats, Floats]:
        """The terms' names, the coefficients that go with those names, and the intercepts."""
        variables = self.variables(schema)
        units = np.array([variable.unit for variable in variables], dtype=np.float64)
        intercepts = self.average + self.origins(schema) @ self.coefficients
        return [variable.name for variable in variables], self.coefficients * units[:, None], intercepts

    def effects(self, span: slice) -> Floats:
        """By label, and last for a null, which the code -1 therefore finds."""
        coefficients = self.coefficients[span]
        return np.vstack([coefficients, self.fills[span] @ coefficients]) - self.means[span] @ coefficients
