"""Read `C45(confidence=0.1)`. The text is parsed, never executed."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from algorithms.core import wording
from algorithms.core.entries import Entries
from algorithms.core.errors import OptionError, nearest
from algorithms.core.options import REQUIRED, Configurable

MOST_CHARACTERS = 1_000_000
MOST_DEPTH = 20

Known = Mapping[str, type[Configurable]]
Wanted = TypeVar("Wanted", bound=Configurable)

# It lies here so that lower layers can read the notation in a model.
CATALOG = Entries(Path(__file__).parents[1] / "catalog.py")

_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")


def parse(text: str, known: Known, longest: int = MOST_CHARACTERS) -> Configurable:
    """The object that the text describes; `known` maps the names that it may use."""
    reader, node = _read(text, known, longest)
    return reader.call(node, 1)


def parse_as(text: str, kind: type[Wanted], longest: int = MOST_CHARACTERS) -> Wanted:
    """A learner, filter or edit of the catalog."""
    made = parse(text, CATALOG, longest)
    if not isinstance(made, kind):
        raise OptionError(f"{made.type_name} is a {made.noun}, but a {kind.noun} is needed here.", span=(0, len(text)))
    return made


def parse_stored(text: str, kind: type[Wanted]) -> Wanted:
    """As Kauri wrote it, where a selection of rows can be longer than anything typed."""
    return parse_as(text, kind, longest=100 * MOST_CHARACTERS)


def parse_value(text: str, known: Known) -> Any:
    """One option's value, such as a number or a list."""
    reader, node = _read(text, known, MOST_CHARACTERS)
    return reader.value(node, 1)


def _read(text: str, known: Known, longest: int) -> tuple["_Reader", ast.expr]:
    if len(text) > longest:
        raise OptionError(f"The text is longer than the limit of {longest:,} characters.")
    # Both changes keep every position, so that a span still fits the text as typed.
    source = text.replace("\n", " ").replace("\r", " ")
    if not {'"', "'"} & set(source):
        source = source.translate(_STRAIGHT_QUOTES)  # as pasted from slides
    indent = len(source) - len(source.lstrip())
    source = source.strip()
    if not source:
        raise OptionError("Type a name, such as C45.")
    try:
        node = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        at = indent + min(max((error.offset or 1) - 1, 0), len(source) - 1)
        message = f"Cannot read {wording.shorten(source)}: {error.msg}. Write it as Name(option=value)."
        if re.fullmatch(r"[^\W\d][\w .-]*", source):  # such as C4.5 or Naive Bayes
            message = unknown_name(source, known)
        elif re.search(r"=\s*\d+,\d+\s*[,)]", source):
            message = f"Cannot read {wording.shorten(source)}: write decimals with a point, as in 0.25."
        raise OptionError(message, span=(at, at + 1)) from None
    except (ValueError, RecursionError, MemoryError):
        raise OptionError(f"Cannot read {wording.shorten(ascii(source))} as Name(option=value).") from None
    return _Reader(source, indent, known), node


def unknown_name(word: str, known: Known) -> str:
    for name, cls in known.items():
        if word.casefold() in map(str.casefold, cls.aliases):
            return f'Kauri calls {word} "{name}".'
    return f"There is no learner or filter {wording.quoted(word)}.{nearest(word, known)}"


@dataclass
class _Reader:
    source: str
    indent: int
    known: Known

    def call(self, node: ast.expr, depth: int) -> Configurable:
        name = node.func if isinstance(node, ast.Call) else node
        if not isinstance(name, ast.Name):
            raise self.fault(node, "Expected a name, such as C45, or Name(option=value).")
        if name.id not in self.known:
            raise self.fault(name, unknown_name(name.id, self.known))
        cls = self.known[name.id]
        specs = {spec.name: spec for spec in cls.options()}
        keywords = node.keywords if isinstance(node, ast.Call) else []
        if isinstance(node, ast.Call) and node.args:
            hint = f"write {name.id}({next(iter(specs))}=...)" if specs else "it has none"
            raise self.fault(node.args[0], f"{name.id} takes options by name: {hint}.")
        values: dict[str, Any] = {}
        for keyword in keywords:
            option = keyword.arg or "**"
            if option not in specs:
                raise self.fault(keyword, f'{name.id} has no option "{option}".{nearest(option, specs)}')
            if option in values:
                raise self.fault(keyword, f"{name.id} is given {option} twice.")
            values[option] = self.value(keyword.value, depth + 1)
        for spec in specs.values():
            if spec.default is REQUIRED and spec.name not in values:
                raise self.fault(node, f"{name.id} needs {spec.name}=..., as in {cls.example}.")
        try:
            return cls(**values)
        except OptionError as error:
            culprit = next((keyword for keyword in keywords if keyword.arg == error.option), node)
            raise self.fault(culprit, str(error)) from None

    def value(self, node: ast.expr, depth: int) -> Any:
        if depth > MOST_DEPTH:
            raise self.fault(node, f"The text is nested deeper than the limit of {MOST_DEPTH} levels.")
        match node:
            case ast.Constant(value=None | bool() | int() | float() | str() as constant):
                return constant
            case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as size)):
                return -size
            case ast.List(items) | ast.Tuple(items):
                return tuple(self.value(item, depth + 1) for item in items)
            case ast.Dict(keys, items) if all(key and not isinstance(key, ast.Dict) for key in keys):
                pairs = [(key, item) for key, item in zip(keys, items, strict=True) if key]
                try:
                    return {self.value(key, depth + 1): self.value(item, depth + 1) for key, item in pairs}
                except TypeError:
                    pass  # a key that holds a mapping
            case ast.Name(word) if word not in self.known and not word[0].isupper():
                meant = word.title() if word in ("true", "false") else f'"{word}", in quotes'
                raise self.fault(node, f"Instead of {word}, write {meant}.")
            case ast.Name() | ast.Call():
                return self.call(node, depth)
        raise self.fault(node, "An option takes a number, text in quotes, True, False, a list or a call.")

    def fault(self, node: ast.expr | ast.keyword, message: str) -> OptionError:
        raw = self.source.encode()  # ast counts bytes
        start, end = (self.indent + len(raw[:at].decode()) for at in (node.col_offset, node.end_col_offset))
        return OptionError(message, span=(start, end))
