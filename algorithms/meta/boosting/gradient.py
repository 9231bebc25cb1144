"""Gradient boosting: which trees to grow for the data, for how long, and how to mix them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, KauriError, Learner, Option, Run
from algorithms.core.blocks import Fold
from algorithms.core.loss_curve import LossCurve, LossesSoFar
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.boosting.grower import GrownTree, Shape
from algorithms.meta.boosting.problem import Monotone, Problem, is_by_time, plain_folds, stopping_folds
from algorithms.meta.boosting.stack import TreeStack
from algorithms.meta.boosting.stopping import Patience, curve_of, grow_for, grow_while_gaining
from algorithms.meta.boosting.tree_bag import TreeBag
from algorithms.meta.cross_fit import CrossFit, greedy_shares, tested_rows

BAGS = 5
MANY_ROWS = 100_000  # from here on, one bag is as good as several
MOST_WORK_TO_MIX = 1_000_000  # rows times inputs times outputs; larger data gets one size of tree
MOST_ROUNDS = 2000
MOST_VALUES = 40_000_000  # in the nodes of all the trees: 320 MB
OVERSHOOT = 1.15  # the mean of several bags overfits later than each one does
ROWS_PER_LEAF = 1500
LEAST_ROW_SHARE = 0.1
BINS = 128


class TreeRecipe(NamedTuple):
    shape: Shape
    rate: float

    @property
    def name(self) -> str:
        return f"{self.shape.leaves} leaves, rate {self.rate:g}"


SMALL_TREES = TreeRecipe(Shape(leaves=4, cuts_tried=4), 0.15)
SMOOTH_TREES = TreeRecipe(Shape(leaves=32, min_rows=3.0, cuts_tried=2, shrinkage=10.0), 0.1)
SHARP_TREES = TreeRecipe(Shape(leaves=16, label_cost=0.7), 0.1)
LARGE_TREES = TreeRecipe(Shape(leaves=48, min_rows=10.0, column_share=0.75, cuts_tried=16, shrinkage=10.0), 0.1)


class _Sequence(NamedTuple):
    """What one recipe gave."""

    curve: LossCurve
    starts: list[Floats]  # by bag
    trees: list[list[GrownTree]]  # by bag and round


@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Learner):
    """Add up many small trees, each correcting the earlier ones. Often the most accurate."""

    family = "Ensembles"
    aliases = ("LogitBoost", "AdditiveRegression")
    reference = "Friedman (2001), Greedy function approximation: a gradient boosting machine"
    accepts = Accepts("both")

    rounds: Annotated[
        int | None,
        Option(
            "How many trees to add up. None stops when the loss on held-out rows no longer falls.",
            low=1,
            high=10_000,
            sweep=(1, 300),
        ),
    ] = None
    rate: Annotated[
        float | None,
        Option(
            "The learning rate: the share of each tree's correction that is used. None chooses it from the data.",
            above=0,
            high=1,
            sweep=(0.02, 0.5),
        ),
    ] = None
    leaves: Annotated[
        int | None,
        Option(
            "The largest number of leaves in a tree. None tries a few sizes and mixes the best.",
            low=2,
            high=256,
            sweep=(2, 64),
        ),
    ] = None
    bags: Annotated[
        int | None,
        Option(
            "How many models to average. Each leaves out a different part of the rows. None chooses it from the data.",
            low=1,
            high=20,
        ),
    ] = None
    monotone: Monotone = field(default_factory=dict)

    def _fit(self, data: Dataset, run: Run) -> BoostedTrees:
        problem = Problem.of(data, self.monotone, BINS, run)
        bags = self.bags or (BAGS if len(data) < MANY_ROWS else 1)
        if self.rounds is not None:
            folds = plain_folds(len(data), bags) if bags == 1 or is_by_time(data) else stopping_folds(data, bags, run)
        elif bags > 1:
            folds = stopping_folds(data, bags, run)
        else:
            folds = stopping_folds(data, 2 * BAGS if len(data) >= MANY_ROWS else BAGS, run)[-1:]
        model, _ = self._boost(data, problem, folds, run)
        return model

    def cross_fit(self, data: Dataset, folds: Sequence[Fold], run: Run) -> CrossFit:
        return CrossFit(*self._boost(data, Problem.of(data, self.monotone, BINS, run), folds, run))

    def _boost(self, data: Dataset, problem: Problem, folds: Sequence[Fold], run: Run) -> tuple[BoostedTrees, Floats]:
        recipes = self._recipes(problem)
        lacks_rows = is_by_time(data) or (len(folds) == 1 and len(data) < MANY_ROWS)
        refits = self.rounds is None and lacks_rows
        portion = (0.5 if refits else 1.0) / len(recipes)
        sequences: list[_Sequence] = []
        for place, recipe in enumerate(recipes):
            earlier = tuple(sequence.curve for sequence in sequences)
            sequences.append(_grow(problem, folds, recipe, self.rounds, earlier, run.item(place, portion)))
        held_out = [_held_out_scores(problem, folds, sequence, run.part(0)) for sequence in sequences]
        tested = tested_rows(folds)
        target, weights = problem.target[tested], problem.weights[tested]
        shares = greedy_shares(held_out, lambda scores: problem.loss.total(scores, target, weights), run)
        if refits:
            whole = plain_folds(len(data), len(folds))
            for place in np.flatnonzero(shares).tolist():
                curve, part = sequences[place].curve, run.item(place, portion, quiet=True)
                sequences[place] = _grow(problem, whole, recipes[place], curve.kept, (), part)._replace(curve=curve)
        return _mixed(data, problem, sequences, shares), problem.loss.answers(np.tensordot(shares, held_out, 1))

    def _recipes(self, problem: Problem) -> list[TreeRecipe]:
        if self.leaves is not None:
            recipes = [TreeRecipe(SHARP_TREES.shape._replace(leaves=self.leaves), SHARP_TREES.rate)]
        elif self.rounds is not None:
            recipes = [SHARP_TREES]
        elif problem.by_column.size * problem.loss.outputs <= MOST_WORK_TO_MIX:
            recipes = [SMALL_TREES, SHARP_TREES, SMOOTH_TREES]
        else:
            recipes = [LARGE_TREES if problem.rows > 10_000 else SHARP_TREES]
        return [TreeRecipe(_suited(recipe.shape, problem), self.rate or recipe.rate) for recipe in recipes]


def _suited(shape: Shape, problem: Problem) -> Shape:
    """Of very many rows, a smaller sample finds the same splits. The leaves' values still come from all rows."""
    enough = max(ROWS_PER_LEAF * shape.leaves / problem.rows, LEAST_ROW_SHARE)
    return shape._replace(row_share=min(shape.row_share, enough), penalty=shape.penalty / problem.haste)


