"""Look things up in the catalog."""

from importlib import import_module
from typing import Any

from algorithms import weka
from algorithms.core import Dataset, Learner, OptionError, notation
from algorithms.core.kinds import coded_classes
from algorithms.core.learner import FAMILIES
from algorithms.core.notation import Wanted
from algorithms.core.options import Configurable

ENTRIES = notation.CATALOG
RECOMMENDED = ("Auto", "GradientBoosting", "Additive", "C45", "M5")  # for whoever does not know which to choose


def entries(kind: type[Wanted]) -> list[type[Wanted]]:
    """The catalog's learners, filters or edits, by family and then by name."""
    found = [entry for entry in ENTRIES.values() if issubclass(entry, kind)]
    return sorted(
        found, key=lambda entry: (*FAMILIES, "Clusters", "Associations", "Filters", "Edits").index(entry.family)
    )


def import_all() -> None:
    """Define every class that a stored model can name."""
    import_module("algorithms.catalog")


def parse(text: str, kind: type[Wanted]) -> Wanted:
    if weka.is_scheme(text):
        try:
            return parse(weka.translate(text), kind)
        except OptionError as error:
            raise OptionError(str(error), span=(0, len(text))) from None
    return notation.parse_as(text, kind)


def parse_stored(text: str) -> Configurable:
    return notation.parse_stored(text, Configurable)


def parse_value(text: str) -> Any:
    return notation.parse_value(text, ENTRIES)


def first_choice(data: Dataset) -> Learner:
    """The learner to offer for this data's target."""
    if not data.schema.has_target:
        return parse("C45", Learner)
    target = data.schema.target
    is_class = target.is_coded or (not target.settled and coded_classes(data) == 2)
    return parse("C45" if is_class else "M5", Learner)
