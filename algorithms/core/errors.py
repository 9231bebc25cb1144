"""The errors that bad input raises. Any other exception is a fault in Kauri."""

import difflib
from collections.abc import Iterable

from algorithms.core.remedies import Phrasing, Remedy, as_keyword, phrased


class KauriError(ValueError):
    """Bad input. The message is written for the user and names the cause."""

    def __init__(self, message: str, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(message)
        self.message, self.remedies = message, tuple(remedies)

    def __str__(self) -> str:
        return self.phrased(as_keyword)

    def phrased(self, phrasing: Phrasing) -> str:
        return phrased(self.message, self.remedies, phrasing)


class FileError(KauriError):
    """A file that cannot be read or written, with the place that an editor would show."""

    def __init__(self, cause: str, file: str = "", line: int | None = None, remedies: Iterable[Remedy] = ()) -> None:
        place = ", ".join(filter(None, [file, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause, remedies)
        self.cause, self.file, self.line = cause, file, line


class OptionError(KauriError):
    """A wrong name or option. `span` marks it in the notation, where there is one."""

    def __init__(self, message: str, option: str = "", span: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.option, self.span = option, span


class NoTargetError(KauriError):
    """The work needs a target, and the data has none."""


class UnsuitableError(KauriError):
    """A learner that cannot learn this kind of target."""


class MismatchError(KauriError):
    """New data that lacks columns which the model needs, or holds them in an unreadable form."""

    def __init__(self, message: str, columns: tuple[str, ...] = (), remedies: Iterable[Remedy] | None = None) -> None:
        if remedies is None:
            remedies = [Remedy("count them as missing", "allow_absent", columns)] if columns else []
        super().__init__(message, remedies)
        self.columns = columns


class Cancelled(Exception):
    """The user stopped the run."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest valid word, to follow a complaint about `word`."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=0)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""
