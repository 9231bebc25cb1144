"""Summarise a data file."""

import argparse
from collections.abc import Sequence

from algorithms.checks.check import check_data
from algorithms.checks.finding import DECIDES_FOLDS, Finding
from algorithms.core import Dataset, Run, wording
from algorithms.core.summaries import ColumnSummary, summarise_all
from workbench.cli import arguments, viewing
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.views.base.viewer import Viewer
from workbench.views.data.overview import data_views

MOST_LABELS_SHOWN = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    arguments.add_json(parser)
    viewing.add_viewing(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    arguments.check_output(options.export, options.data)
    with watched(options, "reading") as run:
        reading = arguments.read_and_edit(options.data, options, run)
        findings = check_data(reading.data, run)
        _report(findings, run)
    if viewing.is_wanted(options):
        viewing.print_view(
            data_views(reading.data), Viewer(run, settings=arguments.pairs(options.set, "--set")), options
        )
    elif options.json:
        print(records.dumps(records.data_record(reading.data) | {"findings": records.finding_records(findings)}))
    else:
        print(description(reading.data, reading.guesses()))


def _report(findings: Sequence[Finding], run: Run) -> None:
    """This command has no test options, so it offers none. The reader has said which columns were set aside."""
    for finding in findings:
        if finding.kind in DECIDES_FOLDS:
            run.warn(f"{finding.text} The command evaluate takes this into account, unless you name a test.")
        elif finding.kind == "subject":
            run.warn(f"{finding.text} The command evaluate does that with --group.")
        elif finding.kind != "aside":
            finding.report(run)


def description(data: Dataset, guesses: str = "") -> str:
    rows = [["Attribute", "Type", "Missing", "Values"]]
    for index, summary in enumerate(summarise_all(data)):
        attribute = summary.attribute
        role = ", target" if index == data.schema.target_index else (", identifier" if attribute.identifier else "")
        missing = f"{summary.missing:,} ({wording.percent(summary.missing / len(data), 0)})" if summary.missing else "0"
        rows.append([wording.shorten(attribute.name), attribute.kind + role, missing, _values(summary)])
    heading = f"{data.name}: {data.size_text()}" + (f"\nRead as: {guesses}" if guesses else "")
    return f"{heading}\n\n{wording.aligned(rows, left=[0, 1, 3])}"


def _values(summary: ColumnSummary) -> str:
    attribute = summary.attribute
    if attribute.kind == "string" or not summary.distinct:
        return f"{summary.distinct:,} distinct"
    if summary.counts is not None:
        pairs = zip(attribute.values[:MOST_LABELS_SHOWN], summary.counts, strict=False)
        shown = ", ".join(f"{wording.shorten(label, 24)} ({count:,})" for label, count in pairs)
        return shown + (f" and {more:,} more" if (more := len(attribute.values) - MOST_LABELS_SHOWN) > 0 else "")
    span = f"{attribute.brief(summary.low)} to {attribute.brief(summary.high)}"
    if attribute.kind == "date":
        return span
    return f"{span}, mean {wording.number(summary.mean)}, standard deviation {wording.number(summary.deviation)}"
