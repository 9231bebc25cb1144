"""What the commands for methods without a target share."""

import argparse
import time
from collections.abc import Callable
from typing import Any

from algorithms import registry
from algorithms.core import Dataset, Run
from algorithms.core.filter import Filter
from algorithms.unsupervised.method import Unsupervised
from workbench.cli import arguments, viewing
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.state.buffer import model_buffer
from workbench.state.results import Result
from workbench.views.catalog import views_of


def add_method(parser: argparse.ArgumentParser, example: str) -> None:
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--method", required=True, metavar="EXPR", help=f'the method, such as "{example}"')
    parser.add_argument("--filter", action="append", default=[], metavar="EXPR", help="a step before the method")
    arguments.add_training(parser)
    arguments.add_json(parser)
    viewing.add_viewing(parser)
    arguments.add_reading(parser)


def fit(
    method: Unsupervised[Any], options: argparse.Namespace, shape: Callable[[Dataset, Run], Dataset] | None = None
) -> tuple[Result, dict[str, float]]:
    """The result, and the seconds that it took. The data has a target only if --target names one."""
    filters = [registry.parse(text, Filter) for text in options.filter]
    viewing.is_wanted(options)
    arguments.check_output(options.export, options.data)
    options.no_target = options.no_target or options.target is None
    with watched(options, method.name) as run:
        started = time.perf_counter()
        data = arguments.read_data(options.data, options, run.part(0.2))
        data = shape(data, run.part(0)) if shape else data
        arguments.warn_if_unlike_weka(options.method, data, run)
        read = time.perf_counter()
        model = method.fit(data, run.part(0.8), filters=filters)
    seconds = {"read": read - started, "train": time.perf_counter() - read}
    return Result(model=model, rows=data, warnings=run.warnings), seconds


def show(result: Result, seconds: dict[str, float], options: argparse.Namespace) -> None:
    """Print the view that was asked for, or the model's facts as JSON, or its text."""
    model = result.model
    if viewing.is_wanted(options):
        with watched(options, options.view) as run:
            viewer = result.viewer(run, arguments.pairs(options.set, "--set"))
        viewing.print_view(views_of(model), viewer, options)
    elif options.json:
        record = {"method": str(result.method), **model.facts(), "text": model.describe()}
        print(records.dumps(record | {"seconds": seconds, "warnings": result.warnings}))
    else:
        print(model_buffer(model, result.warnings, seconds), end="")
