"""Choose or type the split of one node of a hand-made tree."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.core import Dataset, Run
from algorithms.learners.trees.by_hand.building import BuiltTree
from algorithms.learners.trees.by_hand.offers import SplitOffer, offers_for
from algorithms.learners.trees.by_hand.writing import FORMS
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.jobs import Latest, message_of
from workbench.gui.widgets.basic import Elided, button, column, label, named, row, split, tip
from workbench.views.base.charts import Chart
from workbench.views.trees.by_hand import node_remark, offer_table, split_preview, typed_question


class SplitPane(QWidget):
    chosen = Signal(object)  # a Question

    def __init__(self, context: Context) -> None:
        super().__init__(accessibleName="Choose a split")
        self._scope = Scope(context, stem="split")
        self._rows: Dataset | None = None
        self._offers: Sequence[SplitOffer] = ()
        self._offering = Latest(self, context.jobs, self._complain, lambda: self.table.say("Finding the splits…"))
        self._previewing = Latest(self, context.jobs, self._complain)
        self._checking = Latest(self, context.jobs, self._complain)
        self.rule, self.remark = Elided(role="heading"), label(role="muted", wrap=True)
        self.table, self.chart = ExhibitSlot(titled=False), ExhibitSlot(titled=False)
        self.line = named(QLineEdit(placeholderText="Type a split, such as age <= 40"), "Split to make")
        self.line.setToolTip(tip(FORMS))
        self.split_button = button("Split", self._confirm, role="primary", help="Split the selected node (Enter)")
        self.line.textChanged.connect(self._preview)
        self.line.returnPressed.connect(self._confirm)
        parts = split((self.table, 1), (self.chart, 1), vertical=True)
        parts.setSizes([1000, 1000])
        self.setLayout(column(self.rule, self.remark, row((self.line, 1), self.split_button), (parts, 1), gap=4))

    def wait(self) -> None:
        """Nothing can be split until the next node is on show."""
        self._rows = None
        for question in (self._offering, self._previewing, self._checking):
            question.cancel()
        self.split_button.setEnabled(False)

    def show_node(self, built: BuiltTree, node: int, rule: str) -> None:
        def find(run: Run) -> tuple[Dataset, list[SplitOffer]]:
            rows = built.rows_in(node)
            return rows, offers_for(rows, run)

        self.wait()
        self.rule.setText(rule)
        self.remark.setText(node_remark(built, node))
        self.remark.setVisible(bool(self.remark.text()))
        self._offering.ask(find, lambda found: self._show_offers(*found))

    def _show_offers(self, rows: Dataset, offers: Sequence[SplitOffer]) -> None:
        self._rows, self._offers = rows, offers
        if offers:
            earlier, table = self.table.widget, self.table.show_exhibit(offer_table(offers, rows.schema), self._scope)
            assert isinstance(table, TableWidget)
            if table is not earlier:
                table.current_changed.connect(self._fill_line)
                table.activated.connect(self._take_offer)
        elif not len(rows):
            self.table.say("No row arrives here, so there is nothing to split.")
        elif (rows.target == rows.target[0]).all():
            self.table.say("All the rows here have the same target, so this node needs no split.")
        else:
            self.table.say("No input can improve this node.")
        self.line.setText(str(offers[0].question) if offers else "")
        self._preview()

    def _fill_line(self, place: int) -> None:
        if 0 <= place < len(self._offers):
            self.line.setText(str(self._offers[place].question))

    def _take_offer(self, place: int) -> None:
        self._fill_line(place)
        self._confirm()

    def _preview(self) -> None:
        rows, text = self._rows, self.line.text()
        self.split_button.setEnabled(rows is not None and bool(text.strip()))
        if rows is None or not text.strip():
            self._previewing.cancel()
            self.chart.say("")
            return

        def draw(_: Run) -> Chart:
            chart = split_preview(typed_question(text, rows), rows)
            preload([chart])
            return chart

        self._previewing.ask(draw, lambda chart: self.chart.show_exhibit(chart, self._scope))

    def _confirm(self) -> None:
        rows, text = self._rows, self.line.text()
        if rows is not None and text.strip():
            self._checking.ask(lambda _: typed_question(text, rows), self.chosen.emit)

    def _complain(self, error: Exception) -> None:
        self.split_button.setEnabled(False)
        self.chart.say(message_of(error))
