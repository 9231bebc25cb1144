import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Learner, Option, OptionError, Run
from algorithms.learners.functions.short_equation.fitting import Fit
from algorithms.learners.functions.short_equation.model import EquationModel, EquationTerm
from algorithms.learners.functions.short_equation.search import TermSearch, constants
from algorithms.numerics.own_labels import without_own_labels

MOST_ROWS_SEARCHED = 15_000
MOST_ROWS_FITTED = 200_000
MOST_CLASSES = 20


@dataclass(frozen=True, kw_only=True)
class ShortEquation(Learner):
    """An equation with a few terms: numbers, bent lines, conditions, or products of two."""

    family = "Functions"
    reference = "Friedman (1991), Multivariate adaptive regression splines"
    accepts = Accepts("both")

    max_terms: Annotated[
        int,
        Option("The largest number of terms in the equation, including the constant.", low=2, high=60, sweep=(2, 30)),
    ] = 20
    products: Annotated[bool, Option("Allow terms that multiply two inputs.")] = True

    def _fit(self, data: Dataset, run: Run) -> EquationModel:
        classes = len(data.schema.classes)
        if classes > min(self.max_terms, MOST_CLASSES):
            raise OptionError(
                f"ShortEquation takes at most {MOST_CLASSES} classes, and no more classes than max_terms. "
                f"This target has {classes:,}. Try SmallTree.",
                "max_terms",
            )
        if classes == 1:
            return EquationModel(data.schema, (), 0.0, 0.0)
        data = without_own_labels(data, run).with_weights_as_rows()
        slots = TermSearch(_sample(data, MOST_ROWS_SEARCHED, run), self.products, run.part(0.8)).best(self.max_terms)
        terms = _terms(Fit(slots, _sample(data, MOST_ROWS_FITTED, run), run), len(constants(classes)), classes)
        if classes:
            return EquationModel(data.schema, terms, -math.log(data.weights.sum() + 1), 0.0)
        return EquationModel(data.schema, terms, float(data.target.min()), float(data.target.max()))


def _sample(data: Dataset, most: int, run: Run) -> Dataset:
    """A rare class keeps its rows. The weights keep the classes' shares."""
    if len(data) <= most:
        return data
    chances = np.full(len(data), most / len(data))
    if data.schema.classes:
        rows_of_class = np.bincount(data.target)[data.target]
        chances = np.clip(most / 10 / rows_of_class, chances, 1)
    drawn = run.random().random(len(data)) < chances
    return data.with_weights(data.weights * (most / len(data)) / chances).take(drawn)


def _terms(fit: Fit, fixed: int, classes: int) -> tuple[EquationTerm, ...]:
    """In the data's own units."""
    design = fit.design
    coefficients = fit.unit * fit.coefficients / design.deviations
    effects = np.where(design.is_constant, 0.0, fit.unit * np.abs(fit.coefficients))
    shifts = fit.centre - np.bincount(design.outputs, coefficients * design.means)
    if classes:
        shifts -= shifts[0]
    coefficients[:fixed] += shifts[design.outputs[:fixed]]
    terms = [
        EquationTerm(slot.product, slot.output, coefficient, effect)
        for slot, coefficient, effect in zip(design.slots, coefficients.tolist(), effects.tolist(), strict=True)
    ]
    return (*terms[:fixed], *sorted(terms[fixed:], key=lambda term: -term.effect))
