"""The curves of results, or of scores that the open data holds."""

from PySide6.QtWidgets import QCheckBox

from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.results.curves_page import CurvesPage
from workbench.gui.visualize.result_pages import WholeTab
from workbench.gui.widgets.basic import boxed, row, tip
from workbench.state.document import Document
from workbench.views.base.viewer import Viewer
from workbench.views.curves.of_scores import score_views


class RocTab(WholeTab):
    def __init__(self, context: Context, lacking: str) -> None:
        super().__init__(context, CurvesPage(context), lacking, several=True)
        self._document: Document | None = None  # whose scores were last looked for
        self.scores = ViewPanel(context, (4, 3), shared_settings=True)
        self.from_data = QCheckBox("Scores from the data")
        self.from_data.hide()
        self.from_data.setToolTip(tip("Draw the curves of an attribute with values from 0 to 1. No model is needed."))
        self.from_data.clicked.connect(self._refresh)
        self.tools = boxed(row(self.from_data, self.picker, gap=12))
        self._column.addWidget(self.scores, 1)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if (document := self._context.document) is not self._document:
            self._follow(document)
        is_from_data = self.from_data.isChecked()
        self.scores.setVisible(is_from_data)
        self.picker.setVisible(not is_from_data)
        if is_from_data:
            self._empty.hide()
            self.page.hide()
        else:
            super()._refresh()

    def _follow(self, document: Document | None) -> None:
        """Data that is only a score and a class opens on its own curves, until it has a result."""
        self._document = document
        views = score_views(document.data) if document else []
        self.from_data.setVisible(bool(views))
        if document is None or not views:
            self.from_data.setChecked(False)
            return
        has_result = any(result.source == document.source for result in self.picker.results)
        self.from_data.setChecked(len(document.data.schema.inputs) == 1 and not has_result)
        scope = Scope.of_rows(self._context, document.source, document.data, "scores")
        self.scores.show_views(views, lambda run, settings: Viewer(run, settings=settings), scope)
