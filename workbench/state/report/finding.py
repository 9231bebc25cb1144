"""How good a result is, for a reader who knows no statistics."""

import math
from pathlib import Path

import numpy as np

from algorithms.checks.finding import CHOSEN_BY_HAND
from algorithms.core import Attribute, wording
from algorithms.evaluation.costing import Bill, amount
from algorithms.evaluation.criteria import Criterion
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.result import Evaluation
from algorithms.meta.wrappers.redeciding import PICKED
from workbench.state.report.blocks import Block, KeyFigures, Paragraph, ReportTable
from workbench.state.results import Result

MOST_CLASSES_LISTED = 12
# What a score says about a model, to follow its name.
_MERITS = {
    "accuracy": "it is right for {} of the rows",
    "balanced_accuracy": "it finds {} of the rows of each class on average (balanced accuracy)",
    "auc": "it ranks the rows with an AUC of {}",
}
_ERRORS = {"rmse": "typical error", "mae": "average error"}


def finding(result: Result) -> list[Block]:
    evaluation = result.evaluation
    if evaluation is None:
        return _untested(result)
    if bill := evaluation.headline_bill:
        lead, tiles = _about_costs(evaluation, bill)
    elif evaluation.criterion.key == "accuracy":
        lead, tiles = _about_accuracy(evaluation)
    elif _is_error(evaluation, evaluation.criterion):
        lead, tiles = _about_errors(evaluation)
    else:
        lead, tiles = _about_measure(evaluation)
    return [Paragraph(lead, "lead"), KeyFigures(tiles), Paragraph(testing_text(evaluation))]


def score_text(value: float, evaluation: Evaluation, criterion: Criterion) -> str:
    return (
        size_text(value, evaluation.predictions.target) if _is_error(evaluation, criterion) else criterion.text(value)
    )


def score_title(evaluation: Evaluation, criterion: Criterion) -> str:
    if _is_error(evaluation, criterion):
        return f"{_ERRORS[criterion.key].capitalize()} ({criterion.name})"
    return "Accuracy" if criterion.key == "accuracy" else criterion.title


def merit_text(evaluation: Evaluation, criterion: Criterion) -> str:
    name = _ERRORS[criterion.key] if _is_error(evaluation, criterion) else criterion.name
    score = score_text(evaluation.score(criterion.key), evaluation, criterion)
    return _MERITS.get(criterion.key, f"its {name} is {{}}").format(score)


def meaning_text(criterion: Criterion) -> str:
    return f"{criterion.title} is {criterion.meaning[0].lower()}{criterion.meaning[1:]}"


def beats(criterion: Criterion, ours: float, base: float) -> bool:
    """By more than a reader could see in the figures."""
    return criterion.loss(ours) < criterion.loss(base) and not _is_level(criterion, ours, base)


def _is_level(criterion: Criterion, ours: float, base: float) -> bool:
    return criterion.text(ours) == criterion.text(base) or (criterion.key == "auc" and abs(ours - base) < 0.01)


def _is_error(evaluation: Evaluation, criterion: Criterion) -> bool:
    """Whether the measure is in the target's own units."""
    return evaluation.task == "number" and criterion.key in _ERRORS


def size_text(error: float, target: Attribute) -> str:
    """Of a difference between two values of the target."""
    if target.kind == "date":
        return f"{wording.number(error / wording.MILLISECONDS_PER_DAY, 3)} days"
    return amount(error) if error >= 1000 else wording.number(error, 3)


def value_text(value: float, target: Attribute) -> str:
    if math.isnan(value):
        return "?"
    return target.estimate_text(value)


def data_name(name: str) -> str:
    return Path(name.removeprefix("sample:")).name or "a table"


def testing_text(evaluation: Evaluation) -> str:
    protocol = evaluation.protocol
    sentences = [
        f"How this was tested: {_by_time(evaluation) if protocol.time and protocol.resamples else _how(evaluation)}"
    ]
    if protocol.resamples and protocol.group:
        sentences.append(
            f"Rows with the same {wording.quoted(protocol.group)} were never used for both training and testing."
        )
    elif protocol.resamples and protocol.duplicates:
        sentences.append("A row and its copies were never used for both training and testing.")
    elif protocol.mode == "test" and protocol.duplicates:
        sentences.append("Test rows that were also training rows were left out.")
    if evaluation.chose_model:
        sentences.append("The figures are a little optimistic, because this same test was used to choose the model.")
    elif CHOSEN_BY_HAND in evaluation.findings:
        sentences.append("The figures are optimistic, because the splits were chosen while the test rows were visible.")
    elif evaluation.is_flattered:
        sentences.append(
            "The figures are optimistic, because this test ignores what the check of the data found. Expect the model "
            "to do worse on new rows."
        )
    elif protocol.filters_on_all and protocol.resamples:
        sentences.append("The figures are optimistic, because the steps were fitted on the tested rows too.")
    elif protocol.mode in ("cv", "loo") and PICKED not in evaluation.warnings:
        is_in_doubt = any(not each.heeded and each.kind != "aside" for each in evaluation.findings)
        proviso = ", but only if what the check of the data found is harmless" if is_in_doubt else ""
        sentences.append(f"So the figures estimate how it will do on {_new_rows(protocol)}{proviso}.")
    return " ".join(sentences)


