"""New data meets a model by name and by label, never by position."""

import math
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import MISSING, Array, read_only, recode
from algorithms.core.dataset import Dataset, Field, blank_column
from algorithms.core.errors import MismatchError
from algorithms.core.kinds import as_labels, parse_number, spelling_key
from algorithms.core.new_values import values_like, without_marks
from algorithms.core.run import Run
from algorithms.core.schema import Attribute, Schema, unique_positions


def conform(
    data: Dataset, schema: Schema, needed: Collection[int], run: Run, allow_absent: Collection[str] = ()
) -> Dataset:
    """The data in the model's own columns and codes. All but the `needed` columns are blank."""
    if data.schema.for_model == schema:
        fields = {index: (data.schema[index], data.columns[index]) for index in needed}
    else:
        fields = _matched_fields(data, schema, needed, run, allow_absent)
    blanks = {kind: blank_column(Attribute("", kind), len(data)) for kind in {a.kind for a in schema.attributes}}
    ordered = tuple(fields[i][1] if i in fields else blanks[a.kind] for i, a in enumerate(schema.attributes))
    # A model keeps no free text, so a formula that reads some needs the data's own.
    if texts := {i: replace(schema[i], values=fields[i][0].values) for i in fields if schema[i].kind == "string"}:
        schema = replace(schema, attributes=tuple(texts.get(i, a) for i, a in enumerate(schema.attributes)))
    return replace(data, schema=schema, columns=ordered)


def actual_values(data: Dataset, schema: Schema, run: Run) -> Field:
    """The data's own answers. Classes that the model never saw follow those that it knows."""
    target, found = schema.target, places_in(data, schema.attributes)[schema.require_target()]
    if found is None:
        return target, blank_column(target, len(data))
    if not target.is_coded:
        numbers, unreadable, _ = values_like(data.schema[found], data.columns[found], target, run)
        if unreadable:
            run.warn(
                f"The target {wording.quoted(target.name)} should be a number, but it has "
                f"{wording.listing(unreadable)}."
            )
        return target, numbers
    source, codes = _as_labels(data, found, target, run)
    places = _places_as_retyped(source, target, run)
    unseen = [code for code in np.unique(codes[codes >= 0]).tolist() if places[code] == MISSING]
    for offset, code in enumerate(unseen):
        places[code] = len(target.values) + offset
    new_classes = [source.values[code] for code in unseen]
    if new_classes:
        run.warn(
            f"The model never saw the class {wording.listing(new_classes)} in {wording.quoted(target.name)}, "
            "so it predicts those rows wrongly."
        )
    return replace(target, values=(*target.values, *new_classes)), recode(codes, places)


def identifier_fields(data: Dataset, schema: Schema) -> list[Field]:
    """The columns that are identifiers to the model or in the data itself."""
    places = places_in(data, schema.attributes)
    wanted = [places[index] for index in schema.identifiers]
    own = [i for i, attribute in enumerate(data.schema.attributes) if attribute.identifier]
    return [(data.schema[i], data.columns[i]) for i in sorted({*own, *(i for i in wanted if i is not None)})]


def match_names(wanted: Sequence[str], offered: Sequence[str]) -> list[int | None]:
    """Where each wanted name is: exactly, or else ignoring case where that is unique."""
    return _match(wanted, offered, [str, _folded])


def places_in(data: Dataset, wanted: Sequence[Attribute]) -> list[int | None]:
    is_edited = any(attribute.renamed_from for attribute in data.schema.attributes)
    return match_attributes(wanted, data.schema.names, is_edited)


def match_attributes(wanted: Sequence[Attribute], offered: Sequence[str], is_edited: bool = False) -> list[int | None]:
    """Where each attribute is, under its name or under the one that it had before it was renamed."""
    names, originals = [each.name for each in wanted], [each.original_name for each in wanted]
    first = _own_places(names, offered)
    if originals == names:
        return first
    second = _own_places(originals, offered)
    # Where a name has passed from one attribute to another, the naming that finds more of them decides.
    has_passed = any(each.renamed_from in names for each in wanted if each.renamed_from)
    if has_passed and not is_edited and second.count(None) <= first.count(None):
        first, second = second, first
    taken = set(first)
    return [
        other if place is None and other not in taken else place for place, other in zip(first, second, strict=True)
    ]


def _own_places(names: Sequence[str], offered: Sequence[str]) -> list[int | None]:
    """A column that is exactly one attribute's cannot stand in for another that differs only in case."""
    exact, places = set(names), match_names(names, offered)
    return [
        place if place is not None and (offered[place] == name or offered[place] not in exact) else None
        for name, place in zip(names, places, strict=True)
    ]


