"""Where a tested model is right and wrong, what that costs, and what ranking by it gains."""

from dataclasses import replace

import numpy as np

from algorithms.core import Run, wording
from algorithms.evaluation.costing import amount
from algorithms.evaluation.policy import costs_of, policy_of
from algorithms.evaluation.result import Evaluation
from algorithms.meta.wrappers.reweighting import REWEIGHTED
from workbench.state.report.blocks import Block, Heading, KeyFigures, Paragraph, Picture, ReportTable
from workbench.state.report.finding import MOST_CLASSES_LISTED, size_text
from workbench.views.base.charts import Chart
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import Results, class_sizes, entrants_of
from workbench.views.curves.gains import gains_view
from workbench.views.curves.residuals import fit_chart, tolerance_view
from workbench.views.results.best_rows import BestRows
from workbench.views.results.confusion import Confusion

MOST_CLASSES_DRAWN = 24
QUOTED_DEPTH = 0.2
DEPTHS = np.array([0.1, QUOTED_DEPTH, 0.3, 0.5])


def mistakes(evaluation: Evaluation, level: int) -> list[Block]:
    predictions, counts = evaluation.predictions, evaluation.measures.confusion
    if counts is None:
        errors = np.abs(predictions.actual - predictions.decisions)
        half, most = np.quantile(errors, [0.5, 0.9], weights=predictions.weights, method="inverted_cdf")
        caption = (
            "Each dot is a row. The nearer it is to the line, the better. Half of the predictions are within "
            f"{size_text(half, predictions.target)} of the actual value, and nine in ten are within "
            f"{size_text(most, predictions.target)}."
        )
        return [Heading("How close the predictions are", level), Picture(fit_chart({"a row": evaluation}), caption)]
    classes, wrong = predictions.classes, counts * (1 - np.eye(len(counts)))
    actual, taken = np.unravel_index(wrong.argmax(), wrong.shape)
    worst = "No row was predicted wrongly."
    if wrong.any():
        worst = (
            f"The most common mistake is {wording.quoted(classes[actual])} predicted as "
            f"{wording.quoted(classes[taken])}: {wording.count(wrong[actual, taken], 'row')}."
        )
    caption = f"The rows by their actual class and their predicted class: blue is right, orange is wrong. {worst}"
    drawn = Picture(Confusion(classes, counts), caption) if len(classes) <= MOST_CLASSES_DRAWN else Paragraph(worst)
    sizes, figures = class_sizes(evaluation), list((evaluation.measures.per_class or {}).values())
    largest = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MOST_CLASSES_LISTED)])
    rows = [
        [classes[code], amount(sizes[code]), wording.percent(figures[code].recall), _share(figures[code].precision)]
        for code in largest
    ]
    first = "Class" if len(largest) == np.count_nonzero(sizes) else f"The {len(largest)} most common classes"
    grid = ReportTable([first, "Rows", "Found by the model", "Right when predicted"], rows)
    return [Heading("Where it is right and wrong", level), drawn, grid]


def _share(share: float | None) -> str:
    return "never predicted" if share is None else wording.percent(share)


def costs(evaluation: Evaluation, level: int) -> list[Block]:
    policy, counts = costs_of(evaluation.model), evaluation.measures.confusion
    if policy is None or counts is None:
        return []
    classes, prices = evaluation.predictions.classes, policy.padded(len(counts))
    totals, how = counts * prices, "For each row, the model takes the decision that is expected to cost least."
    if policy_of(evaluation.model) is None:
        how = REWEIGHTED
    elif policy.positive is not None:
        chance = wording.number(100 * policy.threshold)
        how = f"The model predicts {wording.quoted(classes[policy.positive])} if its probability is at least {chance}%."
    cells = sorted(np.argwhere(prices != 0).tolist(), key=lambda cell: -abs(totals[*cell]))
    shown, others = cells[:MOST_CLASSES_LISTED], cells[MOST_CLASSES_LISTED:]
    rows = [[classes[a], classes[p], *(amount(each[a, p]) for each in (prices, counts, totals))] for a, p in shown]
    if others:
        rows.append(["Others", "", "", *(amount(sum(each[*cell] for cell in others)) for each in (counts, totals))])
    grid = ReportTable(["Actual", "Predicted", "Cost of each", "Rows", "Cost"], rows, (0, 1))
    return [Heading("What the decisions cost", level), Paragraph(how), grid]


def best_rows(evaluation: Evaluation, run: Run, level: int) -> list[Block]:
    budget = evaluation.model.origin.budget
    if budget is None:
        return []
    best = BestRows.of({"The model": evaluation}, "The model", budget, run)
    heading = Heading(f"Choosing the best {wording.count(budget.rows, 'row')}", level)
    return [heading, Paragraph(budget.text()), KeyFigures(best.figures()), Picture(best.chart, best.verdict())]


def gains(results: Results, run: Run, level: int) -> list[Block]:
    """For a number, how often each of several results comes close."""
    first, viewer = next(iter(results.values())), Viewer(run)
    if not first.predictions.classes:
        caption = "For each size of error, the share of rows whose error is no larger. A higher curve is better."
        return [Picture(tolerance_view(results, viewer)[0], caption)] if len(results) > 1 else []
    if np.count_nonzero(class_sizes(first)[: len(first.model.schema.classes)]) < 2:
        return []
    chart, entrants = gains_view(results, viewer)[0], entrants_of(results, viewer)
    assert isinstance(chart, Chart)
    label = wording.quoted(first.predictions.classes[entrants[0].positive])
    found = [each.steps.found_among(DEPTHS * each.steps.total) / each.steps.positives for each in entrants]
    quoted = [shares[DEPTHS == QUOTED_DEPTH].item() for shares in found]
    best = int(np.argmax(quoted))
    by = wording.shorten(entrants[best].name) if len(entrants) > 1 else "the model"
    text = (
        f"Suppose that only some rows can be looked at. The {QUOTED_DEPTH:.0%} that {by} thinks most likely "
        f"to be {label} hold {quoted[best]:.0%} of all the {label} rows. "
        f"Picking at random would find {QUOTED_DEPTH:.0%}."
    )
    rows = [[each.name, *(f"{share:.0%}" for share in shares)] for each, shares in zip(entrants, found, strict=True)]
    grid = ReportTable([f"Share of {label} found", *(f"in the top {depth:.0%}" for depth in DEPTHS)], rows)
    caption = "The further a curve is above the line of random choice, the better the ranking."
    return [
        Heading("How well it ranks the rows", level),
        Paragraph(text),
        Picture(replace(chart, note=""), caption),
        grid,
    ]
