"""What a report on some results says, and in which order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from algorithms.checks.finding import Finding, worst_first
from algorithms.core import KauriError, Run, wording
from algorithms.core.schema import distinct_names
from algorithms.core.version import VERSION
from algorithms.evaluation.costing import Bill, amount
from algorithms.evaluation.criteria import Criterion
from algorithms.evaluation.missed import missed_classes
from algorithms.evaluation.policy import costs_of
from algorithms.evaluation.result import Evaluation
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.wrappers.calibrated import asks_for_calibration
from workbench.state import repeat
from workbench.state.comparing import Group
from workbench.state.headline import cautions
from workbench.state.report import ReportOptions, quality
from workbench.state.report.blocks import Block, Callout, Heading, Paragraph, Report, ReportTable
from workbench.state.report.examples import examples
from workbench.state.report.finding import (
    beats,
    data_name,
    finding,
    meaning_text,
    merit_text,
    score_text,
    score_title,
    scored_rows,
)
from workbench.state.report.workings import workings
from workbench.state.results import Result
from workbench.views.results.cautions import score_cautions
from workbench.views.results.comparison import comparison, headline_costs, shared_criterion

FEW_ROWS = 100
MOST_WARNINGS = 20
MOST_FINDINGS = 6  # more would not fit on the first page
CLOSE = "no clear difference"
_VERDICTS = {CLOSE: CLOSE, "▼ worse": "clearly worse", "▲ better": "better fold by fold"}
_KINDS: list[tuple[type | tuple[type, ...], str]] = [
    (AnyTree, "a decision tree"),
    ((RuleModel, OneRModel, CubistModel), "a set of rules"),
    (EnsembleModel, "several models combined"),
]


def report_on(
    results: Sequence[Result], run: Run, options: ReportOptions | None = None, others: Sequence[Result] = ()
) -> Report:
    """Several results are compared where they can be, and then each has a chapter.

    A scored file has no test of its own. It takes that of its model, if that is among the `others`.
    """
    options = options or ReportOptions()
    title = " ".join(options.title.split()) or usual_title(results)
    sources = wording.listing(dict.fromkeys(data_name(result.model.origin.data) for result in results), 3)
    methods = _method(results[0]) if len(results) == 1 else f"{len(results)} models"
    made = f"{methods}, learnt from {sources} · {date.today()} · Kauri {VERSION}"
    blocks: list[Block] = [Heading(title, 1), Paragraph(made, "aside")]
    blocks += [Paragraph(line.strip()) for line in options.notes.splitlines() if line.strip()]
    if len(results) == 1:
        tested = _test_behind(results[0], others)
        new_rows = _new_rows(results[0], run.part(0, quiet=True)) if tested else []
        subject = tested or results[0]
        blocks += _chapter(subject, run, 2, _findings([subject]), new_rows, with_gains=True)
        if options.with_code:
            blocks += _repeating(results[0], 2)
    else:
        results = _plainly_named(results)
        groups = _groups(results)
        blocks += _checked(_findings(results))
        for group in groups:
            if len(group.members) > 1:
                blocks += _compared(group, run.part(0))
        grouped = [group.members[name] for group in groups for name in _ranked(group)]
        alone = [result for result in results if result not in grouped]
        alone += [result for group in groups if len(group.members) == 1 for result in group.members.values()]
        if len(groups) + sum(result.evaluation is None for result in results) > 1:
            blocks.append(
                Callout("Not all of these were tested on the same rows. Compare only those that were.", "warning")
            )
        for result in dict.fromkeys([*grouped, *alone]):
            blocks.append(Heading(_method(result), 2))
            blocks += _chapter(result, run.part(1 / len(results)), 3, (), (), with_gains=result in alone)
            if options.with_code:
                blocks += _repeating(result, 3)
    return Report(title, blocks)


def usual_title(results: Sequence[Result]) -> str:
    return f"Predicting {wording.listing(dict.fromkeys(result.model.schema.target.name for result in results), 3)}"


def _plainly_named(results: Sequence[Result]) -> list[Result]:
    """Without the options, unless only they tell two results apart."""
    plain = [_plain_name(result) for result in results]
    pairs = list(zip(results, plain, strict=True))
    notations = {name: {result.name for result, other in pairs if other == name} for name in plain}
    names = distinct_names(name if len(notations[name]) == 1 else result.name for result, name in pairs)
    return [replace(result, given_name=name) for result, name in zip(results, names, strict=True)]


def _plain_name(result: Result) -> str:
    policy = costs_of(result.model)
    deciding = "" if policy is None else " with costs" if policy.positive is None else " with a threshold"
    if result.learner and asks_for_calibration(result.learner):
        deciding = f", calibrated{deciding}"
    return result.given_name or (result.model.inner.origin.learner or result.name).partition("(")[0] + deciding


def _method(result: Result) -> str:
    inner = result.model.inner
    kind = next((words for kinds, words in _KINDS if isinstance(inner, kinds)), "")
    return wording.shorten(_plain_name(result), 100) + (f" ({kind})" if kind else "")


def _test_behind(result: Result, others: Sequence[Result]) -> Result | None:
    if result.evaluation or result.predictions is None:
        return None
    return next((each for each in others if each.evaluation and each.model is result.model), None)


def _new_rows(scored: Result, run: Run) -> list[Block]:
    blocks: list[Block] = [Heading("The new rows", 2), *scored_rows(scored)]
    ranked, predictions, budget = scored.ranked(run), scored.predictions, scored.model.origin.budget
    if ranked and predictions and budget:
        chosen = predictions.scores[ranked.ranks <= budget.rows, predictions.classes.index(budget.positive)]
        blocks.append(
            Paragraph(
                f"The list marks the best {wording.count(len(chosen), 'row')}. The model expects about "
                f"{chosen.sum():,.0f} of them to be {wording.quoted(budget.positive or '')}."
            )
        )
    return [*blocks, *(Callout(line, "warning") for line in _warnings(scored, ()))]


def _chapter(
    result: Result, run: Run, level: int, findings: Sequence[Finding], new_rows: Sequence[Block], *, with_gains: bool
) -> list[Block]:
    """What bears on the score stands beside it, and the other warnings wait near the end."""
    doubts = score_cautions(result.evaluation) if result.evaluation else []
    blocks = [*finding(result), *_checked(findings), *(Callout(line, "warning") for line in doubts)]
    warnings = _warnings(result, [*doubts, *(each.text for each in findings[:MOST_FINDINGS])])
    if warnings:
        blocks.append(Paragraph(f"Before relying on this, read the {wording.count(len(warnings), 'warning')} below."))
    blocks += new_rows
    if evaluation := result.evaluation:
        blocks += quality.best_rows(evaluation, run.part(0, quiet=True), level)
        blocks += quality.costs(evaluation, level)
        if with_gains:
            blocks += quality.gains({"The model": evaluation}, run.part(0.2), level)
        blocks += quality.mistakes(evaluation, level)
    blocks += workings(result, run.part(0.4, quiet=True), level)
    blocks += examples(result, run.part(0.4), level)
    if warnings:
        blocks += [Heading("Warnings", level), *(Callout(line, "warning") for line in warnings)]
    return blocks


def _findings(results: Sequence[Result]) -> tuple[Finding, ...]:
    return worst_first(dict.fromkeys(each for r in results if r.evaluation for each in r.evaluation.findings))


def _checked(findings: Sequence[Finding]) -> list[Block]:
    """Only what has not been allowed for is set off as a warning."""
    if not findings:
        return []
    blocks: list[Block] = [Paragraph("What the check of the data found", "strong")]
    for each in findings[:MOST_FINDINGS]:
        is_settled = each.heeded or each.kind == "aside"
        blocks.append(Paragraph(each.text) if is_settled else Callout(each.text, "warning"))
    if len(findings) > MOST_FINDINGS:
        blocks.append(Paragraph(f"It found {len(findings) - MOST_FINDINGS:,} more: see the warnings below.", "aside"))
    return blocks


def _warnings(result: Result, shown: Sequence[str]) -> list[str]:
    lines = [line for line in cautions(result) if line not in shown]
    if len(lines) > MOST_WARNINGS:
        lines[MOST_WARNINGS - 2 : -2] = [f"There are {len(lines) - MOST_WARNINGS:,} more in the result's text."]
    if result.evaluation and (rows := len(result.evaluation.tested)) < FEW_ROWS:
        lines.append(f"With only {wording.count(rows, 'row')} to test on, the figures are very uncertain.")
    return lines


def _repeating(result: Result, level: int) -> list[Block]:
    heading = Heading("How to repeat it", level)
    try:
        command, python = repeat.as_command(result), repeat.as_python(result)
    except KauriError as error:
        return [heading, Paragraph(f"{error} The method was:"), Callout(result.model.origin.learner, "code")]
    return [
        heading,
        Paragraph("In a terminal:"),
        Callout(command, "code"),
        Paragraph("Or in Python:"),
        Callout(python.strip(), "code"),
    ]


def _groups(results: Sequence[Result]) -> list[Group]:
    groups, waiting = [], [result for result in results if result.evaluation]
    while waiting:
        groups.append(Group.of(waiting))
        waiting = [result for result in waiting[1:] if result not in groups[-1].members.values()]
    return groups


def _loss(evaluation: Evaluation, group: Group) -> float:
    """The measure that `comparison` tests."""
    if policy := headline_costs(group.evaluations):
        return Bill.of(evaluation.predictions, policy).total
    criterion = shared_criterion(group.evaluations)
    return criterion.loss(evaluation.score(criterion.key))


def _ranked(group: Group) -> list[str]:
    return sorted(group.evaluations, key=lambda name: _loss(group.evaluations[name], group))


def _compared(group: Group, run: Run) -> list[Block]:
    names, policy, criterion = _ranked(group), headline_costs(group.evaluations), shared_criterion(group.evaluations)
    ranked = {name: group.evaluations[name] for name in names}
    best, target = ranked[names[0]], ranked[names[0]].predictions.target
    if policy:
        bill = Bill.of(best.predictions, policy)
        measure, scores = "Cost", [amount(_loss(each, group)) for each in ranked.values()]
        baseline, merit = [f"Always predict {bill.constant_answer}", amount(bill.constant)], f"it costs {scores[0]}"
        is_useful = bill.total < bill.constant
        aside = "The same costs are applied to all models, also to those that do not decide by them."
    else:
        measure, merit = score_title(best, criterion), merit_text(best, criterion)
        scores = [score_text(each.score(criterion.key), each, criterion) for each in ranked.values()]
        base = best.baseline_score(criterion.key)
        baseline = [_baseline_name(best, criterion), score_text(base, best, criterion)]
        is_useful, aside = beats(criterion, best.score(criterion.key), base), meaning_text(criterion)
    columns = comparison(ranked, policy)[0].table().keyed_columns()
    tested = columns["verdict"].values[1:] if "verdict" in columns else [""] * (len(names) - 1)
    verdicts = ["best", *(_VERDICTS.get(verdict, "not tested against it") for verdict in tested)]
    _, baseline_score = baseline
    lead = (
        f"Of {len(names)} models for {wording.quoted(target.name)}, {wording.shorten(names[0])} does best: "
        f"{merit}, against {baseline_score} without a model."
    )
    if not is_useful:
        lead += " So none of them beats the baseline."
    if close := [name for name, verdict in zip(names, verdicts, strict=True) if verdict == CLOSE]:
        lead += f" Its lead over {wording.listing(close, 3)} is so small that it could be due to chance."
    if "(optimistic)" in best.test_text():
        lead += " Its score is optimistic, so expect it to do worse on new rows."
    rows = [
        [name, score, verdict, ranked[name].test_text()]
        for name, score, verdict in zip(names, scores, verdicts, strict=True)
    ]
    grid = ReportTable(
        ["Model", measure, "Against the best", "Tested by"], [*rows, [*baseline, "the baseline", ""]], (0, 2, 3)
    )
    missed = [Callout(f"{name}: {line}", "warning") for name, each in ranked.items() if (line := missed_classes(each))]
    return [Paragraph(lead, "lead"), grid, Paragraph(aside, "aside"), *missed, *quality.gains(ranked, run, 2)]


def _baseline_name(evaluation: Evaluation, criterion: Criterion) -> str:
    if evaluation.task == "number":
        return "Always the average"
    return "Always the class shares" if criterion.of_probabilities else f"Always {evaluation.baseline_answer}"
