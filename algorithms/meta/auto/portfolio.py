"""Which learners Auto tries. The list depends on the data's size alone, never on the clock."""

from typing import Literal

import numpy as np

from algorithms.core import Dataset, Floats, Learner
from algorithms.learners.baselines.zero_r import ZeroR
from algorithms.learners.functions.logistic import Logistic
from algorithms.learners.functions.mlp.learner import MLP
from algorithms.learners.functions.regression import LinearRegression
from algorithms.learners.functions.short_equation.learner import ShortEquation
from algorithms.learners.functions.svm.learner import SVM
from algorithms.learners.neighbours.knn import KNN
from algorithms.learners.rules.cubist.learner import Cubist
from algorithms.learners.trees.small_tree import SmallTree
from algorithms.meta.boosting.additive import Additive
from algorithms.meta.boosting.gradient import GradientBoosting
from algorithms.meta.ensembles.forest import RandomForest
from algorithms.meta.wrappers.log_target import LogTarget

Effort = Literal["quick", "normal", "thorough"]

# How much work one fit of a further candidate may be, in cells of the table that it passes over.
MOST_WORK: dict[Effort, float] = {"quick": 2e7, "normal": 3e8, "thorough": 1e10}
SKEW = 1.4
MOST_CLASSES_IN_EQUATION = 8  # with more, their constants leave too few terms


def portfolio(data: Dataset, effort: Effort) -> list[Learner]:
    """The likeliest winners come first, so that an early stop leaves a good model."""
    strong: list[Learner] = [
        ZeroR(),
        Additive(),
        GradientBoosting(leaves=16) if effort == "quick" else GradientBoosting(),
    ]
    affordable = [learner for learner, work in _further(data, effort) if work <= MOST_WORK[effort]]
    return [*strong, *affordable]


def readable_portfolio(data: Dataset) -> list[Learner]:
    """By its default options, none can have more than 20 parts."""
    learners: list[Learner] = [ZeroR(), SmallTree()]
    if len(data.schema.classes) <= MOST_CLASSES_IN_EQUATION:
        learners.append(ShortEquation())
    return learners


def _further(data: Dataset, effort: Effort) -> list[tuple[Learner, float]]:
    """Learners that err in other ways than boosting does, each with a rough count of its work."""
    schema, rows = data.schema, len(data)
    cells, outputs = rows * len(schema.inputs), max(len(schema.classes) - 1, 1)
    width = sum(len(schema[index].values) or 1 for index in schema.inputs)
    linear = Logistic() if schema.classes else LinearRegression()
    further: list[tuple[Learner, float]] = [(linear, rows * (width * outputs) ** 2 / 10)]
    for learner in readable_portfolio(data)[1:]:
        further.append((learner, 50 * cells if isinstance(learner, SmallTree) else 300 * cells * outputs))
    if effort == "quick":
        return further
    slower: list[tuple[Learner, float]] = [(MLP(), 2000 * rows * (width + outputs))]
    if not schema.classes:
        slower.append((Cubist(committees=5), 5 * rows * width**2 + 500 * cells))
    if not schema.classes and _is_skewed(data.target):
        slower += [(Additive(), 500 * cells), (GradientBoosting(leaves=16), 500 * cells)]
        slower = [(LogTarget(base=base), work) for base, work in slower]
    further += slower
    if effort == "thorough":
        further.append((RandomForest(min_leaf=1 if schema.classes else 3), 500 * cells * outputs))
        further += [(KNN(k=15, weighting="inverse"), rows * cells), (SVM(kernel="rbf"), 5 * rows * cells)]
        further += [(GradientBoosting(leaves=leaves, rate=0.03), 1000 * cells * outputs) for leaves in (8, 64)]
    return further


def _is_skewed(amounts: Floats) -> bool:
    """Whether the amounts are above 0 and reach much further up than down, as prices do."""
    low, middle, high = np.quantile(amounts, [0.02, 0.5, 0.98])
    return bool(amounts.min() > 0 and high - middle > SKEW * (middle - low))
