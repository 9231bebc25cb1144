"""Least squares in every node, from moments that are added up from the leaves.

Moments have a line for each term and then the target. `products` holds their centred sums, up to the diagonal.
"""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel
from algorithms.learners.trees.model_trees.arrays import Design, Fits, Moments, Nodes, Pruning

ROWS_PER_TERM = 3  # a small node tries only the terms that correlate most with its target
SHRINKAGE = 4.0  # the ridge over the share of noise: a prior deviation of 1/2 for a standardised coefficient
_LEAST_RIDGE = 1e-9
_EXACT = 1e-7  # an error this small against the root's deviation is no error


@kernel
def _read(design: Design, row: int, values: Floats) -> None:
    for term in range(len(design.columns)):
        value = design.table[row, design.columns[term]]
        values[term] = value if design.steps[term] < 0 else value > design.steps[term]
    values[-1] = design.target[row]


@kernel
def _absorb(moments: Moments, slot: int, weight: float, values: Floats) -> None:
    """Add a weight at these values, which are used up. Equal values leave a product of exactly 0."""
    means, before = moments.means[slot], moments.weights[slot]
    moments.weights[slot] += weight
    share = weight / moments.weights[slot]
    for line in range(len(values)):
        values[line] -= means[line]
        means[line] += share * values[line]
    for line in range(len(values)):
        products, factor = moments.products[slot, line], before * share * values[line]
        for other in range(line + 1):
            products[other] += factor * values[other]


@kernel
def _clear(moments: Moments, slot: int) -> None:
    moments.weights[slot] = 0.0
    moments.means[slot].fill(0.0)
    moments.products[slot].fill(0.0)


@kernel
def _sweep(table: Floats, pivot: int, sign: float) -> None:
    """Goodnight's operator: 1 takes a term into the equation, and -1 takes it out."""
    inverse, own = 1 / table[pivot, pivot], table[pivot]
    for line in range(len(table)):
        if line != pivot:
            cells, factor = table[line], table[line, pivot] * inverse
            for other in range(len(cells)):
                cells[other] -= factor * own[other]
            cells[pivot] = sign * factor
    for other in range(len(own)):
        own[other] *= sign * inverse
    own[pivot] = -inverse


@kernel
def _solve(products: Floats, terms: Ints, ridge: float, table: Floats) -> None:
    """On correlations: the last line gets the standardised coefficients, and then the share left unexplained."""
    for line in range(len(terms)):
        for other in range(line + 1):
            a, b = max(terms[line], terms[other]), min(terms[line], terms[other])
            table[line, other] = table[other, line] = products[a, b] / np.sqrt(products[a, a] * products[b, b])
    for line in range(len(terms) - 1):
        table[line, line] += ridge
    for line in range(len(terms) - 1):
        _sweep(table, line, 1.0)


