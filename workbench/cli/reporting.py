"""--report, the one flag that needs Qt."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from algorithms.core import KauriError
from workbench.cli import arguments
from workbench.cli.terminal import watched
from workbench.state.report import ReportOptions, is_pdf

if TYPE_CHECKING:
    from workbench.state.results import Result


def add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE", help="also write a report in plain words, as .html or .pdf")
    parser.add_argument("--title", default="", metavar="TEXT", help="with --report: its title")
    parser.add_argument("--notes", default="", metavar="TEXT", help="with --report: your own words, below the title")
    parser.add_argument("--no-code", action="store_true", help="with --report: leave out how to repeat the result")


def reporter(options: argparse.Namespace, *inputs: str | None) -> Callable[[Sequence["Result"]], None] | None:
    """Call it before the work, so that a wrong name or a missing library costs no training."""
    wished = ReportOptions(options.title, options.notes, with_code=not options.no_code)
    if options.report is None:
        if wished != ReportOptions():
            raise KauriError("--title, --notes and --no-code need --report FILE.")
        return None
    arguments.check_output(options.report, *inputs)
    is_pdf(options.report)
    from workbench.gui.app import report_writer

    write = report_writer()

    def report(results: Sequence["Result"]) -> None:
        with watched(options, "writing the report") as run:
            write(
                [replace(result, number=number) for number, result in enumerate(results, 1)],
                options.report,
                run,
                wished,
            )

    return report
