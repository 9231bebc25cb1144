"""Turn the leaves of a model tree into fewer and shorter rules."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Ints, Run, shares, stats
from algorithms.core.conditions import Condition
from algorithms.learners.rules.cubist.rule_set import RuleSet, bounds
from algorithms.learners.rules.rule import Rules
from algorithms.learners.trees.model_trees.equations import Equations


@dataclass
class _Draft:
    conditions: list[Condition]
    equation: Equations  # just its own
    parameters: int
    rows: Ints
    limits: tuple[float, float]
    answers: Floats  # for `rows`


class Simplifier:
    """Greedy steps, each taken only if the estimated absolute error of the whole set does not rise."""

    def __init__(self, filled: Dataset, target: Floats, run: Run) -> None:
        """`target` is what this member learns; the rules' figures are those of the data's own target."""
        self._data, self._target, self._run = filled, target, run
        self._signs = 0.0 if filled.target.min() >= 0 else -np.inf, 0.0 if filled.target.max() <= 0 else np.inf
        self._drafts: list[_Draft] = []
        # By row: the sum of the answers of the rules that it meets, their number, and how optimistic its error is.
        self._sums, self._counts, self._optimism = np.zeros((3, len(filled)))

    def add_leaf(self, conditions: list[Condition], rows: Ints, equation: Equations, parameters: int) -> None:
        draft = _Draft(conditions, equation, parameters, rows, self._limits(rows), np.empty(0))
        draft.answers = self._answers(draft, rows)
        self._drafts.append(draft)
        self._sums[rows], self._counts[rows], self._optimism[rows] = draft.answers, 1, self._factor(draft)

    def simplified(self) -> list[int]:
        """The leaves whose rules are kept."""
        for done, draft in enumerate(self._drafts):
            self._run.progress(done / len(self._drafts))
            self._widen(draft)
        cover = np.array([self._data.weights[draft.rows].sum() for draft in self._drafts])
        smallest_first = np.argsort(cover, kind="stable")
        return sorted(leaf for leaf in smallest_first.tolist() if not self._retire(self._drafts[leaf]))

    def rule_set(self, equations: Equations) -> RuleSet:
        """`equations` has a line for each leaf."""
        data, kept = self._data, self.simplified()
        figures = []
        for draft in (self._drafts[leaf] for leaf in kept):
            actual, weights = data.target[draft.rows], data.weights[draft.rows]
            draft.limits = self._limits(draft.rows)
            error = shares(weights) @ np.abs(self._answers(draft, draft.rows) - actual) * self._factor(draft)
            moments = stats.mean_and_deviation(actual, weights)
            figures.append([*moments, weights.sum(), error, actual.min(), actual.max(), *draft.limits])
        order = np.argsort(np.array(figures)[:, 0], kind="stable")
        table, leaves = np.array(figures)[order], np.array(kept)[order]
        means, deviations, cover, errors = table[:, :4].T.copy()
        antecedents = (self._drafts[leaf].conditions for leaf in leaves)
        rules = Rules.of(antecedents, means, cover, np.array([data.weights.sum()]), deviations)
        return RuleSet(rules, equations.take(leaves), table[:, 4:6].copy(), table[:, 6:].copy(), errors)

    def _widen(self, draft: _Draft) -> None:
        """Drop a condition if the rule does as well on the rows that it gains as their own rules are estimated to."""
        failing: list[Bools] = [~c.holds(self._data.columns[c.attribute]) for c in draft.conditions]
        failures = np.zeros(len(self._data), np.int16)
        for fails in failing:
            failures += fails
        while failing:
            near = np.flatnonzero(failures == 1)
            answers = self._answers(draft, near)
            present = np.abs(self._sums[near] / self._counts[near] - self._target[near]) * self._optimism[near]
            rises = self._data.weights[near] * (np.abs(answers - self._target[near]) - present)
            changes = [rises[fails[near]].sum() for fails in failing]
            best = int(np.argmin(changes))
            if changes[best] > 0:
                return
            gained = failing[best][near]
            draft.rows, draft.answers = np.append(draft.rows, near[gained]), np.append(draft.answers, answers[gained])
            self._sums[near[gained]] += answers[gained]
            self._counts[near[gained]] += 1
            failures -= failing.pop(best)
            del draft.conditions[best]

    def _retire(self, draft: _Draft) -> bool:
        """Drop the rule if others cover all its rows, and do no worse without it."""
        sums, counts, target = self._sums[draft.rows], self._counts[draft.rows], self._target[draft.rows]
        if counts.min() < 2:
            return False
        rises = np.abs((sums - draft.answers) / (counts - 1) - target) - np.abs(sums / counts - target)
        if (self._data.weights[draft.rows] * rises).sum() > 0:
            return False
        self._sums[draft.rows] -= draft.answers
        self._counts[draft.rows] -= 1
        return True

    def _answers(self, draft: _Draft, rows: Ints) -> Floats:
        answers = np.empty(len(rows))
        for block in self._run.part(0).blocks(len(rows), 16_384):
            answers[block] = draft.equation.answers(draft.equation.terms.values(self._data.take(rows[block])), 0)
        return np.clip(answers, *draft.limits)

    def _limits(self, rows: Ints) -> tuple[float, float]:
        return bounds(self._data.target[rows].min(), self._data.target[rows].max(), self._signs)

    def _factor(self, draft: _Draft) -> float:
        """Quinlan's (n + v) / (n − v), from an error on training rows to one on new rows."""
        weight = float(self._data.weights[draft.rows].sum())
        return (weight + draft.parameters) / max(weight - draft.parameters, 1)
