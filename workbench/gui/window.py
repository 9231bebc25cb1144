"""The one window: header, tabs and status bar."""

import logging
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QTabWidget, QWidget

from kauri_io import model_file
from workbench.gui.appearance import Appearance
from workbench.gui.context import Context
from workbench.gui.header import Header
from workbench.gui.jobs import LOG
from workbench.gui.leaving import Leaving
from workbench.gui.menus import Menus
from workbench.gui.monitors import RecentLog
from workbench.gui.opening import open_data
from workbench.gui.results.actions import CLASSIFY, VISUALIZE, load_model
from workbench.gui.settings import Settings
from workbench.gui.status import StatusBar
from workbench.gui.tabs.classify import ClassifyTab
from workbench.gui.tabs.tab import Tab
from workbench.gui.tabs.unsupervised import UnsupervisedTab
from workbench.gui.theme import icon
from workbench.gui.widgets.basic import boxed, column, named
from workbench.gui.workspaces import Workspaces
from workbench.state import workspace
from workbench.state.results import Result

TITLE_BAR = 60  # pixels, at the most
# In order. A tab's module is loaded when the tab is first opened.
TABS = {
    "Preprocess": "workbench.gui.preprocess.tab:PreprocessTab",
    CLASSIFY: "workbench.gui.tabs.classify:ClassifyTab",
    VISUALIZE: "workbench.gui.visualize.tab:VisualizeTab",
    "Ensembles": "workbench.gui.tabs.ensembles:EnsemblesTab",
    "Experiment": "workbench.gui.experiment.tab:ExperimentTab",
    "Cluster": "workbench.gui.tabs.cluster:ClusterTab",
    "Associate": "workbench.gui.tabs.associate:AssociateTab",
}


class Window(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.context = context = Context(settings, self)
        self.appearance, self.log = Appearance(context), RecentLog()
        self.header, self.status, self.tabs = Header(context), StatusBar(context), named(QTabWidget(), "Tabs")
        self._made: dict[str, Tab] = {}
        self._source = ""
        for title in TABS:
            self.tabs.addTab(boxed(column()), title)
        self.workspaces = Workspaces(context, self)
        self.leaving = Leaving(context, self.workspaces, self)
        context.may_leave = self.leaving.confirm
        self._ended = False
        self.setCentralWidget(boxed(column(self.workspaces.recovery.banner, self.header, (self.tabs, 1), gap=0)))
        self.setStatusBar(self.status)
        self.menus = Menus(self, self, context)
        self.setWindowIcon(icon("kauri"))
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromHex(settings.text("geometry").encode()))
        if not settings.text("geometry") and self.screen().availableSize().height() < self.height() + TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)  # or the status bar would lie below the screen
        LOG.addHandler(self.log)
        LOG.setLevel(logging.INFO)
        self.tabs.currentChanged.connect(self.current_tab)
        self.tabs.currentChanged.connect(self._fit_current_tab)
        context.presenting_changed.connect(lambda: self.header.setHidden(context.presenting))
        context.document_changed.connect(self._show_title)
        self.workspaces.file_changed.connect(self._show_title)
        context.document_changed.connect(self._show_doubts)
        context.place_wanted.connect(self._go)
        context.learner_offered.connect(lambda learner: self._classify_tab().chooser.set_value(learner))
        context.method_offered.connect(self._reuse_method)
        context.start_wanted.connect(lambda learner: self._classify_tab().run(learner))
        context.said.connect(lambda text: LOG.info("%s", text))
        context.file_wanted.connect(self.open_file)
        self._show_title()
        self.current_tab()
        self.workspaces.recovery.offer()

    @property
    def tab_titles(self) -> list[str]:
        return list(TABS)

    @property
    def tab_title(self) -> str:
        return self.tab_titles[self.tabs.currentIndex()]

    def current_tab(self) -> Tab:
        title = self.tab_title
        if title not in self._made:
            self._made[title] = resolve_name(TABS[title])(self.context)
            holder = self.tabs.currentWidget().layout()
            assert holder is not None
            holder.addWidget(self._made[title])
        self.context.banner = self._made[title].banner
        return self._made[title]

    def open_tab(self, title: str) -> Tab:
        self.tabs.setCurrentIndex(self.tab_titles.index(title))
        return self.current_tab()

    def open_file(self, file: str) -> None:
        """Data, a model or a workspace, by its name."""
        if Path(file).suffix.lower() == model_file.SUFFIX:
            load_model(self.context, file)
        elif Path(file).suffix.lower() == workspace.SUFFIX:
            self.workspaces.open(file)
        else:
            open_data(self.context, file)

    def paste(self) -> None:
        if not self._take(QApplication.clipboard().mimeData()):
            self.context.said.emit("The clipboard holds no table. Copy some rows with their header first.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (_file_in(event.mimeData()) or "\n" in event.mimeData().text().strip()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        """File > Quit and the application's own quit event come here too."""
        if self._ended or self.leaving.confirm("quit"):
            self._end(keep_copy=False)
        else:
            event.ignore()

    def close_unasked(self) -> None:
        """For when the process has to end. Unsaved work is offered at the next start."""
        if not self._ended:
            self.leaving.keep_everything()
            self._end(keep_copy=True)

    def _end(self, keep_copy: bool) -> None:
        if self._ended:
            return
        self._ended = True
        self.context.settings.set("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        for other in self.findChildren(QWidget):
            if other.isWindow():
                other.hide()
        self.hide()
        self.context.jobs.close()
        self.workspaces.recovery.close(keep_copy)
        LOG.removeHandler(self.log)

    def _take(self, offered: QMimeData) -> bool:
        if file := _file_in(offered):
            self.open_file(file)
        elif "\n" in offered.text().strip():
            open_data(self.context, "", pasted=offered.text())
        else:
            return False
        return True

    def _fit_current_tab(self) -> None:
        """A tab that is out of sight must not hold the window wide."""
        for place in range(self.tabs.count()):
            is_current = place == self.tabs.currentIndex()
            policy = QSizePolicy.Policy.Preferred if is_current else QSizePolicy.Policy.Ignored
            if holder := self.tabs.widget(place):
                holder.setSizePolicy(policy, policy)

    def _show_title(self) -> None:
        document = self.context.document
        names = [Path(self.workspaces.file or "").name, document.data.name if document else "", "Kauri"]
        self.setWindowTitle(" – ".join(filter(None, names)))

    def _show_doubts(self) -> None:
        """Preprocess has its own banner for what reading warned of, but a file may be opened from any tab."""
        document = self.context.document
        if document and document.source != self._source:
            self._source = document.source
            if document.warnings and self.tabs.currentIndex():
                review = {"Go to Preprocess": lambda: self.tabs.setCurrentIndex(0)}
                self.context.banner.say(document.warnings, "warning", review)

    def _go(self, title: str, page: str) -> None:
        """Without a title, any tab with results will do."""
        here = self.current_tab()
        (self.open_tab(title or CLASSIFY) if title or not here.has_results else here).open_page(page)

    def find_best(self) -> None:
        self._classify_tab().find_best()

    def _reuse_method(self, result: Result) -> None:
        tab = self.open_tab(result.method.command.title()) if result.method else None
        if isinstance(tab, UnsupervisedTab):
            tab.reuse(result)

    def _classify_tab(self) -> ClassifyTab:
        tab = self.open_tab(CLASSIFY)
        assert isinstance(tab, ClassifyTab)
        return tab


def _file_in(offered: QMimeData) -> str:
    return next((url.toLocalFile() for url in offered.urls() if url.isLocalFile()), "")
