"""Dates by a Java pattern such as dd/MM/yyyy HH:mm, as ARFF declares them."""

import math
import re

from algorithms.core import wording
from algorithms.core.cells.dates import moment
from algorithms.core.cells.zones import ZONE
from algorithms.core.errors import KauriError

_PIECE = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|.", re.DOTALL)
_DIGITS = {
    "y": "year", "Y": "year", "M": "month", "L": "month", "d": "day", "D": "day_of_year", "H": "hour",
    "k": "hour", "h": "hour", "K": "hour", "m": "minute", "s": "second", "S": "millisecond",
}  # fmt: skip
_WORDS = {"a": ("half", "[ap]m"), "Z": ("zone", ZONE), "X": ("zone", ZONE), "z": ("zone", ZONE)}


class DatePattern:
    def __init__(self, text: str, century: str = "") -> None:
        self.text, self._century = text, century
        pieces = [found[0] for found in _PIECE.finditer(text)]
        parts, fields = [], []
        for piece, following in zip(pieces, [*pieces[1:], " "], strict=False):
            letter = piece[0]
            if letter in "ML" and len(piece) > 2:
                name, shape = "month", r"[^\W\d]+\.?"
            elif letter in _DIGITS:
                # Fields that touch, as in yyMMdd, can only be told apart by their width.
                name, shape = (
                    _DIGITS[letter],
                    rf"\d{{{len(piece)}}}" if following[0] in _DIGITS else r"\d{1,4}",
                )
            elif letter in _WORDS:
                name, shape = _WORDS[letter]
            elif letter.isascii() and letter.isalpha() and letter != "E":
                raise KauriError(f"the date pattern {wording.quoted(text)} has {piece}, which Kauri cannot read.")
            else:
                literal = piece[1:-1].replace("''", "'") or "'" if letter == "'" else piece
                parts.append(r"[^\W\d]+" if letter == "E" else re.escape(literal))
                continue
            if name in fields:
                raise KauriError(f"the date pattern {wording.quoted(text)} gives the {name} twice.")
            fields.append(name)
            parts.append(f"(?P<{name}>{shape})")
        self._shape = re.compile("".join(parts), re.IGNORECASE)
        in_doubt = {"day", "month"} <= set(fields) and fields[0] != "year"
        self.day_first = fields.index("day") < fields.index("month") if in_doubt else None
        self._midnight_is_24 = any(piece[0] == "k" for piece in pieces)

    def parse(self, text: str) -> float:
        """Milliseconds from 1970, or NaN."""
        found = self._shape.fullmatch(text.strip())
        if not found:
            return math.nan
        parts = found.groupdict()
        if self._midnight_is_24 and parts["hour"] == "24":
            parts["hour"] = "0"
        return moment(parts, self._century)
