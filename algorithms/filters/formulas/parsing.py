"""Read a formula into a tree. The text is parsed, never executed."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from algorithms.core import OptionError, wording

LONGEST_FORMULA = 10_000  # characters
MOST_NESTING = 100  # operations inside each other; a sum of 100 attributes has that many

Span = tuple[int, int]

_WORD = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<word>{_WORD})
    |(?P<name>\[(?:[^]]|]])*+]|`(?:[^`]|``)*+`)
    |(?P<position>\#[0-9]{{1,9}})
    |(?P<text>"(?:[^"]|"")*+"|'(?:[^']|'')*+')
    |(?P<sign>\*\*|<=|>=|==|!=|<>|[-+*/%^<>=(),])""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\s*")
_KEYWORDS = ("and", "or", "not")
_SPELLINGS = {"**": "^", "==": "=", "<>": "!="}
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_NOT, _COMPARING, _NEGATING = 3, 4, 7
_STRENGTHS = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(COMPARISONS, _COMPARING),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "%": 6,
    "^": 8,
}


class FormulaError(OptionError):
    """`place` marks the fault in the formula itself."""

    def __init__(self, cause: str, place: Span) -> None:
        super().__init__(f"In the formula, at character {place[0] + 1:,}: {cause}", "expression")
        self.cause, self.place = cause, place


@dataclass(frozen=True)
class Phrase:
    """A part of a formula. An operator is a call, with its sign as the word."""

    form: Literal["number", "text", "name", "position", "call"]
    word: str
    span: Span
    operands: tuple["Phrase", ...] = ()
    height: int = 1

    def walk(self) -> Iterator["Phrase"]:
        """The names come in the order of the text."""
        yield self
        for operand in self.operands:
            yield from operand.walk()


class _Token(NamedTuple):
    kind: str
    text: str
    span: Span


def parse_formula(text: str) -> Phrase:
    if len(text) > LONGEST_FORMULA:
        raise FormulaError(f"A formula can have at most {LONGEST_FORMULA:,} characters.", (LONGEST_FORMULA, len(text)))
    return _Parser(list(_tokens(text))).whole()


def written_name(name: str) -> str:
    """An attribute's name as a formula writes it."""
    if re.fullmatch(_WORD, name) and name.lower() not in _KEYWORDS:
        return name
    return f"[{name.replace(']', ']]')}]"


def with_name_changed(text: str, old: str, new: str) -> str:
    named = [phrase for phrase in parse_formula(text).walk() if phrase.form == "name" and phrase.word == old]
    for start, end in (phrase.span for phrase in reversed(named)):
        text = text[:start] + written_name(new) + text[end:]
    return text


def _tokens(text: str) -> Iterator[_Token]:
    at = 0
    while True:
        space = _SPACE.match(text, at)
        at = space.end() if space else at
        if at == len(text):
            yield _Token("end", "", (at, at + 1))
            return
        found = _TOKEN.match(text, at)
        if found is None:
            raise FormulaError(_stray_text(text[at]), (at, at + 1))
        kind, word, at = found.lastgroup or "", found.group(), found.end()
        if kind in ("name", "text"):
            word = word[1:-1].replace(2 * word[-1], word[-1])
        elif kind == "sign" or (kind == "word" and word.lower() in _KEYWORDS):
            kind, word = "sign", _SPELLINGS.get(word, word.lower())
        yield _Token(kind, word, found.span())


def _stray_text(letter: str) -> str:
    if letter in "[`\"'":
        return f"This {letter} is never closed."
    hints = {
        "&": "Write and, or join texts with join(a, b).",
        "|": "Write or.",
        "!": "Write not.",
        ";": "Write a comma.",
    }
    hint = hints.get(letter, "If it is part of a name, put the name in square brackets.")
    return f"The sign {wording.quoted(letter)} has no meaning here. {hint}"


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._left = tokens[::-1]

    def whole(self) -> Phrase:
        phrase = self._expression(0, 1)
        if self._next.kind != "end":
            raise self._unexpected()
        return phrase

    @property
    def _next(self) -> _Token:
        return self._left[-1]

    def _takes(self, sign: str) -> bool:
        if (self._next.kind, self._next.text) != ("sign", sign):
            return False
        self._left.pop()
        return True

    def _expression(self, weakest: int, depth: int) -> Phrase:
        """Up to the first operator that binds no more strongly than `weakest`."""
        if depth > MOST_NESTING:
            raise _too_deep(self._next.span)
        phrase, has_compared = self._operand(depth), False
        while self._next.kind == "sign" and (strength := _STRENGTHS.get(self._next.text, 0)) > weakest:
            sign = self._left.pop()
            if strength == _COMPARING and has_compared:
                raise FormulaError("Compare two values at a time, as in 1 < x and x < 5.", sign.span)
            has_compared = strength == _COMPARING
            right = self._expression(_NEGATING if sign.text == "^" else strength, depth + 1)  # 2^3^2 is 2^9
            phrase = _call(sign.text, sign.span, [phrase, right])
        return phrase

    def _operand(self, depth: int) -> Phrase:
        token = self._next
        if self._takes("-"):
            return _call("negative", token.span, [self._expression(_NEGATING, depth + 1)])
        if self._takes("+"):
            return self._expression(_NEGATING, depth + 1)
        if self._takes("not"):
            return _call("not", token.span, [self._expression(_NOT, depth + 1)])
        if self._takes("("):
            inner = self._expression(0, depth + 1)
            self._close(token)
            return inner
        if token.kind in ("sign", "end"):
            raise FormulaError("A number, a name or a text in quotes is missing here.", token.span)
        self._left.pop()
        opening = self._next
        if token.kind == "word" and self._takes("("):
            operands = [self._expression(0, depth + 1)]
            while self._takes(","):
                operands.append(self._expression(0, depth + 1))
            self._close(opening)
            return _call(token.text.lower(), token.span, operands)
        return _simple(token)

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            raise FormulaError("This ( is never closed.", opening.span)
        if not self._takes(")"):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        token = self._next
        if (token.kind, token.text) == ("sign", ")"):
            return FormulaError("This ) has no matching (.", token.span)
        if (token.kind, token.text) == ("sign", ","):
            return FormulaError("A comma is not allowed here. Write decimals with a point, as in 0.25.", token.span)
        hint = "A name with spaces goes in square brackets, as in [Year Built]."
        return FormulaError(f"An operator such as + is missing before {wording.quoted(token.text)}. {hint}", token.span)


def _simple(token: _Token) -> Phrase:
    if token.kind == "number":
        if math.isinf(float(token.text)):
            raise FormulaError("This number is too large.", token.span)
        return Phrase("number", token.text, token.span)
    if token.kind == "text":
        if not token.text:
            raise FormulaError("An empty text is a missing value. To test for one, write missing(name).", token.span)
        return Phrase("text", token.text, token.span)
    if token.kind == "position":
        return Phrase("position", token.text[1:], token.span)
    return Phrase("name", token.text, token.span)


def _call(word: str, span: Span, operands: list[Phrase]) -> Phrase:
    height = 1 + max(operand.height for operand in operands)
    if height > MOST_NESTING:
        raise _too_deep(span)
    return Phrase("call", word, span, tuple(operands), height)


def _too_deep(span: Span) -> FormulaError:
    return FormulaError(
        f"More than {MOST_NESTING} operations are nested inside each other. Split this into two formulas.", span
    )
