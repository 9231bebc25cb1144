"""Train a learner on two attributes alone, and give its answers over their plane."""

import argparse

from algorithms.core import Exhibit
from kauri_io.writing import write_table
from workbench.cli import arguments
from workbench.cli.commands.train import prepare
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.views.data.boundary import Boundary, Plane
from workbench.views.data.scatter import first_pair, informative

MOST_ROWS_PRINTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    arguments.add_learner(parser)
    parser.add_argument("--x", metavar="NAME", help="the first attribute (default: the two most informative)")
    parser.add_argument("--y", metavar="NAME", help="the second attribute, or a numeric target for the fitted curve")
    parser.add_argument("--case", nargs=2, metavar=("X", "Y"), help="predict this new row instead")
    arguments.add_export(parser)
    arguments.add_json(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    learner = arguments.learner_of(options)
    arguments.check_output(options.export, options.data)
    data = prepare(learner, options)[0]
    with watched(options, learner.name) as run:
        named = [data.schema.index(name) for name in (options.x, options.y) if name]
        spare = []
        if len(named) < 2:
            spare = [index for index in first_pair(data, informative(data, run.part(0))) if index not in named]
        x, y = (data.schema.index(name) if name else (spare or [0]).pop(0) for name in (options.x, options.y))
        plane = Plane.of(data, x, y, learner, run)
        boundary = Boundary.of(learner, plane, run)
        shown: Exhibit = boundary.grid()
        if options.case:
            x_text, y_text = options.case
            _, shown = boundary.answer((plane.x.parse(x_text), plane.y.parse(y_text)), run)
        if options.export:
            write_table(shown.table(), options.export, run)
    if options.json:
        print(records.dumps({"summary": boundary.summary(), "exhibits": [records.table_record(shown.table())]}))
    else:
        print(f"{boundary.summary()}\n\n{shown.table().grid(None if options.case else MOST_ROWS_PRINTED)}")
