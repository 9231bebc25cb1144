"""The learners and filters by name. Each is imported when it is first asked for, since all together start slowly."""

import ast
from collections.abc import Iterator, MutableMapping
from importlib import import_module
from pathlib import Path

from algorithms.core.options import Configurable


class Entries(MutableMapping[str, type[Configurable]]):
    """The names that a file of `from ... import ...` lines would import. The file is read, not run."""

    def __init__(self, file: Path) -> None:
        lines = [line for line in ast.parse(file.read_bytes()).body if isinstance(line, ast.ImportFrom)]
        modules = {alias.name: str(line.module) for line in lines for alias in line.names}
        self._entries: dict[str, str | type[Configurable]] = dict(sorted(modules.items()))

    def __getitem__(self, name: str) -> type[Configurable]:
        entry = self._entries[name]
        if not isinstance(entry, str):
            return entry
        imported: type[Configurable] = getattr(import_module(entry), name)
        self._entries[name] = imported
        return imported

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __setitem__(self, name: str, entry: type[Configurable]) -> None:
        self._entries[name] = entry

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
