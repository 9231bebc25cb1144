"""What a report is made of. Every text is plain, and is escaped when it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from algorithms.core import Exhibit


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "lead", "aside", "strong"] = "plain"


@dataclass(frozen=True)
class Callout:
    text: str
    style: Literal["warning", "code"]


@dataclass(frozen=True)
class KeyFigures:
    figures: Sequence[tuple[str, str]]  # each with its caption


@dataclass(frozen=True)
class ReportTable:
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    worded: Sequence[int] = (0,)  # the columns that align left


@dataclass(frozen=True, eq=False)
class Picture:
    exhibit: Exhibit  # a chart, a confusion matrix or a tree
    caption: str


Block = Heading | Paragraph | Callout | KeyFigures | ReportTable | Picture


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]
