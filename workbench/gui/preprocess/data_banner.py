"""How the file was read, and what the check of the data found, in one list."""

from algorithms.checks.finding import unlisted, worst_first
from algorithms.core import Remedy
from algorithms.core.remedies import Notice
from algorithms.evaluation.checked import heeding
from workbench.gui import opening
from workbench.gui.context import Context
from workbench.gui.results.heeding import TEST_OPTIONS, heed
from workbench.gui.widgets.banner import Banner

CHANGE_READING = Remedy("change", "reading")


class DataBanner(Banner):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._said: tuple[str, list[str]] = "", []
        context.document_changed.connect(self.describe)
        context.testing_changed.connect(self.describe)

    def describe(self) -> None:
        """Only when there is something new to say, so that a dismissed banner stays away."""
        document = self._context.document
        if document is None:
            return
        findings = worst_first(heeding(self._context.testing.protocol, document.findings)[1])
        read = {document.data.schema[i].name for step in document.filters for i in step.texts(document.data.schema)}
        findings = tuple(each for each in findings if not (each.has_words and each.column in read))
        asking: list[str] = [finding.notice() for finding in findings if not finding.heeded]
        warnings = unlisted(document.open_warnings, document.findings)
        done = [finding.notice() for finding in findings if finding.heeded]
        if (document.source, [*asking, *warnings, *done]) == self._said:
            return
        self._said = document.source, [*asking, *warnings, *done]
        guesses = document.reading.guesses()
        reading = [Notice(f"Read as: {guesses}.", [CHANGE_READING])] if guesses else []
        lines = [*asking, *reading, *warnings, *done]
        self.say(lines, "warning" if asking or warnings else "info", mend=self._mend)

    def _mend(self, remedy: Remedy) -> None:
        if remedy is CHANGE_READING:
            opening.change_reading(self._context, self)
        elif remedy.option in TEST_OPTIONS:
            heed(self._context, remedy, self._context.testing.protocol)
        else:
            opening.change_reading(self._context, self, remedy)
