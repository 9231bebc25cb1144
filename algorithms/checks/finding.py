"""Something about the data that can make a score mislead."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from algorithms.core import Remedy, Run, Stored
from algorithms.core.identifiers import aside_remedies
from algorithms.core.options import write_value
from algorithms.core.ranges import showing
from algorithms.core.remedies import Notice

# Worst first.
Kind = Literal[
    "leak",  # an input gives the target away
    "overlap",  # test rows also occur in training
    "hand",  # the user chose the splits with the test rows in view
    "far",  # test rows lie far outside the training data
    "identifier",  # an input seems only to name the rows
    "group",  # an identifier repeats
    "time",  # the target drifts with a date
    "duplicates",  # rows are copies of each other
    "subject",  # an input seems to name subjects that have several rows each
    "aside",  # a column was made an identifier when the data was opened
]
DECIDES_FOLDS = ("group", "time", "duplicates")
SHUFFLING = Remedy("shuffle the rows instead", "cv", 10)  # to name a test is to switch off the choice of folds
CROSS_VALIDATING = Remedy("cross-validate instead", "cv", 10, window_only=True)


@dataclass(frozen=True)
class Finding(Stored, tag="finding"):
    kind: Kind
    column: str  # empty where it is about whole rows
    text: str
    heeded: bool = False  # the test, or the choice of inputs, has allowed for it
    rows: tuple[int, ...] = ()  # the numbers of the test rows concerned, unless it is about them all
    has_words: bool = False  # the column that was set aside is free text

    @property
    def flatters(self) -> bool:
        """Whether a score beside it is known to be optimistic. Of a leak or a subject, only the user knows."""
        return not self.heeded and self.kind in (*DECIDES_FOLDS, "overlap", "hand")

    @property
    def casts_doubt(self) -> bool:
        """Whether a score beside it may be far too good, depending on what only the user knows."""
        return self.kind in ("leak", "identifier", "subject")

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """If it was heeded, what undoes that."""
        column = write_value(self.column)
        if self.kind == "aside":
            return aside_remedies(self.column, self.has_words)
        if self.kind == "far":
            return (showing(self.rows),)
        if self.kind == "overlap":
            return self._remedies_of_overlap()
        if self.heeded:
            return (SHUFFLING,)
        if self.kind in ("leak", "identifier"):
            return (Remedy("leave it out", "edit", f"Identify(attribute={column})"),)
        if self.kind in ("group", "subject"):
            return (Remedy("test by group", "group", self.column),)
        if self.kind == "time":
            return (Remedy("test by time", "time", self.column),)
        if self.kind == "duplicates":
            return (Remedy("keep duplicates together", "duplicates", True),)
        return ()

    def _remedies_of_overlap(self) -> tuple[Remedy, ...]:
        if not self.rows:
            return (CROSS_VALIDATING,)
        if self.heeded:
            return ()
        return showing(self.rows), Remedy("test on the other rows only", "duplicates", True)

    def notice(self) -> Notice:
        return Notice(self.text, self.remedies)

    def report(self, run: Run) -> None:
        run.warn(self.text, *self.remedies)


CHOSEN_BY_HAND = Finding(
    "hand",
    "",
    "The splits were chosen by hand while the test rows were visible, so this score is optimistic. For a fair score, "
    "test on a file that you have not looked at.",
)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.heeded, get_args(Kind).index(finding.kind))))


def unlisted(warnings: Iterable[str], findings: Iterable[Finding]) -> list[str]:
    """The warnings that do not just repeat one of the findings."""
    texts = tuple(finding.text for finding in findings)
    return [warning for warning in warnings if not warning.startswith(texts)]
