"""Find learners and filters by their names, by Weka's names, or by words of their purpose."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from algorithms import registry
from algorithms.core import Learner, wording
from algorithms.core.options import Configurable
from algorithms.weka.names import NEAREST, PLACES

Entry = type[Configurable]

MOST_OFFERED = 3
EXACT, START, INSIDE, PURPOSE = range(4)  # how a search matches, the best first

_TABS = {"Filters": "Preprocess", "Edits": "Preprocess", "Clusters": "Cluster", "Associations": "Associate"}


class Match(NamedTuple):
    entry: Entry
    distance: int
    name: str  # the entry's own, or the one of Weka's that was found


class Found(NamedTuple):
    matches: list[Match]  # the best first
    remark: str = ""  # why they are not quite what was asked for


def search(entries: Sequence[Entry], text: str) -> Found:
    text = _last_name(text)
    matches, typed = _matches(entries, text), _squashed(text)
    if matches and matches[0].distance == EXACT:
        return Found(matches)
    if place := next((sentence for name, sentence in PLACES.items() if _squashed(name) == typed), ""):
        return Found([], place)
    if missing := next((name for name in NEAREST if _squashed(name) == typed), ""):
        return _instead_of(missing, entries)
    elsewhere = _matches([entry for entry in registry.ENTRIES.values() if entry not in entries], text)
    if elsewhere and (elsewhere[0].distance == EXACT or not matches):
        return Found(matches, _whereabouts(elsewhere[0]))
    return Found(matches) if matches else _nearest(entries, text)


def _last_name(text: str) -> str:
    """Of a path or a whole scheme, such as weka.classifiers.trees.J48 -C 0.25, or trees > J48."""
    path = re.match(r"\s*(?:[a-z]+\s*[.>/]\s*)+([A-Z]\w*)", text)
    return path[1] if path else re.sub(r"\s+-[A-Za-z].*", "", text).strip()


def _squashed(text: str) -> str:
    """So that C4.5 finds C45, and Naive Bayes finds NaiveBayes."""
    return re.sub(r"[\W_]", "", text.casefold())


def _names(entry: Entry) -> tuple[str, ...]:
    return entry.__name__, *entry.aliases


def _matches(entries: Sequence[Entry], text: str) -> list[Match]:
    found = filter(None, (_match(entry, text) for entry in entries))
    return sorted(found, key=lambda match: match.distance)


def _match(entry: Entry, text: str) -> Match | None:
    typed = _squashed(text)
    for distance, fits in ((EXACT, str.__eq__), (START, str.startswith), (INSIDE, str.__contains__)):
        for name in _names(entry):
            if fits(_squashed(name), typed):
                return Match(entry, distance, name)
    purpose = " ".join([*_names(entry), entry.summary(), entry.family]).casefold()
    if all(word in purpose for word in text.casefold().split()):
        return Match(entry, PURPOSE, entry.__name__)
    return None


def _instead_of(missing: str, entries: Sequence[Entry]) -> Found:
    name = NEAREST[missing]
    remark, entry = f"Kauri has no {missing}. The nearest is {name}", registry.ENTRIES.get(name)
    if entry is None or entry in entries:
        return Found([Match(each, EXACT, name) for each in entries if each is entry], f"{remark}.")
    return Found([], f"{remark}, in the {_tab_of(entry)} tab.")


def _whereabouts(match: Match) -> str:
    entry, own_name = match.entry, match.entry.__name__
    who = own_name if match.name == own_name else f"Weka's {match.name} is Kauri's {own_name}, which"
    return f"{who} is in the {_tab_of(entry)} tab."


def _tab_of(entry: Entry) -> str:
    return "Classify/Regress" if issubclass(entry, Learner) else _TABS[entry.family]


def _nearest(entries: Sequence[Entry], text: str) -> Found:
    by_name = {_squashed(name): Match(entry, PURPOSE, name) for entry in entries for name in _names(entry)}
    offered: dict[Entry, Match] = {}
    for name in difflib.get_close_matches(_squashed(text)[:200], by_name, MOST_OFFERED, cutoff=0):
        offered.setdefault(by_name[name].entry, by_name[name])
    names = wording.listing(match.name for match in offered.values())
    verb = "name is" if len(offered) == 1 else "names are"
    return Found(list(offered.values()), f"Nothing matches {wording.quoted(text)}. The nearest {verb} {names}.")
