import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Codes, Column, Dataset, Ints, Option, Run, stats, wording
from algorithms.learners.trees.cautions import warn_of
from algorithms.learners.trees.growers.contest import Contest
from algorithms.learners.trees.growers.grouping import Grouping, Predictor
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.stops import (
    MaxDepth,
    MaxLeaves,
    MinGain,
    MinLeaf,
    MinSplit,
    Purity,
    StopAlpha,
    Stops,
)
from algorithms.learners.trees.growers.tree_learner import Ordinal, Ties, TreeLearner, settle_ties
from algorithms.learners.trees.structure.model import TOLERANCE, AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.reshape import NodeTest, assemble
from algorithms.learners.trees.structure.split_statistics import SplitStatistics, p_column
from algorithms.learners.trees.structure.text import cuts_text
from algorithms.numerics.binning import Binning, bin_codes

MOST_LABELS = 10_000  # every pair of labels is tested, at every node


@dataclass(frozen=True, kw_only=True)
class CHAID(TreeLearner):
    """A tree that splits by significance tests, and merges the labels that do not differ.

    Numeric inputs are first divided into intervals.
    """

    reference = "Kass (1980), An Exploratory Technique for Investigating Large Quantities of Categorical Data"
    accepts = Accepts("both")

    max_depth: MaxDepth = 3
    alpha: Annotated[
        float, Option("The p-value of a split must be below this.", above=0, high=1, sweep=(0.001, 0.2))
    ] = 0.05
    merge_alpha: Annotated[
        float, Option("Two labels are merged if the p-value of their difference is above this.", above=0, high=1)
    ] = 0.05
    min_split: MinSplit = 30
    min_leaf: MinLeaf = 10
    bonferroni: Annotated[
        bool, Option("Bonferroni correction: multiply a split's p-value by the number of ways to form its groups.")
    ] = True
    ordinal: Ordinal = ()
    ties: Ties = "first"
    max_leaves: MaxLeaves = None
    min_gain: MinGain = 0.0
    purity: Purity = 1.0
    stop_alpha: StopAlpha = None

    def growth(self, data: Dataset, run: Run) -> Growth:
        warn_of(data, run)
        binning, stops = Binning.automatic(data, run.part(0.6)), Stops.of(self)
        predictors = self._predictors(data, binning, run)
        varied = [p for p in predictors if p.categories > 2 or not data.known(p.index).all()]
        full = _MergeSearch(self, varied, data, run.part(0.1)).grow(stops, cuts_text(binning), run.part(0.3))
        impurity, tree = full.impurity(), full.tree
        scale = tree.weight if data.schema.classes else impurity
        gains = np.divide(impurity - tree.of_children(impurity), scale, out=np.zeros(len(tree)), where=scale > 0)
        stopped = stops.apply(full, np.maximum(gains, 0))

        def contest(rows: Dataset, part: Run) -> Contest:
            return _MergeSearch(self, predictors, rows, part.part(0)).contest(part)

        def why_leaf(node: int) -> str:
            return stopped.why_leaf(node) or f"No split has a p below alpha={self.alpha}."

        return settle_ties(Growth.unpruned_tree(stopped.model, data, contest, why_leaf), self.ties, run)

    def _predictors(self, data: Dataset, binning: Binning, run: Run) -> list[Predictor]:
        ordinal, predictors = self.ordinal_inputs(self.ordinal, data.schema), []
        for index in data.schema.inputs:
            attribute, cuts = data.schema[index], binning.cuts_of(index)
            if cuts is not None:
                predictors.append(Predictor(index, len(cuts) + 2, True, cuts))
            elif np.count_nonzero(data.counts(index)) <= MOST_LABELS:
                predictors.append(Predictor(index, len(attribute.values) + 1, index in ordinal, None))
            else:
                run.warn(f"Left out: {wording.quoted(attribute.name)}. CHAID merges at most {MOST_LABELS:,} labels.")
        return predictors


