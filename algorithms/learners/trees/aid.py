from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, KauriError, Option, OptionError, Run, Schema, stats, wording
from algorithms.learners.trees.cautions import warn_of
from algorithms.learners.trees.growers.binary import Binary, BinaryGrower
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.stops import (
    MinGain,
    MinLeaf,
    OptionalMaxDepth,
    RareMinSplit,
    StopAlpha,
    Stops,
    best_first,
)
from algorithms.learners.trees.growers.tree_learner import Ordinal, TreeLearner
from algorithms.learners.trees.structure.split_statistics import ORDER, SplitStatistics
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class AID(TreeLearner):
    """Divide the rows into segments that explain one or more numeric targets, best split first."""

    reference = "Morgan and Sonquist (1963), Problems in the Analysis of Survey Data, and a Proposal"
    accepts = Accepts("number")

    max_leaves: Annotated[int, Option("Stop at this many segments.", low=1, sweep=(2, 40))] = 10
    min_explained: Annotated[
        float,
        Option(
            "A split must explain at least this share of the root's deviance (its sum of squared errors).",
            low=0,
            high=1,
            sweep=(0, 0.05),
        ),
    ] = 0.006
    also: Annotated[
        Sequence[str], Option("More numeric targets. They are not used as inputs.", names_attributes=True)
    ] = ()
    standardize: Annotated[
        bool, Option("Divide each target by its standard deviation, so that all targets count equally.")
    ] = False
    min_leaf: MinLeaf = 1
    ordinal: Ordinal = ()
    max_depth: OptionalMaxDepth = None
    min_split: RareMinSplit = 0
    min_gain: MinGain = 0.0
    stop_alpha: StopAlpha = None

    @property
    def further_targets(self) -> Sequence[str]:
        return self.also

    def growth(self, data: Dataset, run: Run) -> Growth:
        data = without_own_labels(data, run)
        also = self._further_targets(data.schema)
        rows = _with_all_targets(data, also, run)
        warn_of(rows, run)
        spreads = [
            stats.mean_and_deviation(rows.columns[i], rows.weights)[1] for i in (rows.schema.require_target(), *also)
        ]
        method = Binary(
            impurity="variance",
            stops=Stops.of(self),
            min_leaf=self.min_leaf,
            min_risk=self.min_explained * (1 - 1e-9),
            min_score=self.min_explained * (1 - 1e-9),
            null_is_label=True,
            ordinal=self.ordinal_inputs(self.ordinal, rows.schema),
            also=also,
            units=np.array([spread or 1.0 for spread in spreads]) if self.standardize else None,
        )
        full, gains = BinaryGrower(method, rows, run.part(0.4)).grow("AID tree", run.part(0.6))
        stopped = method.stops.apply(full, gains)
        model, gains = stopped.model, gains[stopped.nodes]

        deviance, is_leaf = model.impurity(), model.tree.attribute == LEAF
        explained = np.where(is_leaf, 0, gains * deviance / (deviance[0] or 1))
        turns = best_first(model.tree, explained, is_leaf, self.max_leaves)
        cumulative = np.cumsum(np.bincount(turns, explained))
        names = ORDER, "M²" if also else "η²", "Share of all", "Cumulative"
        model = replace(
            model,
            statistics=SplitStatistics(names, np.column_stack([turns, gains, explained, cumulative[turns]])),
            footer=f"Share of the deviance explained: {wording.percent(cumulative[-1])}",
        )
        too_little = f"No split explains min_explained={self.min_explained} of the root's deviance."
        return Growth.unpruned_tree(model, rows, method.contest, lambda node: stopped.why_leaf(node) or too_little)

    def _further_targets(self, schema: Schema) -> list[int]:
        indices = [index for index in dict.fromkeys(map(schema.index, self.also)) if index != schema.target_index]
        for index in indices:
            if schema[index].kind != "numeric" or schema[index].identifier:
                raise OptionError(
                    f"AID: the targets in also must be numeric, but {wording.quoted(schema[index].name)} is not.",
                    "also",
                )
        return indices


def _with_all_targets(data: Dataset, also: Sequence[int], run: Run) -> Dataset:
    complete = np.all([data.labelled(), *map(data.known, also)], axis=0)
    names = wording.listing(data.schema[index].name for index in also if not data.known(index).all())
    if not complete.any():
        raise KauriError(f"There is nothing to learn from: no row has a value for every target. Check {names}.")
    if not complete.all():
        run.warn(
            f"Left out: {wording.count(int((~complete).sum()), 'row')} with a missing value in {names}, named in also."
        )
    return data.take(complete)
