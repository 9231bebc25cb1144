"""Train a learner and test it; by default, 10-fold cross-validation."""

import argparse
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from algorithms import registry
from algorithms.core import KauriError, Learner
from algorithms.core.filter import Edit
from algorithms.evaluation.checked import evaluate_checked, require_measure
from algorithms.evaluation.evaluate import evaluate_model
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.unlabelled import NothingToScore, PredictedFile
from kauri_io import load_model
from kauri_io.writing import write_predictions
from workbench.cli import arguments, budgeting, reporting, viewing
from workbench.cli.commands.train import prepare
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.state.buffer import evaluation_buffer, model_buffer

# The views and results bring in every learner, so they are imported only for the flags that need them.
if TYPE_CHECKING:
    from workbench.state.results import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--learner", metavar="EXPR", help='the learner, such as "C45(confidence=0.1)", or a Weka scheme')
    which.add_argument("--model", metavar="MODEL", help="instead, test this saved model on DATA")
    arguments.add_training(parser)
    arguments.add_testing(parser)
    arguments.add_measure(parser)
    weka_way = "fit a Filtered learner's filters on all rows first, as Weka's Preprocess does (optimistic)"
    parser.add_argument("--filters-on-all", action="store_true", help=weka_way)
    parser.add_argument("--predictions", metavar="FILE.csv", help="write each tested row's prediction")
    reporting.add_report(parser)
    budgeting.add_budget(parser)
    arguments.add_allow_absent(parser)
    arguments.add_json(parser)
    viewing.add_viewing(parser)
    overlay = "with --view or --report: another learner to test on the same rows, for Comparison and the curves"
    parser.add_argument("--against", action="append", default=[], metavar="EXPR", help=overlay)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    wants_view = viewing.is_wanted(options)
    for output in (options.predictions, options.export):
        arguments.check_output(output, options.data, options.test, options.model)
    if options.against and not wants_view and not options.report:
        raise KauriError("--against needs --report or --view, as in --view ROC or --view Comparison.")
    report = reporting.reporter(options, options.data, options.test, options.model)
    budget = budgeting.budget_of(options)
    try:
        tested = [_test_model(options)] if options.model else _train_and_test(options)
    except NothingToScore as ending:
        if wants_view or report or budget:
            raise KauriError(
                "There is no score, so there can be no view, report or budget. Run the command again without these "
                "options."
            ) from None
        _print_predictions(ending.predicted, options)
        return
    if budget:
        tested = [each.with_budget(budget) for each in tested]
    evaluation, *others = (each.judged_by(options.measure) for each in tested)
    with watched(options, "writing") as run:
        if options.predictions:
            write_predictions(evaluation.predictions, options.predictions, run)
    if report:
        report([_result(each, options) for each in (evaluation, *others)])
    if wants_view:
        from workbench.views.catalog import offered_views
        from workbench.views.results.viewing import evaluation_viewer, evaluation_views

        views = offered_views(evaluation.model, evaluation)
        views += evaluation_views(evaluation, others)
        viewing.print_view(views, evaluation_viewer(evaluation, run, arguments.pairs(options.set, "--set")), options)
    elif options.json:
        more = {"seconds": evaluation.seconds, "warnings": evaluation.warnings}
        print(records.dumps(records.evaluation_record(evaluation) | more))
    else:
        print(evaluation_buffer(evaluation), end="")


def _print_predictions(predicted: PredictedFile, options: argparse.Namespace) -> None:
    from kauri_io.csv_write import write_fields

    with watched(options, "writing") as run:
        if options.predictions:
            write_predictions(predicted.predictions, options.predictions, run)
    if options.json:
        record = {"instances": 0, "model": records.model_record(predicted.model), "warnings": [predicted.reason]}
        print(records.dumps(record | {"predicted": predicted.predictions.predicted}))
        return
    print(model_buffer(predicted.model, (predicted.reason,)), end="")
    if not options.predictions:
        print("\n=== Predictions ===\n", flush=True)
        write_fields(predicted.predictions.fields(), sys.stdout.buffer, run)


def _result(evaluation: Evaluation, options: argparse.Namespace) -> "Result":
    """With what it takes to repeat it."""
    from workbench.state.document import Recipe
    from workbench.state.results import NewFile, Result

    file = options.data if options.model else options.test
    new = NewFile(file, arguments.renames_of(options), tuple(options.allow_absent)) if file else None
    if options.model:
        return Result.of(evaluation, model_file=options.model, new_file=new)
    edits = tuple(registry.parse(text, Edit) for text in options.edit)
    return Result.of(evaluation, recipe=Recipe(options.data, arguments.read_options(options), edits), new_file=new)


def _train_and_test(options: argparse.Namespace) -> list[Evaluation]:
    """The learner's evaluation, and then those of its rivals."""
    learners = [registry.parse(text, Learner) for text in (options.learner, *options.against)]
    protocol = replace(arguments.protocol_of(options), filters_on_all=options.filters_on_all)
    data, seconds, warnings = prepare(learners[0], options)
    require_measure(options.measure, learners[0], data)
    read_test = arguments.test_reader(options)

    def tested(learner: Learner) -> Evaluation:
        with watched(options, learner.name) as run:
            made = evaluate_checked(
                protocol, learner, data, run, read_test, options.allow_absent, measure=options.measure
            )
        return replace(made, warnings=warnings + made.warnings, seconds=seconds | made.seconds)

    return [tested(learner) for learner in learners]


def _test_model(options: argparse.Namespace) -> Evaluation:
    if not arguments.protocol_of(options).automatic or options.against or options.filters_on_all:
        raise KauriError("A saved model is tested on DATA as it is, so --model cannot be used with a test option.")
    model = load_model(options.model)
    with watched(options, "testing") as run:
        data = arguments.read_for_model(options.data, model, options, run.part(0.5))
        return replace(evaluate_model(model, data, run.part(0.5), options.allow_absent), warnings=run.warnings)
