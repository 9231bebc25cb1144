"""A result's tree or curves, given the whole tab."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.core import KauriError
from algorithms.registry import first_choice
from workbench.gui.context import Context
from workbench.gui.results import actions
from workbench.gui.results.model_page import ModelPage, tree_views
from workbench.gui.results.page import Page
from workbench.gui.visualize.picker import ResultPicker
from workbench.gui.widgets.basic import boxed, button, column, label, row
from workbench.state.results import Result
from workbench.views.base.viewer import View


class TreePage(ModelPage):
    title = "Tree"

    @staticmethod
    def suits(result: Result) -> bool:
        return bool(tree_views(result.model))

    def offered(self, result: Result) -> list[View]:
        return tree_views(result.model)


class WholeTab(QWidget):
    """A page of the results with a picker. Without a result that suits, it offers to make one."""

    def __init__(self, context: Context, page: Page, lacking: str, several: bool = False) -> None:
        super().__init__()
        self._context, self.page = context, page
        self.picker = ResultPicker(context, page.suits, several)
        self.tools: QWidget = self.picker
        self._shown: Sequence[Result] = ()
        self._offer = button("Start", self.start, role="primary")
        sentence = label(lacking, "muted", wrap=True)
        sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = boxed(column(None, sentence, row(None, self._offer, None), None))
        self._column = column((self._empty, 1), (page, 1))
        self.setLayout(self._column)
        self.picker.changed.connect(self._refresh)
        context.document_changed.connect(self._refresh)

    def start(self) -> None:
        if (document := self._context.document) and not self.picker.results:
            try:
                actions.start(self._context, first_choice(document.data))
            except KauriError as error:
                self._context.banner.fail(error)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        results, document = self.picker.results, self._context.document
        self._empty.setVisible(not results)
        self.page.setVisible(bool(results))
        self.picker.setEnabled(bool(results))
        self._offer.setVisible(document is not None)
        if document and not results:
            self._offer.setText(f"Start {first_choice(document.data).name}")
            self._offer.setAccessibleName(self._offer.text())
        if results and results != self._shown:
            self._shown = results
            self.page.show_results(results)
