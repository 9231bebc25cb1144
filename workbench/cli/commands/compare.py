"""Compare learners over data sets, by repeated cross-validation or repeated splits."""

import argparse
from functools import partial
from pathlib import Path

from algorithms import registry
from algorithms.checks.finding import CHOSEN_BY_HAND
from algorithms.core import KauriError, Learner, Run
from algorithms.evaluation.significance import LEVEL
from algorithms.experiments.comparing import experiment_test
from algorithms.experiments.experiment import Cell, Experiment, Subject
from algorithms.experiments.measures import CRITERIA
from algorithms.experiments.running import run_experiment
from kauri_io.writing import write_table
from workbench.cli import arguments
from workbench.cli.terminal import watched
from workbench.state import checkpoint, experiments, records
from workbench.views.results.experiment import Standings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA")
    learners = "repeat this for each learner; the first is the reference that the others are compared with"
    parser.add_argument("--learner", required=True, action="append", metavar="EXPR", help=learners)
    parser.add_argument("--cv", type=int, metavar="FOLDS", help="folds of each repeat (default: 10)")
    parser.add_argument("--split", type=float, metavar="PERCENT", help="repeat a split that trains on this percentage")
    parser.add_argument(
        "--level",
        type=float,
        default=LEVEL,
        metavar="P",
        help=f"the significance level of the t-test (default: {LEVEL})",
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=10,
        metavar="N",
        help="how many times to repeat the test, each time with the next seed (default: 10)",
    )
    arguments.add_blocks(parser)
    arguments.add_training(parser)
    measures = f"the measures: {', '.join(CRITERIA)} (default: {arguments.USUAL_MEASURE})"
    parser.add_argument("--measure", type=str.lower, choices=CRITERIA, metavar="NAME", help=measures)
    parser.add_argument("--scheduler", default="", metavar="ADDRESS", help="run on this Dask cluster, which you trust")
    parser.add_argument(
        "--resume", metavar="FILE", help="save finished results in this file, and skip those that it already has"
    )
    parser.add_argument("--export", metavar="FILE", help="also write the table as .csv, .md or .tex")
    parser.add_argument("--scores", metavar="FILE.csv", help="also write every measure of every fold")
    arguments.add_json(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    outputs = [file for file in (options.resume, options.export, options.scores) if file]
    for output in outputs:
        arguments.check_output(output, *options.data)
    if len({Path(output).resolve() for output in outputs}) < len(outputs):
        raise KauriError("--resume, --export and --scores each need a file of their own.")
    export = experiments.exporter(options.export) if options.export else None
    experiment = _set_up(options)
    with watched(options, "comparing") as run:
        for subject in experiment.subjects:
            for finding in subject.findings:
                run.warn(f"{subject.name}: {finding.text}", *finding.remedies)
        if any(learner.is_shaped_by_hand for learner in experiment.learners):
            CHOSEN_BY_HAND.report(run)
        if options.resume:
            run.listen(partial(_keep, list(experiment.cells), options.resume))
        standings = Standings(run_experiment(experiment, run, options.scheduler))
        _warn(standings, run)
        if export:
            export(standings, run)
        if options.scores:
            write_table(standings.every_fold(), options.scores, run)
    if options.json:
        tables = {"results": experiments.result_records(standings), "learners": experiments.learner_records(standings)}
        design = {
            "folds": 1 if experiment.split else experiment.folds,
            "repeats": experiment.repeats,
            "split": experiment.split or None,
            "level": experiment.level,
        }
        notes = {"tests": experiments.design_records(experiment), "warnings": run.warnings}
        print(records.dumps(tables | design | notes))
    else:
        print(experiments.as_text(standings), end="")


def _set_up(options: argparse.Namespace) -> Experiment:
    learners = tuple(registry.parse(text, Learner) for text in options.learner)
    cells = checkpoint.load_cells(options.resume) if options.resume and Path(options.resume).exists() else ()
    asked, split = experiment_test(options.cv, options.split)
    asked = asked.by(options.group, options.time, options.duplicates)

    def subject_of(file: str, run: Run) -> Subject:
        data = arguments.read_data(file, options, run)
        for text in options.learner:
            arguments.warn_if_unlike_weka(text, data, run)
        return Subject.of(file, data).checked(run.part(0)).tested_by(asked)

    with watched(options, "reading") as run:
        subjects = tuple(subject_of(file, run.part(1 / len(options.data))) for file in options.data)
    return Experiment(
        subjects,
        learners,
        int(asked.amount),
        options.repeats,
        options.seed,
        cells,
        options.measure or "",
        0,
        split,
        options.level,
    )


def _keep(cells: list[Cell], file: str, published: object) -> None:
    if isinstance(published, Cell) and not published.failure:
        cells.append(published)
        checkpoint.save_cells(cells, file)


def _warn(standings: Standings, run: Run) -> None:
    failures = standings.failures()
    if len(failures) == len(standings.listed()):
        raise KauriError(failures[0] + (" Every other cell failed too." if len(failures) > 1 else ""))
    for data, learner, entry in standings.listed():
        for warning in entry.cell.warnings if entry.cell else ():
            run.warn(f"{learner} on {data}, first fold: {warning}")
