"""Print a saved model, or one of its views."""

import argparse

from kauri_io import load_model
from workbench.cli import arguments, reporting, viewing
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.state.buffer import model_buffer
from workbench.state.results import Result
from workbench.views.catalog import offered_views
from workbench.views.results.viewing import viewer_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--data", metavar="FILE", help="the training rows, for views that need them")
    parser.add_argument("--test", metavar="FILE", help="held-out rows, for views that can use them")
    reporting.add_report(parser)
    arguments.add_json(parser)
    viewing.add_viewing(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    arguments.check_output(options.export, options.model, options.data, options.test)
    report = reporting.reporter(options, options.model, options.data, options.test)
    model = load_model(options.model)
    if report:
        report([Result(model=model, model_file=options.model)])
    if viewing.is_wanted(options):
        with watched(options, options.view) as run:
            training, held_out = (
                None if file is None else arguments.read_for_model(file, model, options, run.part(0))
                for file in (options.data, options.test)
            )
        viewer = viewer_of(model, run, training, held_out, arguments.pairs(options.set, "--set"))
        viewing.print_view(offered_views(model), viewer, options)
    elif options.json:
        print(records.dumps({"learner": model.origin.learner, "model": records.model_record(model)}))
    else:
        print(model_buffer(model), end="")
