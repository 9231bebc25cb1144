"""Choose a learner or a filter from the list, by typing its notation, or in its form. All three stay in step."""

from collections.abc import Callable, Sequence
from typing import Any, get_origin

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from algorithms import registry, weka
from algorithms.core import KauriError, Learner, OptionError
from algorithms.core.options import Configurable, OptionSpec
from workbench.gui.choosing.fields import Field, plain_field
from workbench.gui.choosing.form import OptionForm
from workbench.gui.choosing.notation_edit import NotationEdit
from workbench.gui.choosing.picker import Picker
from workbench.gui.context import Context
from workbench.gui.widgets.basic import boxed, button, column, discard, icon_button, label, named, row
from workbench.state.searching import Entry
from workbench.state.suitability import objection, starting_value

TALLEST_FORM = 11  # in lines of text; a taller one scrolls


def picked_value(context: Context, entry: Entry, name: str) -> Configurable:
    """What a pick from the list stands for. `name` is the one by which it was found."""
    if name in entry.aliases:
        context.from_weka.add(entry.__name__)
    else:
        context.from_weka.discard(entry.__name__)
    return starting_value(entry, context.document, name)


class Chooser(QWidget):
    """`changed` is sent for the user's changes. `line` is the row of controls, to which an owner may add its own."""

    changed = Signal()

    def __init__(
        self, context: Context, kind: type[Configurable], *, optional: bool = False, nested: bool = False
    ) -> None:
        super().__init__()
        self.value: Any = None  # None while the text is empty or wrong
        self.error: OptionError | None = None
        self.form: OptionForm | None = None
        self.adapt: Callable[[Configurable], Configurable] = lambda picked: picked
        self.with_names: Callable[[Configurable], Configurable] = lambda typed: typed  # for positions such as "#3"
        self._context, self._kind, self._optional, self._nested = context, kind, optional, nested
        self.choose_button = button("Choose", self.choose, help=f"Choose a {kind.noun} from the list")
        self.edit = named(NotationEdit(self._attribute_names, kind), kind.noun.capitalize())
        self.options_button = button("Options", icon="options")
        self.options_button.setCheckable(True)
        self.options_button.toggled.connect(self._show_form)
        self.edit.setPlaceholderText("automatic" if optional and nested else f"Choose or type a {kind.noun}")
        self.edit.textEdited.connect(self._typed)
        self.edit.editingFinished.connect(self._translate)
        self._complaint = label(role="error", wrap=True)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.viewport().setAutoFillBackground(False)
        self._card = boxed(column(self._scroller, margin=6), "card")
        self.line = row(self.choose_button, (self.edit, 1), self.options_button, gap=6)
        self.setLayout(column(self.line, self._complaint, self._card, gap=4))
        self.setFocusProxy(self.edit)
        self.set_value(None)

    def set_value(self, value: Configurable | None) -> None:
        self.edit.setText("" if value is None else value.notation())
        self.edit.setCursorPosition(0)
        self._take(value)
        self._show_form()

    def keep_in_workspace(self, key: str) -> None:
        """From now on a workspace saves its text under that key, and restores it."""
        self._workspace_key = key
        self._restore_text()
        self._context.chooser_restored.connect(self._restore_text)
        self.edit.textChanged.connect(self._note_text)

    def _restore_text(self) -> None:
        if text := self._context.chooser_texts.get(self._workspace_key):
            self.set_text(text)
            self.changed.emit()

    def _note_text(self, text: str) -> None:
        self._context.chooser_texts[self._workspace_key] = text

    def set_text(self, text: str) -> None:
        """As if typed, so it may be wrong; but `changed` is not sent."""
        self.edit.setText(text)
        self.edit.setCursorPosition(0)
        self._parse(text)

    def require(self) -> Any:
        """The value, or the error that says what is wrong with the text."""
        if self.error or (self.value is None and not self._optional):
            raise self.error or KauriError(f"Choose a {self._kind.noun} first.")
        return self.value

    def choose(self) -> None:
        def why_not(entry: Entry) -> str:
            return "" if self._nested else objection(entry, self._context.document)

        picker = Picker(self, registry.entries(self._kind), why_not, self.value.type_name if self.value else "")
        picker.picked.connect(self.pick)
        picker.open_under(self.choose_button)

    def pick(self, entry: Entry, name: str = "") -> None:
        self.set_value(self.adapt(picked_value(self._context, entry, name)))
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.form is not None and watched is self.form and event.type() == QEvent.Type.LayoutRequest:
            self._fit_form(self.form)
        return False

    def _attribute_names(self) -> Sequence[str]:
        return self._context.document.shown.schema.names if self._context.document else ()

    def _take(self, value: Configurable | OptionError | None) -> None:
        self.error = value if isinstance(value, OptionError) else None
        self.value = None if self.error else value
        self.edit.mark(self.error.span if self.error else None)
        self._complaint.setText(str(self.error or ""))
        self._complaint.setVisible(self.error is not None and not self._nested)
        self.options_button.setEnabled(value is not None)

    def _translate(self) -> None:
        """A Weka scheme gives way to its counterpart, once it has been pasted or typed in full."""
        if self.value is not None and weka.is_scheme(self.edit.text()):
            self.set_value(self.value)

    def _typed(self, text: str) -> None:
        self._parse(text)
        if weka.is_scheme(text) and text.split() == QApplication.clipboard().text().split():
            self._translate()
        self.changed.emit()

    def _parse(self, text: str) -> None:
        try:
            self._take(self.with_names(registry.parse(text, self._kind)) if text.strip() else None)
        except OptionError as error:
            self._take(error)
        except KauriError as error:
            self._take(OptionError(str(error), span=(0, len(text))))
        else:
            if self.value is not None and weka.is_scheme(text):
                self._context.from_weka.update(part.type_name for part in self.value.walk())
            self._show_form()

    def _form_edited(self, value: Configurable | OptionError) -> None:
        if isinstance(value, Configurable):
            self.edit.setText(value.notation())
        else:
            value = OptionError(str(value))  # its span is not of this line's text
        self._take(value)
        self.changed.emit()

    def _show_form(self) -> None:
        wanted = self.options_button.isChecked() and (self.value is not None or self.error is not None)
        if wanted and self.value is not None:
            if self.form is not None and type(self.form.value) is type(self.value):
                self.form.show_value(self.value)
            else:
                if self.form is not None:
                    discard(self._scroller.takeWidget())
                self.form = OptionForm(self.value, self._field)
                self.form.edited.connect(self._form_edited)
                self.form.installEventFilter(self)
                self._scroller.setWidget(self.form)
                self.form.setAutoFillBackground(False)
                self._fit_form(self.form)
        self._card.setVisible(wanted and self.form is not None)

    def _fit_form(self, form: OptionForm) -> None:
        height = form.sizeHint().height()
        self._scroller.setFixedHeight(
            height if self._nested else min(height, TALLEST_FORM * self.fontMetrics().height())
        )

    def _field(self, spec: OptionSpec) -> Field:
        if spec.nested is None:
            return plain_field(spec, self._attribute_names)
        if get_origin(spec.type) is None:
            return ChooserField(self._context, spec.nested, spec.optional)
        return ListField(self._context, spec.nested)


