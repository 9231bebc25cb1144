"""Pictures of the data, of what a learner makes of it, and of results."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from algorithms import KNN
from algorithms.core import Learner, wording
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import export_button
from workbench.gui.results.actions import CLASSIFY
from workbench.gui.tabs.tab import Tab
from workbench.gui.visualize.boundary_page import BoundaryPage
from workbench.gui.visualize.matrix_page import MatrixPage
from workbench.gui.visualize.page import PicturePage, Wishes
from workbench.gui.visualize.result_pages import TreePage, WholeTab
from workbench.gui.visualize.roc_page import RocTab
from workbench.gui.visualize.scatter_page import ScatterPage
from workbench.gui.visualize.selected import SelectedRows
from workbench.gui.visualize.sweep_page import SweepPage
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basic import column, row, split
from workbench.gui.widgets.segments import Segments

AnyPage = MatrixPage | ScatterPage | BoundaryPage | WholeTab | SweepPage

NO_TREE = "No result has a tree yet. Train one here, or any tree learner in Classify/Regress."
NO_CURVE = "No result has been tested yet. Start one here, or any learner in Classify/Regress."


class VisualizeTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.wishes, self.chooser, self.selected = Wishes(), Chooser(context, Learner), SelectedRows(context)
        self.chooser.set_value(KNN(k=5))
        self._makers: dict[str, Callable[[], AnyPage]] = {
            "Matrix": lambda: MatrixPage(context, self.wishes),
            "Scatter": lambda: ScatterPage(context, self.wishes),
            "Boundary": lambda: BoundaryPage(context, self.wishes, self.chooser),
            "Tree": lambda: WholeTab(context, TreePage(context), NO_TREE),
            "ROC": lambda: RocTab(context, NO_CURVE),
            "Sweep": lambda: SweepPage(context, self.chooser),
        }
        self.pages: dict[str, AnyPage] = {}
        self.names, self._stack, self._welcome = Segments(list(self._makers)), QStackedWidget(), Welcome(context)
        self._stack.addWidget(self._welcome)
        self._tools, self._source = row(), ""
        body = split((self._stack, 3), (self.selected.table, 2))
        top = row(self.names, None, self._tools, export_button(body), gap=12)
        self.fill(column(top, self.chooser, (body, 1), self.selected, gap=6))
        self.names.chosen.connect(self.banner.hide)
        self.names.chosen.connect(self.open_page)
        self.chooser.changed.connect(self._learner_changed)
        self.chooser.edit.returnPressed.connect(self.start)
        context.document_changed.connect(self._document_changed)
        self._document_changed()

    @property
    def page(self) -> AnyPage:
        return self.pages[self.names.current]

    def start(self) -> None:
        if isinstance(self.page, SweepPage | WholeTab):
            self.page.start()

    def choose(self) -> None:
        if self.chooser.isVisible():
            self.chooser.choose()

    def open_page(self, title: str) -> None:
        """Beside the names of the pages it takes "Errors", for the scatter plot of the chosen result."""
        name = "Scatter" if title == "Errors" else title
        if name not in self._makers:
            return
        self.names.set_current(name)
        page = self.pages[name] = self.pages.get(name) or self._made(name)
        has_rows = self.context.document is not None or isinstance(page, WholeTab) or title == "Errors"
        self._stack.setCurrentWidget(page if has_rows else self._welcome)
        for each in self.pages.values():
            each.tools.setVisible(each is page and has_rows)
            if isinstance(each, BoundaryPage | SweepPage):
                each.learner_tools.setVisible(each is page)
        self.chooser.setVisible(has_rows and isinstance(page, BoundaryPage | SweepPage))
        if isinstance(page, ScatterPage) and title == "Errors":
            page.show_errors()
        self._learner_changed()
        self._follow_rows()

    def _made(self, name: str) -> AnyPage:
        page = self._makers[name]()
        self._stack.addWidget(page)
        self._tools.addWidget(page.tools)
        if isinstance(page, BoundaryPage | SweepPage):
            self.chooser.line.addWidget(page.learner_tools)
        if isinstance(page, PicturePage):
            page.drawn.connect(self._follow_rows)
        if isinstance(page, MatrixPage):
            page.pair_chosen.connect(self._open_pair)
        if isinstance(page, SweepPage):
            page.loaded.connect(self._load)
        return page

    def _document_changed(self) -> None:
        document = self.context.document
        if document and document.source != self._source:
            self._source = document.source
            self.wishes.names.clear()
            self.banner.hide()
            if isinstance(scatter := self.pages.get("Scatter"), ScatterPage):
                scatter.outcome = None
        if not self.pages or self._stack.currentWidget() is self._welcome:
            self.open_page(self.names.current)

    def _learner_changed(self) -> None:
        if isinstance(self.page, BoundaryPage | SweepPage):
            self.page.learner_changed()

    def _follow_rows(self) -> None:
        page = self._stack.currentWidget()
        self.selected.setVisible(isinstance(page, PicturePage))
        if isinstance(page, PicturePage):
            self.selected.follow(page.rows, page.status)
        else:
            self.selected.follow(None, "")

    def _open_pair(self) -> None:
        if isinstance(scatter := self.pages.get("Scatter"), ScatterPage):
            scatter.outcome = None
            scatter.refresh_when_seen()
        self.open_page("Scatter")

    def _load(self, learner: Learner, error: str) -> None:
        self.chooser.set_value(learner)
        self.context.said.emit(f"Loaded {wording.shorten(learner.notation(), 120)}.")
        remedies = {
            "See its boundary": lambda: self.open_page("Boundary"),
            f"Use it in {CLASSIFY}": lambda: self.context.learner_offered.emit(learner),
        }
        self.banner.say(f"Loaded {learner.notation()}. Its held-out {error}.", "info", remedies)
