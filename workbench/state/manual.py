"""The manual's pages as text: where they lie, their sections and links, and a search through them."""

import posixpath
import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from urllib.parse import unquote, urlsplit

MOST_HITS = 30
EXCERPT = 170  # characters


@dataclass(frozen=True)
class Place:
    page: str  # relative to docs/
    anchor: str = ""


@dataclass(frozen=True)
class Section:
    place: Place
    heading: str
    text: str  # without markup


CONTENTS = Place("index.md")
FIRST_LAB = Place("tutorial.md")
FROM_WEKA = Place("../resources/help/weka.md")


@cache
def _files() -> dict[str, Path]:
    """Every page and picture. A wheel has docs/ inside `resources`, and a checkout has it beside that folder."""
    package = Path(str(resources.files("resources")))
    docs = package / "docs" if (package / "docs").is_dir() else package.parent / "docs"
    files = {file.relative_to(docs).as_posix(): file for file in sorted(docs.rglob("*")) if file.is_file()}
    return files | {FROM_WEKA.page: package / "help" / "weka.md"}


def pages() -> list[str]:
    return [name for name in _files() if name.endswith(".md")]


def content_of(name: str) -> bytes:
    return _files()[name].read_bytes()


def text_of(page: str) -> str:
    return _files()[page].read_text("utf-8")


def follow(page: str, link: str) -> Place | None:
    """Where a link on that page leads, or None if that is outside the manual."""
    parts = urlsplit(link)
    if parts.scheme or parts.netloc:
        return None
    if parts.path:
        path = posixpath.normpath(posixpath.join("/docs", posixpath.dirname(page), unquote(parts.path)))
        page = path.removeprefix("/docs/") if path.startswith("/docs/") else f"..{path}"
    return Place(page, unquote(parts.fragment)) if page in _files() else None


def anchor_of(heading: str) -> str:
    """As GitHub makes it, so that the same links work there."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


@cache
def sections_of(page: str) -> list[Section]:
    parts: list[tuple[str, list[str]]] = []
    in_code = False
    for line in text_of(page).splitlines():
        if line.startswith("```"):
            in_code = not in_code
        elif not in_code and (heading := re.fullmatch(r"#+ (.+)", line)):
            parts.append((_without_markup(heading[1]), []))
        elif parts:
            parts[-1][1].append(line)
    return [Section(Place(page, anchor_of(title)), title, _without_markup(" ".join(lines))) for title, lines in parts]


def title_of(page: str) -> str:
    return sections_of(page)[0].heading


def _without_markup(text: str) -> str:
    text = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", text)
    return " ".join(re.sub(r"[`*\\]|-{3,}", "", text).replace("|", " ").split())


def _at_word_start(text: str) -> re.Pattern[str]:
    """So "ratio" finds "ratios", but not "calibration"."""
    return re.compile(rf"(?<![^\W_]){re.escape(text)}", re.IGNORECASE)


def search(query: str) -> list[Section]:
    """The sections that have all the words. Those with the words in their heading come first."""
    phrase = " ".join(query.lower().split())
    if not phrase:
        return []
    whole, words = _at_word_start(phrase), [_at_word_start(word) for word in phrase.split()]

    def has_all(section: Section) -> bool:
        return all(word.search(section.heading) or word.search(section.text) for word in words)

    def merit(section: Section) -> tuple[bool, int, int]:
        in_heading = sum(bool(word.search(section.heading)) for word in words)
        return section.heading.lower() == phrase, in_heading, len(whole.findall(section.text))

    found = [section for page in pages() for section in sections_of(page) if has_all(section)]
    return sorted(found, key=merit, reverse=True)[:MOST_HITS]


def excerpt(section: Section, query: str) -> str:
    """Whole words of the section, from a little before the query, or else before its first word."""
    text = section.text
    match = _at_word_start(query).search(text) or _at_word_start(query.split()[0]).search(text)
    position = match.start() if match else 0
    start = text.rfind(" ", 0, max(position - EXCERPT // 3, 0)) + 1
    end = text.find(" ", start + EXCERPT)
    shown = text[start:] if end < 0 else f"{text[start:end]} …"
    return f"… {shown}" if start else shown
