"""Training rows prepared once, from which any number of model trees are built."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Codes, Dataset, Floats, Ints, Run, shares, stats
from algorithms.learners.trees.model_trees.arrays import Design, Fits, Limits, Nodes, Places, Pruning
from algorithms.learners.trees.model_trees.encoding import MOST_RANKS, UNSEEN, Encoding
from algorithms.learners.trees.model_trees.equations import Equations, Terms
from algorithms.learners.trees.model_trees.grower import fit, grow, sort_columns
from algorithms.learners.trees.structure.tree import LEAF, ONE_PER_LABEL, Tree
from algorithms.numerics.cut_points import decimal_midpoint
from algorithms.numerics.linear_form import NUMBER

MOST_TERMS = 250  # the cost of a row grows with their square


def handicap(ranks: Codes) -> float:
    """Ordering by mean target flatters an attribute, the more so the more labels it has."""
    return 2.0 * max(int(np.count_nonzero(ranks != UNSEEN)) - 2, 0)


class Built(NamedTuple):
    """In units of the standardised target."""

    tree: Tree
    fits: Fits
    equations: Equations  # by node


class Builder:
    def __init__(self, data: Dataset, run: Run, *, linear: bool = True) -> None:
        self.data = data
        self.origin, deviation = stats.mean_and_deviation(data.target, data.weights)
        self.unit = deviation or 1.0
        self.target = (data.target - self.origin) / self.unit
        self.encoding = Encoding.of(data, self.target, run)
        numbers = {index: self.encoding.numbers(data, index) for index in data.schema.inputs}
        self._numbers = {index: column for index, column in numbers.items() if column.min() < column.max()}
        self._inputs = np.array(list(self._numbers), dtype=np.int32)
        self._handicaps = np.array([handicap(self.encoding.ranks[index]) for index in self._numbers], np.float64)
        self.terms = self._best_terms(MOST_TERMS if linear else 0, run)
        self._design = self._laid_out(run)

    def sorted_columns(self, run: Run) -> Ints:
        return sort_columns(list(self._numbers.values()), len(self.data), run)

    def build(
        self, order: Ints, target: Floats, limits: Limits, pruning: Pruning, run: Run, *, by_residuals: bool = False
    ) -> Built:
        """`order` comes from `sorted_columns` and is used up."""
        design = self._design._replace(target=target)
        cases = np.column_stack([target, design.weights])
        places = Places(np.arange(len(target), dtype=np.int64), cases, order, self._handicaps)
        grown = grow(places, limits, run.part(0.6), design if by_residuals else None)
        nodes, fits = fit(design, places.rows, grown, pruning, run.part(0.4))
        # The design holds indicators as 0 and 1, where the terms standardise them.
        indicators = self.terms.steps != NUMBER
        averages = fits.intercept + fits.coefficients @ (self.terms.means * indicators)
        coefficients = fits.coefficients * np.where(indicators, self.terms.deviations, 1)
        return Built(self._frozen(nodes, fits.weight), fits, Equations(self.terms, averages, coefficients))

    def _best_terms(self, most: int, run: Run) -> Terms:
        """Every number and indicator, or those that correlate most with the target."""
        portions, found = shares(self.data.weights), [np.empty((5, 0))]
        pulls = portions * self.target
        for index, column in self._numbers.items() if most else ():
            run.check()
            if self.data.schema[index].is_nominal:
                ranks = column.astype(np.int64)
                mean, pull = (np.cumsum(np.bincount(ranks, by)[:0:-1])[::-1] for by in (portions, pulls))
                deviation = np.sqrt(mean * np.cumsum(np.bincount(ranks, portions))[:-1])
                found.append(np.array([np.full(len(mean), index), range(len(mean)), mean, deviation, pull / deviation]))
            else:
                centre, spread = stats.mean_and_deviation(column, self.data.weights)
                if spread > 0:
                    found.append(np.c_[[index, NUMBER, centre, spread, ((column - centre) / spread * pulls).sum()]])
        attributes, steps, means, deviations, correlations = np.hstack(found)
        terms = Terms(self.encoding, attributes.astype(np.int32), steps.astype(np.int32), means, deviations)
        return terms.take(np.sort(np.argsort(-np.abs(correlations), kind="stable")[:most]))

    def _laid_out(self, run: Run) -> Design:
        terms = self.terms
        indices, firsts, columns = np.unique(terms.attributes, return_index=True, return_inverse=True)
        is_number = terms.steps[firsts] == NUMBER
        origins, units = terms.means[firsts] * is_number, np.where(is_number, terms.deviations[firsts], 1)
        table = np.empty((len(self.data), len(indices)))
        for block in run.part(0).blocks(len(table), 8192) if len(indices) else ():
            table[block] = (np.transpose([self._numbers[index][block] for index in indices]) - origins) / units
        return Design(table, columns, terms.steps.astype(np.float64), self.target, self.data.weights.copy())

    def _frozen(self, nodes: Nodes, weights: Floats) -> Tree:
        """A null takes the branch of its fill value."""
        count = len(weights)
        attribute, upper = np.full(count, LEAF, np.int32), np.full(count, np.inf)
        label_start, null_branch = np.full(count, ONE_PER_LABEL, np.int32), np.zeros(count, np.int32)
        maps: list[Codes] = [np.empty(0, np.int32)]
        for column in np.unique(nodes.column[nodes.column != LEAF]):
            tests, index = np.flatnonzero(nodes.column == column), int(self._inputs[column])
            numbers, ranks, fill = self._numbers[index], self.encoding.ranks[index], self.encoding.fills[index]
            cuts = np.array(list(map(decimal_midpoint, numbers[nodes.below[tests]], numbers[nodes.above[tests]])))
            attribute[tests], null_branch[tests] = index, (ranks[int(fill)] if len(ranks) else fill) > cuts
            if len(ranks):
                # A branch names only the labels that can arrive, unless so many maps would be too large.
                reach = _rank_ranges(nodes, tests, cuts) if len(ranks) <= MOST_RANKS else (0 * cuts, cuts + np.inf)
                kinds, which = np.unique([np.floor(cuts), *reach], axis=1, return_inverse=True)
                steps, lowest, highest = kinds[:, :, None]
                label_start[tests] = sum(map(len, maps)) + which.ravel() * len(ranks)
                branch = np.where((ranks >= lowest) & (ranks <= highest), ranks > steps, -1)
                maps.append(branch.astype(np.int32).ravel())
            else:
                upper[nodes.first_child[tests]] = cuts
        branches = 2 * (attribute != LEAF).astype(np.int32)
        return Tree(attribute, branches, upper, label_start, np.concatenate(maps), null_branch, weights[:, None])


def _rank_ranges(nodes: Nodes, tests: Ints, cuts: Floats) -> tuple[Floats, Floats]:
    """For all the tests of one nominal attribute, the bounds that those above them put on its rank."""
    lowest, highest = np.zeros(len(nodes.column)), np.full(len(nodes.column), np.inf)
    own_cut = np.full(len(nodes.column), np.nan)
    own_cut[tests] = np.floor(cuts)
    level = np.zeros(1, np.int64)
    while len(level := level[nodes.column[level] != LEAF]):
        left = nodes.first_child[level]
        lowest[left], highest[left] = lowest[level], np.fmin(highest[level], own_cut[level])
        lowest[left + 1], highest[left + 1] = np.fmax(lowest[level], own_cut[level] + 1), highest[level]
        level = np.append(left, left + 1)
    return lowest[tests], highest[tests]
