"""The result buffer: a run as plain text, in the order of Weka's sections."""

import math
import string
from dataclasses import replace

from algorithms.checks.finding import unlisted
from algorithms.core import Floats, Model, Run, wording
from algorithms.core.version import VERSION
from algorithms.evaluation.criteria import CRITERIA
from algorithms.evaluation.result import Evaluation, spread_of
from algorithms.unsupervised.clusters.model import ClusterModel
from algorithms.unsupervised.method import UnsupervisedModel
from workbench.state.help import short_notation
from workbench.views.results import tables
from workbench.views.results.cautions import score_cautions

MOST_ATTRIBUTES_LISTED = 100
MOST_FOLDS_LISTED = 100


def evaluation_buffer(evaluation: Evaluation) -> str:
    mode = evaluation.test_text()
    if evaluation.protocol.mode == "test":
        mode += f" {evaluation.tested.name}".rstrip()
    warnings = tuple(unlisted(evaluation.warnings, evaluation.findings))
    sections = _model_sections(evaluation.model, warnings, evaluation.seconds, [("Test mode", mode)])
    if evaluation.findings:
        sections["Check of the data"] = "\n".join(finding.text for finding in evaluation.findings)
    sections[f"Summary: {evaluation.test_text()}"] = "\n\n".join(
        filter(None, [_summary(evaluation), _verdict(evaluation)])
    )
    if evaluation.measures.confusion is not None:
        if budget := evaluation.model.origin.budget:
            from workbench.views.results.best_rows import BestRows  # with its charts, it is slow to import

            sections["The best rows"] = BestRows.of({"": evaluation}, "", budget, Run(on_warning=None)).verdict()
        sections["Detailed accuracy by class"] = tables.class_table(evaluation).grid()
        sections["Confusion matrix"] = _confusion(evaluation.measures.confusion, evaluation.predictions.classes)
    if spread := spread_of(evaluation.scores_by_fold()):
        mean, deviation = map(evaluation.criterion.text, spread)
        folds = replace(tables.fold_table(evaluation), title="").grid(MOST_FOLDS_LISTED)
        sections["Folds"] = f"{folds}\n\nMean {mean}, standard deviation {deviation}"
    return _joined(sections)


def model_buffer(model: Model, warnings: tuple[str, ...] = (), seconds: dict[str, float] | None = None) -> str:
    return _joined(_model_sections(model, warnings, seconds or {}, []))


def _joined(sections: dict[str, str]) -> str:
    return "\n\n".join(f"=== {title} ===\n\n{text}" for title, text in sections.items()) + "\n"


def _model_sections(
    model: Model, warnings: tuple[str, ...], seconds: dict[str, float], more: list[tuple[str, str]]
) -> dict[str, str]:
    schema, origin = model.schema, model.origin
    names = schema.names[:-1] if isinstance(model, ClusterModel) else schema.names
    facts = [
        ("Learner", short_notation(origin.learner)),
        ("Data", origin.data or "unnamed"),
        ("Instances", f"{origin.rows:,}"),
        ("Attributes", f"{len(names):,}"),
        *(("", name) for name in names if len(names) <= MOST_ATTRIBUTES_LISTED),
        *([] if isinstance(model, UnsupervisedModel) else [("Target", schema.target.name)]),
        *([("Budget", origin.budget.text())] if origin.budget else []),
        *more,
        ("Seed", str(origin.seed)),
        ("Kauri", VERSION),
        *(("Warning", warning) for warning in warnings),
    ]
    timing = f"\n\nTime taken to build the model: {seconds['train']:.2f} seconds" if "train" in seconds else ""
    return {
        "Run information": "\n".join(f"{name + (':' if name else ''):<13}{value}" for name, value in facts),
        "Model (full training set)": model.describe() + timing,
    }


