"""Training and held-out error along an option, tree size or training size."""

import argparse
from dataclasses import replace

from algorithms.evaluation.checked import report
from algorithms.inspection.sweep import Sweep, parse_values, sweeps_of
from kauri_io.writing import write_table
from workbench.cli import arguments
from workbench.cli.commands.train import prepare
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.views.results.sweep import best_place, sweep_exhibits

FIGURES = ("x", "training", "held_out", "standard_error", "baseline", "leaves", "as_set")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    arguments.add_learner(parser)
    along = 'a numeric option such as k or base.min_leaf, "tree size" or "training size"'
    parser.add_argument("--along", metavar="WHAT", help=f"{along} (default: tree size, or else the main option)")
    values = "such as 1,3,5; for tree size the most leaves, for training size percentages"
    parser.add_argument("--values", default="", metavar="LIST", help=values)
    arguments.add_testing(parser)
    arguments.add_measure(parser)
    arguments.add_export(parser)
    arguments.add_allow_absent(parser)
    arguments.add_json(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    learner, values = arguments.learner_of(options), parse_values(options.values)
    arguments.check_output(options.export, options.data, options.test)
    protocol, read_test = arguments.protocol_of(options), arguments.test_reader(options)
    data, along = prepare(learner, options)[0], options.along or sweeps_of(learner)[0]
    sweep = Sweep(learner, data, along, protocol, values, read_test=read_test, allow_absent=options.allow_absent)
    with watched(options, learner.name) as run:
        sweep = replace(sweep, measure=options.measure or "").checked(run)
        report(sweep.findings, run)
        points = list(sweep.points(run))
        (chart, table), best = sweep_exhibits(sweep, points), points[best_place(points)]
        if options.export:
            write_table(table, options.export, run)
    if options.json:
        listed = [{key: getattr(point, key) for key in FIGURES} | {"learner": str(point.learner)} for point in points]
        test = {
            "measure": sweep.criterion.key,
            "test": sweep.test_text(),
            "findings": records.finding_records(sweep.findings),
        }
        print(records.dumps({"along": along, "points": listed, "best": listed[points.index(best)]} | test))
    else:
        print(f"{chart.text()}\n\n{chart.note}\nBest: {best.learner}")
