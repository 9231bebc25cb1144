"""What a reader is told, and what it reports back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from algorithms.core import Dataset, KauriError, Model, Remedy, Stored, wording
from kauri_io.decoding import encoding_title
from kauri_io.type_names import parse_type

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}


@dataclass(frozen=True)
class ReadOptions(Stored, tag="read-options"):
    """None means "work it out from the file"."""

    target: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # the line that an editor shows; 0 if there is no header
    sheet: str | int | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    ids: tuple[str, ...] = ()
    like: Model | None = None  # read the columns as this model knows them
    allow_absent: tuple[str, ...] = ()  # columns of that model whose unreadable cells count as missing
    renames: Mapping[str, str] = field(default_factory=dict)  # from the file's name to the model's
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column: further marks of a missing value
    keep_rows: bool = False  # read totals, notes and rows of units as data too
    swap_dates: tuple[str, ...] = ()  # columns of a workbook whose date cells have day and month the wrong way round
    no_target: bool = False

    def __post_init__(self) -> None:
        if self.no_target and self.target is not None:
            raise KauriError("Either name a target or ask for no target, but not both.")
        if self.separator is not None:
            by_name = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}
            mark = by_name.get(self.separator.lower(), self.separator)
            if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
                raise KauriError(f"The separator must be one plain character or tab, not {wording.quoted(mark)}.")
            object.__setattr__(self, "separator", mark)
        if self.header_row is not None and self.header_row < 0:
            raise KauriError("The header row must be a line number of at least 1, or 0 for no header.")
        for text in self.types.values():
            parse_type(text)

    def mended(self, remedy: Remedy) -> "ReadOptions":
        present: Any = getattr(self, remedy.option)
        value: Any = remedy.value
        if remedy.option == "missing":
            value = {name: (*present.get(name, ()), *marks) for name, marks in value.items()}
        if isinstance(present, Mapping):
            value = {**present, **value}
        elif isinstance(present, tuple):
            value = (*present, *value)
        return replace(self, **{remedy.option: value})


@dataclass(frozen=True)
class Reading(Stored, tag="reading"):
    data: Dataset
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    missing_marks: tuple[str, ...] = ()
    declares_inputs: bool = False  # as ARFF does, so no column is set aside

    def guesses(self) -> str:
        """How a file that does not describe itself was read; empty for one that does."""
        if self.header_row is None:
            return ""
        parts = [
            self.sheet and f"sheet {wording.quoted(self.sheet)}",
            self.separator and f"{SEPARATORS.get(self.separator, self.separator)}-separated",
            self.encoding and encoding_title(self.encoding),
            f"header in {'row' if self.sheet else 'line'} {self.header_row}" if self.header_row else "no header",
            self.missing_marks and f"missing values marked {wording.listing(self.missing_marks)}",
        ]
        return ", ".join(part for part in parts if part)
