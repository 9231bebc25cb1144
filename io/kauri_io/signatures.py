"""Name a file that is no table for Kauri by its first bytes, and say how to get a table out of it."""

import csv
import re
from collections.abc import Collection
from typing import NoReturn

from algorithms.core import FileError, Remedy

_HEAD = 4096  # bytes
_LINES_TRIED = 20
_TWO_BYTE_LETTERS = re.compile(rb"(?:[^\0]\0){4}")
_EXPORT = "Save its table as CSV in the program that made it, and open that file."
_SPREADSHEET = "Open it in a spreadsheet, and save it as CSV."
_UNPACK = "Unpack it, and open the file inside."
_NO_TABLE = "Kauri reads tables in ARFF, CSV, Excel and Parquet files."

# What the file begins with, what it is, and what to do.
_BINARY = [
    (rb"\$FL[23]@\(#\)", "an SPSS data file", _EXPORT),
    (rb"(?:.{0,60}SPSS PORT FILE|.{400,500}SPSSPORT)", "an SPSS portable file", _EXPORT),
    (rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00", "a Stata data file", _EXPORT),
    (rb"\x00{12}\xc2\xea\x81[\x60\x63]", "a SAS data file", _EXPORT),
    (rb"HEADER RECORD\*{7}LIB|\*\*COMPRESSED\*\* ", "a SAS transport file", _EXPORT),
    (rb"RD[ABX][23]\n|[BX]\n\x00\x00\x00[\x02\x03]|A\n[23]\n[0-9]{6}\n[0-9]{6}\n", "an R data file", _EXPORT),
    (rb"MATLAB [0-9.]+ MAT-file", "a MATLAB data file", _EXPORT),
    (rb"\x89HDF\r\n|CDF[\x01\x02\x05]", "an HDF5 or NetCDF file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array", _EXPORT),
    (rb"\x80[\x04\x05]\x95|\x80[\x02\x03][c(\]}]", "a Python pickle", _EXPORT),
    (rb"\xac\xed\x00\x05", "a file of Java objects, such as a Weka model", _NO_TABLE),
    (rb"ARROW1\x00|FEA1\x00", "an Arrow or Feather file", _EXPORT),
    (rb"SQLite format 3\x00", "an SQLite database", _EXPORT),
    (rb".{8}DUCK.\x00", "a DuckDB database", _EXPORT),
    (rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{8}\x00\x00", "a dBase file", _SPREADSHEET),
    (rb"%PDF-[0-9]", "a PDF document", _NO_TABLE),
    (rb"\{\\rtf", "an RTF document", _NO_TABLE),
    (rb"\x89PNG\r\n|\xff\xd8\xff[\xdb-\xee]|GIF8[79]a|II\*\x00|MM\x00\*", "a picture", _NO_TABLE),
    (rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh[1-9]1AY&SY|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]", "an archive", _UNPACK),
]
_HTML_TAGS = (
    rb"html|head|body|meta|link|title|style|script|div|span|table|thead|tbody|tr|td|th|caption|p|br|hr|h[1-6]|pre"
    rb"|font|center|form|b|a|img|section|main|ul"
)
# These are matched against the decoded text.
_TEXT = [
    (rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?MIME-Version: *1", "a saved web page (MHTML)", _SPREADSHEET),
    (rb"\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|(?:" + _HTML_TAGS + rb")(?:\s[^<>]*)?/?>(?![,;]))",
     "a web page (HTML)", _SPREADSHEET),
    # A column may be named <date>, so an unknown tag counts only if something is closed later.
    (rb"\s*<(?:\?xml|!--|!doctype|[a-z][^<>]*>.*</[a-z])", "an HTML or XML document", _SPREADSHEET),
    (rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', "a JSON document", _EXPORT),
]  # fmt: skip
# A part of a zip archive that tells what the whole is.
_PARTS = {
    "model.json": "this is a model, not data.",
    "workspace.json": "this is a workspace, not data.",
    "word/document.xml": f"this is a Word document. {_NO_TABLE}",
    "ppt/presentation.xml": f"this is a PowerPoint presentation. {_NO_TABLE}",
    "Index/Document.iwa": f"this is a document of Apple Numbers or Pages. {_EXPORT}",
}


def refuse_other_formats(raw: bytes) -> None:
    for start, kind, advice in _BINARY:
        if re.match(start, raw[:_HEAD], re.DOTALL):
            _refuse(kind, advice)


def refuse_zero_bytes(text: bytes) -> None:
    place = text.find(b"\0")
    if place < 0:
        return
    if _TWO_BYTE_LETTERS.search(text[:_HEAD]):
        raise FileError("it is not a text file.", remedies=[Remedy("read it as UTF-16", "encoding", "utf-16-le")])
    raise FileError(
        "there is a zero byte (NUL), so the file is damaged or is not a text file. Export it again.",
        line=text.count(b"\n", 0, place) + 1,
    )


def refuse_markup(text: bytes) -> None:
    head = text[:_HEAD]
    if head.startswith(b"<") and _has_columns(head):  # the first column's name may hold tags
        return
    for start, kind, advice in _TEXT:
        if re.match(start, head, re.DOTALL | re.IGNORECASE):
            _refuse(kind, advice)


def _has_columns(head: bytes) -> bool:
    """Whether one separator parts each of the first lines into the same number of cells."""
    whole_lines = head if len(head) < _HEAD else head.rpartition(b"\n")[0]
    lines = [line for line in whole_lines.decode(errors="replace").split("\n") if line][:_LINES_TRIED]
    for separator in ",;\t":
        widths = [len(cells) for cells in csv.reader(lines, delimiter=separator)]
        if len(widths) > 1 and min(widths) == max(widths) > 1:
            return True
    return False


def refuse_other_archives(parts: Collection[str]) -> None:
    for part, message in _PARTS.items():
        if part in parts:
            raise FileError(message)
    if "[Content_Types].xml" not in parts and "mimetype" not in parts:
        _refuse("a zip archive", _UNPACK)


def _refuse(kind: str, advice: str) -> NoReturn:
    raise FileError(f"this is {kind}, which Kauri cannot read. {advice}")
