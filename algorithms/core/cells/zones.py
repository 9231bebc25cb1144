"""Time zones as exports write them: Z, +02:00, GMT+2, CEST, Europe/Paris."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# Where a name has several meanings, as CST and IST do, it has the one that most files mean.
_NAMES_BY_HOURS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET", -4: "EDT AST CLT",
    -3.5: "NST", -3: "ADT BRT ART CLST UYT", -2.5: "NDT", -2: "BRST", 0: "Z UT UTC GMT WET",
    1: "CET MET MEZ BST WEST WAT", 2: "CEST MEST MESZ EET SAST CAT", 3: "EEST MSK EAT TRT IDT", 3.5: "IRST",
    4: "GST MSD", 5: "PKT", 5.5: "IST", 5.75: "NPT", 7: "ICT WIB", 8: "HKT SGT MYT PHT AWST WITA", 9: "JST KST WIT",
    9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_HOURS = {name: hours for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?", re.IGNORECASE)

ZONE = rf"(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?|[A-Za-z]+(?:/[A-Za-z_-]+){{1,2}}|{'|'.join(_HOURS)}"


def in_zone(local: datetime, name: str) -> datetime | None:
    """None if there is no such zone."""
    zone = _zone(name.strip())
    return local.replace(tzinfo=zone) if zone else None


@lru_cache(maxsize=1000)
def _zone(name: str) -> tzinfo | None:
    if not name:
        return UTC
    if name.upper() in _HOURS:
        return timezone(timedelta(hours=_HOURS[name.upper()]))
    try:
        if found := _OFFSET.fullmatch(name):
            offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
            return timezone(-offset if found[1] == "-" else offset)
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
