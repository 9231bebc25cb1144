"""The words in and around each box of a tree's diagram, broken into lines and measured."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from algorithms.core import wording
from workbench.state.tree_folding import Box
from workbench.state.tree_layout import Sizes
from workbench.views.trees.picture import TreePicture

PADDING, INSET, BAR, SPACE = 7.0, 3.0, 5.0, 8.0  # beside text, above it, a bar's height, between words on a line
MOST_LABELS_MERGED = 12
_ITEMS = re.compile(r".+?(?:, |$)")
_PIECES = re.compile(r"[≤>] \S+|.+?(?:[ _/]+|(?<=\w)-+|$)")  # a line may end after any of these


@dataclass(frozen=True)
class Ruler:
    """The widths of a font's letters, so that text can be measured on any thread."""

    letters: Mapping[str, float]
    em: float  # also stands in for a letter that was not measured

    def width(self, text: str) -> float:
        return sum([self.letters.get(letter, self.em) for letter in text])

    def lines(self, text: str, ems: float, most: int) -> list[str]:
        """About equally long, and broken between the items of a list where possible."""
        room, text = ems * self.em, " ".join((text if len(text) < 1000 else f"{text[:900]}…{text[-99:]}").split())
        if self.width(text) <= room:
            return [text]
        pieces = []
        for item in _ITEMS.findall(text):
            pieces += [item] if self.width(item) <= room * 1.1 else _PIECES.findall(item)
        lines = self._filled(pieces, room)
        while len(lines) <= most:
            narrower = self._filled(pieces, min(max(self.width(line.rstrip()) for line in lines), room) - 1)
            if narrower == lines or len(narrower) > len(lines):
                break
            lines = narrower
        return [
            self._shortened(line.strip(), room * 1.25)
            for line in [*lines[: most - 1], "".join(lines[most - 1 :])]
            if line
        ]

    def _filled(self, pieces: list[str], room: float) -> list[str]:
        lines = [""]
        for piece in pieces:
            if lines[-1] and self.width(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return lines

    def _shortened(self, line: str, room: float) -> str:
        """The middle gives way, since long names often differ only at the end."""
        kept, short = min(len(line), 120), line
        while kept > 1 and self.width(short) > room:
            kept -= 1
            short = f"{line[: kept - kept // 3]}…{line[len(line) - kept // 3 :]}"
        return short


class Card(NamedTuple):
    label: list[str]  # on the edge that leads here
    share: str  # of a row that a null has spread, under the label
    heading: list[str]
    figures: str
    details: list[str]
    tab: str
    sizes: Sizes


class Cards:
    """Makes each card once."""

    def __init__(self, picture: TreePicture, plain: Ruler, bold: Ruler, detailed: bool = False) -> None:
        self.picture, self.plain, self.bold, self.detailed = picture, plain, bold, detailed
        self.line = ceil(plain.em * 1.25)
        self._made: dict[tuple[str, tuple[int, ...], bool], Card] = {}

    def measure(self, box: Box, sideways: bool) -> Sizes:
        return self.of(box, sideways).sizes

    def of(self, box: Box, sideways: bool) -> Card:
        key = box.kind, box.nodes, sideways
        if key not in self._made:
            self._made[key] = self._make(box, sideways)
        return self._made[key]

    def _make(self, box: Box, sideways: bool) -> Card:
        picture, plain, bold, node = self.picture, self.plain, self.bold, box.node
        edge, title, figures = picture.edge(node), picture.heading(node), picture.figures(node)
        notes = [] if box.kind in ("empty", "rest") else picture.remarks(node)
        if box.kind == "empty":
            edge = self.merged_labels(box)
        elif box.kind == "rest":
            edge, title, figures = "…", f"{len(box.nodes):,} more", picture.rows(box.nodes)
        elif self.detailed:
            notes += picture.details(node)
        label = plain.lines(edge, 13 if sideways else 9.5, 12 if self.detailed else 3) if box.depth else []
        heading = bold.lines(title, 14 if sideways else 10, 1 if sideways and not self.detailed else 3)
        details = [line for note in notes for line in plain.lines(note, 17, 6)]
        share = picture.arrival(box.nodes)
        tab = "+" + wording.count(box.hidden_leaves, "leaf", "leaves") if box.hidden_leaves else ""

        label_width = max([bold.width(share), *map(plain.width, label)])
        label_lines = len(label) + bool(share)
        heading_width, figures_width = max(map(bold.width, heading)), plain.width(figures)
        top_width = heading_width + SPACE + figures_width if sideways else max(heading_width, figures_width)
        lines = len(heading) + (not sideways) + len(details)
        tab_width = plain.width(tab) + 2 * INSET + 4 if tab else 0
        narrowest = 3 * plain.em if sideways else max(3 * plain.em, tab_width - PADDING)
        sizes = Sizes(
            label_width=label_width + (2 * INSET + 2 if label else 0),
            label_height=label_lines * self.line + (INSET if label and not sideways else 0),
            width=ceil(max([top_width, narrowest, *map(plain.width, details)]) + 2 * PADDING),
            height=lines * self.line + BAR + 2 * INSET + 2,
            tab_width=tab_width,
            tab_height=self.line + 2 if tab else 0,
        )
        return Card(label, share, heading, figures, details, tab, sizes)

    def merged_labels(self, box: Box) -> str:
        labels = ", ".join(map(self.picture.edge, box.nodes[:MOST_LABELS_MERGED]))
        others = len(box.nodes[MOST_LABELS_MERGED:])
        return f"{labels} and {others:,} more" if others else labels

    def tip(self, box: Box) -> str:
        """The whole rule, and everything else that is known of the box."""
        picture, node = self.picture, box.node
        if box.kind in ("empty", "rest"):
            parent = int(picture.tree.parent[node])
            rule = [*picture.conditions(parent), f"{picture.heading(parent)} in {{{self.merged_labels(box)}}}"]
        else:
            rule = picture.conditions(node)
        lines = [f"{'and' if place else 'If'} {wording.shorten(part, 300)}" for place, part in enumerate(rule)]
        if len(lines) > 24:
            lines[12:-11] = [f"and {len(lines) - 23:,} more conditions"]
        if box.kind in ("leaf", "empty"):
            lines.append(f"{'then' if rule else 'Always'} {picture.heading(node)}")
        elif box.kind != "rest":
            lines.append(f"{'then test' if rule else 'Test'} {picture.heading(node)}")
        lines += ["", picture.rows(box.nodes)]
        if box.kind != "rest":
            lines += [*picture.details(node), *picture.remarks(node)]
        if box.hidden_leaves:
            lines.append(f"Double-click to unfold {wording.count(box.hidden_leaves, 'leaf', 'leaves')}")
        return "\n".join(lines)
