"""Nobody is born in the future: such a date had a two-digit year that some program put in the wrong century."""

import re
import time

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.schema import Attribute
from algorithms.core.style import Century
from algorithms.core.wording import MILLISECONDS_PER_DAY

_BIRTH = re.compile(
    r"birth|\b(?:dob|born|bday|bdate|geb)\b|nasc|nacim|naiss|geburt|gebo[or]|urodz|narozen|födelse|fødsel|doğum|рожд"
)
_YET_TO_COME = re.compile(r"expect|estimat|plan|next|predict|\bdue\b")


def century_of(attribute: Attribute) -> Century:
    """The one that was chosen, or else the past where the name speaks of a birth."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", attribute.name.replace(".", "")).casefold()
    is_birth = (_BIRTH.search(words) or attribute.name.casefold().endswith(".dob")) and not _YET_TO_COME.search(words)
    return attribute.style.century or ("past" if is_birth else "")


def in_the_past(moments: Floats) -> Floats:
    """Dates of the coming hundred years, moved back by a century."""
    tomorrow = 1000 * time.time() + MILLISECONDS_PER_DAY  # it is already tomorrow somewhere
    ahead = (moments > tomorrow) & (moments < tomorrow + 36_524 * MILLISECONDS_PER_DAY)
    if not ahead.any():
        return moments
    future = moments[ahead].astype("datetime64[ms]")
    months = future.astype("datetime64[M]")
    moved = moments.copy()
    moved[ahead] = (months - np.timedelta64(1200, "M") + (future - months)).astype(np.int64)
    return moved