def _how(evaluation: Evaluation) -> str:
    protocol, rows = evaluation.protocol, wording.count(len(evaluation.predictions), "row")
    share, unit = wording.number(protocol.amount, 6), "group of rows" if protocol.has_blocks else "row"
    return {
        "cv": f"the rows were split into {share} parts, and each part was predicted by a model that had learnt only "
        "from the others (cross-validation).",
        "loo": f"each {unit} was predicted by a model that had learnt from all the others (leave-one-out).",
        "split": f"a model learnt from {'about ' if protocol.has_blocks else ''}{share}% of the rows, and was tested "
        f"on the other {rows}.",
        "bootstrap": (
            f"in each of {wording.count(protocol.amount, 'round')}, a model learnt from a random sample of the rows "
            "and was tested on those left out (the bootstrap). A row can therefore be counted more than once."
        ),
        "test": f"the model was tested on {rows} of {wording.quoted(data_name(evaluation.tested.name))}.",
        "training": "the model was tested on the same rows that it learnt from. Expect it to do worse on new ones.",
    }[protocol.mode]


def _by_time(evaluation: Evaluation) -> str:
    protocol, rows = evaluation.protocol, wording.count(len(evaluation.predictions), "row")
    ordered = f"the rows were put in order of {wording.quoted(protocol.time)}."
    share = wording.number(protocol.amount, 6)
    if protocol.mode == "split":
        return f"{ordered} A model learnt from about the first {share}%, and was tested on the {rows} after them."
    return (
        f"{ordered} Each of {share} periods was predicted by a model that had learnt only from earlier rows. "
        "The earliest rows were never tested."
    )


def _new_rows(protocol: Protocol) -> str:
    if protocol.time:
        return "the next period"
    return f"rows with a new {wording.quoted(protocol.group)}" if protocol.group else "new rows like these"


def _against(ours: float, base: float, less: str, more: str) -> str:
    """`less` and `more` have a place for the change, in percent."""
    if math.isclose(ours, base, rel_tol=0.005, abs_tol=1e-12):
        return "the model is no better than that"
    if not base:
        return "the model does worse than that"
    change = abs(ours / base - 1)
    return (less if ours < base else more).format(wording.percent(change, int(change < 0.02 or 0.99 < change < 1)))


def _about_accuracy(evaluation: Evaluation) -> tuple[str, list[tuple[str, str]]]:
    measures, answer = evaluation.measures, wording.quoted(evaluation.baseline_answer)
    ours, base = measures.accuracy or 0, evaluation.baseline.accuracy or 0
    verdict = _against(1 - ours, 1 - base, "the model makes {} fewer mistakes", "the model makes {} more mistakes")
    lead = (
        f"The model predicts {wording.quoted(evaluation.predictions.target.name)} correctly for "
        f"{wording.percent(ours)} of the rows tested. Always predicting {answer} is right for "
        f"{wording.percent(base)}, so {verdict}."
    )
    if measures.unanswered:
        lead += f" It makes no prediction for {wording.percent(measures.unanswered)}, which counts as a mistake here."
    tiles = [
        (wording.percent(ours), "accuracy with the model"),
        (wording.percent(base), f"accuracy of always {answer}"),
    ]
    return lead, [*tiles, _rows_tested(evaluation)]


