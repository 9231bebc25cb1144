"""Write ARFF that Kauri and Weka read back without loss."""

import re
from pathlib import Path
from typing import BinaryIO

import pyarrow.compute as pc

from algorithms.core import Dataset, Field, Run
from kauri_io.arff_header import DEFAULT_DATE, IDENTIFIER_REMARK, NUMBER_REMARK
from kauri_io.lines import date_unit, number_texts, speller, write_lines

_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,{}%'"\\\ufeff]|^\??$""")
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)
# Without a zone, Weka takes a time as local, and refuses one that daylight saving skips.
_DATE_PATTERNS = {"D": "yyyy-MM-dd", "s": f"{DEFAULT_DATE}X", "ms": f"{DEFAULT_DATE}.SSSX"}


def quote(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text


def write_arff(data: Dataset, stream: BinaryIO, run: Run) -> None:
    relation = Path(data.name.removeprefix("sample:")).stem or "data"
    header = [f"@relation {quote(relation)}", "", *map(_declaration, data.fields()), "", "@data", ""]
    stream.write("\n".join(header).encode(errors="replace"))
    columns = [speller(field, quote, zone="UTC") for field in data.fields()]
    if (data.weights != 1).any():
        columns.append(lambda block: pc.binary_join_element_wise("{", number_texts(data.weights[block]), "}", ""))
    write_lines(stream, columns, len(data), ",", "?", run)


def _declaration(field: Field) -> str:
    attribute, column = field
    kind: str = attribute.kind
    if attribute.is_nominal:
        kind = "{" + ",".join(map(quote, attribute.values)) + "}"
    elif kind == "date":
        kind = f'date "{_DATE_PATTERNS[date_unit(column)]}"'
    remark = NUMBER_REMARK if attribute.settled and kind == "numeric" else ""
    if attribute.identifier:
        remark = IDENTIFIER_REMARK
    return f"@attribute {quote(attribute.name)} {kind} {remark}".rstrip()
