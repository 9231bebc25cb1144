"""Open a workbook, and find the sheet to read."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from algorithms.core import FileError, wording
from algorithms.core.errors import nearest
from algorithms.core.matching import match_names
from kauri_io.limits import require_bytes, require_cells
from kauri_io.sheet_markup import Markup, Package, open_package
from kauri_io.signatures import refuse_other_archives
from kauri_io.xls_markup import Xls

_DAMAGE = (
    CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, ValueError, KeyError
)  # fmt: skip


class Workbook:
    def __init__(self, raw: bytes) -> None:
        self._package: Package
        with _explaining_damage():
            if raw.startswith(b"PK"):
                archive = zipfile.ZipFile(io.BytesIO(raw))
                refuse_other_archives(archive.namelist())
                require_bytes(sum(entry.file_size for entry in archive.infolist()))
                self._package = open_package(archive)
                self._book = _open_zipped(raw, archive)
            else:
                self._package = Xls(raw)
                self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def load(self, wanted: str | int | None) -> tuple[Any, Markup]:
        """By name, by number from 1, or else the first with a table."""
        return self._first_with_data() if wanted is None else self._sheet(self._named(str(wanted)))

    def other_tables(self, name: str) -> list[str]:
        return [other for other in self._visible if other != name and self._has_table(other)]

    def _sheet(self, name: str) -> tuple[Any, Markup]:
        with _explaining_damage():
            markup = self._package.markup(name)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._package.gives_merges)
            if not self._package.gives_merges:
                markup.merges += sheet.merged_cell_ranges
        require_cells(sheet.height, sheet.width)
        return sheet, markup

    def _first_with_data(self) -> tuple[Any, Markup]:
        """A cover sheet with a few lines of text is passed over for one with a table."""
        fallback = None
        for name in sorted(self.names, key=lambda name: name not in self._visible):
            sheet, markup = self._sheet(name)
            if sheet.height > 1 and sheet.width > 1:
                return sheet, markup
            if fallback is None and sheet.height:
                fallback = sheet, markup
        if fallback is None:
            raise FileError("none of its sheets has data.")
        return fallback

    def _has_table(self, name: str) -> bool:
        try:
            if (known := self._package.has_table(name)) is not None:
                return known
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except _DAMAGE:  # a fault in another sheet is no reason to refuse this one
            return False
        return sheet.height > 1 and sheet.width > 1

    def _named(self, wanted: str) -> str:
        (place,) = match_names([wanted], self.names)
        if place is None and wanted in map(str, range(1, len(self.names) + 1)):
            place = int(wanted) - 1
        if place is None:
            raise FileError(f"there is no sheet {wording.quoted(wanted)}.{nearest(wanted, self.names)}")
        return self.names[place]


def _open_zipped(raw: bytes, archive: zipfile.ZipFile) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except CalamineError:
        # calamine refuses harmless flaws of the archive, such as two time stamps for one part. Checksums still count.
        repacked = io.BytesIO()
        with zipfile.ZipFile(repacked, "w") as clean:
            for part in dict.fromkeys(archive.namelist()):
                clean.writestr(part, archive.read(part))
        repacked.seek(0)
        return CalamineWorkbook.from_filelike(repacked)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except PasswordError:
        raise FileError("the workbook has a password. Save a copy without one, and open that.") from None
    except _DAMAGE as error:
        if "Cell limit" in str(error):  # calamine's own, checked before it allocates
            raise FileError(
                "a sheet spans more than the limit of 100 million cells. If its table is smaller, delete the "
                "stray cells far below it or to its right (Ctrl+End finds the last)."
            ) from None
        raise FileError(f"it cannot be read as a workbook ({wording.shorten(str(error))}).") from None
