"""The file, its edits and its steps, in a line. A step opens for editing, or is removed."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from algorithms.core import Run, wording
from algorithms.core.filter import Filter
from workbench.gui.context import Context
from workbench.gui.theme import theme
from workbench.gui.widgets.basic import boxed, button, clear, icon_button, label, restyle, row, tip
from workbench.state.document import Document

MOST_EDITS_LISTED = 20


class StepBar(QScrollArea):
    opened = Signal(int)

    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self._context, self._row = context, row(gap=5)
        self.openers: list[QPushButton] = []
        self.removers: list[QWidget] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWhatsThis("Steps\n\nEach step is fitted again in every fold. A saved model includes its steps.")
        self.setWidget(boxed(self._row))
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        context.document_changed.connect(self._show)
        theme().changed.connect(self._show)
        self._show()

    def mark(self, editing: int | None) -> None:
        for place, opener in enumerate(self.openers):
            opener.setChecked(place == editing)

    def _fit_height(self) -> None:
        bar = self.horizontalScrollBar()
        self.setFixedHeight(self.fontMetrics().height() + 14 + bar.sizeHint().height() * bool(bar.maximum()))

    def _show(self) -> None:
        clear(self._row)
        self.openers, self.removers, document = [], [], self._context.document
        self._fit_height()
        if document is None:
            return
        self._row.addWidget(label("Steps", "heading"))
        self._row.addSpacing(6)
        self._row.addWidget(label(wording.shorten(document.data.name, 30), "muted"))
        if edits := document.recipe.edits:
            made = label(f"›  {wording.count(len(edits), 'edit')}", "muted")
            made.setToolTip(
                tip("\n".join(wording.shorten(each.notation(), 120) for each in edits[-MOST_EDITS_LISTED:]))
            )
            self._row.addWidget(made)
        for place, step in enumerate(document.steps):
            text = wording.shorten(step.filter.notation(), 44) + (" (unsuitable)" if step.failed else "")
            about = f"{step.filter.notation()}\n{step.summary}\nClick to change it."
            opener = button(text, partial(self.opened.emit, place), role="flat", help=about)
            opener.setCheckable(True)
            restyle(opener, "wrong", step.failed)
            self.openers.append(opener)
            self.removers.append(
                icon_button(
                    "close", f"Remove the step {step.filter.type_name}", partial(self._remove, step.filter, place)
                )
            )
            self._row.addWidget(label("›", "muted"))
            self._row.addWidget(boxed(row(opener, self.removers[-1], gap=0), "card"))
        if not document.steps:
            self._row.addWidget(label("›  no steps yet", "muted"))
        self._row.addStretch(1)

    def _remove(self, step: Filter, place: int) -> None:
        def without(document: Document, run: Run) -> Document:
            kept = [each for at, each in enumerate(document.filters) if (at, each) != (place, step)]
            return document.with_filters(kept, run)

        self._context.change(f"Remove the step {step.type_name}", without)