class ChooserField(Field):
    is_wide = True

    def __init__(self, context: Context, kind: type[Configurable], optional: bool = False) -> None:
        super().__init__()
        self.chooser = Chooser(context, kind, optional=optional, nested=True)
        self.chooser.changed.connect(lambda: self.edited.emit(self.chooser.error or self.chooser.value))
        self.setLayout(row(self.chooser))
        self.setFocusProxy(self.chooser)

    def show_value(self, value: Any) -> None:
        self.chooser.set_value(value)


class ListField(Field):
    """Members or filters, a line each."""

    is_wide = True

    def __init__(self, context: Context, kind: type[Configurable]) -> None:
        super().__init__()
        self.choosers: list[Chooser] = []
        self._context, self._kind = context, kind
        self._lines = column(gap=4)
        self.add_button = button("Add", self._pick_another, icon="add")
        self.tools = row(self.add_button, None, gap=6)
        self.setLayout(column(self._lines, self.tools, gap=4))

    def show_value(self, value: Any) -> None:
        while self.choosers:
            discard(self.choosers.pop())
        for item in value:
            self._append(item)

    def add(self, value: Configurable) -> None:
        self._append(value)
        self._report()

    def _pick_another(self) -> None:
        document = self._context.document if self._kind is Learner else None
        picker = Picker(self, registry.entries(self._kind), lambda entry: objection(entry, document), "")
        picker.picked.connect(lambda entry, name: self.add(picked_value(self._context, entry, name)))
        picker.open_under(self.add_button)

    def _append(self, value: Configurable) -> None:
        chooser = Chooser(self._context, self._kind, nested=True)
        chooser.set_value(value)
        chooser.changed.connect(self._report)
        chooser.line.addWidget(icon_button("close", "Remove this line", lambda: self._remove(chooser)))
        self.choosers.append(chooser)
        self._lines.addWidget(chooser)

    def _remove(self, chooser: Chooser) -> None:
        self.choosers.remove(chooser)
        discard(chooser)
        self._report()

    def _report(self) -> None:
        error = next((chooser.error for chooser in self.choosers if chooser.error), None)
        self.edited.emit(error or tuple(chooser.value for chooser in self.choosers if chooser.value is not None))
