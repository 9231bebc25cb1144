"""How one of Weka's classes and its flags are declared to become Kauri's notation."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number

Options = dict[str, str]  # Kauri's options, each value in the notation
Setter = Callable[[str], Options]
SEED = {"-S": "1"}
WHOLE = "*"  # in the place of an option's name: the whole notation, where it is no call of the counterpart's name
# These flags change no model. The first kind takes a value.
PRINTING = {"-num-decimal-places", "-batch-size", "-num-slots", "-precision"}
DEBUGGING = {"-output-debug-info", "-do-not-check-capabilities"}

_WORD = re.compile(r""""(?P<double>(?:\\.|[^"\\])*)"|'(?P<single>[^']*)'|(?P<bare>[^\s"']\S*)|\S""", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Counterpart:
    name: str
    values: Mapping[str, str | Setter] = field(default_factory=dict)  # by flag: the option that takes its value
    _: KW_ONLY
    switches: Mapping[str, Options] = field(default_factory=dict)  # flags without a value
    only: Mapping[str, str] = field(default_factory=dict)  # flags whose one listed value is what Kauri does
    nested: Mapping[str, str] = field(default_factory=dict)  # flags that hold a scheme; "members" and "filters" repeat
    start: Options = field(default_factory=dict)  # where Weka's defaults are not Kauri's
    implied: Mapping[str, str] = field(default_factory=dict)  # the schemes that Weka takes for absent nested flags
    searched: tuple[str, ...] = ()  # flags that together say which values of the base's options are tried
    texts: Mapping[str, Callable[[str], Options | None]] = field(default_factory=dict)  # flags that hold free text
    finish: Callable[[Options], Options] = dict  # for flags that bear on each other
    passing_on: tuple[str, ...] = ("-W",)  # nested flags whose scheme has its own flags after `--`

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


def without(options: Options, *names: str) -> Options:
    return {name: value for name, value in options.items() if name not in names}


def split_words(text: str) -> list[str]:
    """A quoted part is one word, and loses one level of its backslashes."""
    words = []
    for match in _WORD.finditer(text):
        if match.lastgroup is None:
            raise OptionError("The Weka scheme has a quote that is never closed.")
        word = match[match.lastgroup]
        if match.lastgroup == "double":
            word = re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), word)
        words.append(word)
    return words or [""]
