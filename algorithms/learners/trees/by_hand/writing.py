"""The text of a hand-made split, such as `outlook = sunny: humidity <= 75`. Reading it needs no data."""

import re
from dataclasses import dataclass
from typing import Literal

from algorithms.core import OptionError, notation, wording
from algorithms.learners.trees.c45 import C45
from algorithms.learners.trees.cart import CART
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.rep_tree import REPTree

FINISHERS: dict[str, type[TreeLearner]] = {"C45": C45, "CART": CART, "REPTree": REPTree}
FORMS = "Write a split as age <= 40, as colour = red, as colour in {red, blue}, or as colour for one branch per label."

Sign = Literal["each", "<=", ">", "in", "not in"]
_SIGNS: dict[str, Sign] = {"<=": "<=", "≤": "<=", ">": ">", "=": "in", "==": "in", "!=": "not in", "≠": "not in"}
_QUOTED = r"""(?<!\w)(?:'(?:[^']|'')*'|"(?:[^"]|"")*")"""
_NEEDS_QUOTES = re.compile(r"""[<>=!≤≥≠{},:'"(]|(^|\s)(and|in|not)(\s|$)|^\s|\s$|^$""")


@dataclass(frozen=True)
class Question:
    """A split, or one branch of a split. "each" gives every label a branch."""

    name: str
    sign: Sign = "each"
    values: tuple[str, ...] = ()  # the cut, or the labels

    def __str__(self) -> str:
        name, values = _written(self.name), ", ".join(map(_written, self.values))
        if self.sign == "each":
            return name
        if self.sign in ("<=", ">"):
            return f"{name} {self.sign} {values}"
        if len(self.values) == 1:
            return f"{name} {'=' if self.sign == 'in' else '!='} {values}"
        return f"{name} {self.sign} {{{values}}}"


Path = tuple[Question, ...]  # the branches from the root to a node
Action = Question | TreeLearner


@dataclass(frozen=True)
class Instruction:
    """What to do at one node: split it, or let a learner grow everything below it."""

    path: Path
    action: Action

    def __str__(self) -> str:
        return f"{path_text(self.path)}: {self.action}" if self.path else str(self.action)


def path_text(path: Path) -> str:
    return " and ".join(map(str, path))


def read_instruction(text: str) -> Instruction:
    parts = [text] if _names_finisher(text) else _separated(text, ":", most=1)
    path = tuple(map(read_question, _separated(parts[0], r"\sand\s"))) if len(parts) > 1 else ()
    for branch in path:
        if branch.sign == "each":
            raise OptionError(f"{wording.quoted(branch.name)} is not a branch. Write a branch as colour = red.")
    if not _names_finisher(parts[-1]):
        return Instruction(path, read_question(parts[-1]))
    learner = notation.parse(parts[-1], FINISHERS)
    assert isinstance(learner, TreeLearner)
    return Instruction(path, learner)


def read_question(text: str) -> Question:
    name, *rest = _separated(text, r"<=|>=|==|!=|[<>=≤≥≠]|\s(?:not\s+)?in\s*\{", most=1)
    if not name.strip() or (rest and not rest[0].strip()):
        raise OptionError(f"Cannot read the split {wording.quoted(text)}. {FORMS}")
    if not rest:
        return Question(_read(name))
    sign, value = text[len(name) : len(text) - len(rest[0])].strip(), rest[0].strip()
    if sign in _SIGNS:
        return Question(_read(name), _SIGNS[sign], (_read(value),))
    if not sign.endswith("{"):
        raise OptionError(f"A tree cuts a number with <= or >. Use one of those in {wording.quoted(text)}.")
    if not value.endswith("}"):
        raise OptionError(f"The labels in {wording.quoted(text)} need a closing }}.")
    labels = tuple(map(_read, _separated(value[:-1], ",")))
    return Question(_read(name), "not in" if sign.startswith("not") else "in", labels)


def _names_finisher(text: str) -> bool:
    name, bracket, _ = text.strip().partition("(")
    return bool(bracket) and name in FINISHERS


def _separated(text: str, separator: str, most: int | None = None) -> list[str]:
    """Cut at the separator, except inside quotes."""
    parts, start = list[str](), 0
    for found in re.finditer(f"{_QUOTED}|(?P<separator>{separator})", text):
        if found["separator"] and len(parts) != most:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _written(word: str) -> str:
    return "'" + word.replace("'", "''") + "'" if _NEEDS_QUOTES.search(word) else word


def _read(word: str) -> str:
    word = word.strip()
    if re.fullmatch(_QUOTED, word):
        return word[1:-1].replace(2 * word[0], word[0])
    return word
