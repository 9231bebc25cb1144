"""The boxes, sliders and switches that a view asks for."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider, QToolTip, QWidget

from algorithms.core import KauriError, wording
from workbench.gui.widgets.basic import Combo, Elided, boxed, caption, discard, named, row, tip
from workbench.views.base.glossary import meaning_of
from workbench.views.base.viewer import Choice, Control, Slider

SLIDER_STEPS = 1000


class ControlBar(QWidget):
    changed = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._row = row(gap=14)
        self._made: dict[str, tuple[Control, QWidget]] = {}
        self.setLayout(self._row)

    def show_controls(self, controls: Mapping[str, tuple[Control, Any]]) -> None:
        """A control that has not changed stays as it is, so that it can be dragged meanwhile."""
        for name, (old, widget) in list(self._made.items()):
            new, _ = controls.get(name, (None, None))
            if new is None or not _alike(old, new):
                self._row.removeWidget(widget)
                discard(widget)
                del self._made[name]
        for place, (name, (control, value)) in enumerate(controls.items()):
            if name not in self._made:
                widget = self._make(control, value)
                self._made[name] = control, widget
                self._row.insertWidget(place, widget)

    def wanted_width(self) -> int:
        return sum(widget.sizeHint().width() + self._row.spacing() for _, widget in self._made.values())

    def _make(self, control: Control, value: Any) -> QWidget:
        name = control.name
        title = name[:1].upper() + name[1:]
        if isinstance(control, Choice):
            box = Combo(title, control.items, widest=190)
            if name.casefold() == "measure":
                box.explain(map(meaning_of, control.items))
            box.setCurrentIndex(value)
            box.currentIndexChanged.connect(lambda place: self.changed.emit(name, place))
            return boxed(row(Elided(title, "muted"), box, gap=6))
        if isinstance(control, Slider):
            slider = NumberSlider(control, value)
            slider.moved.connect(lambda number: self.changed.emit(name, number))
            return boxed(row(Elided(title, "muted"), slider, gap=6))
        switch = named(QCheckBox(caption(title)), title)
        switch.setChecked(value)
        switch.toggled.connect(lambda on: self.changed.emit(name, on))
        return switch


class NumberSlider(QWidget):
    moved = Signal(object)

    def __init__(self, control: Slider, value: float) -> None:
        super().__init__()
        self._control = control
        self._steps = max(int(min(control.high - control.low, 10**6)), 1) if control.whole else SLIDER_STEPS
        self.slider = named(QSlider(Qt.Orientation.Horizontal), control.name)
        self.slider.setMaximum(self._steps)
        self.slider.setMinimumWidth(110)
        self.slider.setSingleStep(1 if control.whole else SLIDER_STEPS // 100)
        self.slider.setPageStep(max(self._steps // 10, 1))
        self.slider.setEnabled(control.high > control.low)
        self.figure = named(QLineEdit(), f"{control.name}, typed")
        widest = f"{control.high:.0f}" if control.whole else "0.0000"
        widest = max(widest, wording.number(control.low), wording.number(control.high), key=len)
        self.figure.setFixedWidth(self.fontMetrics().horizontalAdvance(widest + "0") + 18)
        self.figure.setEnabled(self.slider.isEnabled())
        self._show(value)
        self.slider.valueChanged.connect(self._slid)
        self.figure.editingFinished.connect(self._typed)
        self.setLayout(row((self.slider, 1), self.figure, gap=6))

    def _show(self, value: float) -> None:
        self._value, low, high = value, self._control.low, self._control.high
        with QSignalBlocker(self.slider):
            self.slider.setValue(round((value - low) / ((high - low) or 1) * self._steps))
        self.figure.setText(wording.number(value))

    def _slid(self, step: int) -> None:
        low, high = self._control.low, self._control.high
        value = min(low + (high - low) * step / self._steps, high)
        self._value = round(value) if self._control.whole else value
        self.figure.setText(wording.number(self._value))
        self.moved.emit(self._value)

    def _typed(self) -> None:
        """A textbook's value seldom lies on a step of the slider."""
        if not self.figure.isModified():
            return
        try:
            self._show(self._control.parse(self.figure.text()))
        except KauriError as error:
            self._show(self._value)
            QToolTip.showText(self.figure.mapToGlobal(self.figure.rect().bottomLeft()), tip(str(error)), self.figure)
        else:
            self.moved.emit(self._value)


def _alike(old: Control, new: Control) -> bool:
    if isinstance(old, Choice) and isinstance(new, Choice):
        return old.items is new.items or (old.default, list(old.items)) == (new.default, list(new.items))
    return old == new