class _MergeSearch:
    """Some rows, with every predictor as categories."""

    def __init__(self, learner: CHAID, predictors: list[Predictor], data: Dataset, run: Run) -> None:
        self._learner, self._data, self._predictors, self._weights = learner, data, predictors, data.weights.copy()
        columns = run.for_rows(len(data)).map(self._categorise, predictors)
        self._categories = np.array(columns, np.int32).reshape(len(predictors), len(data)).T.copy()
        self._starts = np.cumsum([0, *(predictor.categories for predictor in predictors)])
        self._statistic_name = "χ²" if data.schema.classes else "F"

    def grow(self, stops: Stops, footer: str, run: Run) -> AnyTree:
        data, schema = self._data, self._data.schema
        waiting, splits, summaries, figures = deque([(np.arange(len(data)), 0)]), list[NodeTest | None](), [], []
        done, depths = 0, min(stops.depth_limit, 10) + 1
        while waiting:
            rows, depth = waiting.popleft()
            target, weights = data.target[rows], data.weights[rows]
            if schema.classes:
                summaries.append(np.bincount(target, weights, len(schema.classes)))
            else:
                summaries.append(np.array([weights.sum(), *stats.mean_and_deviation(target, weights)]))
            is_open = depth < stops.depth_limit and weights.sum() > stops.min_split - TOLERANCE
            best = self._best(self._groupings(rows, run)) if is_open and target.min() < target.max() else None
            splits.append(best.split() if best else None)
            figures.append([best.statistic, best.freedom, best.log_p, best.log_adjusted] if best else [0.0] * 4)
            if best:
                taken = best.branch_of_category()[self._categories[rows, self._predictors.index(best.predictor)]]
                parts = np.split(
                    rows[np.argsort(taken.astype(np.int16), kind="stable")], np.cumsum(np.bincount(taken))[:-1]
                )
                waiting += [(part, depth + 1) for part in parts]
            done += len(rows)
            run.progress(done / (depths * len(data)))

        values, table = np.array(figures), np.array(summaries, dtype=np.float64)
        values[:, 2:] = np.exp(np.minimum(values[:, 2:], 0))
        names = (self._statistic_name, "df", "p", "adjusted p")[: 3 + self._learner.bonferroni]
        statistics = SplitStatistics(names, values[:, : len(names)].copy())
        if schema.classes:
            return TreeModel(schema, assemble(splits, table), "CHAID tree", footer=footer, statistics=statistics)
        counts, means, deviations = (column.copy() for column in np.hsplit(table, 3))
        tree = assemble(splits, counts)
        return NumberTree(schema, tree, "CHAID tree", means, deviations, footer=footer, statistics=statistics)

    def contest(self, run: Run) -> Contest:
        schema, every = self._data.schema, self._groupings(np.arange(len(self._data)), run)
        by_index = {grouping.predictor.index: grouping for grouping in every}
        groupings, best = [grouping for grouping in every if grouping.groups > 1], self._best(every)
        adjusted = np.array([grouping.log_adjusted for grouping in groupings])
        columns = [
            Column(self._statistic_name, [grouping.statistic for grouping in groupings], "number"),
            Column("df", [grouping.freedom for grouping in groupings], "whole", "Degrees of freedom."),
            p_column("p", np.array([grouping.log_p for grouping in groupings]), logs=True),
        ]
        if self._learner.bonferroni:
            meaning = "The p-value times the number of ways to merge the labels into this many groups."
            columns.append(p_column("Adjusted p", np.minimum(adjusted, 0), meaning, logs=True))

        return Contest(
            [grouping.split() for grouping in groupings],
            -adjusted,
            columns,
            best.predictor.index if best else None,
            f"The lowest {columns[-1].title.lower()} wins, if it is below alpha={self._learner.alpha}.",
            "entropy" if schema.classes else "variance",
            list(by_index),
            details=lambda index: by_index[index],
        )

    def _categorise(self, predictor: Predictor, _: Run) -> Codes:
        column = self._data.columns[predictor.index]
        codes = column if predictor.cuts is None else bin_codes(column, predictor.cuts)
        return np.where(codes < 0, np.int32(predictor.categories - 1), codes)

    def _groupings(self, rows: Ints, run: Run) -> list[Grouping]:
        from algorithms.learners.trees.growers.chaid_kernels import tabulate

        learner, classes, starts = self._learner, len(self._data.schema.classes), self._starts
        target = self._data.target[rows].astype(np.float64)
        if not classes:
            mean, deviation = stats.mean_and_deviation(target, self._weights[rows])
            target = (target / 2 - mean / 2) / (deviation / 2 or 1)
        sums = np.zeros((starts[-1], 1 + (classes or 2)))
        tabulate(self._categories, starts, rows, target, self._weights, not classes, sums)
        options = not classes, learner.merge_alpha, learner.min_leaf, learner.bonferroni
        lines = pairwise(starts.tolist())
        return [
            Grouping.of(p, sums[start:end], *options, run)
            for p, (start, end) in zip(self._predictors, lines, strict=True)
        ]

    def _best(self, groupings: list[Grouping]) -> Grouping | None:
        best, to_beat = None, math.log(self._learner.alpha)
        for grouping in groupings:
            if grouping.groups > 1 and grouping.log_adjusted < to_beat - 1e-10 * (1 - to_beat):
                best, to_beat = grouping, grouping.log_adjusted
        return best
