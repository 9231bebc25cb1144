"""Summarise a data file."""

import argparse
from dataclasses import replace

from algorithms.checks.check import check_data
from algorithms.core import Dataset, wording
from algorithms.core.summaries import ColumnSummary, summarise
from algorithms.evaluation.checked import report
from kauri_io.formats import read_file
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
        reading = read_file(options.data, arguments.read_options(options), run)
        reading = replace(reading, data=arguments.edited(reading.data, options, run))
        findings = check_data(reading.data, run)
        report(findings, run)
    if viewing.is_wanted(options):
        viewing.print_view(
            data_views(reading.data), Viewer(run, settings=arguments.pairs(options.set, "--set")), options
        )
    elif options.json:
        print(records.dumps(records.data_record(reading.data) | {"findings": records.finding_records(findings)}))
    else:
        print(description(reading.data, reading.guesses()))


def description(data: Dataset, guesses: str = "") -> str:
    rows = [["Attribute", "Type", "Missing", "Values"]]
    for index, attribute in enumerate(data.schema.attributes):
        summary = summarise(data, index)
        role = ", target" if index == data.schema.target_index else ", identifier" * attribute.identifier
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
    return f"{span}, mean {wording.number(summary.mean)}, deviation {wording.number(summary.deviation)}"
