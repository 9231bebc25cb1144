"""What calamine does not tell about a sheet, from the XML of an xlsx or ods file, before any cell is loaded."""

import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree import ElementTree

from algorithms.core import FileError, wording
from kauri_io import limits

Cell = tuple[int, int]  # its row and column, from 0

MOST_SPARSE_CELLS = 10_000_000  # calamine spends memory on each empty cell between a sheet's corners too
_SPARSE = 20  # cells for each one that is filled
_MOST_SHEET_COLUMNS = 16_384
_PEEK = 2**18  # bytes
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # first and last cell
    uncalculated: list[Cell] = field(default_factory=list)  # formulas without a saved result


class Package:
    """A workbook that is not looked into, such as xlsb."""

    gives_merges = False  # or else calamine does

    def markup(self, sheet: str) -> Markup:
        """Refuses a sheet that would fill the memory."""
        return Markup()

    def has_table(self, sheet: str) -> bool | None:
        """None if only loading the sheet can tell."""
        return None


def open_package(archive: zipfile.ZipFile) -> Package:
    parts = archive.namelist()
    if "xl/workbook.xml" in parts and "xl/_rels/workbook.xml.rels" in parts:
        return _Xlsx(archive)
    return _Ods(archive) if "content.xml" in parts else Package()


def column_letters(column: int) -> str:
    above, last = divmod(column, 26)
    return (column_letters(above - 1) if above else "") + chr(ord("A") + last)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


