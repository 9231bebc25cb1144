"""Score a file with a saved model."""

import argparse
import sys

from algorithms.core import Dataset, KauriError, Model, Run, wording
from algorithms.inspection.scored_list import scored_list
from kauri_io import load_model
from kauri_io.files import write_text
from kauri_io.writing import write_predictions
from workbench.cli import arguments, budgeting
from workbench.cli.terminal import watched
from workbench.views.catalog import explanation_exhibits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--output", metavar="FILE", help="write here, as .csv or .xlsx, not to standard output")
    parser.add_argument("--keep-columns", action="store_true", help="keep all the columns of DATA")
    parser.add_argument("--reasons", type=int, default=0, metavar="N", help="add each row's N main reasons")
    parser.add_argument("--top", type=int, metavar="N", help="give only the best N rows, the best first")
    budgeting.add_class(parser)
    explain = "give the reasons for every prediction, or for those of these rows, instead of the table"
    parser.add_argument("--explain", nargs="*", type=int, metavar="ROW", help=explain)
    arguments.add_allow_absent(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    arguments.check_output(options.output, options.data, options.model)
    wants_list = options.keep_columns or options.reasons or options.top is not None or options.positive
    if options.explain is not None and wants_list:
        raise KauriError("--explain gives text and no table, so it takes no --keep-columns, --reasons or --top.")
    if options.explain is not None and (options.output or "").lower().endswith(".xlsx"):
        raise KauriError("--explain gives text. For reasons in a workbook, use --reasons N.")
    model = load_model(options.model)
    with watched(options, "predicting") as run:
        data = arguments.read_for_model(options.data, model, options, run.part(0.5))
        if options.explain is not None:
            text = _explanations(model, data, options, run.part(0.5))
            write_text(options.output, text) if options.output else sys.stdout.write(text)
            return
        predictions = scored_list(
            model,
            data,
            run.part(0.3),
            keep_columns=options.keep_columns,
            reasons=options.reasons,
            top=options.top,
            positive=options.positive,
            allow_absent=options.allow_absent,
        )
        if options.output:
            write_predictions(predictions, options.output, run.part(0.2))
    if not options.output:
        from kauri_io.csv_write import write_fields

        write_fields(predictions.fields(), sys.stdout.buffer, run)


def _explanations(model: Model, data: Dataset, options: argparse.Namespace, run: Run) -> str:
    predictions = model.predict(data, run.part(0), allow_absent=options.allow_absent)
    places = {number: place for place, number in enumerate(data.row_numbers.tolist())}
    numbers, texts = options.explain or list(places), list[str]()
    for number in numbers:
        if number not in places:
            raise KauriError(f"There is no row {number} among the {wording.count(len(data), 'row')} of {data.name}.")
        run.progress(len(texts) / len(numbers))
        explanation = model.explain(data, places[number], run.part(0, quiet=True), allow_absent=options.allow_absent)
        parts = explanation_exhibits(model, explanation, run.part(0, quiet=True))
        answer = predictions.target.brief(predictions.decisions[places[number]])
        texts.append(f"Row {number}: {answer}\n" + "\n\n".join(part.text() for part in parts) + "\n")
    return "\n".join(texts)
