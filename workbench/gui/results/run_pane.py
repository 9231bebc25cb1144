"""Test options and the result list, beside the views of the chosen results."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from workbench.gui.context import Context
from workbench.gui.results.page import Page
from workbench.gui.results.pages import PAGES, ResultPages
from workbench.gui.results.result_list import ResultList
from workbench.gui.results.testing import TestOptions
from workbench.gui.widgets.basic import boxed, button, column, split

LEFT_WIDTH = 255


class RunPane(QWidget):
    def __init__(self, context: Context, kinds: Sequence[type[Page]] = PAGES) -> None:
        super().__init__()
        self._context = context
        self.testing, self.results, self.pages = TestOptions(context), ResultList(context), ResultPages(context, kinds)
        self.left = QScrollArea(widgetResizable=True)  # under an open form, all the test options may not fit
        self.left.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._left_column = column(self.testing, (self.results, 1))
        self.left.setWidget(inside := boxed(self._left_column))
        inside.installEventFilter(self)
        for clear in (inside, self.left.viewport()):
            clear.setAutoFillBackground(False)
        splitter = split((self.left, 0), (self.pages, 1))
        splitter.setHandleWidth(12)
        splitter.setSizes([LEFT_WIDTH, 1000])
        self.setLayout(column(splitter))
        context.chosen_changed.connect(self._follow)
        context.presenting_changed.connect(self._present)
        self._follow()
        self._present()

    def add_below_list(self, widget: QWidget) -> None:
        self._left_column.addWidget(widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and isinstance(watched, QWidget):
            bar = self.left.verticalScrollBar().sizeHint().width()
            self.left.setMinimumWidth(watched.minimumSizeHint().width() + bar)
        return False

    def _follow(self) -> None:
        self.pages.show_results(self._context.chosen)

    def _present(self) -> None:
        self.left.setVisible(not self._context.presenting)


def stop_button(context: Context) -> QPushButton:
    made = button("Stop", context.jobs.stop, icon="stop", help="Stop what is running and waiting (Ctrl+.)")
    made.setEnabled(bool(context.jobs.listed))
    context.jobs.busy_changed.connect(made.setEnabled)
    return made
