"""Several results side by side, with a paired test where their folds match."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Table, wording
from algorithms.core.arrays import divided
from algorithms.evaluation.costing import Bill, row_costs
from algorithms.evaluation.criteria import CRITERIA, Criterion, default_criterion
from algorithms.evaluation.policy import Policy, costs_of
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.significance import LEVEL, PairedTest, corrected_t_test, tested_per_trained
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.curves.entrants import Results

_ALWAYS_SHOWN = {"class": ("accuracy", "kappa", "auc"), "number": ("rmse", "mae", "correlation")}


def mismatch(one: Evaluation, other: Evaluation) -> str:
    """Why `other` cannot share a picture with `one`, to follow "it"; empty if it can."""
    ours, theirs = one.predictions, other.predictions
    if ours.target.name != theirs.target.name:
        return f"predicts {wording.quoted(theirs.target.name)}, not {wording.quoted(ours.target.name)}"
    if ours.classes != theirs.classes:
        return "has other classes" if ours.classes and theirs.classes else "takes the target as another kind"
    if len(ours) != len(theirs):
        return f"scored {wording.count(len(theirs), 'row')}, not the same {len(ours):,}"
    same = (np.array_equal(getattr(ours, part), getattr(theirs, part)) for part in ("row_numbers", "actual", "weights"))
    return "" if all(same) else "scored other rows"


def shared_costs(results: Results) -> Policy | None:
    """Those of the latest result that has any. All are charged by them."""
    policies = (costs_of(evaluation.model) for evaluation in reversed(list(results.values())))
    return next((policy for policy in policies if policy and not policy.is_plain), None)


def headline_costs(results: Results) -> Policy | None:
    """Results with costs are judged by them, until the user chooses a measure."""
    return None if any(each.measure for each in results.values()) else shared_costs(results)


def shared_criterion(results: Results) -> Criterion:
    """Their headline measure, or the usual one if that is undefined for any of them."""
    first, *others = results.values()
    if all(each.criterion is first.criterion for each in others):
        return first.criterion
    return default_criterion(first.measures.class_sizes)


def comparison(results: Results, costs: Policy | None = None) -> list[Exhibit]:
    """Each result is tested against the first, under these costs or else the shared ones."""
    names, evaluations, policy = list(results), list(results.values()), costs or headline_costs(results)
    first, criterion = evaluations[0], shared_criterion(results)
    measure = "cost per row" if policy else criterion.name
    is_percent = not policy and criterion.style == "percent"
    by_fold = [_fold_costs(each, policy) if policy else each.scores_by_fold(criterion.key) for each in evaluations]
    paired = [_same_folds(first, each) for each in evaluations]
    tests = [
        corrected_t_test(scores, by_fold[0], tested_per_trained(first.protocol)) if pairs and place else None
        for place, (scores, pairs) in enumerate(zip(by_fold, paired, strict=True))
    ]
    columns = [Column("Result", names), *_score_columns(evaluations, criterion, policy)]
    ways = [each.test_text(short=True) for each in evaluations]
    if len(set(ways)) > 1:
        columns.insert(1, Column("Test", ways))
    if not any(tests):
        return [Table("Comparison", columns, f"A paired test is not possible: {_unpaired(by_fold[0], measure)}.")]
    verdicts = ["reference", *(_verdict(test, not policy and criterion.higher_is_better) for test in tests[1:])]
    columns += [
        Column(
            "Difference",
            [_difference(t, is_percent) for t in tests],
            help=f"The difference in {measure}, with its 95% confidence interval.",
        ),
        Column(
            "p",
            [_p_text(test) for test in tests],
            help=(
                "The p-value of the corrected resampled t-test (two-sided). A small value means that the difference "
                "is unlikely to be due to chance."
            ),
        ),
        Column("Verdict", verdicts, key="verdict"),
    ]
    folds = np.count_nonzero(np.isfinite(by_fold[0]))
    note = (
        f"The {measure} on the same {folds:,} folds is tested against {wording.shorten(names[0], 40)} "
        f"(corrected paired t-test, {LEVEL})."
    )
    series = [
        Series(name, np.arange(1, len(scores) + 1), scores, "line_points", place, stroke=place)
        for place, (name, scores) in enumerate(zip(names, by_fold, strict=True))
        if paired[place]
    ]
    y = Axis(measure[0].upper() + measure[1:], style="percent" if is_percent else "number")
    return [Table("Comparison", columns, note), Chart("Fold by fold", Axis("Fold", style="whole"), y, series)]


def _same_folds(one: Evaluation, other: Evaluation) -> bool:
    ours, theirs = one.predictions.folds, other.predictions.folds
    if ours is None or theirs is None or not len(one.fold_scores) == len(other.fold_scores) > 1:
        return False
    return np.array_equal(ours, theirs)


def _unpaired(scores: Floats, measure: str) -> str:
    if len(scores) < 2:
        return "it needs cross-validation or the bootstrap"
    if np.isfinite(scores).sum() < 2:
        return f"the folds are too small to have their own {measure}. Use fewer folds"
    return "the folds differ. Run them with the same test options and seed"


def _fold_costs(evaluation: Evaluation, policy: Policy) -> Floats:
    predictions, folds = evaluation.predictions, len(evaluation.fold_scores)
    if predictions.folds is None or not folds:
        return np.empty(0)
    totals = np.bincount(predictions.folds, row_costs(predictions, policy) * predictions.weights, folds)
    return divided(totals, np.bincount(predictions.folds, predictions.weights, folds))


def _score_columns(evaluations: Sequence[Evaluation], headline: Criterion, policy: Policy | None) -> list[Column]:
    """What is tested comes first."""
    columns = [Column("Cost", [Bill.of(e.predictions, policy).total for e in evaluations], "number")] if policy else []
    for key in dict.fromkeys([headline.key, *_ALWAYS_SHOWN[evaluations[0].task]]):
        criterion, scores = CRITERIA[key], [each.score(key) for each in evaluations]
        columns.append(Column(criterion.title, scores, criterion.style, criterion.meaning))
    return columns


def _difference(test: PairedTest | None, is_percent: bool) -> str:
    if test is None:
        return ""
    if is_percent:
        return f"{100 * test.difference:+.1f} ± {100 * test.margin:.1f} points"
    return (
        f"{'+' if test.difference >= 0 else ''}{wording.number(test.difference, 3)} ± {wording.number(test.margin, 3)}"
    )


def _p_text(test: PairedTest | None) -> str:
    return "" if test is None else "< 0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"


def _verdict(test: PairedTest | None, higher_is_better: bool) -> str:
    if test is None:
        return "other folds: not tested"
    if not test.is_significant:
        return "no clear difference"
    return "▲ better" if (test.difference > 0) == higher_is_better else "▼ worse"
