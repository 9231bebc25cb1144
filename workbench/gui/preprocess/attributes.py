"""The table of attributes, beside the histogram of the current one."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QMenu

from algorithms.core import Dataset, Exhibit, Run, Schema, Table
from algorithms.core.filter import FittedFilter
from algorithms.core.summaries import summarise
from algorithms.filters.discretize import Discretize
from algorithms.filters.formulas.steps import Formula
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import ExhibitPanel, ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.jobs import Latest, message_of
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.preprocess.editing import SelectionTools, fill_attribute_menu
from workbench.gui.preprocess.ticks import Ticks
from workbench.gui.widgets.basic import Elided, boxed, button, column, named, row, split, tip
from workbench.state.document import Document, Step
from workbench.views.catalog import step_views
from workbench.views.data.histogram import histogram, label_tables
from workbench.views.data.overview import attribute_table, preview, ranking, summary_text, whole_working

TABLE_HELP = (
    "Attributes\n\nClick an attribute to look at it, or right-click to edit it. The next step works on the attributes "
    "that you tick (Space). If you tick none, it works on all suitable attributes."
)


class AttributesPage(DataPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.current = 0
        self.table: TableWidget | None = None
        self._ticks: Ticks | None = None
        self._name = ""  # of the current attribute, so that it stays current through changes
        self._step: Step | None = None  # being previewed
        self._listed: Document | None = None  # in the table, which follows `document` a moment later
        self._slot, self.detail = ExhibitSlot(titled=False), ExhibitPanel(shares=(1, 1), stacked=True)
        self.heading, self.figures = Elided(role="heading"), Elided(role="muted")
        self.heading.setMaximumWidth(30 * self.fontMetrics().averageCharWidth())  # the axis repeats a long name
        self.rank = named(QCheckBox("Rank by information about the target"), "Rank the attributes")
        self.rank.setToolTip(
            tip("Each attribute is scored on its own. Numeric attributes are first cut into intervals.")
        )
        self.rank.toggled.connect(self._list)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.edit_button = button(
            "Edit", icon="down", help="Rename it, change its type, order its labels, or make it an identifier"
        )
        self.edit_button.setMenu(self.menu)
        self._detailing = Latest(self, context.jobs, lambda error: self.detail.say(message_of(error)))
        top = row(self.heading, (self.figures, 1), SelectionTools(context), self.edit_button, gap=12)
        left, right = boxed(column((self._slot, 1), self.rank, gap=6)), boxed(column(top, (self.detail, 1), gap=4))
        self._halves = split((left, 10), (right, 11))
        self.rank.toggled.connect(self._make_room)
        self.setLayout(column(self._halves))
        context.selection_changed.connect(self._show_detail)

    def selected(self) -> list[int]:
        """Those that are ticked, or else several highlighted ones. A single one is only being looked at."""
        if self.table is None or self._ticks is None or self._listed is not self.context.document:
            return []
        highlighted = self.table.selected_rows().tolist()
        return sorted(self._ticks.ticked or (highlighted if len(highlighted) > 1 else []))

    def clear_selection(self) -> None:
        if self.table and self._ticks:
            self.table.view.clearSelection()
            self._ticks.clear()

    def current_in(self, schema: Schema) -> int:
        """While another page is on show, this one may still be at an earlier document."""
        return schema.index(self._name) if self._name in schema.names else 0

    def turn_to(self, name: str) -> None:
        """Show that attribute's histogram."""
        if self.document and name in self.document.shown.schema.names:
            self.current = self.document.shown.schema.index(name)
            self._show_detail()

    def show_preview(self, step: Step | None) -> None:
        if step is not self._step:
            self._step = step
            if step and isinstance(step.filter, Discretize) and self.document and not self.selected():
                chosen = [step.before.schema[i].name for i in step.filter.chosen(step.before.schema)]
                if self._name not in chosen and (known := [n for n in chosen if n in self.document.shown.schema.names]):
                    self.current = self.document.shown.schema.index(known[0])
            self._show_detail()

    def show_document(self, document: Document, is_other_file: bool) -> None:
        schema = document.shown.schema
        kept = min(self.current, len(schema) - 1) if self._name not in schema.names else schema.index(self._name)
        self.current, self._step = 0 if is_other_file else kept, None
        if is_other_file:
            self.table = None
            self._slot.say("")
        self._list()
        self._show_detail()

    def _make_room(self, is_ranked: bool) -> None:
        """The ranking has more columns."""
        self._halves.setSizes([12_000, 9_000] if is_ranked else [10_000, 11_000])

    def _list(self) -> None:
        document = self.document
        if document is None:
            return
        self.rank.setEnabled(document.shown.schema.has_target)
        ranked = self.rank.isChecked() and document.shown.schema.has_target

        def table(run: Run) -> Table:
            return attribute_table(document.shown, document.summaries, ranking(document.shown, run) if ranked else None)

        self.loading.ask(table, lambda made: self._show_table(document, made, ranked))

    def _show_table(self, document: Document, table: Table, ranked: bool) -> None:
        widget = self._slot.show_exhibit(table, self.scope(document, document.shown))
        assert isinstance(widget, TableWidget)
        self._listed = document
        if widget is not self.table:
            self.table, self._ticks = widget, Ticks(widget)
            widget.current_changed.connect(self._choose)
            widget.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.view.customContextMenuRequested.connect(self._open_menu)
            widget.setWhatsThis(TABLE_HELP)
            if ranked:
                widget.view.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
        self.clear_selection()

    def _choose(self, index: int) -> None:
        if index >= 0 and self._listed is self.document:
            self.current = index
            self._show_detail()

    def _show_detail(self) -> None:
        document, step, index = self.document, self._step, self.current
        if document is None:
            return
        self._name = name = document.shown.schema[index].name
        if step and step.fitted and step_views(step.fitted):
            self._show_working(document, step, step.fitted)
            return
        if step and isinstance(step.filter, Formula):
            name = step.filter.name
        selection = self.context.selection_in(document.source)
        cutting = step is not None and isinstance(step.filter, Discretize)
        data = document.shown if step is None else step.before if cutting else step.after
        previewed = step is not None and name in data.schema.names
        data = data if previewed else document.shown

        def detail(run: Run) -> tuple[str, Sequence[Exhibit]]:
            place = data.schema.index(name)
            marks = None if selection is None else selection.holds(data.row_numbers)
            summary = document.summaries[index] if data is document.shown else summarise(data, place)
            made = (
                preview(step.filter, data, place, run, marks)
                if step and cutting and previewed
                else [histogram(data, place, marks), *label_tables(data, place)]
            )
            preload(made)
            return summary_text(summary, len(data)), made

        title = f"{name}, after {step.filter.type_name}" if step and previewed and not cutting else name
        self._detailing.ask(detail, lambda answer: self._show_exhibits(document, data, title, *answer))

    def _show_working(self, document: Document, step: Step, fitted: FittedFilter) -> None:
        def working(run: Run) -> Sequence[Exhibit]:
            made = whole_working(fitted, step.before, run)
            preload(made)
            return made

        self._detailing.ask(working, lambda made: self._show_exhibits(document, step.before, made[0].title, "", made))

    def _show_exhibits(
        self, document: Document, data: Dataset, title: str, figures: str, exhibits: Sequence[Exhibit]
    ) -> None:
        self.heading.setText(title)
        self.figures.setText(figures)
        self.detail.show_exhibits(exhibits, self.scope(document, data))

    def _fill_menu(self) -> None:
        self.menu.clear()
        if self.document:
            fill_attribute_menu(self.menu, self.context, self, self.document.shown.schema[self.current])

    def _open_menu(self, point: QPoint) -> None:
        if self.table:
            self.menu.popup(self.table.view.viewport().mapToGlobal(point))
