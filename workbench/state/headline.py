"""A result in a few figures, each with its caption."""

from algorithms.checks.finding import unlisted
from algorithms.core import wording
from algorithms.ensembles.adaboost import BoostedModel
from algorithms.evaluation.comparison import shared_costs
from algorithms.evaluation.costing import Bill, amount, bill_of
from algorithms.evaluation.curves.entrants import Results
from algorithms.evaluation.result import Evaluation
from workbench.state.results import Result

MOST_COMPARED = 4

_COUNTED = {"leaves": ("leaf", "leaves"), "rules": ("rule", "rules"), "members": ("member", "members")}


def figures(result: Result) -> list[tuple[str, str]]:
    facts = result.model.facts()
    sizes = [
        (f"{facts[key]:,}", names[facts[key] != 1])
        for key, names in _COUNTED.items()
        if isinstance(facts.get(key), int)
    ]
    evaluation = result.evaluation
    if evaluation is None:
        scored = [] if result.predictions is None else [(f"{len(result.predictions):,}", "rows scored")]
        return [*scored, (f"{result.model.origin.rows:,}", "training rows"), *sizes[:1]]
    ours, base, spread = evaluation.measures, evaluation.baseline, evaluation.fold_spread
    if ours.accuracy is None:
        shown = [
            (_lead(evaluation), "RMSE" + ", ± over folds" * bool(spread)),
            _baseline(evaluation),
            (wording.number(ours.mae), f"MAE, against {wording.number(base.mae)}"),
            (_decimals(ours.correlation), "correlation"),
        ]
    else:
        shown = [
            (_lead(evaluation), "accuracy" + ", ± over folds" * bool(spread)),
            _baseline(evaluation),
            (_decimals(ours.kappa), "kappa"),
            (_decimals(ours.auc), "AUC"),
        ]
        if bill := bill_of(evaluation):
            shown[:2] = [(amount(bill.total), "cost"), (amount(bill.constant), bill.constant_name), shown[0]]
        shown += [(wording.percent(ours.unanswered), "unanswered")] if ours.unanswered else []
    if (estimate := evaluation.estimate_632) is not None:
        shown.append(
            (wording.number(estimate) if ours.accuracy is None else wording.percent(estimate), ".632 estimate")
        )
    return shown + sizes[:1]


def compared_figures(results: Results) -> list[tuple[str, str]]:
    """The score of the first few results, and the baseline's."""
    first, policy, shown = next(iter(results.values())), shared_costs(results), list(results.items())[:MOST_COMPARED]
    if policy:
        bills = {name: Bill.of(each.predictions, policy) for name, each in shown}
        constant = next(iter(bills.values()))
        costs = [(amount(bill.total), f"cost of {wording.shorten(name, 24)}") for name, bill in bills.items()]
        return [*costs, (amount(constant.constant), constant.constant_name)]
    measure = "" if first.predictions.classes else "RMSE of "
    scores = [(_lead(each), measure + wording.shorten(name, 24)) for name, each in shown]
    return [*scores, _baseline(first)]


def _lead(evaluation: Evaluation) -> str:
    """The accuracy or the RMSE, with its spread over the folds."""
    measures, spread = evaluation.measures, evaluation.fold_spread
    if measures.accuracy is None:
        return wording.number(measures.rmse) + (f" ± {wording.number(spread[1], 2)}" if spread else "")
    return wording.percent(measures.accuracy) + (f" ± {100 * spread[1]:.1f}" if spread else "")


def _baseline(evaluation: Evaluation) -> tuple[str, str]:
    base = evaluation.baseline
    if base.accuracy is None:
        return wording.number(base.rmse), "always the mean"
    return wording.percent(base.accuracy), f'always "{wording.shorten(evaluation.baseline_answer, 20)}"'


def cautions(result: Result) -> list[str]:
    """The check's findings, the run's warnings, and then what a reader should know about its score."""
    evaluation, lines = result.evaluation, list(result.warnings)
    if isinstance(inner := result.model.inner, BoostedModel):  # an early stop explains everything else on the page
        lines.sort(key=lambda line: line != inner.stop)
    if evaluation is None:
        return lines
    lines = [*(finding.notice() for finding in evaluation.findings), *unlisted(lines, evaluation.findings)]
    ours, base = evaluation.measures, evaluation.baseline
    if evaluation.protocol.mode == "training":
        lines.append("Tested on the rows that it learnt from, so these figures are optimistic.")
    if bill := bill_of(evaluation):
        lines += [f"This model costs more than the best constant answer ({bill.constant_text})."] * bill.is_dearer
    elif ours.accuracy is None and ours.rmse > base.rmse:
        lines.append("This model does worse than always answering the mean.")
    elif (ours.accuracy or 0) < (base.accuracy or 0):
        lines.append(
            f"This model is right less often than always answering {wording.quoted(evaluation.baseline_answer)}."
        )
    return lines


def _decimals(value: float | None) -> str:
    return "?" if value is None else f"{round(value, 3) + 0.0:.3f}"
