"""Find the pairs of inputs that act together, in what the curves have left unexplained (FAST; Lou and others, 2013)."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms.core import Floats, Ints, Run
from algorithms.meta.boosting.grower import noise_of
from algorithms.meta.boosting.problem import Problem
from algorithms.meta.boosting.term_bag import TermLayout, TermPace
from algorithms.meta.boosting.terms import AdditiveTerm, TermGrid, all_cells

MOST_INPUTS_PAIRED = 30
MOST_ROWS_SEARCHED = 50_000
PAIRS_AT_A_TIME = 20
STEPS = 24  # along each side of a pair's grid, at most


def best_pairs(problem: Problem, curves: Sequence[AdditiveTerm], scores: Floats, most: int, run: Run) -> list[TermGrid]:
    """Only those that gain more than the best of so many would by chance. Monotone inputs stay alone."""
    from algorithms.meta.boosting.term_kernels import propose

    free = [term for term in curves if not problem.direction[term.grid.columns[0]]]
    strongest = sorted(free, key=lambda term: -term.strength)[:MOST_INPUTS_PAIRED]
    places = {term.grid.columns[0]: _merged_bins(problem, term) for term in strongest}
    grids = [TermGrid(pair, (places[pair[0]], places[pair[1]])) for pair in combinations(sorted(places), 2)]
    if not grids:
        return []
    rows = np.arange(0, problem.rows, math.ceil(problem.rows / MOST_ROWS_SEARCHED))
    derivatives, by_column = np.empty((len(rows), problem.loss.outputs, 2)), problem.by_column.take(rows, axis=1)
    problem.loss.derive(scores[rows], problem.target[rows], problem.weights[rows], derivatives)
    noise = noise_of(derivatives)

    def gains_of(start: int, _: Run) -> Floats:
        some = grids[start : start + PAIRS_AT_A_TIME]
        _steps, by_output = propose(all_cells(some, by_column), derivatives, TermLayout.of(some, problem), TermPace())
        return np.asarray(by_output.max(axis=0))

    gains = np.concatenate(run.map(gains_of, range(0, len(grids), PAIRS_AT_A_TIME)))
    stumps = np.array([math.sqrt(grid.size) for grid in grids]) * len(grids) * problem.loss.outputs
    margin = gains - 2 * noise * np.log(stumps)
    return [grids[place] for place in np.argsort(-margin, kind="stable")[:most] if margin[place] > 0]


def _merged_bins(problem: Problem, term: AdditiveTerm) -> Ints:
    """Into steps of about equal weight. Labels are lined up by their own scores."""
    known = np.arange(1, term.grid.size)
    if problem.bins.is_nominal[term.grid.columns[0]]:
        lead = int((np.square(term.values).T @ term.weight).argmax())
        known = known[np.argsort(term.values[known, lead], kind="stable")]
    steps = np.arange(len(known))
    if len(known) > STEPS:
        weight = term.weight[known]
        steps = ((np.cumsum(weight) - weight / 2) * STEPS / weight.sum()).astype(np.int64)
    places = np.zeros(term.grid.size, np.int64)
    places[known] = 1 + np.unique(steps, return_inverse=True)[1]
    return places
