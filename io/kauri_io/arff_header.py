"""ARFF's words, and the declarations above @data."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.core import Attribute, FileError, KauriError, wording
from algorithms.core.cells.java_dates import DatePattern
from algorithms.core.kinds import require_few_labels
from kauri_io.limits import require_cells

DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"
IDENTIFIER_REMARK = "% kauri: identifier"  # after a declaration; other programs see a comment
NUMBER_REMARK = "% kauri: number"  # its whole numbers are not classes

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}'"]|%.*|[^\x00-\x20,{}%]+""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


def tokenize(line: str) -> list[str]:
    """The line's words, still in their quotes, so that '?' and '{' differ from ? and {."""
    tokens = _TOKEN.findall(line)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    if "'" in tokens or '"' in tokens:
        raise KauriError("a quote is never closed.")
    return tokens


def unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(lambda m: chr(int(m[1], 8)) if m[1][0] in "01234567" else _ESCAPED.get(m[1], m[1]), token[1:-1])


class Declared(NamedTuple):
    attribute: Attribute
    date: DatePattern | None = None


@dataclass(frozen=True)
class ArffHeader:
    columns: list[Declared]
    data_start: int  # in the text
    data_line: int  # the number of the first line after @data


def read_header(text: bytes) -> ArffHeader:
    columns: dict[str, Declared] = {}
    for number, found in enumerate(re.finditer(rb"[^\n]*\n?", text), 1):
        line = found[0].decode().rstrip("\n")
        try:
            tokens = tokenize(line)
            keyword = tokens[0].lower() if tokens else ""
            if keyword == "@attribute":
                column = _declaration(tokens[1:], line.rstrip())
                if columns.setdefault(column.attribute.name, column) is not column:
                    raise KauriError(f"the attribute {wording.quoted(column.attribute.name)} is declared twice.")
                require_cells(0, len(columns))
            elif keyword == "@data":
                if not columns or len(tokens) > 1:
                    raise KauriError(
                        "rows must come after the @data line."
                        if columns
                        else "there is no @attribute line before @data."
                    )
                return ArffHeader(list(columns.values()), found.end(), number + 1)
            elif keyword not in ("", "@relation"):
                raise KauriError(f"expected @relation, @attribute or @data, not {wording.quoted(line.strip())}.")
        except KauriError as error:
            raise FileError(str(error), line=number) from None
    raise FileError("the file ends before its @data line.", line=text.rstrip(b"\n").count(b"\n") + 1)


def _declaration(tokens: list[str], line: str) -> Declared:
    if len(tokens) < 2 or tokens[0] in "{}":
        raise KauriError("@attribute needs a name and then a type.")
    name, kind, identifier = unquote(tokens[0]), tokens[1].lower(), line.endswith(IDENTIFIER_REMARK)
    shown = wording.quoted(name)
    if kind == "{":
        if "}" not in tokens:
            raise KauriError(f"the labels of {shown} have no closing }} on this line.")
        labels = tuple(map(unquote, tokens[2 : tokens.index("}")]))
        require_few_labels(name, len(labels))
        if repeated := [label for label, times in Counter(labels).items() if times > 1]:
            raise KauriError(f"{shown} lists the label {wording.listing(repeated)} twice.")
        return Declared(Attribute(name, "nominal", labels, identifier))
    if kind.partition("[")[0] in ("numeric", "integer", "real"):
        return Declared(Attribute(name, identifier=identifier, settled=line.endswith(NUMBER_REMARK)))
    if kind == "string":
        return Declared(Attribute(name, "string", identifier=identifier))
    if kind == "date":
        pattern = DatePattern(unquote(tokens[2]) if len(tokens) > 2 else DEFAULT_DATE)
        return Declared(Attribute(name, "date", identifier=identifier, day_first=pattern.day_first), pattern)
    if kind == "relational":
        raise KauriError(f"{shown} is relational; Kauri reads flat tables only.")
    raise KauriError(
        f"{shown} has the unknown type {wording.quoted(tokens[1])}. Use numeric, string, date or {{labels}}, and put "
        "quotes around a name with spaces."
    )