class _Xlsx(Package):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._parts = {part.lower(): part for part in archive.namelist()}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
        self._paths = {
            sheet.get("name"): posixpath.normpath(targets.get(value, "")).lstrip("/")
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        settings = book.find("{*}calcPr")
        self._awaits_calculation = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")

    def markup(self, sheet: str) -> Markup:
        xml = self._read(self._paths.get(sheet, ""))
        _require_compact(xml, sheet)
        self._require_little_text(xml, sheet)
        markup = Markup(uncalculated=self._uncalculated(xml))
        if b"hidden=" in xml:
            markup.hidden_rows = [range(int(row["r"]) - 1, int(row["r"])) for row in _hidden(b"row", xml) if "r" in row]
            markup.hidden_columns = [range(int(col["min"]) - 1, int(col["max"])) for col in _hidden(b"col", xml)]
        return markup

    def has_table(self, sheet: str) -> bool:
        rows = self._read(self._paths.get(sheet, ""), _PEEK).split(b"</row>")
        if len(rows) == 1 and rows[0].count(b"</c>") > 1000:  # the first row alone is longer than the peek
            return True
        return sum(row.count(b"</v>") + row.count(b"</is>") > 1 for row in rows) > 1

    def _read(self, path: str, most: int = -1) -> bytes:
        """In one spelling: without a prefix to its tags."""
        if path.lower() not in self._parts:
            return b""
        with self._archive.open(self._parts[path.lower()]) as part:
            xml = part.read(most)
        if root := re.search(rb"<(\w+:)(?:worksheet|sst)\b", xml[:1000]):
            return xml.replace(b"<" + root[1], b"<").replace(b"</" + root[1], b"</")
        return xml

    @cached_property
    def _text_sizes(self) -> list[int]:
        return [len(text) for text in self._read("xl/sharedStrings.xml").split(b"<si")[1:]]

    def _require_little_text(self, xml: bytes, sheet: str) -> None:
        """A text that repeats is stored once, but calamine copies it for every cell."""
        sizes = self._text_sizes
        if max(sizes, default=0) * xml.count(b't="s"') <= limits.MOST_WORKBOOK_TEXT:
            return
        uses = Counter(map(int, re.findall(rb't="s"[^>]*>\s*<v>([0-9]{1,9})<', xml)))
        if sum(sizes[text] * times for text, times in uses.items() if text < len(sizes)) > limits.MOST_WORKBOOK_TEXT:
            raise FileError(
                f"the sheet {wording.quoted(sheet)} holds more than the limit of {limits.MOST_WORKBOOK_TEXT // 2**20} "
                "MB of text. Delete the column with the longest texts, or save the sheet as CSV."
            )

    def _uncalculated(self, xml: bytes) -> list[Cell]:
        if not re.search(rb"<f[ >/]", xml):
            return []
        formulas = re.findall(rb"<c ([^>]*)>\s*<f(?:[^>]*/>|[^>]*>[^<]*</f>)\s*(?:<v(?: [^>/]*)?>([^<]*))?", xml)
        # A formula that gives text may well give an empty one.
        empty = [cell for cell, result in formulas if not result and b't="str"' not in cell]
        # Some writers save 0 for every formula, and ask the spreadsheet to calculate them when it opens the file.
        if self._awaits_calculation and all(result in (b"", b"0") for _, result in formulas):
            empty += [cell for cell, result in formulas if result]
        return list(_places(b" ".join(empty)))


def _places(xml: bytes) -> Iterator[Cell]:
    for letters, row in re.findall(rb'\br="([A-Z]{1,3})([0-9]{1,9})"', xml):
        yield int(row) - 1, _column_number(letters)


def _hidden(tag: bytes, xml: bytes) -> Iterator[dict[str, str]]:
    """The attributes of each such element that is hidden."""
    for element in re.findall(rb"<" + tag + rb' [^>]*?hidden="(?:1|true)"[^>]*>', xml):
        yield dict(re.findall(r'(\w+)="([^"]*)"', element.decode()))


def _require_compact(xml: bytes, sheet: str) -> None:
    """The size that a sheet declares is often wrong, so the cells themselves are looked at."""
    last_row = xml.rfind(b"<row ")
    height = re.match(rb'<row [^>]*?\br="([0-9]{1,9})"', xml[last_row : last_row + 1000])
    if height is None or int(height[1]) * _MOST_SHEET_COLUMNS <= MOST_SPARSE_CELLS:
        return
    allowed = max(MOST_SPARSE_CELLS, _SPARSE * xml.count(b"</c>"))
    far_columns = set(re.findall(rb' r="([A-Z]{2,3})[0-9]', xml))
    if int(height[1]) * (max(map(_column_number, far_columns), default=25) + 1) <= allowed:
        return
    # A cell that has only a format takes no room.
    filled = list(_places(b" ".join(re.findall(rb"<c ([^>]*[^/>])>\s*<(?:v>|is>|f)", xml))))
    if not filled:
        return
    rows, columns = zip(*filled, strict=True)
    if (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) > allowed:
        raise FileError(
            f"the sheet {wording.quoted(sheet)} reaches row {max(rows) + 1:,} and column "
            f"{column_letters(max(columns))}, but is nearly empty. Delete the stray cells far below its table or to "
            "its right (Ctrl+End finds the last)."
        )


class _Ods(Package):
    gives_merges = True

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def markup(self, sheet: str) -> Markup:
        return self._sheets.get(sheet, Markup())

    @cached_property
    def _sheets(self) -> dict[str | None, Markup]:
        xml = self._archive.read("content.xml")
        if not any(mark in xml for mark in (b"-spanned=", b":visibility=", b":formula=")):
            return {}
        tables = ElementTree.fromstring(xml).iter(f"{_ODS_TABLE}table")
        return {table.get(f"{_ODS_TABLE}name"): _ods_markup(table) for table in tables}


def _ods_markup(table: ElementTree.Element) -> Markup:
    def is_hidden(element: ElementTree.Element) -> bool:
        return element.get(f"{_ODS_TABLE}visibility", "visible") != "visible"

    columns = _repeats(table.iter(f"{_ODS_TABLE}table-column"), "columns")
    markup = Markup(hidden_columns=[places for places, column in columns if is_hidden(column)])
    for rows, row in _repeats(table.iter(f"{_ODS_TABLE}table-row"), "rows"):
        if is_hidden(row):
            markup.hidden_rows.append(rows)
        for places, cell in _repeats(iter(row), "columns"):
            height, width = (int(cell.get(f"{_ODS_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if height * width > 1:
                last = rows.start + height - 1, places.start + width - 1
                markup.merges.append(((rows.start, places.start), last))
            has_result = len(cell) or any(key.endswith("value") for key in cell.attrib)
            if cell.get(f"{_ODS_TABLE}formula") and not has_result:
                markup.uncalculated.append((rows.start, places.start))
    return markup


def _repeats(elements: Iterator[ElementTree.Element], way: str) -> Iterator[tuple[range, ElementTree.Element]]:
    """Each element with the rows or columns that it stands for."""
    start = 0
    for element in elements:
        end = start + int(element.get(f"{_ODS_TABLE}number-{way}-repeated", 1))
        yield range(start, end), element
        start = end
