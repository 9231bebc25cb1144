"""What the user's options and a model ask of each column of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from algorithms.core import Attribute, Remedy, wording
from algorithms.core.matching import match_attributes, match_names
from kauri_io.reading import ReadOptions
from kauri_io.type_names import combined

T = TypeVar("T")


def by_place(given: Mapping[str, T], names: Sequence[str]) -> dict[int, T]:
    """An option that is given by column name, by the columns' places."""
    places = match_names(list(given), names)
    return {place: value for place, value in zip(places, given.values(), strict=True) if place is not None}


def known_to_model(names: Sequence[str], options: ReadOptions) -> dict[int, Attribute]:
    """The model's attribute for each column that has one, also by way of a mapping."""
    if options.like is None:
        return {}
    schema = options.like.schema
    known: dict[int, Attribute] = {}
    for attribute, place in zip(schema.attributes, match_attributes(schema.attributes, names), strict=True):
        if place is not None and (names[place] == attribute.name or place not in known):
            known[place] = attribute
    renamed = by_place(options.renames, names)
    mapped = {place: schema[index] for place, name in renamed.items() if (index := schema.find(name)) is not None}
    taken = {attribute.name for attribute in mapped.values()}
    return {place: a for place, a in known.items() if place not in renamed and a.name not in taken} | mapped


def with_marks(attribute: Attribute, marks: Sequence[str]) -> Attribute:
    if not marks:
        return attribute
    every = tuple(dict.fromkeys([*attribute.style.missing, *(mark.strip() for mark in marks)]))
    return replace(attribute, style=replace(attribute.style, missing=every))


def type_remedies(name: str, types: Mapping[str, str], options: ReadOptions) -> list[Remedy]:
    """`types` holds each type under a label, which can follow "read" if it is the only one."""
    given = by_place(options.types, [name]).get(0, "")
    values = {label: {name: combined(given, text)} for label, text in types.items()}
    if len(values) > 1:
        return [Remedy(f"choose how {wording.quoted(name)} is read", "types", choices=values)]
    return [Remedy(f"read {label}", "types", value) for label, value in values.items()]


def missing_remedy(name: str, marks: Sequence[str]) -> Remedy:
    return Remedy(
        f"read {' and '.join(wording.shorten(m, 20) for m in marks)} as missing", "missing", {name: (*marks,)}
    )
