"""Look at the data, edit it, and build the list of steps."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from algorithms import AddNoise, Discretize, Formula, Impute, NumericToNominal, Order, Remove, Rename, Retype
from algorithms.core import Dataset, KauriError, Run
from algorithms.core.filter import Change, Edit, Filter
from algorithms.core.options import Configurable
from algorithms.core.positions import positions
from workbench.gui import opening
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import export_button
from workbench.gui.jobs import Latest, message_of
from workbench.gui.preprocess.attributes import AttributesPage
from workbench.gui.preprocess.data_banner import DataBanner
from workbench.gui.preprocess.editing import edit
from workbench.gui.preprocess.formula import FormulaEditor
from workbench.gui.preprocess.grid import RowsPage
from workbench.gui.preprocess.histograms import HistogramsPage
from workbench.gui.preprocess.missing import MissingPage
from workbench.gui.preprocess.steps import StepBar
from workbench.gui.tabs.tab import Tab
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basic import Elided, boxed, button, column, icon_button, restyle, row
from workbench.gui.widgets.segments import Segments
from workbench.state.document import Document, Step, fit_step


class PreprocessTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.reading, self.chooser, self.steps = DataBanner(context), Chooser(context, Change), StepBar(context)
        self.attributes, self.rows, self.missing = AttributesPage(context), RowsPage(context), MissingPage(context)
        self.names, self.outcome = Segments(["Attributes", "Rows", "Missing", "All histograms"]), Elided(role="muted")
        self._pages, self._source = QStackedWidget(), ""
        self._editing: int | None = None  # the place of the step whose options are in the line
        self._previewing = Latest(self, context.jobs, lambda error: self._say(message_of(error), wrong=True))
        self.histograms = HistogramsPage(context)
        self.histograms.slot.activated.connect(self._open_attribute)
        for page in (self.attributes, self.rows, self.missing, self.histograms):
            self._pages.addWidget(page)
        self.formula = FormulaEditor(context, self._rows_before)
        self._add_buttons()
        views = row(self.names, (self.outcome, 1), export_button(self._pages), gap=14)
        self._work = boxed(column(self.reading, self.chooser, self.formula, self.steps, views, (self._pages, 1), gap=6))
        self.welcome = Welcome(context)
        self.fill((self.welcome, 1), (self._work, 1))
        self.chooser.adapt = self._on_selected
        self.chooser.with_names = self._with_names
        self.chooser.changed.connect(self._follow_line)
        self.formula.edited.connect(self._follow_formula)
        self.formula.previewed.connect(self.attributes.show_preview)
        self.formula.entered.connect(self.apply_button.click)
        self.chooser.edit.returnPressed.connect(self.start)
        self.names.chosen.connect(self.open_page)
        self.steps.opened.connect(self._open_step)
        context.document_changed.connect(self._show)
        self.reading.describe()
        self._show()

    def _add_buttons(self) -> None:
        context, line = self.context, self.chooser.line
        self.quick = {
            kind.__name__: button(kind.__name__, partial(self._begin, kind), help=kind.summary())
            for kind in (Impute, Discretize, Remove)
        }
        self.quick["Formula"] = button("Formula", self._begin_formula, help=Formula.summary())
        undo = icon_button("undo", "Undo (Ctrl+Z)", context.step_back, role="")
        undo.setEnabled(context.undo.canUndo())
        context.undo.canUndoChanged.connect(undo.setEnabled)
        files = [
            button("Open", lambda: opening.ask_and_open(context, self), icon="open", help="Open data (Ctrl+O)"),
            button(
                "Save", lambda: opening.save_data(context, self), icon="save", help="Save the data, after the steps"
            ),
        ]
        line.insertLayout(0, row(*files, undo, 10, *self.quick.values(), 10, gap=6))
        self.apply_button = button(
            "Apply", self.start, role="primary", help="Add the step, or make the edit (Ctrl+Enter)"
        )
        self._cancel = icon_button("close", "Clear the line", self._reset)
        line.addWidget(self.apply_button)
        line.addWidget(self._cancel)

    def choose(self) -> None:
        if self.context.document:
            self.chooser.choose()

    def clear_selection(self) -> None:
        """The selected attributes too, so that the next step works on all."""
        super().clear_selection()
        self.attributes.clear_selection()

    def open_page(self, title: str) -> None:
        if title in self.names.names:
            self.names.set_current(title)
            self._pages.setCurrentIndex(self.names.names.index(title))

    def start(self) -> None:
        if self.context.document is None:
            return
        try:
            change, place = self.chooser.require(), self._editing
        except KauriError as error:
            self.banner.fail(error)
            return
        if isinstance(change, Edit):
            edit(self.context, change, then=self._reset)
            return

        def with_step(document: Document, run: Run) -> Document:
            filters = document.filters
            at = len(document.steps) if place is None else min(place, len(document.steps))
            return document.with_filters([*filters[:at], change, *filters[at + 1 :]], run, strict=at)

        self.context.change(change.type_name if place is None else f"Change {change.type_name}", with_step, self._reset)

    def _open_attribute(self, name: str) -> None:
        self.open_page("Attributes")
        self.attributes.turn_to(name)

    def _begin(self, kind: type[Filter]) -> None:
        self._editing = None
        self.chooser.options_button.setChecked(True)
        self.chooser.pick(kind)

    def _begin_formula(self) -> None:
        self._reset()
        self.formula.begin()

    def _follow_formula(self) -> None:
        self.chooser.set_value(self.formula.value)
        self._preview()

    def _follow_line(self) -> None:
        """A formula that was chosen from the list gets its editor. One that is typed in the line stays there."""
        change = self.chooser.value
        if isinstance(change, Formula) and change.notation() == Formula.example:
            self._begin_formula()
        else:
            self.formula.end()
            self._preview()

    def _rows_before(self) -> Dataset:
        """Those that the step in the line gets."""
        document = self.context.document
        assert document is not None
        return document.shown if self._editing is None else document.steps[self._editing].before

    def _with_names(self, typed: Configurable) -> Configurable:
        """A position counts the attributes as the table shows them, so after the earlier steps."""
        if self.context.document is None or not isinstance(typed, Change):
            return typed
        schema = self._rows_before().schema
        if isinstance(typed, NumericToNominal) and schema.has_target and not schema.target.is_coded:
            is_target_alone = [positions(name, schema.names) for name in typed.attributes] == [[schema.target_index]]
            if is_target_alone:  # no step may change the target, but an edit may
                return Retype(attribute=schema.target.name)
        return typed.with_names(schema)

    def _on_selected(self, picked: Configurable) -> Configurable:
        """A new step starts on the selected attributes that suit it, and on a method that suits the target."""
        document = self.context.document
        if document is None:
            return picked
        schema = document.shown.schema
        if isinstance(picked, Discretize) and (not schema.has_target or schema.task == "number"):
            picked = replace(picked, method="frequency")
        if isinstance(picked, AddNoise) and schema.has_target and self.attributes.selected() == [schema.target_index]:
            return replace(picked, on="target")
        place = self.attributes.current_in(schema)
        selected = self.attributes.selected() or ([place] if isinstance(picked, Remove) else [])
        try:
            if isinstance(picked, Filter):
                names = [schema[i].name for i in selected if i != schema.target_index and picked.suits(schema[i])]
                return replace(picked, attributes=names or picked.attributes)
            current = schema[place]
            if isinstance(picked, Order) and current.is_nominal:
                return Order(attribute=current.name, values=current.values)
            if isinstance(picked, Rename):
                return Rename(attribute=current.name, to=current.name)
            if hasattr(picked, "attribute"):
                return replace(picked, attribute=current.name)  # type: ignore[call-arg]
        except KauriError:
            pass  # it takes no attributes
        return picked

    def _open_step(self, place: int) -> None:
        if self.context.document:
            self._editing = place
            step = self.context.document.filters[place]
            self.chooser.options_button.setChecked(not isinstance(step, Formula))
            if isinstance(step, Formula):
                self.formula.begin(step)
            else:
                self.chooser.set_value(step)
                self._follow_line()

    def _reset(self) -> None:
        self._editing = None
        self.formula.end()
        self.chooser.set_value(None)
        self.chooser.options_button.setChecked(False)
        self._preview()

    def _preview(self) -> None:
        document, change = self.context.document, self.chooser.value
        self.apply_button.setEnabled(change is not None)
        self.apply_button.setText("Apply" if self._editing is None else "Update")
        self._cancel.setEnabled(bool(self.chooser.edit.text()) or not self.formula.isHidden())
        self.steps.mark(self._editing)
        self._previewing.cancel()
        if document and not self.formula.isHidden():
            self._say("")
            self.formula.preview()
        elif document is None or change is None:
            self.attributes.show_preview(None)
            last = document.steps[-1] if document and document.steps else None
            if last and last.failed:
                self._say(f"{last.summary} Change or remove the step.", wrong=True)
            else:
                self._say(f"{last.filter.type_name}: {last.summary}" if last else "")
        elif isinstance(change, Filter):
            before, seed = self._rows_before(), self.context.testing.seed
            self._say("Preview…")
            self._previewing.ask(
                lambda run: fit_step(change, before, run.part(seed=seed), strict=False), self._show_preview
            )
        else:
            self.attributes.show_preview(None)
            self._previewing.ask(
                lambda run: _edit_summary(change, document, run), lambda text: self._say(f"Preview: {text}")
            )

    def _show_preview(self, step: Step) -> None:
        self._say(step.summary if step.failed else f"Preview: {step.summary}", step.failed)
        self.attributes.show_preview(None if step.failed else step)

    def _say(self, text: str, wrong: bool = False) -> None:
        self.outcome.setText(text)
        restyle(self.outcome, "role", "error" if wrong else "muted")

    def _show(self) -> None:
        document = self.context.document
        self._work.setVisible(document is not None)
        if document and self.welcome.isAncestorOf(self.window().focusWidget() or self):
            self.quick["Impute"].setFocus()  # or it would fall to Target, where a stray key changes the task
        self.welcome.setVisible(document is None)
        if document and document.source != self._source:
            self._source = document.source
            self._reset()
        elif self._editing is not None:  # its step may have moved or gone
            self._reset()
        else:
            self._preview()


def _edit_summary(change: Edit, document: Document, run: Run) -> str:
    rows = len(change.apply(document.edited, run))
    return " ".join(run.warnings) or (
        f"{rows:,} of {len(document.edited):,} rows are kept"
        if rows < len(document.edited)
        else "this edit changes the data once, before any step"
    )