def _about_costs(evaluation: Evaluation, bill: Bill) -> tuple[str, list[tuple[str, str]]]:
    saving, answer = bill.constant - bill.total, wording.quoted(bill.constant_answer)
    share = f" ({wording.percent(abs(saving) / bill.constant, 0)})" if bill.constant > 0 and bill.total >= 0 else ""
    verdict = f"costs {amount(-saving)} more{share}" if bill.is_dearer else f"saves {amount(saving)}{share}"
    lead = (
        f"The model's decisions on {wording.quoted(evaluation.predictions.target.name)} cost {amount(bill.total)} "
        f"over the rows tested. Without a model, the cheapest choice is to always predict {answer}, which costs "
        f"{amount(bill.constant)}. So the model {verdict if saving else 'saves nothing'}."
    )
    tiles = [(amount(bill.total), "cost with the model"), (amount(bill.constant), f"cost to always predict {answer}")]
    return lead, [
        *tiles,
        (wording.percent(evaluation.measures.accuracy), "correct decisions"),
        _rows_tested(evaluation),
    ]


def _about_errors(evaluation: Evaluation) -> tuple[str, list[tuple[str, str]]]:
    target, criterion = evaluation.predictions.target, evaluation.criterion
    ours, base = evaluation.score(), evaluation.baseline_score()
    verdict = _against(ours, base, "the model's errors are {} smaller", "the model's errors are {} larger")
    size, name = size_text(ours, target), _ERRORS[criterion.key]
    off = f"off by {size} on average" if criterion.key == "mae" else f"typically off by {size} (RMSE)"
    lead = (
        f"The model's predictions of {wording.quoted(target.name)} are {off}. Always predicting the average is off by "
        f"{size_text(base, target)}, so {verdict}."
    )
    return lead, [(size, name), (size_text(base, target), f"{name} without a model"), _rows_tested(evaluation)]


def _about_measure(evaluation: Evaluation) -> tuple[str, list[tuple[str, str]]]:
    criterion, ours, base = evaluation.criterion, evaluation.score(), evaluation.baseline_score()
    verdict = "does better" if beats(criterion, ours, base) else "does worse"
    if _is_level(criterion, ours, base):
        verdict = "is no better"
    lead = (
        f"The model predicts {wording.quoted(evaluation.predictions.target.name)}, and "
        f"{merit_text(evaluation, criterion)}. Making the same prediction for every row scores "
        f"{criterion.text(base)}, so the model {verdict} than that. {meaning_text(criterion)}"
    )
    tiles = [(criterion.text(ours), f"{criterion.name} with the model"), (criterion.text(base), "without a model")]
    if evaluation.task == "class":
        always = (
            f"{wording.percent(evaluation.baseline.accuracy)} for always {wording.quoted(evaluation.baseline_answer)}"
        )
        tiles.append((wording.percent(evaluation.measures.accuracy), f"accuracy, against {always}"))
    return lead, [*tiles, _rows_tested(evaluation)]


def _rows_tested(evaluation: Evaluation) -> tuple[str, str]:
    return f"{len(evaluation.predictions):,}", "rows tested"


def _untested(result: Result) -> list[Block]:
    origin, target = result.model.origin, result.model.schema.target
    lead = (
        f"This model predicts {wording.quoted(target.name)}. It learnt from {wording.count(origin.rows, 'row')} of "
        f"{wording.quoted(data_name(origin.data))}, and uses {wording.count(len(result.model.uses()), 'attribute')}."
    )
    caveat = "It has not been tested here, so this report cannot say how often it is right."
    if len(origin.prior) == len(target.values) > 0:
        commonest = wording.quoted(target.values[int(np.argmax(origin.prior))])
        caveat += f" The baseline to beat is always {commonest}: about {max(origin.prior):.0%} of its training rows."
    elif origin.prior and not target.values:
        caveat += f" The baseline to beat is always the average, {value_text(origin.prior[0], target)}."
    return [Paragraph(lead, "lead"), Paragraph(caveat), *scored_rows(result)]


def scored_rows(result: Result) -> list[Block]:
    """What the model said about a file of new rows."""
    target, predictions = result.model.schema.target, result.predictions
    if predictions is None or result.tested is None or not len(predictions):
        return []
    scored = f"It scored {wording.count(len(predictions), 'row')} of {wording.quoted(data_name(result.tested.name))}:"
    if not predictions.classes:
        values = (value_text(value, target) for value in np.quantile(predictions.decisions, [0, 0.5, 1]))
        return [Paragraph(scored), KeyFigures([*zip(values, ["lowest", "middle", "highest"], strict=True)])]
    counts, names = np.bincount(predictions.decisions + 1), ["don't know", *predictions.classes]
    order = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CLASSES_LISTED)]
    rows = [[names[at], f"{counts[at]:,}", wording.percent(counts[at] / len(predictions))] for at in order]
    return [Paragraph(scored), ReportTable(["Prediction", "Rows", "Share"], rows)]
