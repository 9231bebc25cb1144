"""Auto's leaderboard, from which any learner can be run."""

from algorithms import Auto, Learner, registry
from algorithms.core import Exhibit, KauriError
from workbench.gui.exhibits.base import ExhibitWidget, Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.widgets.basic import boxed, button, column, row, split
from workbench.views.wrappers.leaderboard import BoardPicture


class BoardWidget(ExhibitWidget):
    def __init__(self, exhibit: BoardPicture, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self._learners = exhibit.learners
        self._chart, self._table = ExhibitSlot(titled=False), TableWidget(exhibit.table(), scope)
        self._open_button = button(
            "Open as a result", self._open_selected, help="Train and test the selected learner on its own"
        )
        self._readable_button = button(
            "Find a readable model",
            self._find_readable,
            help="Search for one small tree, rule list or equation",
        )
        self._table.activated.connect(self._open)
        self._table.view.selectionModel().selectionChanged.connect(self._follow_selection)
        listing = boxed(column((self._table, 1), row(self._open_button, self._readable_button, None)))
        splitter = split((listing, 3), (self._chart, 2))
        splitter.setSizes([6200, 3800])
        self.setLayout(column(splitter))
        self.setFocusProxy(self._table)
        self.replace_exhibit(exhibit)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, BoardPicture)
        if not self._table.replace_exhibit(exhibit.table()):
            return False
        if exhibit.learners != self._learners:
            self._table.view.clearSelection()
        self.exhibit, self._learners = exhibit, exhibit.learners
        self._chart.show_exhibit(exhibit.parts[0], self.scope)
        self._readable_button.setVisible(exhibit.offers_readable)
        self._follow_selection()
        return True

    def _follow_selection(self) -> None:
        self._open_button.setEnabled(len(self._table.selected_rows()) > 0)

    def _open_selected(self) -> None:
        for place in self._table.selected_rows().tolist():
            self._open(place)

    def _open(self, place: int) -> None:
        try:
            self._start(registry.parse(self._learners[place], Learner))
        except KauriError as error:
            self.scope.context.banner.fail(error)

    def _find_readable(self) -> None:
        self.scope.context.view_wanted.emit("")  # so that the new model opens on its own first view
        self._start(Auto(readable=True))

    def _start(self, learner: Learner) -> None:
        context, source = self.scope.context, self.scope.source
        if source and (context.document is None or context.document.source != source):
            context.banner.say("This result was made from other data. Open that data first.", "problem")
        else:
            context.start_wanted.emit(learner)
