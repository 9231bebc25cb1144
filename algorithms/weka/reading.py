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
    lists = {
        name: f"[{value}]"
        for name, value in options.items()
        if name == "filters" or (name == "members" and "(" in value)
    }
    return f"{counterpart.name}({', '.join(f'{name}={value}' for name, value in (options | lists).items())})"


def _read(words: list[str], depth: int) -> tuple[Counterpart, Options]:
    if depth > MOST_DEPTH:
        raise OptionError(f"The scheme is nested deeper than the limit of {MOST_DEPTH} levels.")
    *earlier, last = _counterparts(words[0])
    for counterpart in earlier:
        with suppress(OptionError):
            return _read_as(counterpart, words, depth)
    return _read_as(last, words, depth)


def _read_as(counterpart: Counterpart, words: list[str], depth: int) -> tuple[Counterpart, Options]:
    name = words[0].rpartition(".")[2]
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
        value = rest.pop(0) if takes_value or (rest and not re.match("-[A-Za-z-]", rest[0])) else ""
        if flag in counterpart.searched:
            searches.append((flag, value))
        elif flag in counterpart.nested:
            passed = _passed_on(flag, rest) if flag in counterpart.passing_on else []
            inner, inner_options = _read(split_words(value) + passed, depth + 1)
            option, base = counterpart.nested[flag], inner
            earlier = [options[option]] if option in ("members", "filters") and option in options else []
            options |= {option: ", ".join([*earlier, _call(inner, inner_options)])} if option else inner_options
        elif flag not in PRINTING and (found := _options_of(counterpart, flag, value)) is None:
            refused.append(f"{flag} {value}".strip())
        elif flag not in PRINTING:
            options |= found or {}
    if refused:
        is_seeded = counterpart.only.get("-S") == "1" and name != "Normalize"
        seed = (
            " Set the seed in the test options."
            if is_seeded and any(each.startswith("-S ") for each in refused)
            else ""
        )
        listed = wording.listing(refused, 10)
        raise OptionError(f"Kauri has no counterpart of {name}'s {listed}.{seed} Remove that from the scheme.")
    for flag, scheme in counterpart.implied.items():
        if counterpart.nested[flag] not in options:
            try:
                options[counterpart.nested[flag]] = translate(scheme)
            except OptionError as error:
                raise OptionError(f"Without {flag}, Weka's {name} uses {scheme}. {error}") from None
    if counterpart.searched:
        options["grid"] = _grid(name, base, searches)
    return counterpart, counterpart.finish(options)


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
    name = path.rpartition(".")[2]
    offer = "" if "." in path else nearest(name, (ending.rpartition(".")[2] for ending in COUNTERPARTS))
    raise OptionError(no_scheme(name) or f"Kauri has no counterpart of Weka's {wording.quoted(name)}.{offer}")
