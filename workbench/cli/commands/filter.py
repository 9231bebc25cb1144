"""Apply filters and edits to a whole file, in order, and save the result."""

import argparse
import sys

from algorithms import registry
from algorithms.core import Dataset, Floats, wording
from algorithms.core.filter import Change, Filter
from algorithms.numerics.binning import Binning
from kauri_io import write
from workbench.cli import arguments, viewing
from workbench.cli.commands.describe import description
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.views.base.viewer import Viewer
from workbench.views.data.overview import data_views, working_view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--filter", action="append", required=True, metavar="EXPR", help='a filter, such as "Impute()"')
    parser.add_argument(
        "--output", required=True, metavar="FILE", help="the file to write, ending in .arff, .csv, .tsv or .parquet"
    )
    arguments.add_training(parser)
    arguments.add_json(parser)
    viewing.add_viewing(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    changes = [registry.parse(text, Change) for text in options.filter]
    for output in (options.output, options.export):
        arguments.check_output(output, options.data)
    wants_view, cuts, steps, working = viewing.is_wanted(options), dict[str, Floats](), [], []
    spared = ""
    with watched(options, "filtering") as run:
        data = arguments.read_data(options.data, options, run.part(0.3))
        for place, change in enumerate(changes):
            part = run.item(place, 0.4 / len(changes))
            if not isinstance(change, Filter):
                data = change.apply(data, part)
                continue
            if options.target is None and _spares_target(change, data):
                spared = data.schema.target.name
            fitted, filtered = change.fit_whole(data, part)
            working, data = [working_view(change, fitted, data)], filtered
            change.warn_of_leak(fitted.schema, run)
            steps.append(f"{change}: {fitted.summary()}")
            if isinstance(fitted, Binning):
                cuts |= {fitted.schema[index].name: at for index, at in zip(fitted.indices, fitted.cuts, strict=True)}
        write(data, options.output, run.part(0.3))
    if wants_view:
        viewer = Viewer(run, settings=arguments.pairs(options.set, "--set"))
        viewing.print_view([*working, *data_views(data)], viewer, options)
    elif options.json:
        print(records.dumps(records.data_record(data) | {"cuts": cuts, "steps": steps, "warnings": run.warnings}))
    else:
        print("\n\n".join(filter(None, ["\n".join(steps), description(data)])))
        if spared:
            print(
                f"The last attribute, {wording.quoted(spared)}, was taken as the target and left as it is. "
                "To filter it too, add --no-target.",
                file=sys.stderr,
            )
        print(f"Saved {options.output}.", file=sys.stderr)


def _spares_target(step: Filter, data: Dataset) -> bool:
    """Whether it would work on the target too, if that were an input."""
    if step.supervised or step.attributes or not step.works_on_columns:
        return False
    return data.schema.has_target and step.suits(data.schema.target)
