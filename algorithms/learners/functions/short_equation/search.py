"""Find the terms of a short equation. Each round screens all factors and products, and then chooses among the best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Dataset, Floats, Run
from algorithms.core.conditions import Condition
from algorithms.learners.functions.short_equation.factors import Factor, Product, Ramp, factor_values
from algorithms.learners.functions.short_equation.fitting import Fit, Slot, StandardTerms
from algorithms.learners.functions.short_equation.offers import label_groups, plain_factors
from algorithms.learners.functions.short_equation.stepwise import stepwise

ROUNDS = 5
TERMS_PER_ROUND = 6
SINGLES_PER_ROUND = 24
PRODUCTS_PER_ROUND = 24
PER_INPUT = 3  # of the singles in a round; the factors of one input are much alike
MOST_INPUTS = 80
LEAST_ROWS = 5  # for which a term is not 0

# A term must lower twice the loss by its price. The more terms of a kind there are to try, the higher it is.
PLAIN_PRICE = 2.5
KNOT_PRICE = 3.5
LABEL_PRICE = 1.5  # for each further label of a group
PRODUCT_PRICE = 6.0
CROWD_PRICE = 2.0  # times the logarithm of the number of inputs over FEW_INPUTS
FEW_INPUTS = 10


class Stock(NamedTuple):
    """Factors with their values, in single precision, which is enough for screening."""

    factors: list[Factor]
    inputs: Array
    prices: Floats
    values: Array  # factors by rows, at most 1 in size
    squares: Array

    @staticmethod
    def of(factors: list[Factor], data: Dataset, run: Run) -> "Stock":
        values = np.empty((len(factors), len(data)), np.float32)
        for line, factor in zip(values, factors, strict=True):
            run.check()
            raw = factor_values(factor, data)
            line[:] = raw / (np.abs(raw).max() or 1) if isinstance(factor, Ramp) else raw
        inputs = np.array([factor.attribute for factor in factors], np.int64)
        return Stock(factors, inputs, np.array([_own_price(each) for each in factors]), values, np.square(values))

    def gains_alone(self, basis: Floats, residuals: Floats, curvatures: Floats) -> Floats:
        """What each factor would earn beside the terms of the basis."""
        curvatures, scale = curvatures / curvatures.mean(), curvatures.mean()
        weighted = basis * curvatures
        gram = weighted @ basis.T + 1e-3 * np.eye(len(basis))
        unexplained = residuals - np.linalg.solve(gram, basis @ residuals) @ weighted
        sums = np.vstack([unexplained, weighted]).astype(np.float32) @ self.values.T
        total = self.squares @ curvatures.astype(np.float32)
        slopes, overlaps = sums[0], sums[1:]
        novelty = total - np.sum(overlaps * (np.linalg.inv(gram) @ overlaps), axis=0)
        return np.asarray(np.square(slopes, dtype=np.float64) / (np.maximum(novelty, 0) + 1e-4 * total + 1e-9) / scale)

    def gains_times(self, parents: Array, residuals: Floats, curvatures: Floats) -> Floats:
        """Parents by factors: roughly what their product would earn beside the parent."""
        curvatures, scale = curvatures / curvatures.mean(), curvatures.mean()
        weighted = np.square(parents) * curvatures.astype(np.float32)
        slopes, overlap = np.split(np.vstack([parents * residuals.astype(np.float32), weighted]) @ self.values.T, 2)
        total, mass = weighted @ self.squares.T, weighted.sum(axis=1, keepdims=True) + 1e-9
        slopes = slopes - overlap / mass * (parents @ residuals)[:, None]
        novelty = np.maximum(total - np.square(overlap) / mass, 0) + 1e-3 * total + 1e-9
        return np.asarray(np.square(slopes) / novelty / scale)


class TermSearch:
    def __init__(self, data: Dataset, products: bool, run: Run) -> None:
        self._data, self._products, self._run = data, products, run
        classes = len(data.schema.classes)
        self._outputs = range(classes) if classes > 2 else [max(classes - 1, 0)]
        self._constants = constants(classes)

    def best(self, most: int) -> list[Slot]:
        """At most that many terms, with the constants first."""
        data, run, fixed = self._data, self._run, len(self._constants)
        fit = Fit(self._constants, data, run)
        inputs = self._promising_inputs(fit)
        stock = Stock.of([factor for index in inputs for factor in plain_factors(data, index)], data, run)
        grouped = [index for index in inputs if len(data.schema[index].values) > 3]
        per_round = max(TERMS_PER_ROUND, most // (ROUNDS - 2))
        for done in range(ROUNDS if stock.factors else 0):
            run.progress(done / ROUNDS)
            slots = fit.design.slots
            pool = StandardTerms(list(dict.fromkeys([*slots, *self._screened(stock, grouped, fit)])), data)
            run.check()
            hessian, pull = fit.quadratic(pool)
            room = min(most, len(slots) + per_round)
            chosen = stepwise(hessian, pull, self._prices(pool, fit), len(slots), fixed, room)
            if chosen == list(range(len(slots))):
                break
            start = np.asarray(np.linalg.solve(hessian[np.ix_(chosen, chosen)], pull[chosen]), np.float64)
            fit = Fit([pool.slots[place] for place in chosen], data, run, start)
        return fit.design.slots

    def _promising_inputs(self, fit: Fit) -> Sequence[int]:
        data, inputs = self._data, self._data.schema.inputs
        if len(inputs) <= MOST_INPUTS:
            return inputs
        ones, residuals, curvatures = np.ones((1, len(data))), fit.residuals, fit.curvatures

        def promise(index: int) -> float:
            stock = Stock.of(plain_factors(data, index), data, self._run)
            gains = [stock.gains_alone(ones, residuals[output], curvatures[output]) for output in self._outputs]
            return float(np.max(gains - stock.prices, initial=-np.inf))

        return sorted(sorted(inputs, key=promise, reverse=True)[:MOST_INPUTS])

    def _screened(self, stock: Stock, grouped: Sequence[int], fit: Fit) -> list[Slot]:
        """The terms that seem to earn most, in an order that does not depend on rounding."""
        data, design = self._data, fit.design
        singles: list[tuple[float, Slot]] = []
        products: list[tuple[float, Slot]] = []
        for output in self._outputs:
            self._run.check()
            residuals, curvatures = fit.residuals[output], fit.curvatures[output] + 1e-9
            own = (design.outputs == output) & ~design.is_constant
            basis = np.vstack([np.ones(len(data)), design.values[own]])
            used = [factor for slot in design.slots if slot.output == output for factor in slot.product]
            parents = Stock.of(list(dict.fromkeys(used)), data, self._run)
            groups = [group for index in grouped for group in label_groups(data, index, residuals)]
            for offered in (stock, Stock.of(groups, data, self._run)):
                gains = offered.gains_alone(basis, residuals, curvatures) - offered.prices
                for place in _best_of_each_input(gains, offered.inputs, PER_INPUT):
                    singles.append((gains[place], Slot((offered.factors[place],), output)))
                if not self._products:
                    continue
                by_parent = offered.gains_times(parents.values, residuals, curvatures) - offered.prices
                for parent, gains in zip(parents.factors, by_parent, strict=True):
                    self._run.check()
                    gains[offered.inputs == parent.attribute] = -np.inf
                    for place in _best_of_each_input(gains, offered.inputs, 1)[:4]:
                        products.append((gains[place], Slot(_product(parent, offered.factors[place]), output)))
        self._run.check()
        return sorted([*_best(singles, SINGLES_PER_ROUND), *_best(products, PRODUCTS_PER_ROUND)], key=repr)

    def _prices(self, pool: StandardTerms, fit: Fit) -> Floats:
        crowding = CROWD_PRICE * max(np.log(len(self._data.schema.inputs) / FEW_INPUTS), 0)
        prices = np.array([_price(slot.product) + crowding for slot in pool.slots])
        if not self._data.schema.classes:
            # Where the errors are larger than elsewhere, a term can earn more by luck.
            squares = np.square(pool.values)
            luck = squares @ (np.square(fit.residuals[0]) / self._data.weights) / (squares @ fit.curvatures[0] + 1e-9)
            prices *= np.maximum(luck, 1)
        prices[pool.rows_reached < LEAST_ROWS] = np.inf
        return prices


def constants(classes: int) -> list[Slot]:
    """The first class needs none, since only the differences between the scores count."""
    return [Slot((), output) for output in range(1, classes)] if classes else [Slot((), 0)]


def _own_price(factor: Factor) -> float:
    if isinstance(factor, Ramp):
        return 0.0 if factor.side == "both" else KNOT_PRICE
    return KNOT_PRICE if factor.labels is None else LABEL_PRICE * max(len(factor.labels) - 1, 0)


def _price(product: Product) -> float:
    price = PLAIN_PRICE + PRODUCT_PRICE if len(product) > 1 else PLAIN_PRICE
    return price + sum(map(_own_price, product))


def _product(one: Factor, other: Factor) -> Product:
    """Numbers come before conditions."""
    return tuple(sorted([one, other], key=lambda factor: (isinstance(factor, Condition), factor.attribute)))


def _best_of_each_input(gains: Floats, inputs: Array, count: int) -> list[int]:
    """The places of those that earn anything, the best first."""
    order = np.lexsort((-gains.round(2), inputs))
    rank = np.arange(len(order)) - np.searchsorted(inputs[order], inputs[order])
    kept = order[(rank < count) & (gains[order] > 0)]
    return list(kept[np.argsort(-gains[kept].round(2), kind="stable")].tolist())


def _best(scored: list[tuple[float, Slot]], count: int) -> list[Slot]:
    return [slot for _, slot in sorted(scored, key=lambda pair: -round(float(pair[0]), 2))[:count]]
