"""How one of Weka's classes and its flags are declared to become Kauri's notation."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number

Options = dict[str, str]  # Kauri's options, each value in the notation
Setter = Callable[[str], Options]
SEED = {"-S": "1"}
PRINTING = {
    "-num-decimal-places",
    "-batch-size",
    "-num-slots",
    "-precision",
}  # each takes a value, and changes no model


@dataclass(frozen=True)
class Counterpart:
    name: str
    values: Mapping[str, str | Setter] = field(default_factory=dict)  # by flag: the option that takes its value
    switches: Mapping[str, Options] = field(default_factory=dict)
    only: Mapping[str, str] = field(default_factory=dict)  # flags whose one listed value is what Kauri does
    nested: Mapping[str, str] = field(default_factory=dict)  # flags that hold a scheme; "members" and "filters" repeat
    start: Options = field(default_factory=dict)  # where Weka's defaults are not Kauri's
    implied: Mapping[str, str] = field(default_factory=dict)  # the schemes that Weka takes for absent nested flags
    searched: tuple[str, ...] = ()  # flags that together say which values of the base's options are tried
    texts: Mapping[str, Callable[[str], Options | None]] = field(default_factory=dict)  # flags that hold free text
    finish: Callable[[Options], Options] = dict  # for flags that bear on each other

    def takes_value(self, flag: str) -> bool:
        return flag in (*self.values, *self.only, *self.nested, *self.searched, *self.texts, *PRINTING)


def unless_zero(option: str) -> Setter:
    return lambda value: {} if parse_number(value) == 0 else {option: value}


def unless_negative(option: str) -> Setter:
    return lambda value: {} if float(value) < 0 else {option: value}


def ignored(value: str) -> Options:
    return {}


def one_of(option: str, meanings: Mapping[str, str]) -> Setter:
    return lambda value: {option: f'"{meanings[value]}"'}


def split_words(text: str) -> list[str]:
    try:
        return shlex.split(text) or [""]
    except ValueError:
        raise OptionError("The Weka scheme has a quote that is never closed.") from None
