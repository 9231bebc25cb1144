"""Explain a saved model: its drivers, its dependence on one input, the reasons of one row, or where it fails."""

import argparse
from dataclasses import replace

import numpy as np

from algorithms.core import Dataset, KauriError, Model, Run, wording
from algorithms.inspection.explain import dependence, drivers, what_if, where_it_fails
from kauri_io import load_model
from workbench.cli import arguments
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.state.records import Record
from workbench.views.explaining.cases import NO_TURN, prediction_text, range_text
from workbench.views.explaining.dependence import dependence_table
from workbench.views.explaining.failures import failures_table
from workbench.views.explaining.waterfall import waterfall
from workbench.views.results.importance_chart import importance_table, verdicts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("data", metavar="DATA", nargs="?", help="not needed for a new row that you type with --value")
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--row", type=int, metavar="N", help="give the reasons for this row's prediction; rows are counted from 1"
    )
    what.add_argument("--attribute", metavar="NAME", help="show how the prediction changes with this input")
    what.add_argument("--failures", action="store_true", help="list the segments where the model's errors are largest")
    meaning = "a value of a new row, or with --row a changed value of that row"
    parser.add_argument("--value", action="append", default=[], metavar="NAME=VALUE", help=meaning)
    parser.add_argument("--class", dest="label", metavar="LABEL", help="the class whose probability is explained")
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="the seed for shuffling and drawing rows (default: 1)"
    )
    arguments.add_json(parser)
    arguments.add_allow_absent(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    is_case = options.row is not None or bool(options.value)
    if options.value and (options.attribute or options.failures):
        raise KauriError("Use --value with --row, or alone for a new row.")
    if options.label and not (is_case or options.attribute):
        raise KauriError("--class needs --row, --value or --attribute.")
    if options.data is None and (options.row is not None or not options.value):
        raise KauriError("Name a data file after the model, or type a new row with --value NAME=VALUE.")
    if options.data and options.value and options.row is None:
        raise KauriError("Use --row to say which row --value changes. For a new row, leave out the data file.")
    model = load_model(options.model)
    with watched(options, "explaining") as run:
        data = None if options.data is None else arguments.read_for_model(options.data, model, options, run.part(0.2))
        if is_case or data is None:
            record, text = _case(model, data, options, run.part(0.8))
        elif options.attribute is not None:
            record, text = _dependence(model, data, options, run.part(0.8))
        elif options.failures:
            record, text = _failures(model, data, options, run.part(0.8))
        else:
            record, text = _drivers(model, data, options, run.part(0.8))
    print(records.dumps(record | {"warnings": run.warnings}) if options.json else text)


def _drivers(model: Model, data: Dataset, options: argparse.Namespace, run: Run) -> tuple[Record, str]:
    found = drivers(model, data, run, allow_absent=options.allow_absent)
    figures = zip(found.names, found.rises, found.lows, found.highs, verdicts(found), strict=True)
    listed = [dict(zip(("attribute", "loss", "low", "high", "verdict"), each, strict=True)) for each in figures]
    table = importance_table(found, "")
    text = replace(table, note=table.note.replace("held-out row", "row")).text()
    return {"importance": listed, "measure": found.loss_name, "rows": found.rows}, text


def _dependence(model: Model, data: Dataset, options: argparse.Namespace, run: Run) -> tuple[Record, str]:
    found = dependence(model, data, options.attribute, run, label=options.label, allow_absent=options.allow_absent)
    record: Record = {"attribute": found.attribute.name, "values": found.values, "means": found.means.tolist()}
    if found.label:
        record["class"] = found.label
    return record, dependence_table(found).text()


def _failures(model: Model, data: Dataset, options: argparse.Namespace, run: Run) -> tuple[Record, str]:
    found = where_it_fails(model, data, run, allow_absent=options.allow_absent)
    segments = [
        {"segment": each.text, "share": each.share, "error": each.error, "clear": each.is_clear}
        for each in found.segments
    ]
    return {"error": found.error, "segments": segments}, failures_table(found, model.schema.target).text()


def _case(model: Model, data: Dataset | None, options: argparse.Namespace, run: Run) -> tuple[Record, str]:
    place = 0
    if data is not None:
        places = np.flatnonzero(data.row_numbers == options.row)
        if not len(places):
            raise KauriError(
                f"There is no row {options.row} among the {wording.count(len(data), 'row')} of {data.name}."
            )
        place = int(places[0])
    values = dict(_name_and_value(text, model) for text in options.value)
    answer = what_if(model, values, data, place, run, label=options.label, allow_absent=options.allow_absent)
    found, turn, schema = answer.reasons, answer.turn, model.schema
    reasons = [
        {"attribute": schema[index].name, "value": _value(found.rows, index), "amount": found.amounts[0, place]}
        for place, index in zip(found.largest(0), found.largest_inputs(0), strict=True)
    ]
    record: Record = {"base": found.base[0], "prediction": found.prediction[0], "reasons": reasons}
    parts = [f"Predicted: {prediction_text(model, found.rows, run.part(0))}", waterfall(found).text()]
    if between := range_text(model, found.rows, found.prediction, run.part(0)):
        parts.insert(1, between)
    if found.classes:
        changes = turn and {schema[index].name: schema[index].text(value) for index, value in turn.changes.items()}
        record |= {"class": found.classes[0], "decision": answer.decision}
        record["turn"] = turn and {"decision": turn.decision, "values": changes}
        parts.append(turn.text if turn else NO_TURN)
    return record, "\n\n".join(parts)


def _name_and_value(text: str, model: Model) -> tuple[str, str]:
    """A name and a label may both hold an equals sign, as in checking_status=0<=X<200."""
    pairs = [(text[:place], text[place + 1 :]) for place, letter in enumerate(text) if letter == "="]
    if not pairs:
        raise KauriError(f"--value takes NAME=VALUE, not {wording.quoted(text)}.")
    return next((pair for pair in pairs if model.schema.find(pair[0]) is not None), pairs[0])


def _value(case: Dataset, index: int) -> float | str | None:
    attribute, value = case.schema[index], case.columns[index][0]
    if not case.known(index)[0]:
        return None
    return float(value) if attribute.kind == "numeric" else attribute.text(value)
