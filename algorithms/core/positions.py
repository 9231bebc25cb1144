"""Attributes or labels given by their positions, as in "#3", "#1-3,last" or "#not 2". A Weka scheme has no names."""

import re
from collections.abc import Sequence

from algorithms.core import wording
from algorithms.core.errors import KauriError

_PLACE = r"(?:first|last|[0-9]{1,9})"
_STRETCH = rf"{_PLACE}(?:-{_PLACE})?"
_RANGE = re.compile(rf"#(?P<inverted>not )?(?P<stretches>{_STRETCH}(?:,{_STRETCH})*)")


def is_range(text: str) -> bool:
    return bool(_RANGE.fullmatch(text))


def positions(text: str, names: Sequence[str], noun: str = "attribute") -> list[int] | None:
    """The places in `names`, from 0 and rising. None if the text is no range, or is itself one of the names."""
    match = _RANGE.fullmatch(text)
    if match is None or text in names:
        return None
    named_places, chosen = {"first": 1, "last": len(names)}, set[int]()
    for stretch in match["stretches"].split(","):
        ends = [named_places[end] if end in named_places else int(end) for end in stretch.split("-")]
        if min(ends) < 1 or max(ends) > len(names):
            raise KauriError(f"There is no {noun} {stretch}. The {noun}s are numbered from 1 to {len(names):,}.")
        chosen.update(range(min(ends) - 1, max(ends)))
    if match["inverted"]:
        chosen = set(range(len(names))) - chosen
    if not chosen:
        raise KauriError(f"The range {wording.quoted(text)} contains no {noun}.")
    return sorted(chosen)
