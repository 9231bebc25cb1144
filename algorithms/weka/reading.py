"""Read a Weka scheme, such as `weka.classifiers.trees.J48 -C 0.1 -M 5`, as Kauri's notation."""

import re
from contextlib import suppress

from algorithms.core import OptionError, wording
from algorithms.core.errors import nearest
from algorithms.core.kinds import parse_number
from algorithms.core.notation import CATALOG, MOST_DEPTH
from algorithms.weka import grids
from algorithms.weka.associations import ASSOCIATIONS
from algorithms.weka.clusterers import CLUSTERERS
from algorithms.weka.counterpart import DEBUGGING, PRINTING, WHOLE, Counterpart, Options, split_words
from algorithms.weka.filters import FILTERS
from algorithms.weka.learners import LEARNERS
from algorithms.weka.names import NEAREST, no_scheme
from algorithms.weka.selection import SELECTION

COUNTERPARTS = LEARNERS | FILTERS | ASSOCIATIONS | SELECTION | CLUSTERERS
_HEADING = re.compile(r"\s*(?:Scheme|Evaluator|Search):")  # as in Weka's result buffer
_SCHEME = re.compile(r"weka\.[\w.]+(?:\s|$)|(?:[a-z]\w*\.)+[A-Z]\w*(?:\s|$)|[A-Z]\w*\s+-")
_FLAG = re.compile("-[A-Za-z-]")  # but no negative number
_TYPESET = str.maketrans("–−“”", '--""')  # what a word processor makes of a sheet's dashes and quotes


def is_scheme(text: str) -> bool:
    """A name alone is a scheme only if it is Weka's and not Kauri's."""
    plain = _plain(text)
    return bool(_SCHEME.match(plain)) or (plain not in CATALOG and (plain in COUNTERPARTS or plain in NEAREST))


def translate(scheme: str) -> str:
    """A flag that Kauri cannot follow is an error that names it."""
    counterpart, options = _read(split_words(_plain(scheme)), 1)
    if not counterpart.name and WHOLE not in options:
        raise OptionError("This is only a part of a Weka scheme. Paste the whole scheme.")
    return _call(counterpart, options)


def _plain(text: str) -> str:
    heading = _HEADING.match(text)
    return text[heading.end() if heading else 0 :].strip().translate(_TYPESET)


def _call(counterpart: Counterpart, options: Options) -> str:
    if WHOLE in options:
        return options[WHOLE]
    arguments = []
    for name, value in options.items():
        is_list = name == "filters" or (name == "members" and "(" in value)  # a forest's members are a number
        arguments.append(f"{name}=[{value}]" if is_list else f"{name}={value}")
    return f"{counterpart.name}({', '.join(arguments)})"


def _read(words: list[str], depth: int) -> tuple[Counterpart, Options]:
    if depth > MOST_DEPTH:
        raise OptionError(f"The scheme is nested deeper than the limit of {MOST_DEPTH} levels.")
    *earlier, last = _counterparts(words[0])
    for counterpart in earlier:
        with suppress(OptionError):
            return _read_as(counterpart, words, depth)
    return _read_as(last, words, depth)


def _read_as(counterpart: Counterpart, words: list[str], depth: int) -> tuple[Counterpart, Options]:
    name = _class_name(words[0])
    options, rest, refused = dict(counterpart.start), words[1:], []
    searches: list[tuple[str, str]] = []
    base = _counterparts(counterpart.implied["-W"])[0] if counterpart.searched else counterpart
    while rest:
        flag = rest.pop(0)
        if flag in counterpart.switches or flag in DEBUGGING:
            options |= counterpart.switches.get(flag, {})
            continue
        takes_value = counterpart.takes_value(flag)
        if takes_value and not rest:
            raise OptionError(f"{name}'s {flag} needs a value.")
        is_value_next = bool(rest) and not _FLAG.match(rest[0])
        value = rest.pop(0) if takes_value or is_value_next else ""
        if flag in counterpart.searched:
            searches.append((flag, value))
        elif flag in counterpart.nested:
            passed = _passed_on(flag, rest) if flag in counterpart.passing_on else []
            base, inner_options = _read(split_words(value) + passed, depth + 1)
            option = counterpart.nested[flag]
            if not option:
                options |= inner_options
            elif option in ("members", "filters") and option in options:
                options[option] += f", {_call(base, inner_options)}"
            else:
                options[option] = _call(base, inner_options)
        elif flag not in PRINTING:
            found = _options_of(counterpart, flag, value)
            if found is None:
                refused.append(f"{flag} {value}".strip())
            else:
                options |= found
    if refused:
        raise _refusal(counterpart, name, refused)
    options |= _implied_options(counterpart, name, options)
    if counterpart.searched:
        options["grid"] = _grid(name, base, searches)
    return counterpart, counterpart.finish(options)


