"""Train a model on all the rows and save it."""

import argparse
import sys
import time

from algorithms.checks.check import check_data
from algorithms.checks.finding import DECIDES_FOLDS
from algorithms.core import Dataset, Learner
from algorithms.core.kinds import choose_task
from algorithms.core.rehearsal import rehearse
from algorithms.evaluation.checked import about_model, heeding
from algorithms.evaluation.protocols import Protocol
from kauri_io import save_model
from kauri_io.formats import load_reader
from kauri_io.model_file import saved_message
from workbench.cli import arguments, budgeting
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.state.buffer import model_buffer
from workbench.state.first_tree import compiling_beside


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    arguments.add_learner(parser)
    parser.add_argument("--output", required=True, metavar="MODEL", help="the model file, such as tree.kauri")
    arguments.add_blocks(parser)
    budgeting.add_budget(parser)
    arguments.add_json(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    learner, budget = arguments.learner_of(options), budgeting.budget_of(options)
    arguments.check_output(options.output, options.data)
    data, seconds, warnings = prepare(learner, options)
    with watched(options, learner.name) as run:
        asked = Protocol(automatic=True).by(options.group, options.time, options.duplicates)
        settled = learner.settle(data, run.part(0, quiet=True))
        if budget:  # a wrong name then costs no training
            budget.settled(settled.schema, ())
        found = check_data(settled, run.part(0))
        protocol, findings = heeding(asked, found, data)
        started = time.perf_counter()
        model = learner.fit(protocol.blocked(data), run).with_budget(budget)
        seconds["train"] = time.perf_counter() - started
        # There is no score here for the other findings to make optimistic.
        findings = about_model([each for each in findings if not each.flatters], model)
        for finding in findings:
            if finding.kind in DECIDES_FOLDS:
                run.warn(f"{finding.text} This applies to the folds that a learner makes while it trains.")
            elif finding.kind != "aside":
                finding.report(run)
    save_model(model, options.output)
    warnings += run.warnings
    if options.json:
        record = {"learner": str(learner), "model": records.model_record(model), "seconds": seconds}
        print(records.dumps(record | {"findings": records.finding_records(findings), "warnings": warnings}))
    else:
        print(model_buffer(model, warnings, seconds))
        print(saved_message(model, options.output), file=sys.stderr)


def prepare(learner: Learner, options: argparse.Namespace) -> tuple[Dataset, dict[str, float], tuple[str, ...]]:
    """Read the data and load the learner's kernels, so that later timings hold only the work itself."""
    with watched(options, "reading") as run:
        load_reader(options.data)
        started = time.perf_counter()
        data = arguments.read_data(options.data, options, run)
        seconds = {"read": time.perf_counter() - started}
        arguments.warn_if_unlike_weka(options.learner, data, run)
    task = choose_task(data, learner.tasks(), learner.limited_by)
    with (
        watched(options, f"Preparing {learner.name} (slow only the first time)") as part,
        compiling_beside(learner, part),
    ):
        rehearse(learner, task)
    return data, seconds, run.warnings
