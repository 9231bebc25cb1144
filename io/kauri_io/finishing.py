"""Apply the options that every format takes: types, names, identifiers and the target."""

from collections.abc import Mapping
from dataclasses import replace

from algorithms.core import Dataset, Run, wording
from algorithms.core.kinds import convert
from algorithms.core.schema import distinct_names
from kauri_io.reading import Reading, ReadOptions
from kauri_io.type_names import parse_type


def finish(reading: Reading, name: str, options: ReadOptions, run: Run) -> Reading:
    data = replace(reading.data, name=name)
    for column, text in options.types.items():
        index = data.schema.index(column)
        (attribute, values), unreadable = convert(data.schema[index], data.columns[index], parse_type(text)[0])
        if unreadable:
            run.warn(f"{wording.quoted(column)} holds {wording.listing(unreadable)}, read as missing.")
        data = data.with_fields({index: (replace(attribute, settled=True), values)})
    if options.renames:
        data = _renamed(data, options.renames)
    for index in map(data.schema.index, options.ids):
        data = data.with_fields({index: (replace(data.schema[index], identifier=True), data.columns[index])})
    others = [i for i, attribute in enumerate(data.schema.attributes) if not attribute.identifier]
    target = options.target if options.target is not None else max(others, default=len(data.schema) - 1)
    return replace(reading, data=data.with_target(target))


def _renamed(data: Dataset, renames: Mapping[str, str]) -> Dataset:
    """A column that already has a wanted name gives way."""
    wanted = {data.schema.index(old): new for old, new in renames.items()}
    others = [index for index in range(len(data.schema)) if index not in wanted]
    names = distinct_names((data.schema[index].name for index in others), wanted.values())
    wanted |= dict(zip(others, names, strict=True))
    return data.with_fields({i: (replace(data.schema[i], name=name), data.columns[i]) for i, name in wanted.items()})
