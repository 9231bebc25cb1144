"""The result buffer."""

from collections.abc import Sequence

from algorithms.core import Note
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.results.page import Page
from workbench.gui.widgets.basic import column
from workbench.state.results import Result


class TextPage(Page):
    title = "Text"
    follows_measure = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.slot = ExhibitSlot(titled=False)
        self.setLayout(column(self.slot))

    def show_results(self, results: Sequence[Result]) -> None:
        result = self.context.judged(results[0])
        scope = Scope(self.context, stem=result.stem)
        self.slot.say("")
        self.loading.ask(
            lambda _: Note("Result buffer", result.buffer(), fixed=True),
            lambda note: self.slot.show_exhibit(note, scope),
        )