def _grow(
    problem: Problem,
    folds: Sequence[Fold],
    recipe: TreeRecipe,
    rounds: int | None,
    earlier: tuple[LossCurve, ...],
    run: Run,
) -> _Sequence:
    """For that many rounds, or else while the held-out rows gain."""
    most_rounds = MOST_VALUES // (len(folds) * 2 * recipe.shape.leaves * (problem.loss.outputs + 6))
    if rounds is not None and rounds > most_rounds + 1:
        raise KauriError(
            f"These trees would not fit in memory. Use at most {most_rounds:,} rounds, or fewer leaves or bags."
        )
    bags = [TreeBag(problem, fold, recipe.shape, recipe.rate, run.item(place)) for place, fold in enumerate(folds)]

    def publish() -> None:
        grown = len(bags[0].trees)
        run.announce(f"round {grown:,} of trees with {recipe.shape.leaves} leaves")
        if run.is_watched:
            run.publish(LossesSoFar((*earlier, curve_of(bags, recipe.name, grown)), problem.loss.kind != "squared"))

    if not len(problem.bins):
        kept = 0
    elif rounds is not None:
        grow_for(bags, rounds, run, publish)
        kept = rounds
    else:
        patience = Patience(max(round(2 / recipe.rate), 10), 0.15, min(round(MOST_ROUNDS / problem.haste), most_rounds))
        best = grow_while_gaining(bags, patience, run, publish)
        kept = min(round(OVERSHOOT * best), len(bags[0].trees))
    run.progress(1)
    return _Sequence(curve_of(bags, recipe.name, kept), [bag.start for bag in bags], [bag.trees[:kept] for bag in bags])


def _held_out_scores(problem: Problem, folds: Sequence[Fold], sequence: _Sequence, run: Run) -> Floats:
    parts = []
    for fold, start, trees in zip(folds, sequence.starts, sequence.trees, strict=True):
        run.check()
        stack = TreeStack.of(trees, np.ones(len(trees)), problem.loss.outputs)
        parts.append(start + stack.sums(problem.by_column.take(fold.test, axis=1), run))
    return np.concatenate(parts)


def _mixed(data: Dataset, problem: Problem, sequences: Sequence[_Sequence], shares: Floats) -> BoostedTrees:
    trees: list[GrownTree] = []
    portions: list[float] = []
    curves, start = [], np.zeros(problem.loss.outputs)
    bags = len(sequences[int(shares.argmax())].starts)
    for sequence, share in zip(sequences, shares.tolist(), strict=True):
        curves.append(sequence.curve if share else replace(sequence.curve, kept=0))
        if share:
            start += share * np.mean(sequence.starts, axis=0)
            trees += [tree for bag in sequence.trees for tree in bag]
            portions += [share / bags] * (bags * sequence.curve.kept)
    stack = TreeStack.of(trees, np.array(portions), problem.loss.outputs)
    return BoostedTrees(data.schema, problem.bins, problem.loss, start, tuple(curves), stack, shares, bags)
