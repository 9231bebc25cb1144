from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Accepts, Bools, Dataset, Floats, Option, OptionError, Run, Schema, Task, shares, wording
from algorithms.core.blocks import Fold
from algorithms.core.errors import nearest
from algorithms.learners.trees.cautions import warn_of
from algorithms.learners.trees.growers.binary import Binary, BinaryGrower
from algorithms.learners.trees.growers.contest import GAIN_NAMES
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.stops import (
    MaxDepth,
    MaxLeaves,
    MinGain,
    MinLeaf,
    MinSplit,
    Purity,
    StopAlpha,
    Stopped,
    Stops,
)
from algorithms.learners.trees.growers.tree_learner import Ordinal, Ties, TreeLearner, settle_ties
from algorithms.learners.trees.pruning.complexity import Nesting, choose, prune_to, unseen_losses
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.learners.trees.structure.split_statistics import SplitStatistics
from algorithms.numerics.held_back import inner_folds, row_mask, set_aside
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class CART(TreeLearner):
    """A binary tree for a class or a number, with cost-complexity pruning."""

    aliases = ("SimpleCart", "rpart")
    reference = "Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees"
    accepts = Accepts("both")

    criterion: Annotated[
        Literal["gini", "entropy"],
        Option("How impurity is measured for a class. For a numeric target, the variance is always used."),
    ] = "gini"
    complexity: Annotated[
        float,
        Option(
            "The penalty for each leaf, as a share of the root's error. A higher value gives a smaller tree.",
            low=0,
            high=1,
            sweep=(0, 0.1),
        ),
    ] = 0.01
    min_split: MinSplit = 20
    min_leaf: MinLeaf = 7
    max_depth: MaxDepth = 30
    pruning: Annotated[
        Literal["cv", "validation", "none"],
        Option(
            'Prune further by cross-validation ("cv") or on a third of the rows ("validation"). With "none", '
            "only complexity prunes."
        ),
    ] = "cv"
    se: Annotated[
        float,
        Option(
            "Choose the smallest tree whose error is within this many standard errors of the lowest error.",
            low=0,
            advanced=True,
        ),
    ] = 0.0
    folds: Annotated[
        int, Option("The number of folds in the cross-validation for pruning.", low=2, high=1000, advanced=True)
    ] = 10
    surrogates: Annotated[
        int,
        Option(
            "The number of surrogate splits, which replace a split when a row's value is missing.",
            low=0,
            high=100,
            advanced=True,
        ),
    ] = 5
    priors: Annotated[
        Mapping[str, float],
        Option(
            "The class shares to assume, as {class: share}. The other classes share the rest.", above=0, advanced=True
        ),
    ] = field(default_factory=dict)
    costs: Annotated[
        Mapping[tuple[str, str], float],
        Option(
            "The costs of errors, as {(actual, predicted): cost}. Other errors cost 1.", low=0, high=1e12, advanced=True
        ),
    ] = field(default_factory=dict)
    ordinal: Ordinal = ()
    ties: Ties = "first"
    max_leaves: MaxLeaves = None
    min_gain: MinGain = 0.0
    purity: Purity = 1.0
    stop_alpha: StopAlpha = None

    def growth(self, data: Dataset, run: Run) -> Growth:
        data = without_own_labels(data, run)
        warn_of(data, run)
        aside = set_aside(data, run) if self.pruning == "validation" else np.zeros(len(data), np.bool_)
        rows, costs = data.take(~aside), self._cost_matrix(data.schema)
        method = self._method(rows, costs)
        grower = BinaryGrower(method, rows, run.part(0.1))
        folds = min(self.folds, len(rows)) if self.pruning == "cv" else 0

        def grow(part: Run, among: Bools | None, lean: bool = False) -> Stopped:
            full, gains = grower.grow("CART tree", part, among, lean)
            full = replace(full, statistics=SplitStatistics((GAIN_NAMES[method.impurity],), gains[:, None]))
            return method.stops.apply(replace(full, costs=costs) if isinstance(full, TreeModel) else full, gains)

        stopped = grow(run.part(0.9 / (folds + 1)), np.ones(len(rows), np.bool_) if folds else None)
        grown = stopped.model
        nesting = Nesting.of(grown, run)
        steps, losses, checking = nesting.steps(self.complexity), [], data.take(aside)
        checking_weight = float((rows if folds else checking).weights.sum())
        if len(steps) > 1 and folds:
            parts = inner_folds(rows, folds, run)
            checking_weight = sum(float(rows.weights[part.test].sum()) for part in parts)
            needs_no_surrogates = all(rows.known(i).all() and not rows.schema[i].is_nominal for i in rows.schema.inputs)

            def judge(fold: Fold, part: Run) -> Floats:
                tree = grow(part, row_mask(fold.training, len(rows)), needs_no_surrogates).model
                return unseen_losses(Nesting.of(tree, part), steps, rows.take(fold.test), grown, part.part(0))

            losses = run.part(0.9 * folds / (folds + 1)).map(judge, parts)
        elif len(steps) > 1 and len(checking):
            losses = [unseen_losses(nesting, steps, checking, grown, run.part(0))]
        curve = choose(nesting, steps, losses, checking_weight, "Cross-validation" if folds else "Validation", self.se)

        def why_leaf(node: int) -> str:
            hopeless = f"Its error is too small for a split to be worth its penalty at complexity={self.complexity}."
            return stopped.why_leaf(node) or (hopeless if nesting.risk[node] <= self.complexity else "")

        growth = prune_to(Growth.unpruned_tree(grown, rows, method.contest, why_leaf), nesting, curve)
        return settle_ties(growth, self.ties, run).checked_on(checking)

    def _method(self, rows: Dataset, costs: Floats | None) -> Binary:
        # No subtree can pay for its leaves where a node's whole risk is below the price of one.
        errors = None if costs is None else costs[~np.eye(len(costs), dtype=np.bool_)]
        cheapest_error = 1.0 if errors is None or not errors.any() else errors.min() / errors.max()
        return Binary(
            impurity=self.criterion if rows.schema.classes else "variance",
            stops=Stops.of(self),
            min_leaf=self.min_leaf,
            min_risk=self.complexity * cheapest_error,
            surrogates=self.surrogates,
            ordinal=self.ordinal_inputs(self.ordinal, rows.schema),
            class_scale=self._class_scale(rows),
        )

    def _class_scale(self, rows: Dataset) -> Floats | None:
        if not self.priors:
            return None
        priors = np.zeros(len(rows.schema.classes))
        for name, prior in self.priors.items():
            priors[self._class_code(name, rows.schema, "priors")] = prior
        seen, unnamed = shares(rows.class_counts()), priors == 0
        if unnamed.any() and priors.sum() >= 1:
            raise OptionError("CART: priors must name every class, or add up to less than 1.", "priors")
        priors[unnamed] = shares(seen[unnamed]) * (1 - priors.sum()) if unnamed.any() else 0
        priors = shares(priors / priors.max() * (seen > 0))
        return np.divide(priors, seen, out=np.ones(len(seen)), where=seen > 0)

    def _cost_matrix(self, schema: Schema) -> Floats | None:
        if not self.costs:
            return None
        matrix = 1 - np.eye(len(schema.classes))
        for (actual, predicted), cost in self.costs.items():
            if actual == predicted and cost:
                raise OptionError(f"CART: a correct prediction of {wording.quoted(actual)} must cost 0.", "costs")
            matrix[self._class_code(actual, schema, "costs"), self._class_code(predicted, schema, "costs")] = cost
        return matrix

    @staticmethod
    def _class_code(name: str, schema: Schema, option: str) -> int:
        if name not in schema.classes:
            problem = f"{wording.quoted(name)}, which is not a class of {wording.quoted(schema.target.name)}."
            raise OptionError(f"CART: {option} names {problem}{nearest(name, schema.classes)}", option)
        return schema.classes.index(name)

    def tasks(self) -> frozenset[Task]:
        return frozenset(["class"]) if self.priors or self.costs else super().tasks()
