"""The types that a user can ask of a column."""

from algorithms.core import KauriError, wording
from algorithms.core.errors import nearest
from algorithms.core.schema import KINDS, Kind

TYPES = {  # with their names in the window
    "numeric": "numeric",
    "nominal": "nominal",
    "string": "string",
    "date": "date",
    "date:dmy": "date, day first",
    "date:mdy": "date, month first",
}


def parse_type(text: str) -> tuple[Kind, str]:
    """`numeric`, or `date:dmy`: the kind, and how its dates are written."""
    word, _, pattern = text.partition(":")
    word = {"number": "numeric", "class": "nominal", "text": "string"}.get(word.lower(), word.lower())
    for kind in KINDS:
        if word == kind and (kind == "date" or not pattern):
            return kind, pattern
    raise KauriError(f"{wording.quoted(text)} is not a type: use {', '.join(KINDS)}.{nearest(word, KINDS)}")
