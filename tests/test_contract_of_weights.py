"""A row of weight 3 acts as three rows, and a row of weight 0 as none, for every learner and filter."""

from dataclasses import dataclass

import numpy as np
import pytest

from algorithms import C45, CART, KNN, RIPPER, SVM, NaiveBayes, RandomTree, REPTree, TreeRules, Vote, ZeroR
from tests.filters.test_contract_of_filters import FILTERS
from tests.support import mixed, quiet
from tests.test_contract import DEFAULTS

SIZE, NUMERIC_INPUTS = 0, (0, 2, 4)

COUNTS_ROWS = "C4.5 cuts a number only where enough rows know it, whatever they weigh."
INNER_FOLDS = "Its inner folds keep a weighted row whole, but would part the copies of a row."
SAMPLES = "It draws random samples, and the same seed draws others from a longer table."

# By the start of the notation.
EXEMPT = {
    "C45(": COUNTS_ROWS,
    "TreeRules(": COUNTS_ROWS,
    "Vote(members=[C45(": COUNTS_ROWS,
    "CART(": INNER_FOLDS,
    "REPTree(": f"{INNER_FOLDS} For a class it also cuts numbers as C4.5 does.",
    "RIPPER(": INNER_FOLDS,
    "Stacking(": INNER_FOLDS,
    "Calibrated(": INNER_FOLDS,
    "Tuned(": INNER_FOLDS,
    "SVM(": f"Its probabilities come from inner folds. {INNER_FOLDS}",
    "MLP(": f"{INNER_FOLDS} Its batches are drawn by rows too.",
    "Additive(": INNER_FOLDS,
    "Auto(": INNER_FOLDS,
    "GradientBoosting(": f"{INNER_FOLDS} {SAMPLES}",
    "Bagging(": SAMPLES,
    "RandomForest(": SAMPLES,
    "RandomTree(": "It takes its random numbers in batches whose size follows the number of rows.",
    "Resample(": SAMPLES,
    'Balance(method="under"': "It is asked for equal numbers of rows, and not for equal weights.",
    'Balance(method="over"': "It is asked for equal numbers of rows, and not for equal weights.",
    'Balance(method="smote"': SAMPLES,
    "AddNoise(": SAMPLES,
    "AddPrediction(": INNER_FOLDS,
    'SelectSubset(method="wrapper"': INNER_FOLDS,
    'Impute(method="model"': "Its models are C45 and CART.",
    "NumericToNominal(": "A row of weight 0 keeps its value as a label, or a saved file would lose that value.",
}

# Exempt learners, set so that the reason falls away.
WITHOUT_THE_REASON = [
    (CART(pruning="none"), "class"),
    (CART(pruning="none"), "number"),
    (REPTree(pruned=False), "number"),
    (RIPPER(pruned=False), "class"),
    (SVM(), "number"),
    (RandomTree(max_depth=3), "number"),
    (Vote(members=[NaiveBayes(), KNN(k=3)]), "class"),
]


def is_exempt(method):
    return repr(method).startswith(tuple(EXEMPT))


def weighted_and_repeated(data):
    """The row with the largest size has no weight, so that a range must leave it out."""
    weights = np.random.default_rng(0).integers(0, 4, len(data))
    weights[np.nanargmax(data.numbers(SIZE))] = 0
    return data.with_weights(weights), data.take(np.repeat(np.arange(len(data)), weights))


def assert_learns_alike(learner, data, new):
    weighted, repeated = (learner.fit(rows, quiet(jobs=1)) for rows in weighted_and_repeated(data))
    assert weighted.predict(new, quiet()).scores == pytest.approx(repeated.predict(new, quiet()).scores, abs=1e-6)


@pytest.mark.parametrize(
    ("learner", "task"),
    [(learner, task) for learner, task in DEFAULTS if not is_exempt(learner)] + WITHOUT_THE_REASON,
    ids=str,
)
def test_a_learner_takes_a_weight_as_repetition(learner, task):
    assert_learns_alike(learner, mixed(task, rows=60), mixed(task, rows=40, seed=1))


@pytest.mark.parametrize("learner", [C45(), TreeRules(), REPTree(pruned=False)], ids=str)
def test_the_grower_of_c45_takes_a_weight_as_repetition_on_labels(learner):
    assert_learns_alike(learner, mixed().without(NUMERIC_INPUTS), mixed(seed=1))


@pytest.mark.parametrize("step", [step for step in FILTERS if not is_exempt(step)], ids=str)
def test_a_filter_takes_a_weight_as_repetition(step):
    def outcome(rows):
        fitted, training = step.fit_settled(rows, quiet(jobs=1))
        new = fitted.apply(mixed(seed=1, nulls=0.3), quiet())
        totals = training.weights @ np.nan_to_num(training.matrix())
        return new.schema, np.concatenate([new.matrix().ravel(), totals, training.class_counts()])

    (schema, numbers), (expected_schema, expected) = map(outcome, weighted_and_repeated(mixed(rows=60)))
    assert schema == expected_schema
    assert numbers == pytest.approx(expected, abs=1e-6, rel=1e-9, nan_ok=True)


@dataclass(frozen=True, kw_only=True)
class BlindToWeights(ZeroR):
    def _fit(self, data, run):
        return super()._fit(data.with_weights(np.ones(len(data))), run)


def test_a_learner_that_ignores_weights_fails_the_contract():
    with pytest.raises(AssertionError):
        assert_learns_alike(BlindToWeights(), mixed("number"), mixed("number"))
