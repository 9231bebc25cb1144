"""Choose a learner, test it, and read the results."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from algorithms import C45, Auto, HandTree
from algorithms.core import KauriError, Learner
from algorithms.registry import first_choice
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import Context
from workbench.gui.results import actions
from workbench.gui.results.live_cover import LiveCover
from workbench.gui.results.run_pane import RunPane, stop_button
from workbench.gui.tabs.tab import Tab
from workbench.gui.widgets.basic import button


class ClassifyTab(Tab):
    has_results = True
    needs_target = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.chooser, self.pane = Chooser(context, Learner), RunPane(context)
        self.live = LiveCover(context, self.pane.pages)
        self.start_button = button(
            "Start", self.start, icon="start", role="primary", help="Train and test (Ctrl+Enter)"
        )
        self.stop_button = stop_button(context)
        self.editor: QWidget | None = None  # of a HandTree
        self.grow_button = button("Grow by hand", help="Show the tree that you are growing, in place of the results")
        self.grow_button.setCheckable(True)
        self.grow_button.toggled.connect(self._show_editor)
        self._body = QStackedWidget()
        self._body.addWidget(self.pane)
        self.chooser.line.addWidget(self.grow_button)
        self.chooser.line.addWidget(self.start_button)
        self.chooser.line.addWidget(
            button(
                "Find the best", self.find_best, help="Try several good learners, and keep the best (Ctrl+Shift+Enter)"
            )
        )
        self.chooser.line.addWidget(self.stop_button)
        self.chooser.edit.returnPressed.connect(self.start)
        self.fill(self.chooser, (self._body, 1))
        self._offered: Learner = C45()
        self.chooser.set_value(self._offered)
        context.document_changed.connect(self._suit_data)
        self._suit_data()
        self.chooser.keep_in_workspace("classify")
        # Queued, since the chooser takes its value after its text.
        self.chooser.edit.textChanged.connect(self._offer_editor, Qt.ConnectionType.QueuedConnection)
        self._offer_editor()

    def start(self) -> None:
        try:
            self.run(self.chooser.require())
        except KauriError as error:
            self.banner.fail(error)

    def find_best(self) -> None:
        """With the options of the chooser, if that holds Auto."""
        self.run(self.chooser.value if isinstance(self.chooser.value, Auto) else Auto())

    def run(self, learner: Learner) -> None:
        self.grow_button.setChecked(False)
        actions.start(self.context, learner, self.live.train)

    def choose(self) -> None:
        self.chooser.choose()

    def open_page(self, title: str) -> None:
        self.grow_button.setChecked(False)
        self.pane.pages.open_page(title)

    def _offer_editor(self) -> None:
        """A HandTree without splits opens its diagram at once, since there is nothing to test yet."""
        learner = self.chooser.value
        if self.chooser.error is not None and not self.grow_button.isHidden():
            return  # it is being typed
        self.grow_button.setVisible(isinstance(learner, HandTree))
        if not isinstance(learner, HandTree) or not learner.splits:
            self.grow_button.setChecked(isinstance(learner, HandTree))

    def _show_editor(self, wanted: bool) -> None:
        if wanted and self.editor is None:
            from workbench.gui.tree.by_hand import HandTreeEditor

            self.editor = HandTreeEditor(self.context, self.chooser)
            self._body.addWidget(self.editor)
        self._body.setCurrentWidget(self.editor if wanted and self.editor else self.pane)

    def _suit_data(self) -> None:
        """The usual learner for the target, unless the user has put in another."""
        document = self.context.document
        if document and self.chooser.error is None and self.chooser.value in (None, self._offered):
            self._offered = first_choice(document.data)
            self.chooser.set_value(self._offered)
