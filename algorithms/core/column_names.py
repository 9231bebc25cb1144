"""What a column's name hints at. Its values must still bear the hint out."""

import re
from functools import lru_cache
from typing import Literal

Hint = Literal[
    "rows",  # a name that programs give to the rows' numbers or names
    "identifier",  # customer_id
    "perhaps",  # ticket_number, which could be a count, or a glued ending as in townid
    "subject",  # patient
    "measure",  # dose
    "",
]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ROW_NAMES = _set("rownames rowname rownumber rownum rowno rownr rowid rowindex unnamed0 unnamed01")
_SURE_ENDINGS = _set("id uid uuid guid identifier ssn")
_NUMBER_ENDINGS = _set("no nr num nbr number numero nummer ref reference key")
_OTHER_ENDINGS = _set("code name index idx serial seq row obs")
# Several rows may be about one of these.
_SUBJECTS = _set(
    "subject subj patient pat participant person individual respondent volunteer donor speaker rater student pupil "
    "child infant baby mother family household twin customer cust client user member employee worker player driver "
    "account acct animal rat mouse dog cow pig horse sheep bird chick fish monkey litter herd tree plant plot farm "
    "school classroom teacher hospital clinic doctor firm company store shop site station country state county city "
    "village device machine engine sensor batch wafer specimen"
)
# These are numbered too, but mostly have one row each.
_RECORDS = _set("sample record case order invoice ticket transaction policy claim loan booking serial seq obs entry")
_MEASURES = _set(
    "year yr month week day date hour minute second sec time period quarter season trend age dose dosage conc "
    "concentration level size count amount total temperature temp depth height weight length width distance speed "
    "pressure rank position score grade rate price cost income step stage cycle round wave visit trial epoch "
    "generation lag duration experience"
)
_ORDINARY_ID_ENDING = re.compile(
    r"(?:[aeiou]|ac|val|hum|lip|gr|hybr|sol|rap|cov|k|b|m|w|rig|viv|ar|morb|cand|orch|aph|l|madr|ferr|pept)id$"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


def words_of(name: str) -> list[str]:
    """CustomerNo, customer_no and "Customer no." are alike."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=65_536)
def hint_of(name: str) -> Hint:
    words = words_of(name.replace("#", " no "))
    if "".join(words) in _ROW_NAMES:
        return "rows"
    words = [word for word in words if not word.isdecimal()]
    if not words:
        return ""
    first, last = words[0], words[-1]
    if last in _SURE_ENDINGS or (first == "id" and not _is_measure(last)) or _numbers_a_thing("".join(words[-2:])):
        return "identifier"
    if _numbers_a_thing(last):
        return "identifier"
    if _is_measure(last) or _is_measure(first):
        return "measure"
    if last in _SUBJECTS and len(words) == 1:
        return "subject"
    if last in ("name", "code") and first in _SUBJECTS:
        return "subject"
    if last in _NUMBER_ENDINGS or last in _OTHER_ENDINGS or last.endswith("nummer") or ends_in_id(name):
        return "perhaps"
    return "perhaps" if last in _RECORDS and len(words) == 1 else ""


def ends_in_id(name: str) -> bool:
    """As townid does, but not valid, humid or acid."""
    folded = name.lower()
    return folded.endswith("id") and not _ORDINARY_ID_ENDING.search(folded)


def _is_measure(word: str) -> bool:
    return word in _MEASURES or word.removesuffix("s") in _MEASURES


def _numbers_a_thing(word: str) -> bool:
    """Such as sampleid, customerno and idcode."""
    if word.startswith("id") and word[2:] in (*_NUMBER_ENDINGS, "code"):
        return True
    stem = _NUMBERED.fullmatch(word)
    return stem is not None and (stem[1] in _SUBJECTS or stem[1] in _RECORDS)


_NUMBERED = re.compile(rf"(.+?)(?:id|{'|'.join(sorted(_NUMBER_ENDINGS))})")
