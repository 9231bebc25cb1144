"""A form made from the declared options of a learner or filter."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from algorithms.core import OptionError
from algorithms.core.options import REQUIRED, Configurable, OptionSpec
from workbench.gui.choosing.fields import Field
from workbench.gui.widgets.basic import Elided, boxed, button, column, label, row, tip
from workbench.state.help import option_help

FIELDS_ACROSS = 4


class OptionForm(QWidget):
    """For one kind of learner. `edited` sends the changed learner, or the OptionError that refuses it."""

    edited = Signal(object)

    def __init__(self, value: Configurable, make_field: Callable[[OptionSpec], Field]) -> None:
        super().__init__()
        self.value = value
        self.fields = {spec.name: make_field(spec) for spec in value.options()}
        self._waiting: dict[str, Any] = {}  # refused so far; another field may yet make them valid
        advanced = [spec for spec in value.options() if spec.option.advanced]
        rest = self._grid(advanced)
        more = button("More", lambda: rest.setVisible(rest.isHidden()), role="flat")
        reset = button("Defaults", self._reset, role="flat")
        usual = self._grid([spec for spec in value.options() if not spec.option.advanced])
        self.setLayout(column(row((Elided(value.summary(), "muted"), 1), more, reset, gap=2), usual, rest, gap=4))
        rest.setVisible(any(getattr(value, spec.name) != spec.default for spec in advanced))
        more.setVisible(bool(advanced))
        reset.setVisible(bool(self.fields))
        self.show_value(value)

    def show_value(self, value: Configurable) -> None:
        self.value, self._waiting = value, {}
        for name, field in self.fields.items():
            field.show_value(getattr(value, name))
        self._grey_out_idle()

    def _grey_out_idle(self) -> None:
        for spec in self.value.options():
            if condition := spec.option.only_for:
                self.fields[spec.name].setEnabled(getattr(self.value, condition[0]) in condition[1:])

    def _grid(self, specs: list[OptionSpec]) -> QWidget:
        grid, place = QGridLayout(), 0
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(5)
        for spec in sorted(specs, key=lambda spec: self.fields[spec.name].is_wide):
            field, title = self.fields[spec.name], label(spec.name)
            title.setBuddy(field)
            title.setMinimumHeight(self.fontMetrics().height() + 10)
            for widget in (title, field):
                widget.setToolTip(tip(option_help(spec)))
                widget.setWhatsThis(f"{spec.name}\n\n{option_help(spec)}")
            field.edited.connect(partial(self._field_edited, spec.name))
            place += -place % FIELDS_ACROSS if field.is_wide else 0
            line, across = divmod(place, FIELDS_ACROSS)
            grid.addWidget(title, line, 2 * across, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            grid.addWidget(field, line, 2 * across + 1, 1, 2 * FIELDS_ACROSS - 1 if field.is_wide else 1)
            place += FIELDS_ACROSS if field.is_wide else 1
        for across in range(FIELDS_ACROSS):
            grid.setColumnStretch(2 * across + 1, 1)
        return boxed(grid)

    def _field_edited(self, name: str, new: Any) -> None:
        if isinstance(new, OptionError):
            self.edited.emit(new)
            return
        self._waiting[name] = new
        try:
            self.value, self._waiting = replace(self.value, **self._waiting), {}
        except OptionError as error:
            self.edited.emit(error)
        else:
            self._grey_out_idle()
            self.edited.emit(self.value)

    def _reset(self) -> None:
        defaults = {spec.name: spec.default for spec in self.value.options() if spec.default is not REQUIRED}
        try:
            self.show_value(replace(self.value, **defaults))
        except OptionError as error:
            self.edited.emit(error)
        else:
            self.edited.emit(self.value)
