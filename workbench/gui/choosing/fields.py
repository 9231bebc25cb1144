"""The controls for plain options. Each shows a value, and reports the user's new one."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget, QWidgetAction

from algorithms import registry
from algorithms.core import OptionError, wording
from algorithms.core.options import OptionSpec, write_value
from workbench.gui.widgets.basic import Combo, button, caption, named, row
from workbench.views.base.glossary import meaning_of

Names = Callable[[], Sequence[str]]


class Field(QWidget):
    """`edited` sends a value, or the OptionError that stands in its way."""

    edited = Signal(object)

    is_wide = False

    def hold(self, control: QWidget, spec: OptionSpec, *, fill: bool = False) -> None:
        self.setLayout(row((named(control, spec.name), 1)) if fill else row(named(control, spec.name), None))
        self.setFocusProxy(control)

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class SwitchField(Field):
    def __init__(self, spec: OptionSpec) -> None:
        super().__init__()
        self.box = QCheckBox()
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.hold(self.box, spec)

    def show_value(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class ChoiceField(Field):
    def __init__(self, spec: OptionSpec, choices: Sequence[Any]) -> None:
        super().__init__()
        self._choices = [None, *choices] if spec.optional else list(choices)
        self.box = Combo(spec.name, ["automatic" if choice is None else str(choice) for choice in self._choices])
        if spec.name == "measure":
            self.box.explain(meaning_of(str(choice).replace("_", " ")) for choice in self._choices)
        self.box.activated.connect(lambda place: self.edited.emit(self._choices[place]))
        self.hold(self.box, spec)

    def show_value(self, value: Any) -> None:
        self.box.setCurrentIndex(self._choices.index(value) if value in self._choices else -1)


class TextField(Field):
    """Text as it is; any other value in the notation."""

    def __init__(self, spec: OptionSpec) -> None:
        super().__init__()
        self._spec, self.is_wide = spec, spec.type not in (int, float, str)
        self.line = QLineEdit(placeholderText="automatic" if spec.optional else "")
        if not self.is_wide:
            self.line.setMaximumWidth(self.fontMetrics().averageCharWidth() * (20 if spec.type is str else 13))
        self.line.textEdited.connect(self._typed)
        self.hold(self.line, spec, fill=self.is_wide)

    def show_value(self, value: Any) -> None:
        self.line.setText("" if value is None else value if isinstance(value, str) else write_value(value))

    def _typed(self, text: str) -> None:
        if not text.strip() and self._spec.optional:
            self.edited.emit(None)
        elif self._spec.type is str:
            self.edited.emit(text)
        else:
            try:
                self.edited.emit(registry.parse_value(text))
            except OptionError:
                self.edited.emit(OptionError(f"{self._spec.name} must be {self._spec.allowed_text()}."))


class AttributesField(Field):
    """A list of the data's attributes to tick."""

    def __init__(self, spec: OptionSpec, names: Names) -> None:
        super().__init__()
        self._names, self._chosen = names, tuple[str, ...]()
        self._empty = "all suitable attributes" if spec.name == "attributes" else "none"
        self.opener, self.list, menu = button("", icon="down"), named(QListWidget(), spec.name), QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.list)
        menu.addAction(holder)
        menu.aboutToShow.connect(self._fill)
        self.list.itemChanged.connect(self._ticked)
        self.opener.setMenu(menu)
        self.hold(self.opener, spec)

    def show_value(self, value: Any) -> None:
        self._chosen = tuple(value or ())
        several = wording.count(len(self._chosen), "attribute") if self._chosen else self._empty
        self.opener.setText(" " + caption(wording.shorten(self._chosen[0], 22) if len(self._chosen) == 1 else several))

    def _fill(self) -> None:
        self.list.clear()
        for name in dict.fromkeys([*self._names(), *self._chosen]):
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Checked if name in self._chosen else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self.list.setFocus()

    def _ticked(self, item: QListWidgetItem) -> None:
        others = [name for name in self._chosen if name != item.text()]
        self.show_value([*others, item.text()] if item.checkState() == Qt.CheckState.Checked else others)
        self.edited.emit(self._chosen)


def plain_field(spec: OptionSpec, names: Names) -> Field:
    if spec.type is bool:
        return ChoiceField(spec, [True, False]) if spec.optional else SwitchField(spec)
    if spec.choices:
        return ChoiceField(spec, spec.choices)
    if spec.option.names_attributes and spec.type is str:
        return ChoiceField(spec, names())
    if spec.option.names_attributes and spec.type == Sequence[str]:
        return AttributesField(spec, names)
    return TextField(spec)
