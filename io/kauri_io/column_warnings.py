"""Tell the user what was in doubt when a column of text got its type, and offer the other readings."""

from collections import Counter
from collections.abc import Callable

from algorithms.core import Attribute, Remedy, Run, wording
from algorithms.core.cells.styled import DATE_ORDERS
from algorithms.core.errors import MismatchError
from algorithms.core.kinds import spelling_key
from kauri_io.cell_types import Stray, Typed
from kauri_io.reading import ReadOptions
from kauri_io.wishes import by_place, missing_remedy, type_remedies


def report_doubts(
    column: Typed, place_of: Callable[[int], str], strict_name: str | None, options: ReadOptions, run: Run
) -> None:
    """`strict_name` is the model's name for a column in which stray text is an error."""
    attribute = column.field[0]
    if column.stray:
        _report_stray(column, column.stray, place_of(column.stray.row), strict_name, options, run)
    if column.doubtful_order:
        run.warn(
            f"{wording.quoted(attribute.name)} has dates such as {column.example} that could be day first or "
            "month first, so it was read as text.",
            *type_remedies(attribute.name, DATE_ORDERS, options),
        )
    for doubt in column.doubts:
        run.warn(doubt.text, *type_remedies(attribute.name, doubt.types, options))
    if attribute.is_nominal:
        _report_twins(attribute, run)


def _report_stray(
    column: Typed, stray: Stray, place: str, strict_name: str | None, options: ReadOptions, run: Run
) -> None:
    attribute = column.field[0]
    name, text = wording.quoted(attribute.name), wording.quoted(stray.text)
    if attribute.kind == "date":
        content = "dates"
    elif attribute.style.clock:
        content = "times"
    else:
        content = "numbers"
    if stray.rows > 1:
        others = "the same" if len(stray.texts) == 1 else "other text"
        text += f" and {others} in {wording.count(stray.rows - 1, 'more row')}"
    types = {f"{wording.shorten(stray.limit, 20)} as its limit": "numeric:limit"} if stray.limit else {}
    reason = ""
    if column.obstacle:
        types, reason = column.obstacle.types, f" {column.obstacle.text}"
    remedies = type_remedies(attribute.name, types, options)
    if strict_name:
        remedies.append(Remedy("count such values as missing", "allow_absent", (strict_name,)))
        message = f"{place}: the model needs {content} in {name}, but there is {text}.{reason}"
        raise MismatchError(message, (strict_name,), remedies)
    if attribute.is_coded:
        if not stray.has_more:
            remedies.append(missing_remedy(attribute.name, stray.texts))
        else:
            remedies += type_remedies(attribute.name, {"the other text as missing": stray.among}, options)
        content = "dates" if stray.among == "date" else "numbers"
        outcome = "so the column was read as text"
    else:
        if options.like is None:
            remedies += type_remedies(attribute.name, {"the column as labels": "nominal"}, options)
        outcome = "which was read as missing"
    if not attribute.is_coded and by_place(options.types, [attribute.name]):
        remedies = []  # the user chose this
    run.warn(f"{name} holds {content}, but {place} has {text}, {outcome}.{reason}", *remedies)


def _report_twins(attribute: Attribute, run: Run) -> None:
    spellings = Counter(map(spelling_key, attribute.values))
    if twins := [label for label in attribute.values if spellings[spelling_key(label)] > 1]:
        without_case = len(set(map(str.casefold, twins)))
        if without_case == len(set(map(spelling_key, twins))):
            how = "case"
        else:
            how = "spacing or spelling" if without_case == len(twins) else "case, spacing or spelling"
        listed = wording.listing(sorted(twins, key=spelling_key))
        run.warn(
            f"{wording.quoted(attribute.name)} has labels that differ only in {how}: {listed}.",
            Remedy("merge them", "edit", "MergeCase()"),
        )