def _matched_fields(
    data: Dataset, schema: Schema, needed: Collection[int], run: Run, allow_absent: Collection[str]
) -> dict[int, Field]:
    allowed = {schema.index(name) for name in allow_absent}
    found = {index: place for index, place in enumerate(places_in(data, schema.attributes)) if place is not None}
    source = data.name or "The data"
    absent = [schema[i].name for i in sorted(needed) if i not in found and i not in allowed]
    if absent:
        noun = "column" if len(absent) == 1 else "columns"
        message = f"{source} lacks the {noun} {wording.listing(absent, 10)}, which the model uses."
        raise MismatchError(message, tuple(absent))
    fields: dict[int, Field] = {}
    for index in sorted(needed):
        if index not in found:
            run.warn(f"{wording.quoted(schema[index].name)} is not in the data, so it counts as missing in every row.")
        elif schema[index].is_nominal:
            fields[index] = schema[index], read_only(_labels(data, found[index], schema[index], run))
        elif schema[index].kind == "string":
            fields[index] = _as_labels(data, found[index], schema[index], run)
        else:
            fields[index] = schema[index], read_only(_numbers(data, found[index], schema[index], index in allowed, run))
    return fields


def _as_labels(data: Dataset, place: int, wanted: Attribute, run: Run) -> Field:
    source, codes = as_labels(data.schema[place], data.columns[place])
    return without_marks((replace(source, style=wanted.style), codes), run)


def _labels(data: Dataset, place: int, wanted: Attribute, run: Run) -> Array:
    source, codes = _as_labels(data, place, wanted, run)
    matched = recode(codes, _places_as_retyped(source, wanted, run))
    unseen = codes[(matched == MISSING) & (codes >= 0)]
    if len(unseen):
        labels = wording.listing(source.values[code] for code in np.unique(unseen))
        run.warn(
            f"{wording.quoted(wanted.name)} has {labels}, which the model did not see in training. This counts as a "
            f"missing value ({wording.count(len(unseen), 'row')})."
        )
    return matched


def _places_as_retyped(source: Attribute, wanted: Attribute, run: Run) -> list[int]:
    """Labels that were made from numbers or dates are plain, but a new file still writes $1,200 or 31/03/2024."""
    places = label_places(source.values, wanted.values)
    if MISSING not in places or wanted.retyped_from not in ("numeric", "date"):
        return places
    original = replace(wanted, kind=wanted.retyped_from, values=(), retyped_from=None)
    values = values_like(source, np.arange(len(places)), original, run.part(0, quiet=True))[0]
    known = {label: place for place, label in enumerate(wanted.values)}
    as_read = [known.get(original.text(value, missing=""), MISSING) for value in values.tolist()]
    return [read if place == MISSING else place for place, read in zip(places, as_read, strict=True)]


def _numbers(data: Dataset, place: int, wanted: Attribute, forgiven: bool, run: Run) -> Array:
    numbers, unreadable, reason = values_like(data.schema[place], data.columns[place], wanted, run)
    if unreadable:
        rows = data.row_numbers[np.isnan(numbers) & data.known(place)]
        clash = (
            f"{wording.quoted(wanted.name)} should hold {'dates' if wanted.kind == 'date' else 'numbers'}, but has "
            f"{wording.listing(unreadable)} ({wording.count(len(rows), 'row')}, from row {rows[0] if len(rows) else 1})"
        )
        if not forgiven:
            raise MismatchError(f"{data.name or 'The data'}: {clash}. {reason}".rstrip(), (wanted.name,))
        run.warn(f"{clash}, counted as missing.")
    return numbers


def label_places(labels: Sequence[str], known: Sequence[str]) -> list[int]:
    """Where each label is among the known ones: exactly, or else as the only twin or the same number."""
    places = _match(labels, known, [str, _folded, spelling_key, _as_number])
    return [MISSING if place is None else place for place in places]


def _match(wanted: Sequence[str], offered: Sequence[str], keys: list[Callable[[str], str]]) -> list[int | None]:
    places: list[int | None] = [None] * len(wanted)
    for key in keys:
        if None not in places:
            break
        positions = unique_positions(map(key, offered))
        places = [positions.get(key(text)) if at is None else at for text, at in zip(wanted, places, strict=True)]
    return places


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _as_number(text: str) -> str:
    """So that 1.0 finds the label 1, and 7 finds 007 after a spreadsheet has dropped the zeros."""
    value = parse_number(text)
    return text if math.isnan(value) or abs(value) >= 2**53 else wording.exact(value)
