"""Changing a column's kind, and deciding whether a target is a class or a number."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array, Floats, recode
from algorithms.core.dataset import Dataset, Field
from algorithms.core.errors import KauriError, UnsuitableError
from algorithms.core.run import Run
from algorithms.core.schema import Attribute, Kind, Task
from algorithms.core.style import Style

MOST_CODED_CLASSES = 20  # whole numbers in a target that can stand for classes
FEWEST_UNIQUE_STRINGS = 20
MOST_LABELS = 100_000
MOST_CLASSES = 1_000
MOST_CELLS = 500_000_000

_EITHER_STYLE = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def finite(numbers: Floats, name: str, run: Run) -> Floats:
    infinite = np.isinf(numbers)
    if not infinite.any():
        return numbers
    amount = wording.count(int(infinite.sum()), "infinite value")
    run.warn(f"{wording.quoted(name)} has {amount}, read as missing.")
    return np.where(infinite, np.nan, numbers)


def labels_field(name: str, texts: Sequence[str], codes: Array, kind: Kind | None = None) -> Field:
    """A column of text with its labels sorted. Unless `kind` says, text that never repeats is a string."""
    if kind is None:
        unique = len(texts) >= FEWEST_UNIQUE_STRINGS and len(texts) == np.count_nonzero(codes >= 0)
        kind = "string" if unique or len(texts) > MOST_LABELS else "nominal"
    if kind == "string":
        return Attribute(name, kind, tuple(texts)), codes
    require_few_labels(name, len(texts))
    numbers = [parse_number(text) for text in texts]
    keys: Sequence[object] = texts if any(map(math.isnan, numbers)) else list(zip(numbers, texts, strict=True))
    order = sorted(range(len(texts)), key=keys.__getitem__)  # type: ignore[arg-type]
    return Attribute(name, kind, tuple(texts[i] for i in order)), recode(codes, np.argsort(order))


def spelling_key(label: str) -> str:
    """Equal for labels that differ only in letter case, spacing, letter width or a final point."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def require_few_labels(name: str, labels: int) -> None:
    if labels > MOST_LABELS:
        raise KauriError(f"{wording.quoted(name)} has {labels:,} labels; the limit is {MOST_LABELS:,}.")


def parse_number(text: str) -> float:
    """NaN unless the text is a plain, finite number."""
    try:
        value = float(text)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) and "_" not in text else math.nan


def _number_parser(labels: Sequence[str]) -> Callable[[str], float]:
    """For 1.234,5 or 1,234.5, where one of the labels proves that style."""
    for decimal, group in (",.", ".,"):
        style = re.compile(rf"[+-]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+)(?:[{decimal}][0-9]+)?")
        if any("," in label and style.fullmatch(label) and not _EITHER_STYLE.fullmatch(label) for label in labels):
            plain = str.maketrans(decimal, ".", group)
            return lambda text: parse_number(text.translate(plain) if style.fullmatch(text) else text)
    return parse_number


def parse_iso_date(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return math.nan
    return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)


def as_labels(attribute: Attribute, column: Array) -> Field:
    """Any column as codes into its distinct cells, printed as typed and in rising order."""
    if attribute.is_coded:
        return attribute, column
    distinct = np.unique(column[~np.isnan(column)])
    codes = np.where(np.isnan(column), -1, np.searchsorted(distinct, column))
    labels = tuple(attribute.text(value) for value in distinct.tolist())
    return replace(attribute, kind="nominal", values=labels), codes.astype(np.int32)


def convert(attribute: Attribute, column: Array, kind: Kind) -> tuple[Field, list[str]]:
    """The column in another kind, and the cells that could not be read as that and became missing."""
    if kind == attribute.kind:
        return (attribute, column), []
    if kind in ("nominal", "string"):
        coded, codes = as_labels(attribute, column)
        if kind == "nominal":
            require_few_labels(attribute.name, len(coded.values))
        return (replace(coded, kind=kind), codes), []
    plain = replace(attribute, kind=kind, values=(), style=Style(missing=attribute.style.missing))
    if kind == "numeric" and attribute.kind == "date":
        return (plain, column), []
    coded, codes = as_labels(attribute, column)
    parse = _number_parser(coded.values) if kind == "numeric" else parse_iso_date
    numbers = np.array([*map(parse, coded.values), math.nan])[codes]
    unreadable = np.unique(codes[np.isnan(numbers) & (codes >= 0)])
    return (plain, numbers), [coded.values[code] for code in unreadable]


def coded_classes(data: Dataset) -> int:
    """How many classes a numeric target would give; 0 if it is no small set of whole numbers."""
    if not data.schema.has_target or data.schema.target.kind != "numeric":
        return 0
    known = data.target[data.labelled()]
    if len(np.unique(known[:1000])) > MOST_CODED_CLASSES or (known != np.round(known)).any():
        return 0
    classes = len(np.unique(known))
    return classes if classes <= MOST_CODED_CLASSES else 0


def choose_task(data: Dataset, tasks: Collection[Task], who: str) -> Task:
    """What a learner that is able to do `tasks` will take the target for."""
    target = data.schema[data.schema.require_target(who)]
    name = wording.quoted(target.name)
    if target.identifier:
        raise KauriError(f"The target {name} is an identifier. Choose another target.")
    if target.kind == "string":
        raise KauriError(f"The target {name} is free text. Choose another target, or make it nominal.")
    if len(target.values) > MOST_CLASSES:
        raise KauriError(f"The target {name} has {len(target.values):,} classes; the limit is {MOST_CLASSES:,}.")
    if target.is_nominal:
        if "class" not in tasks:
            raise UnsuitableError(f"{who} needs a numeric target, but {name} is nominal.")
        return "class"
    classes = 0 if target.settled else coded_classes(data)
    if "class" in tasks and (classes == 2 or (classes and "number" not in tasks)):
        return "class"
    if "number" not in tasks:
        if not data.labelled().any():
            raise KauriError(f"The target {name} has no values. Choose another target.")
        raise UnsuitableError(f"{who} needs a class as its target, but {name} is a number.")
    return "number"


def settle_target(data: Dataset, tasks: Collection[Task], who: str, run: Run) -> Dataset:
    """Fix the target's kind, so that folds, members and the baseline all see the same one."""
    task = choose_task(data, tasks, who)
    target = data.schema.target
    if target.is_nominal or target.settled:
        return data
    if task == "number" and (classes := coded_classes(data)):
        run.warn(
            f"The target {wording.quoted(target.name)} has only {wording.count(classes, 'whole value')}, but it is "
            "predicted as a number. If these values stand for classes, make it nominal."
        )
    attribute, column = as_labels(target, data.target) if task == "class" else (target, data.target)
    return data.with_fields({data.schema.require_target(): (replace(attribute, settled=True), column)})