def _refusal(counterpart: Counterpart, name: str, refused: list[str]) -> OptionError:
    sentences = [f"Kauri has no counterpart of {name}'s {wording.listing(refused, 10)}."]
    is_seeded = counterpart.only.get("-S") == "1" and name != "Normalize"  # whose -S is a scale
    if is_seeded and any(each.startswith("-S ") for each in refused):
        sentences.append("Set the seed in the test options.")
    return OptionError(" ".join([*sentences, "Remove that from the scheme."]))


def _implied_options(counterpart: Counterpart, name: str, given: Options) -> Options:
    """The schemes that Weka takes for the nested flags that are absent."""
    implied = {}
    for flag, scheme in counterpart.implied.items():
        if counterpart.nested[flag] not in given:
            try:
                implied[counterpart.nested[flag]] = translate(scheme)
            except OptionError as error:
                raise OptionError(f"Without {flag}, Weka's {name} uses {scheme}. {error}") from None
    return implied


def _grid(tuner: str, base: Counterpart, searches: list[tuple[str, str]]) -> str:
    axes = [grids.parameter_values(value) for flag, value in searches if flag == "-P"]
    flags = dict(searches)
    axes += [grids.axis_values(axis, flags, base.name) for axis in "xy" if f"-{axis}-property" in flags]
    if not axes:
        raise OptionError(f"This {tuner} names no option to try. Tuned(base={base.name}()) tries the usual ranges.")
    grid: dict[str, list[str]] = {}
    for flag, values in axes:
        settings = [_options_of(base, flag, value) if flag in base.values else None for value in values]
        names = {name for setting in settings for name in setting or ()}
        if None in settings or len(names) != 1:
            raise OptionError(f"Kauri's {base.name} has no counterpart of the option {flag} that {tuner} should try.")
        (name,) = names
        grid[name] = [(setting or {}).get(name, "None") for setting in settings]
    return "{" + ", ".join(f'"{name}": [{", ".join(values)}]' for name, values in grid.items()) + "}"


def _passed_on(flag: str, rest: list[str]) -> list[str]:
    """What follows `--` belongs to the scheme named before it. BayesNet's search keeps it only up to -E."""
    if "--" not in rest:
        return []
    start = rest.index("--")
    end = rest.index("-E") if flag == "-Q" and "-E" in rest else len(rest)
    passed = rest[start + 1 : end]
    del rest[start:end]
    return passed


def _options_of(counterpart: Counterpart, flag: str, value: str) -> Options | None:
    if flag in counterpart.only:
        usual = counterpart.only[flag]
        return {} if value == usual or parse_number(value) == parse_number(usual) else None
    if flag in counterpart.texts:
        return counterpart.texts[flag](value)
    setter = counterpart.values.get(flag)
    if setter is None or not re.fullmatch(r"[\w.+-]+", value):
        return None
    try:
        return {setter: value} if isinstance(setter, str) else setter(value)
    except (KeyError, ValueError):
        return None


def _counterparts(path: str) -> list[Counterpart]:
    """A path that is cut short can mean several, as Discretize does."""
    found = [each for ending, each in COUNTERPARTS.items() if f".{path}".endswith(f".{ending}")]
    found = found or [each for ending, each in COUNTERPARTS.items() if ending.endswith(f".{path}")]
    if found:
        return found
    name = _class_name(path)
    offer = "" if "." in path else nearest(name, map(_class_name, COUNTERPARTS))
    raise OptionError(no_scheme(name) or f"Kauri has no counterpart of Weka's {wording.quoted(name)}.{offer}")


def _class_name(path: str) -> str:
    """Without its Java package."""
    return path.split(".")[-1]
