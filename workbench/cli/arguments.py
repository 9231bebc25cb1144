"""The flags that several commands share."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from algorithms import registry, weka
from algorithms.core import Dataset, FileError, KauriError, Learner, Model, Run, wording
from algorithms.core.filter import Edit, before_changes
from algorithms.core.options import Configurable
from algorithms.evaluation.criteria import CRITERIA
from algorithms.evaluation.protocols import Protocol
from algorithms.weka.differences import difference
from kauri_io.formats import read_file
from kauri_io.reading import Reading, ReadOptions
from kauri_io.type_names import TYPES

USUAL_MEASURE = "accuracy, or auc where a class is rare; rmse for a number"


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag begins alike.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise KauriError(f"{message}. See {self.prog} --help.")


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading data")
    group.add_argument("--target", metavar="NAME", help="the attribute to predict (default: the last)")
    group.add_argument("--no-target", action="store_true", help="there is no target; the last attribute is an input")
    group.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, such as cp1250 (default: found from the text)"
    )
    group.add_argument(
        "--separator", metavar="MARK", help="the character between values, or tab (default: found from the rows)"
    )
    group.add_argument("--header-row", type=int, metavar="N", help="the line of the column names; 0 for none")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first with a table)")
    types = ", ".join(TYPES)
    group.add_argument("--type", action="append", default=[], metavar="NAME=TYPE", help=types)
    meaning = "read this value of this column as missing, as in depth=-999"
    group.add_argument("--missing", action="append", default=[], metavar="NAME=VALUE", help=meaning)
    group.add_argument("--keep-rows", action="store_true", help="read totals, notes and rows of units as data too")
    meaning = "swap day and month in the date cells of this column of a workbook"
    group.add_argument("--swap-dates", action="append", default=[], metavar="NAME", help=meaning)
    group.add_argument(
        "--id",
        action="append",
        default=[],
        metavar="NAME",
        help="make this column an identifier: shown with predictions, never learnt from",
    )
    group.add_argument(
        "--edit",
        action="append",
        default=[],
        metavar="EXPR",
        help='change the data once with an edit, such as "DropRows(rows=7)"',
    )


def add_training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="the seed for everything that is random (default: 1)"
    )
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="how many cores to use; results do not depend on it (default: all)"
    )


def add_learner(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--learner", required=True, metavar="EXPR", help='the learner, such as "C45(confidence=0.1)"')
    add_training(parser)


def add_testing(parser: argparse.ArgumentParser) -> None:
    modes = parser.add_argument_group("testing").add_mutually_exclusive_group()
    modes.add_argument("--cv", type=int, metavar="FOLDS", help="cross-validation, stratified for a class")
    modes.add_argument(
        "--split", type=float, metavar="PERCENT", help="train on this percentage of the rows, and test on the rest"
    )
    modes.add_argument("--test", metavar="FILE", help="test on another file")
    modes.add_argument("--training", action="store_true", help="test on the training rows (optimistic)")
    modes.add_argument("--loo", action="store_true", help="leave-one-out")
    modes.add_argument(
        "--bootstrap",
        type=int,
        metavar="ROUNDS",
        help="train on random samples, and test on the rows that each leaves out",
    )
    add_blocks(parser)


def add_blocks(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    ways = parser.add_argument_group("rows that belong together").add_mutually_exclusive_group()
    ways.add_argument("--group", metavar="NAME", help="keep rows with the same value in this column in the same fold")
    ways.add_argument("--time", metavar="NAME", help="train on earlier rows and test on later ones, by this column")
    ways.add_argument("--duplicates", action="store_true", help="keep the copies of a row in one fold")
    return ways


def add_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--export", metavar="FILE.csv", help="also write the numbers to this file")


def add_measure(parser: argparse.ArgumentParser) -> None:
    measures = f"the measure: {', '.join(CRITERIA)} (default: {USUAL_MEASURE})"
    parser.add_argument("--measure", type=str.lower, choices=CRITERIA, metavar="NAME", help=measures)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_allow_absent(parser: argparse.ArgumentParser) -> None:
    meaning = "count this column as missing where it is absent or unreadable"
    parser.add_argument("--allow-absent", action="append", default=[], metavar="NAME", help=meaning)
    mapping = "read the file's column COLUMN as the model's NAME"
    parser.add_argument("--map", action="append", default=[], metavar="NAME=COLUMN", help=mapping)


def pairs(texts: list[str], flag: str) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise KauriError(f"{flag} is written NAME=VALUE, not {wording.quoted(text)}.")
    return {name: value for name, _, value in (text.rpartition("=") for text in texts)}


def read_options(options: argparse.Namespace) -> ReadOptions:
    missing: dict[str, tuple[str, ...]] = {}
    for text in options.missing:
        ((name, mark),) = pairs([text], "--missing").items()
        missing[name] = (*missing.get(name, ()), mark)
    return ReadOptions(
        target=options.target,
        no_target=options.no_target,
        encoding=options.encoding,
        separator=options.separator,
        header_row=options.header_row,
        sheet=options.sheet,
        types=pairs(options.type, "--type"),
        ids=tuple(options.id),
        missing=missing,
        keep_rows=options.keep_rows,
        swap_dates=tuple(options.swap_dates),
    )


def read_data(file: str, options: argparse.Namespace, run: Run) -> Dataset:
    return read_and_edit(file, options, run).data


def read_and_edit(file: str, options: argparse.Namespace, run: Run) -> Reading:
    edits = [registry.parse(text, Edit) for text in options.edit]
    reading = read_file(file, read_options(options), before_changes(run, *edits, *_learners_and_steps(options)))
    return replace(reading, data=edited(reading.data, options, run))


def _learners_and_steps(options: argparse.Namespace) -> list[Configurable]:
    given = getattr(options, "learner", None) or getattr(options, "filter", [])
    parsed = []
    for text in [given] if isinstance(given, str) else given:
        with suppress(KauriError):  # the command reports it, and knows which kind it wants
            parsed.append(registry.parse(text, Configurable))
    return parsed


def edited(data: Dataset, options: argparse.Namespace, run: Run) -> Dataset:
    for text in options.edit:
        data = registry.parse(text, Edit).apply(data, run.part(0))
    return data


def read_for_model(file: str, model: Model, options: argparse.Namespace, run: Run) -> Dataset:
    """Rows for a trained model, which knows its own target."""
    return edited(read_file(file, options_for_model(model, options), run).data, options, run)


def renames_of(options: argparse.Namespace) -> dict[str, str]:
    """From the file's names to the model's."""
    return {column: name for name, column in pairs(getattr(options, "map", []), "--map").items()}


def options_for_model(model: Model, options: argparse.Namespace) -> ReadOptions:
    allowed, renames = tuple(getattr(options, "allow_absent", ())), renames_of(options)
    for name in (*allowed, *renames.values()):
        model.schema.index(name)
    return replace(read_options(options), target=None, like=model, allow_absent=allowed, renames=renames)


def warn_if_unlike_weka(text: str, data: Dataset, run: Run) -> None:
    """Only a Weka scheme makes anyone expect Weka's figures."""
    if weka.is_scheme(text) and (line := difference(registry.parse(text, Configurable), data.schema)):
        run.warn(line)


def learner_of(options: argparse.Namespace) -> Learner:
    return registry.parse(options.learner, Learner)


def protocol_of(options: argparse.Namespace) -> Protocol:
    tested = options.test is not None
    protocol = Protocol.chosen(options.cv, options.split, tested, options.training, options.loo, options.bootstrap)
    return protocol.by(options.group, options.time, options.duplicates)


def test_reader(options: argparse.Namespace) -> Callable[[Model, Run], Dataset] | None:
    def read_test(model: Model, run: Run) -> Dataset:
        # The model already knows the types, the target and the identifiers.
        return read_file(options.test, replace(options_for_model(model, options), types={}, ids=()), run).data

    return None if options.test is None else read_test


def check_output(output: str | None, *inputs: str | None) -> None:
    """Before the work starts, so that a slip costs no training and never a source file."""
    if output is None:
        return
    path = Path(output)
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise FileError("this is a folder." if path.is_dir() else "its folder does not exist.", output)
    if path.is_file() and any(Path(source).exists() and path.samefile(source) for source in inputs if source):
        raise FileError("this file is being read. Give the output another name.", output)
