"""The types that a user can ask of a column: a kind, and after colons how its cells are written."""

import math
from dataclasses import replace
from typing import Any

from algorithms.core import Attribute, KauriError, wording
from algorithms.core.errors import nearest
from algorithms.core.schema import KINDS, Kind

TYPES = {  # with their names in the window
    "numeric": "numeric",
    "nominal": "nominal",
    "string": "string",
    "date": "date",
    "date:dmy": "date, day first",
    "date:mdy": "date, month first",
    "date:19xx": "date, 48 is 1948",
    "date:20xx": "date, 48 is 2048",
    "date:past": "date, never in the future",
    "date:serial": "date, 45292 is 2024-01-01",
    "numeric:point": "numeric, decimal point",
    "numeric:comma": "numeric, decimal comma",
    "numeric:percent": "numeric, 12% is 0.12",
    "numeric:percent100": "numeric, 12% is 12",
    "numeric:limit": "numeric, <0.5 is 0.5",
    "numeric:flags": "numeric, 12.3 p is 12.3",
    "numeric:hours": "time, 7:30 is hours and minutes",
    "numeric:minutes": "time, 7:30 is minutes and seconds",
}

_ORDERS = {"dmy": True, "mdy": False}
_DETAILS: dict[str, dict[str, dict[str, Any]]] = {  # what each sets in the style
    "numeric": {
        "point": {"decimal": "."},
        "comma": {"decimal": ","},
        "percent": {"unit": "%", "largest_fraction": math.inf, "per_hundred": False},
        "percent100": {"unit": "%", "largest_fraction": math.inf, "per_hundred": True},
        "limit": {"limits": True},
        "flags": {"flags": True},
        "hours": {"clock": "h:mm"},
        "minutes": {"clock": "m:ss"},
    },
    "date": {
        **{order: {"pattern": ""} for order in _ORDERS},
        **{century: {"century": century} for century in ("19xx", "20xx", "past")},
        "serial": {"day_numbers": True},
    },
}


def parse_type(text: str) -> tuple[Kind, str]:
    """`numeric`, or `date:dmy`: the kind, and how its cells are written."""
    word, _, form = text.partition(":")
    word = {"number": "numeric", "class": "nominal", "text": "string"}.get(word.lower(), word.lower())
    for kind in KINDS:
        if word == kind and (kind == "date" or not form or _details(kind, form)):
            return kind, form
    offered = TYPES if word in KINDS else KINDS
    raise KauriError(f"{wording.quoted(text)} is not a type: use {', '.join(offered)}.{nearest(text, offered)}")


def with_type(attribute: Attribute, text: str) -> Attribute:
    """What the type leaves open stays as it is in the attribute."""
    kind, form = parse_type(text)
    style, day_first = attribute.style, attribute.day_first
    details = _details(kind, form)
    if form and not details:
        style = replace(style, pattern=form)
    for detail in details:
        style = replace(style, **_DETAILS[kind][detail])
        day_first = _ORDERS.get(detail, day_first)
    return replace(attribute, kind=kind, style=style, day_first=day_first)


def combined(earlier: str, later: str) -> str:
    """A remedy's type, which keeps what the user has already said: date:dmy and date:19xx give date:dmy:19xx."""
    kind, form = parse_type(later)
    earlier_kind, earlier_form = parse_type(earlier or later)
    if earlier_kind != kind or not _details(kind, form):
        return later
    settings = _DETAILS[kind]
    kept = [detail for detail in _details(kind, earlier_form) if settings[detail].keys() != settings[form].keys()]
    return ":".join([kind, *kept, form])


def _details(kind: Kind, form: str) -> list[str]:
    """None of them where the form is something else, such as a Java pattern."""
    words = form.split(":")
    return words if set(words) <= _DETAILS.get(kind, {}).keys() else []
