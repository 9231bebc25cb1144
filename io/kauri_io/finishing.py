"""Apply the options that every format takes: marks, types, names, identifiers and the target."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from algorithms.core import Attribute, Dataset, Field, Run, wording
from algorithms.core.cells.births import century_of, in_the_past
from algorithms.core.dataset import with_precision
from algorithms.core.identifiers import default_target, with_identifiers_aside
from algorithms.core.kinds import convert
from algorithms.core.new_values import values_like, without_marks
from algorithms.core.schema import distinct_names
from kauri_io.gap_codes import likely_gap_codes, likely_gap_dates
from kauri_io.reading import Reading, ReadOptions
from kauri_io.type_names import parse_type, with_type
from kauri_io.wishes import known_to_model, missing_remedy, type_remedies, with_marks


def finish(reading: Reading, name: str, options: ReadOptions, run: Run) -> Reading:
    data = _with_cells_settled(replace(reading.data, name=name), options, run)
    if options.renames:
        data = _renamed(data, options.renames)
    if options.like is None and not reading.declares_inputs:
        data = with_identifiers_aside(data, run, [] if options.target is None else [options.target])
    if options.no_target:
        return replace(reading, data=data.with_target(None))
    target = options.target if options.target is not None else default_target(data)
    return replace(reading, data=data.with_target(target))


def _with_cells_settled(data: Dataset, options: ReadOptions, run: Run) -> Dataset:
    schema = data.schema
    known = known_to_model(schema.names, options)
    marks = {schema.index(name): given for name, given in options.missing.items()}
    types = {schema.index(name): text for name, text in options.types.items()}
    new_names = {new: old for old, new in options.renames.items()}
    ids = {schema.index(new_names.get(name, name)) for name in options.ids}
    used = {options.like.schema[i].name for i in options.like.uses()} if options.like else set()
    changes = {}
    for index, (attribute, values) in enumerate(data.fields()):
        learnt = known.get(index)
        given = [*(learnt.style.missing if learnt else ()), *marks.get(index, ())]
        if given or attribute.style.missing:
            attribute, values = without_marks((with_marks(attribute, given), values), run)
        if index in types:
            attribute, values = _retyped((attribute, values), types[index], learnt, run)
        if index in ids:
            attribute = replace(attribute, identifier=True)
        if attribute.kind == "date":
            attribute, values = _without_future_births((attribute, values), learnt, options, run)
            attribute = with_precision(attribute, values)
        is_read = options.like is None or (learnt is not None and learnt.name in used)
        if not attribute.is_coded and is_read and not attribute.identifier:
            _warn_of_gap_codes((attribute, values), run)
        if attribute is not schema[index] or values is not data.columns[index]:
            changes[index] = attribute, values
    return data.with_fields(changes)


def _retyped(field: Field, text: str, learnt: Attribute | None, run: Run) -> Field:
    source, column = field
    kind, form = parse_type(text)
    is_by_cell = kind == "date" or (kind == "numeric" and source.kind != "date" and (form or learnt))
    unreadable: list[str] = []
    if source.kind == kind:
        attribute = with_type(source, text)
    elif is_by_cell:
        style = replace((learnt or source).style, missing=source.style.missing)
        attribute = with_type(replace(source, values=(), style=style, day_first=(learnt or source).day_first), text)
        column, unreadable, _ = values_like(source, column, attribute, run)
    else:
        (attribute, column), unreadable = convert(source, column, kind)
    if unreadable:
        run.warn(f"{wording.quoted(source.name)} holds {wording.listing(unreadable)}, read as missing.")
    return without_marks((replace(attribute, settled=True), column), run)


def _without_future_births(field: Field, learnt: Attribute | None, options: ReadOptions, run: Run) -> Field:
    attribute, moments = field
    if (attribute.style.century or century_of(learnt or attribute)) != "past":
        return field
    moved = in_the_past(moments)
    if (changed := np.flatnonzero(moved < moments)).size:
        before, after = attribute.text(moments[changed[0]]), attribute.text(moved[changed[0]])
        run.warn(
            f"{wording.quoted(attribute.name)} has {wording.count(len(changed), 'date')} in the future, "
            f"moved back by 100 years: {before} was read as {after}.",
            *type_remedies(attribute.name, {"them as future dates": "date:20xx"}, options),
        )
    return replace(attribute, style=replace(attribute.style, century="past")), moved


def _warn_of_gap_codes(field: Field, run: Run) -> None:
    attribute, values = field
    if attribute.kind == "date":
        codes, content = likely_gap_dates(values), "date"
        marks = [wording.iso_date(code) for code in codes]
    else:
        codes, content = likely_gap_codes(values), "number"
        marks = [wording.exact(code) for code in codes]
    if codes and not attribute.style.clock:
        rows = wording.count(int(np.isin(values, codes).sum()), "row")
        run.warn(
            f"{wording.quoted(attribute.name)} has {' and '.join(marks)} in {rows}, far from its other values. "
            f"That may be a code for a missing value, but it was read as a {content}.",
            missing_remedy(attribute.name, marks),
        )


def _renamed(data: Dataset, renames: Mapping[str, str]) -> Dataset:
    """A column that already has a wanted name gives way."""
    wanted = {data.schema.index(old): new for old, new in renames.items()}
    others = [index for index in range(len(data.schema)) if index not in wanted]
    names = distinct_names((data.schema[index].name for index in others), wanted.values())
    wanted |= dict(zip(others, names, strict=True))
    return data.with_fields({i: (replace(data.schema[i], name=name), data.columns[i]) for i, name in wanted.items()})
