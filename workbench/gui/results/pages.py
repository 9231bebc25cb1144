"""The views of the chosen results, one at a time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from algorithms.core import wording
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import export_button
from workbench.gui.explaining.what_if_page import WhatIfPage
from workbench.gui.results import actions
from workbench.gui.results.curves_page import CurvesPage
from workbench.gui.results.decide_page import DecidePage
from workbench.gui.results.model_page import ModelPage
from workbench.gui.results.page import Page
from workbench.gui.results.predictions_page import PredictionsPage
from workbench.gui.results.summary_page import SummaryPage
from workbench.gui.results.text_page import TextPage
from workbench.gui.results.view_page import pages_of_views
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Elided, column, label, row, separate_window
from workbench.gui.widgets.segments import Segments
from workbench.state.results import Result
from workbench.state.reusing import is_on_other_data, training_data

PAGES: list[type[Page]] = [SummaryPage, ModelPage, PredictionsPage, CurvesPage, DecidePage, WhatIfPage, TextPage]
NOTHING_YET = "Choose a learner and press Start (Ctrl+Enter), or press Find the best.\nThe result will appear here."
TRAINING = "Training…\nThe first run of a learner after installing can take 20 seconds longer."


class ResultPages(QWidget):
    def __init__(self, context: Context, kinds: Sequence[type[Page]] = PAGES) -> None:
        super().__init__()
        self._context, self._own_kinds = context, kinds
        self._results: Sequence[Result] = ()
        self._made: dict[type[Page], Page] = {}
        self._cover: QWidget | None = None
        self._prompt, self._prompts_with_names = NOTHING_YET, True
        self._shown: dict[type[Page], Sequence[Result]] = {}
        self._wanted = kinds[0].title  # the user's choice, which comes back with a result that it suits
        self.names, self._stack, self._whose = Segments(), QStackedWidget(), Elided(role="muted")
        self.empty = label(NOTHING_YET, "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._whose.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._stack.addWidget(self.empty)
        self._export = export_button(self._stack)
        self.names.chosen.connect(self.open_page)
        context.measures_changed.connect(self._follow_measure)
        context.results_changed.connect(self._say_if_working)
        context.document_changed.connect(self._say_if_other_data)
        context.presenting_changed.connect(self._refresh)
        self.other_data = Banner(closable=False)
        top = row(self.names, (self._whose, 1), self._export)
        self.setLayout(column(top, self.other_data, (self._stack, 1), gap=6))
        self._refresh()

    @property
    def page(self) -> Page | None:
        current = self._stack.currentWidget()
        return current if isinstance(current, Page) else None

    @property
    def _kinds(self) -> dict[str, type[Page]]:
        """The list of results is shared, so every tab can show what a method without a target found."""
        is_unsupervised = self._results and self._results[0].is_unsupervised
        return {kind.title: kind for kind in (pages_of_views(self._results[0]) if is_unsupervised else self._own_kinds)}

    def show_results(self, results: Sequence[Result]) -> None:
        alike = [result for result in results if result.is_unsupervised == results[0].is_unsupervised]
        self._results, self._cover = tuple(alike), None
        self._refresh()

    def open_page(self, title: str) -> None:
        if title in self._kinds or title in (kind.title for kind in self._own_kinds):
            self._wanted, self._cover = title, None
            self._refresh()

    def cover(self, widget: QWidget | None) -> None:
        """Show this in place of the pages, until another page or result is chosen."""
        self._cover = widget
        if widget is not None and self._stack.indexOf(widget) < 0:
            self._stack.addWidget(widget)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def set_prompt(self, text: str, *, with_names: bool = True) -> None:
        """What it says while there is no result, and whether the names of its pages show then."""
        self._prompt, self._prompts_with_names = text, with_names
        self.names.setVisible(bool(self._results) or with_names)
        self._say_if_working()

    def _follow_measure(self) -> None:
        self._shown = {kind: shown for kind, shown in self._shown.items() if not kind.follows_measure}
        self._refresh()

    def _say_if_working(self) -> None:
        self.empty.setText(TRAINING if self._context.pending else self._prompt)

    def _say_if_other_data(self) -> None:
        context, result = self._context, self._results[0] if self._results and self._cover is None else None
        if result is None or context.document is None or not is_on_other_data(result, context.document):
            self.other_data.hide()
            return
        remedies = {}
        if training_data(result, context.results) is not None:
            remedies["Bring its data back"] = lambda: actions.reuse_settings(context, self, result)
        own = wording.quoted(result.data_name)
        other = wording.quoted(context.document.data.name.removeprefix("sample:"))
        self.other_data.say(f"This result is from {own}, not from the open data, {other}.", "warning", remedies)

    def _refresh(self) -> None:
        self._say_if_other_data()
        results = self._results
        titles = [title for title, kind in self._kinds.items() if not results or kind.suits(results[0])]
        usual = next(title for title in titles if not self._kinds[title].only_on_request)
        self.names.fill(titles, self._wanted if self._wanted in titles else usual)
        self.names.setEnabled(bool(results))
        self.names.setVisible(bool(results) or self._prompts_with_names)
        self._export.setEnabled(bool(results))
        self._export.setHidden(self._context.presenting)
        self._whose.setText(_caption(results) if results else "")
        if self._cover is not None:
            self._whose.setText("")
            self._stack.setCurrentWidget(self._cover)
        elif not results:
            self._stack.setCurrentWidget(self.empty)
        elif self.isVisible():
            kind = self._kinds[self.names.current]
            if kind not in self._made:
                self._made[kind] = kind(self._context)
                self._stack.addWidget(self._made[kind])
            self._stack.setCurrentWidget(self._made[kind])
            if self._shown.get(kind) != results:
                self._shown[kind] = results
                self._made[kind].show_results(results)


def _caption(results: Sequence[Result]) -> str:
    """With the data's name, since another file may be open by now."""
    first = results[0]
    data = f" on {first.tested.name.removeprefix('sample:')}" if first.tested is not None and first.tested.name else ""
    return f"{first.brief_name}{data}" + (f", and {len(results) - 1} more" if len(results) > 1 else "")


def view_separately(context: Context, parent: QWidget, result: Result) -> None:
    pages = ResultPages(context)
    pages.show_results([result])
    separate_window(parent, pages, result.title)