@kernel
def _candidates(products: Floats, weight: float) -> tuple[Ints, int]:
    """The terms that a node tries and then the target; and how many terms vary in the node."""
    target = len(products) - 1
    strengths, terms, count, varying = np.empty(target), np.empty(target + 1, np.int64), 0, 0
    for term in range(target):
        varies = products[term, term] > 1e-100 and products[target, target] > 1e-100
        strengths[term] = products[target, term] ** 2 / products[term, term] if varies else -1.0
        varying += varies
    while count < min(target, weight // ROWS_PER_TERM):
        best = 0
        for term in range(target):
            if strengths[term] > strengths[best] * (1 + 1e-9):
                best = term
        if strengths[best] < 0:
            break
        terms[count], strengths[best] = best, -1.0
        count += 1
    terms[count] = target
    return terms[: count + 1], varying


@kernel
def _regress(products: Floats, weight: float, coefficients: Floats) -> tuple[float, int, float]:
    """Fill the coefficients, and return the squared error, the number of terms, and how strictly they were chosen."""
    coefficients.fill(0.0)
    (terms, varying), total = _candidates(products, weight), products[-1, -1]
    count = len(terms) - 1
    if not count:
        return total, 0, 1.0
    table, freedom = np.empty((count + 1, count + 1)), weight - count - 1
    _solve(products, terms, _LEAST_RIDGE, table)
    ridge = max(SHRINKAGE * table[count, count] / freedom, _LEAST_RIDGE)
    _solve(products, terms, ridge, table)
    # A term must lower the squared error by twice the noise, as in Mallows' Cp, and by more if it was found among many.
    strictness = max(1.0, np.log(varying / 2) / 2) + np.log(varying / count)
    price = max(2 * strictness * table[count, count] / freedom, _LEAST_RIDGE)
    while True:
        weakest, least = -1, price
        for line in range(count):  # a term in use has a negative diagonal
            if table[line, line] < 0 and -(table[count, line] ** 2) / table[line, line] <= least * (1 + 1e-6):
                weakest, least = line, -(table[count, line] ** 2) / table[line, line]
        if weakest < 0:
            break
        _sweep(table, weakest, -1.0)
    unexplained, kept = table[count, count], 0
    for line in range(count):
        if table[line, line] < 0:
            coefficients[terms[line]] = table[count, line] * np.sqrt(total / products[terms[line], terms[line]])
            unexplained -= ridge * table[count, line] ** 2
            kept += 1
    return max(unexplained, 0.0) * total, kept, strictness


@kernel
def _estimate(squares: float, weight: float, parameters: float, penalty: float) -> float:
    factor = (weight + penalty * parameters) / (weight - parameters) if weight > parameters + 1e-9 else 10.0
    return float(np.sqrt(squares / weight) * factor)


@kernel
def schedule(nodes: Nodes, order: Ints, slots: Ints) -> None:
    """Children before their parent, the larger one first and in its parent's slot, so that few slots are needed."""
    waiting = [0]
    for step in range(len(order) - 1, -1, -1):
        order[step] = node = waiting.pop()
        if nodes.column[node] >= 0:
            left = nodes.first_child[node]
            left_is_small = int(2 * nodes.end[left] < nodes.start[node] + nodes.end[node])
            large, small = left + left_is_small, left + 1 - left_is_small
            slots[large], slots[small] = slots[node], slots[node] + 1
            waiting.append(large)
            waiting.append(small)


@kernel
def _settle(nodes: Nodes, node: int, moments: Moments, slot: int, pruning: Pruning, fits: Fits, line: int) -> int:
    """Fit the node, prune it if that is no worse, and return the next free line of the coefficients."""
    weight, means, products = moments.weights[slot], moments.means[slot], moments.products[slot]
    is_leaf, coefficients = nodes.column[node] < 0, fits.coefficients[line]
    squares, terms, strictness = _regress(products, weight * (pruning.linear_leaves or not is_leaf), coefficients)
    parameters = 1.0 + terms * (strictness if pruning.linear_leaves else 1.0)
    intercept = means[-1]
    for term in range(len(coefficients)):
        intercept -= coefficients[term] * means[term]
    estimate = _estimate(squares, weight, parameters, pruning.penalty)
    fits.weight[node], fits.mean[node], fits.deviation[node] = weight, means[-1], np.sqrt(products[-1, -1] / weight)
    fits.intercept[node], fits.error[node], fits.estimate[node] = intercept, np.sqrt(squares / weight), estimate
    fits.subtree_squares[node], fits.subtree_parameters[node], fits.subtree_estimate[node] = squares, parameters, np.nan
    fits.line[node] = fits.first_line[node] = line
    if not is_leaf:
        left, right = nodes.first_child[node], nodes.first_child[node] + 1
        fits.first_line[node] = min(fits.first_line[left], fits.first_line[right])
        squares = fits.subtree_squares[left] + fits.subtree_squares[right]
        spent = fits.subtree_parameters[left] + fits.subtree_parameters[right] + 1
        fits.subtree_estimate[node] = _estimate(squares, weight, spent, pruning.penalty)
        if pruning.enabled and estimate <= fits.subtree_estimate[node] + _EXACT:
            # The subtree's lines are the latest, so they can be used again.
            nodes.column[node], fits.line[node] = -1, fits.first_line[node]
            for term in range(len(coefficients)):
                fits.coefficients[fits.line[node], term] = coefficients[term]
        else:
            fits.subtree_squares[node], fits.subtree_parameters[node] = squares, spent
    return int(fits.line[node] + 1)


@kernel
def fit_nodes(
    design: Design, rows: Ints, nodes: Nodes, plan: Ints, moments: Moments, pruning: Pruning, fits: Fits, at: Ints
) -> None:
    """Go on for a while from `at`: the step of the plan, the rows read of its leaf, and the free line.

    `plan` has the two lines that `schedule` fills.
    """
    values = np.empty(len(design.columns) + 1)
    budget = 20_000_000 // (len(values) ** 2 + 200) + 1
    while at[0] < plan.shape[1] and budget > 0:
        node = plan[0, at[0]]
        slot = plan[1, node]
        if nodes.column[node] >= 0:
            for line in range(len(values)):
                values[line] = moments.means[slot + 1, line]
                for other in range(line + 1):
                    moments.products[slot, line, other] += moments.products[slot + 1, line, other]
            _absorb(moments, slot, moments.weights[slot + 1], values)
            budget -= min(len(values), nodes.end[node] - nodes.start[node])
        else:
            if not at[1]:
                _clear(moments, slot)
            first = nodes.start[node] + at[1]
            last = min(nodes.end[node], first + budget)
            for row in rows[first:last]:
                _read(design, row, values)
                _absorb(moments, slot, design.weights[row], values)
            at[1] += last - first
            budget -= last - first
            if last < nodes.end[node]:
                return
        at[0], at[1], at[2] = at[0] + 1, 0, _settle(nodes, node, moments, slot, pruning, fits, at[2])


@kernel
def find_residuals(design: Design, rows: Ints, moments: Moments, cases: Floats) -> None:
    """Put what these rows' own equation leaves of their target, up to a constant, into the first column of `cases`."""
    values, coefficients = np.empty(len(design.columns) + 1), np.empty(len(design.columns))
    _clear(moments, 0)
    for place in range(0, len(rows), len(rows) // 5_000 + 1):  # a sample is enough to steer a split
        _read(design, rows[place], values)
        _absorb(moments, 0, design.weights[rows[place]], values)
    _regress(moments.products[0], moments.weights[0], coefficients)
    for place in range(len(rows)):
        _read(design, rows[place], values)
        cases[place, 0] = values[-1]
        for term in range(len(coefficients)):
            cases[place, 0] -= coefficients[term] * values[term]