def _verdict(evaluation: Evaluation) -> str:
    lines, criterion = score_cautions(evaluation), evaluation.criterion
    if not evaluation.headline_bill:
        ours, base = criterion.text(evaluation.score()), criterion.text(evaluation.baseline_score())
        lines.insert(0, f"Headline measure: {criterion.name} {ours}, against {base} for the baseline.")
    return "\n".join(lines)


def _summary(evaluation: Evaluation) -> str:
    ours, base = evaluation.measures, evaluation.baseline
    is_class = ours.accuracy is not None
    answer = wording.quoted(evaluation.baseline_answer) if is_class else evaluation.baseline_answer
    rows = [["", "", "Model", f"Always {answer}"]]

    def share(title: str, model: float | None, baseline: float | None, counted: bool = False) -> None:
        amount = wording.half_up((model or 0) * ours.weight).removesuffix(".0") if counted else ""
        rows.append([title, amount, *(_percent(value) for value in (model, baseline))])

    def figure(title: str, key: str) -> None:
        values = both(key) if key in CRITERIA else (getattr(ours, key), getattr(base, key))
        rows.append([title, "", *(_decimals(value) if is_class else wording.number(value, 6) for value in values)])

    def both(key: str) -> tuple[float, float]:
        return evaluation.score(key), evaluation.baseline_score(key)

    if is_class:
        share("Correctly classified instances", ours.accuracy, base.accuracy, counted=True)
        share("Incorrectly classified instances", ours.error_rate, base.error_rate, counted=True)
        if ours.unanswered:
            share("Unclassified instances", ours.unanswered, base.unanswered, counted=True)
        figure("Kappa statistic", "kappa")
        figure("Mean AUC", "auc")
        share("Balanced accuracy", *both("balanced_accuracy"))
        figure("Log loss", "log_loss")
        figure("Mean squared rank error", "rank_error")
    else:
        figure("Correlation coefficient", "correlation")
        figure("R squared", "r2")
        share("Mean absolute percentage error", *both("mape"))
        figure("Mean squared error", "mse")
    figure("Mean absolute error", "mae")
    figure("Root mean squared error", "rmse")
    share("Relative absolute error", evaluation.relative_absolute_error, 1 if base.mae else None)
    share("Root relative squared error", evaluation.root_relative_squared_error, 1 if base.rmse else None)
    if (coverage := evaluation.predictions.coverage) is not None:
        rows.append(["Coverage of the ranges", "", _percent(coverage), ""])
    if (estimate := evaluation.estimate_632) is not None:
        text = f"{100 * estimate:.4f} %" if is_class else wording.number(estimate, 6)
        rows.append([f".632 estimate of the {'accuracy' if is_class else 'RMSE'}", "", text, ""])
    rows.append(["Total number of instances", str(ours.instances), "", ""])
    if (bill := evaluation.bill) is None:
        return wording.aligned(rows)
    costs = [
        ["", "Model", bill.constant_name.replace("always", "Always", 1)],
        ["Total cost", *(wording.number(cost, 6) for cost in (bill.total, bill.constant))],
        ["Cost per instance", *(wording.number(cost / bill.weight) for cost in (bill.total, bill.constant))],
    ]
    return f"{wording.aligned(rows)}\n\n{wording.aligned(costs)}"


def _percent(share: float | None) -> str:
    return "?" if share is None or math.isnan(share) else f"{100 * share:.4f} %"


def _decimals(value: float | None) -> str:
    return "?" if value is None or math.isnan(value) else f"{value + 0.0:.4f}"


def _confusion(confusion: Floats, classes: tuple[str, ...]) -> str:
    letters = [string.ascii_lowercase[i % 26] + str(i // 26 or "") for i in range(len(classes))]
    rows = [[*letters, "<-- classified as"]]
    for counts, letter, label in zip(confusion.tolist(), letters, classes, strict=True):
        rows.append([*(wording.half_up(count).removesuffix(".0") for count in counts), f"| {letter} = {label}"])
    return wording.aligned(rows, left=[len(classes)])
