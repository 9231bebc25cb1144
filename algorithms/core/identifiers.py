"""Find the columns that only name the rows, and set them aside when data is opened."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array, Floats
from algorithms.core.column_names import ends_in_id, hint_of
from algorithms.core.dataset import Dataset
from algorithms.core.kinds import FEWEST_UNIQUE_STRINGS, parse_number
from algorithms.core.options import write_value
from algorithms.core.remedies import Remedy
from algorithms.core.run import Run
from algorithms.core.schema import Aside, Attribute
from algorithms.core.texts import counting_words, is_prose

NEARLY_ALL = 0.9
FEWEST_COUNTED = 20  # rows; fewer count upwards too easily
FEWEST_HINTED = 10  # rows, where the name leaves doubt
FEWEST_REPEATED = 6  # values of an identifier that repeats; fewer are codes of categories
MOST_JUDGED = 50_000  # rows

_REASONS = {
    "rows": "is only a number or a name for each row",
    "name": "has the name of an identifier",
    "text": "holds a different text in nearly every row",
}


def with_identifiers_aside(data: Dataset, run: Run, asked: Collection[str] = ()) -> Dataset:
    """The columns named in `asked` stay as they are. The caller chooses the target afterwards."""
    spared = {data.schema.find(name) for name in asked}
    free = [i for i, attribute in enumerate(data.schema.attributes) if not attribute.identifier]
    reasons: dict[int, Aside] = {}
    for index in free:
        run.check()
        is_open = index not in spared and not data.schema[index].settled
        if is_open and (reason := identifier_reason(data.schema[index], data.columns[index])):
            reasons[index] = reason
    if len(free) - len(reasons) < 2:  # such a column is then the axis of a series, or what is to be predicted
        reasons = {i: why for i, why in reasons.items() if data.schema[i].is_coded or hint_of(data.schema[i].name)}
    if free and len(reasons) == len(free):
        del reasons[free[-1]]
    return put_aside(data, reasons, run)


def put_aside(data: Dataset, reasons: Mapping[int, Aside], run: Run) -> Dataset:
    changes = {}
    for index, reason in reasons.items():
        attribute = replace(data.schema[index], identifier=True, aside=reason)
        changes[index] = attribute, data.columns[index]
        run.warn(aside_text(attribute), *aside_remedies(attribute.name, has_words(attribute)))
    return data.with_fields(changes)


def default_target(data: Dataset) -> int:
    """The last column that is no identifier."""
    others = [i for i, attribute in enumerate(data.schema.attributes) if not attribute.identifier]
    return max(others, default=len(data.schema) - 1)


def has_words(attribute: Attribute) -> bool:
    """Whether it was set aside as text, and is worth learning from through its words."""
    return attribute.is_aside and attribute.aside == "text" and is_prose(attribute)


def aside_text(attribute: Attribute) -> str:
    reason = reason_text(attribute.name, attribute.aside)
    if has_words(attribute):
        return f"{reason}, so it was set aside. Models learn from it only after the step Words."
    return f"{reason}, so it was set aside and no model learns from it."


def aside_remedies(name: str, has_words: bool) -> tuple[Remedy, ...]:
    if has_words:
        return counting_words(name), replace(undoing(name), action="treat each text as a label")
    return (undoing(name),)


def reason_text(name: str, reason: Aside) -> str:
    return f"The attribute {wording.quoted(name)} {_REASONS[reason]}"


def undoing(name: str) -> Remedy:
    return Remedy("learn from it", "edit", f"Identify(attribute={write_value(name)}, identifier=False)")


def identifier_reason(attribute: Attribute, column: Array) -> Aside:
    """Why the column seems to be an identifier. Empty if it does not."""
    if attribute.kind == "date" or attribute.style.clock or len(column) < 3:
        return ""
    if attribute.is_coded:
        return _reason_of_text(attribute, column)
    return _reason_of_numbers(attribute.name, column)


def _reason_of_text(attribute: Attribute, codes: Array) -> Aside:
    hint = hint_of(attribute.name)
    if hint in ("", "measure") and len(attribute.values) < FEWEST_UNIQUE_STRINGS:
        return ""
    rows = np.bincount(codes + 1)[1:]
    distinct, known = int(np.count_nonzero(rows)), int(rows.sum())
    nearly_all_differ = distinct >= max(3, NEARLY_ALL * known)
    if hint in ("rows", "identifier") and (nearly_all_differ or distinct >= FEWEST_REPEATED):
        return "rows" if hint == "rows" else "name"
    fewest = FEWEST_HINTED if hint in ("perhaps", "subject") else FEWEST_UNIQUE_STRINGS
    if nearly_all_differ and distinct >= fewest and not _are_spoilt_numbers(attribute.values):
        return "text"
    return "name" if ends_in_id(attribute.name) and distinct >= FEWEST_COUNTED else ""


def _are_spoilt_numbers(labels: tuple[str, ...]) -> bool:
    """Measurements with a few remarks among them want another type, and the reader says so."""
    some = labels[:: 1 + len(labels) // 200]
    numbers = [label for label in some if not math.isnan(parse_number(label))]
    are_codes = all(label.isdecimal() and len(label) == len(some[0]) for label in some)
    return len(numbers) > len(some) / 2 and not are_codes and any(not _is_code(label) for label in numbers)


def _is_code(label: str) -> bool:
    """Digits that are padded, too many for a number, or a phone's."""
    return label.removeprefix("+").isdecimal() and (label.startswith(("0", "+")) or len(label) > 15)


def _reason_of_numbers(name: str, column: Floats) -> Aside:
    hint = hint_of(name)
    if hint == "measure":
        return ""
    if not hint:
        is_variable = len(name) == 1 and name != "X"  # R calls an unnamed column X
        return "rows" if len(column) >= FEWEST_COUNTED and not is_variable and _counts_rows(column) else ""
    known = column[~np.isnan(column)]
    known = known[:: 1 + len(known) // MOST_JUDGED]
    if len(known) < 3 or (hint != "rows" and ((known < 0).any() or (known % 1).any())):
        return ""
    distinct = len(np.unique(known))
    if hint in ("rows", "identifier"):
        if distinct < len(known) and distinct < FEWEST_REPEATED:
            return ""
        return "rows" if hint == "rows" else "name"
    if ends_in_id(name) and distinct >= FEWEST_COUNTED:
        return "name"
    if len(known) < FEWEST_HINTED or distinct < 0.98 * len(known):
        return ""
    if _counts_rows(column):
        return "rows"
    if name.lower().endswith("index"):  # a price index rises too
        return ""
    return "name" if hint == "subject" or _look_issued(known) else ""


def _counts_rows(column: Floats) -> bool:
    return column[0] in (0, 1) and column[-1] - column[0] == len(column) - 1 and bool((np.diff(column) == 1).all())


def _look_issued(numbers: Floats) -> bool:
    """Unlike counts, numbers that were handed out rise, lie close together or are equally long."""
    low, high = numbers.min(), numbers.max()
    equally_long = low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return bool(equally_long or high - low < 2 * len(numbers) or (np.diff(numbers) >= 0).all())
