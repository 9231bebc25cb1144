"""Read an ARFF file by the quickest path that gets it right."""

import re
from dataclasses import replace

import numpy as np

from algorithms.core import Dataset, Field, Run, recode
from algorithms.core.kinds import labels_field
from algorithms.core.precision import EXACT_WHOLE
from kauri_io.arff_header import ArffHeader, Declared, read_header
from kauri_io.arff_rows import exact_rows

LONGEST_SLOW_ARFF = 300_000  # bytes; below this, importing pyarrow would take longer than it saves

_WHOLE = re.compile(r"[+-]?[0-9]+|NaN")


def read_arff(text: bytes, run: Run) -> Dataset:
    header = read_header(text)
    data = _rows(text, header, run)
    doubtful = [
        index
        for index, (attribute, values) in enumerate(data.fields())
        if attribute.kind == "numeric" and (np.abs(values) >= EXACT_WHOLE).any()
    ]
    if not doubtful:
        return data
    return data.with_fields(_as_digits(text, header, doubtful, run.part(0, quiet=True)))


def _rows(text: bytes, header: ArffHeader, run: Run) -> Dataset:
    if len(text) > LONGEST_SLOW_ARFF:
        from kauri_io.arff_plain import plain_rows

        if (data := plain_rows(text, header, run)) is not None:
            return data
    return exact_rows(text, header, run)


def _as_digits(text: bytes, header: ArffHeader, indices: list[int], run: Run) -> dict[int, Field]:
    """Read the rows again with these columns as text, and give those that are whole numbers written in full."""
    columns = list(header.columns)
    for index in indices:
        columns[index] = Declared(replace(columns[index].attribute, kind="string", settled=False))
    data = _rows(text, replace(header, columns=columns), run)
    fields = {}
    for index in indices:
        declared = data.schema[index]
        words = [word.strip() or "0" for word in declared.values]  # a sparse row leaves 0 out
        if all(map(_WHOLE.fullmatch, words)):
            labels: dict[str, int] = {}
            places = [-1 if word == "NaN" else labels.setdefault(word, len(labels)) for word in words]
            attribute, codes = labels_field(declared.name, list(labels), recode(data.columns[index], places))
            fields[index] = replace(attribute, identifier=declared.identifier), codes
    return fields
