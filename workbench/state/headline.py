"""A result in a few figures, each with its caption."""

import math
from typing import NamedTuple

from algorithms.checks.finding import unlisted
from algorithms.core import wording
from algorithms.evaluation.costing import Bill, amount
from algorithms.evaluation.criteria import CRITERIA, Criterion
from algorithms.evaluation.policy import policy_of
from algorithms.evaluation.result import Evaluation
from algorithms.meta.ensembles.adaboost import BoostedModel
from algorithms.meta.wrappers.adding_ranges import ranged_part
from algorithms.meta.wrappers.calibrated_model import FAVOURS_COSTLY, FAVOURS_RARE
from algorithms.meta.wrappers.layers import calibrated_part
from workbench.state.results import Result
from workbench.views.curves.entrants import Results
from workbench.views.results.cautions import score_cautions
from workbench.views.results.comparison import headline_costs, shared_criterion

MOST_COMPARED = 4
MOST_BESIDE = 2
COST = "The total cost of the model's predictions on the tested rows. Lower is better."
CONSTANT_COST = "The total cost without a model, when every row gets the one class that costs least."

_COUNTED = {"leaves": ("leaf", "leaves"), "rules": ("rule", "rules"), "members": ("member", "members")}
_BESIDE = {"class": ("accuracy", "kappa", "auc"), "number": ("rmse", "mae", "correlation")}


class Figure(NamedTuple):
    value: str
    caption: str
    meaning: str = ""


def figures(result: Result) -> list[Figure]:
    facts = result.model.facts()
    sizes = [
        Figure(f"{facts[key]:,}", one if facts[key] == 1 else several)
        for key, (one, several) in _COUNTED.items()
        if isinstance(facts.get(key), int)
    ]
    evaluation = result.evaluation
    if evaluation is None:
        scored = [] if result.predictions is None else [Figure(f"{len(result.predictions):,}", "rows scored")]
        return [*scored, Figure(f"{result.model.origin.rows:,}", "training rows"), *sizes[:1]]
    shown = _scores(evaluation)
    if (ranged := ranged_part(result.model)) and (coverage := evaluation.predictions.coverage) is not None:
        meaning = "Coverage: the share of the tested rows whose actual value lies between Low and High."
        shown.insert(2, Figure(wording.percent(coverage), f"inside the {ranged.range_name}", meaning))
    if evaluation.measures.unanswered:
        meaning = "The share of the tested rows for which the model makes no prediction."
        shown.append(Figure(wording.percent(evaluation.measures.unanswered), "unanswered", meaning))
    if (estimate := evaluation.estimate_632) is not None:
        plain = CRITERIA["accuracy" if evaluation.task == "class" else "rmse"]
        caption = ".632 estimate" if plain is evaluation.criterion else f".632 estimate of {plain.name}"
        meaning = "The bootstrap estimate: 0.632 × the score on held-out rows + 0.368 × the score on the training rows."
        shown.append(Figure(plain.text(estimate), caption, meaning))
    return shown + sizes[:1]


def compared_figures(results: Results) -> list[Figure]:
    """The score of the first few results, and the baseline's."""
    first, shown = next(iter(results.values())), list(results.items())[:MOST_COMPARED]
    if policy := headline_costs(results):
        bills = {name: Bill.of(each.predictions, policy) for name, each in shown}
        constant = next(iter(bills.values()))
        costs = [Figure(amount(bill.total), f"cost of {wording.shorten(name, 24)}") for name, bill in bills.items()]
        return [*costs, Figure(amount(constant.constant), constant.constant_name, CONSTANT_COST)]
    criterion = shared_criterion(results)
    prefix = "" if criterion.key == "accuracy" else f"{criterion.name} of "
    scores = [_with_spread(each, criterion, prefix + wording.shorten(name, 24)) for name, each in shown]
    return [*scores, _baseline(first, criterion)]


def _scores(evaluation: Evaluation) -> list[Figure]:
    criterion = evaluation.criterion
    caption = criterion.name if math.isnan(evaluation.deviation()) else f"{criterion.name}, ± over folds"
    lead = _with_spread(evaluation, criterion, caption)
    others = [_beside(evaluation, CRITERIA[key]) for key in _BESIDE[evaluation.task] if key != criterion.key]
    if unseen := evaluation.on_unseen_subjects:
        meaning = "The same learner, tested by group: no subject is in both the training rows and the test rows."
        others.insert(0, Figure(criterion.text(criterion.among(unseen)), f"{criterion.name}, unseen subjects", meaning))
    if bill := evaluation.headline_bill:
        costs = [
            Figure(amount(bill.total), "cost", COST),
            Figure(amount(bill.constant), bill.constant_name, CONSTANT_COST),
        ]
        return [*costs, lead, *others[:MOST_BESIDE]]
    if bill := evaluation.bill:
        others.insert(0, Figure(amount(bill.total), f"cost, against {amount(bill.constant)}", COST))
    return [lead, _baseline(evaluation, criterion), *others[:MOST_BESIDE]]


def _with_spread(evaluation: Evaluation, criterion: Criterion, caption: str) -> Figure:
    value = criterion.text(evaluation.score(criterion.key), evaluation.deviation(criterion.key))
    return Figure(value, caption, criterion.meaning)


def _beside(evaluation: Evaluation, criterion: Criterion) -> Figure:
    caption = criterion.name
    if criterion.style != "probability":  # such a figure means nothing by itself
        caption += f", against {criterion.text(evaluation.baseline_score(criterion.key))}"
    return Figure(criterion.text(evaluation.score(criterion.key)), caption, criterion.meaning)


def _baseline(evaluation: Evaluation, criterion: Criterion) -> Figure:
    if evaluation.task == "number":
        caption = "always the mean"
    elif criterion.of_probabilities:
        caption = "always the class shares"
    else:
        caption = f'always "{wording.shorten(evaluation.baseline_answer, 20)}"'
    meaning = f"The {criterion.name} of the baseline, which makes the same prediction for every row."
    return Figure(criterion.text(evaluation.baseline_score(criterion.key)), caption, meaning)


def cautions(result: Result) -> list[str]:
    """The open findings, the run's warnings, what a reader should know about its score, and then what the check did."""
    evaluation, lines = result.evaluation, list(result.warnings)
    if isinstance(inner := result.model.inner, BoostedModel):  # an early stop explains everything else on the page
        lines.sort(key=lambda line: line != inner.stop)
    calibrated = calibrated_part(result.model)
    if calibrated and calibrated.balanced and not policy_of(result.model):
        lines.append(FAVOURS_COSTLY if calibrated.by_costs else FAVOURS_RARE)
    if evaluation is None:
        return [*lines, *settled(result)]
    asking = [finding.notice() for finding in evaluation.findings if not finding.heeded]
    lines = [*asking, *unlisted(lines, evaluation.findings)]
    if evaluation.protocol.mode == "training":
        lines.append("The model was tested on its own training rows, so these figures are optimistic.")
    return [*lines, *score_cautions(evaluation), *settled(result)]


def settled(result: Result) -> list[str]:
    """What the check of the data has dealt with, and why Weka differs. It is no reason to distrust the score."""
    findings = result.evaluation.findings if result.evaluation else ()
    lines: list[str] = [finding.notice() for finding in findings if finding.heeded]
    return [*lines, result.weka_note] if result.weka_note else lines
