"""A report's content, for a reader who is no data scientist. `workbench.gui.report` paints and saves it."""

from dataclasses import dataclass
from pathlib import Path

from algorithms.core import FileError

KINDS = {"Web page": [".html", ".htm"], "PDF": [".pdf"]}


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""  # without one, it names the target
    notes: str = ""  # a paragraph for each line
    with_code: bool = True


def is_pdf(file: str) -> bool:
    suffix = Path(file).suffix.lower()
    if not any(suffix in suffixes for suffixes in KINDS.values()):
        raise FileError("a report's file name must end in .html or .pdf, which sets the format.", file)
    return suffix == ".pdf"
