"""A generalised additive model with a few pairs, fitted by boosting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Array, Dataset, Floats, KauriError, Learner, Option, Run
from algorithms.core.arrays import divided
from algorithms.core.blocks import Fold
from algorithms.core.loss_curve import LossesSoFar
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.pairs import best_pairs
from algorithms.meta.boosting.problem import MANY_CLASSES, Monotone, Problem, is_by_time, plain_folds, stopping_folds
from algorithms.meta.boosting.stopping import Patience, curve_of, grow_for, grow_while_gaining, held_out_losses
from algorithms.meta.boosting.term_bag import TermBag
from algorithms.meta.boosting.terms import AdditiveTerm, TermGrid, first_cells
from algorithms.meta.cross_fit import CrossFit
from algorithms.numerics.byte_bins import MOST_BINS, NULL_BIN

BAGS = 5
BINS_FOR_MANY_CLASSES = 64
PATIENCE = Patience(rounds=4, share=0.2, most_rounds=600)
MOST_VALUES = 5_000_000  # bins times outputs


@dataclass(frozen=True, kw_only=True)
class Additive(Learner):
    """Add up a curve for each input and for a few pairs. It is accurate and easy to read."""

    family = "Functions"
    reference = "Lou, Caruana, Gehrke and Hooker (2013), Accurate intelligible models with pairwise interactions"
    accepts = Accepts("both")

    pairs: Annotated[
        int, Option("The largest number of pairs of inputs that get their own term.", low=0, high=200, sweep=(0, 20))
    ] = 10
    monotone: Monotone = field(default_factory=dict)

    def _fit(self, data: Dataset, run: Run) -> AdditiveModel:
        model, _ = self._boost(data, stopping_folds(data, BAGS, run), run)
        return model

    def cross_fit(self, data: Dataset, folds: Sequence[Fold], run: Run) -> CrossFit:
        return CrossFit(*self._boost(data, folds, run))

    def _boost(self, data: Dataset, folds: Sequence[Fold], run: Run) -> tuple[AdditiveModel, Floats]:
        most_bins = MOST_BINS if len(data.schema.classes) <= MANY_CLASSES else BINS_FOR_MANY_CLASSES
        problem = Problem.of(data, self.monotone, most_bins, run)
        if problem.bins.sizes.sum() * problem.loss.outputs > MOST_VALUES:
            raise KauriError("Additive cannot make curves for so many inputs and classes. Put SelectBest before it.")
        patience = PATIENCE._replace(most_rounds=round(PATIENCE.most_rounds / problem.haste))
        bags = _new_bags(problem, folds, run)
        stages: list[tuple[list[TermGrid], int]] = []  # the terms that join, and the rounds that follow

        def publish() -> None:
            if run.is_watched:
                run.publish(LossesSoFar((curve_of(bags, "", 0),), bool(data.schema.classes)))

        def grow(grids: list[TermGrid], part: Run) -> None:
            """A stage that does not help is taken back."""
            if not grids:
                return
            before = [bag.copy() for bag in bags]
            for bag in bags:
                part.check()
                bag.add_terms(grids)
            helped = grow_while_gaining(bags, patience, part, publish) > 0
            if helped and stages:  # pairs keep all their rounds, so one lucky round must not let them in
                helped = held_out_losses(bags)[-1] < held_out_losses(before)[-1]
            if helped:
                stages.append((grids, len(bags[0].training_losses) - len(before[0].training_losses)))
            else:
                bags[:] = before

        singles = [TermGrid.single(problem.bins, column) for column in range(len(problem.bins))]
        grow(singles, run.part(0.5))
        if singles and not stages:  # inputs that tell nothing alone may still act together, so their curves stay, flat
            stages.append((singles, 0))
            for bag in bags:
                bag.add_terms(singles)
        if self.pairs:
            start, curves = _averaged(problem, bags, run)
            sums = np.zeros((len(data), problem.loss.outputs))
            for term in curves:
                run.check()
                sums += term.values[term.grid.cells(problem.by_column)]
            grow(best_pairs(problem, curves, start + sums, self.pairs, run.part(0.1)), run.part(0.4))
        held_out = np.concatenate([bag.scores[len(bag.fold.training) :] for bag in bags])
        curve = curve_of(bags, "", sum(rounds for _, rounds in stages))
        if is_by_time(data):
            bags = _regrown(problem, stages, run.part(0))
        start, terms = _averaged(problem, bags, run)
        strongest = tuple(sorted((term for term in terms if term.values.any()), key=lambda term: -term.strength))
        model = AdditiveModel(data.schema, problem.bins, problem.loss, start, (curve,), strongest, _ends(data, problem))
        return model, problem.loss.answers(held_out)


def _new_bags(problem: Problem, folds: Sequence[Fold], run: Run) -> list[TermBag]:
    return run.part(0).for_rows(problem.rows).map(lambda fold, _: TermBag(problem, fold), folds)


def _regrown(problem: Problem, stages: Sequence[tuple[list[TermGrid], int]], run: Run) -> list[TermBag]:
    bags = _new_bags(problem, plain_folds(problem.rows, BAGS), run)
    for grids, rounds in stages:
        for bag in bags:
            run.check()
            bag.add_terms(grids)
        grow_for(bags, rounds, run, run.check)
    return bags


def _averaged(problem: Problem, bags: Sequence[TermBag], run: Run) -> tuple[Floats, list[AdditiveTerm]]:
    """The score of the average row, and the terms around it. Their errors are the jackknife's, over the bags."""
    grids, firsts = bags[0].grids, first_cells(bags[0].grids)
    by_bag = np.array([bag.values.T for bag in bags])
    tables = [by_bag[:, firsts[term] : firsts[term + 1]] for term in range(len(grids))]
    weights: list[Array] = []
    for grid, table in zip(grids, tables, strict=True):
        run.check()
        weights.append(np.bincount(grid.cells(problem.by_column), problem.weights, grid.size))
        if len(grid.columns) == 2:
            _hand_over_to_curves(grid, table, weights[-1], tables)
    start, terms = np.mean([bag.start for bag in bags], axis=0), []
    for grid, table, weight in zip(grids, tables, weights, strict=True):
        run.check()
        means = np.einsum("bco,c->bo", table, weight / weight.sum())
        start += means.mean(axis=0)
        centred = table - means[:, None]
        values = centred.mean(axis=0)
        if len(grid.columns) == 1 and not weight[NULL_BIN]:
            values[NULL_BIN] = 0  # a missing value that training never met counts as the average
        terms.append(AdditiveTerm(grid, values, np.sqrt(len(bags) - 1) * centred.std(axis=0), weight))
    return start, terms


def _hand_over_to_curves(grid: TermGrid, table: Floats, weight: Floats, curves: Sequence[Floats]) -> None:
    """What one input does alone belongs to its curve, so that a pair shows only what the two do together."""
    square, mass = table.reshape(len(table), *grid.shape, -1), weight.reshape(grid.shape)
    for _ in range(5):
        for side, column in enumerate(grid.columns):
            shares = divided(mass, mass.sum(axis=1 - side, keepdims=True), 0.0)
            means = (square * shares[:, :, None]).sum(axis=2 - side, keepdims=True)
            square = square - means
            curves[column][:] += means.squeeze(2 - side)[:, grid.places[side]]
    for side in range(2):  # as for a curve, a missing value that training never met adds nothing
        if not mass.take(0, axis=side).any():
            np.moveaxis(square, side + 1, 0)[0] = 0
    table[:] = square.reshape(table.shape)


def _ends(data: Dataset, problem: Problem) -> Floats:
    ends = np.zeros((len(problem.bins), 2))
    for column in np.flatnonzero(~problem.bins.is_nominal):
        values = data.columns[problem.bins.attributes[column]]
        ends[column] = np.nanmin(values), np.nanmax(values)
    return ends
