"""The few controls above the diagram."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSpinBox, QWidget

from workbench.gui.widgets.basic import Combo, Elided, button, label, row, tip

TOP_DOWN, SIDEWAYS, OUTLINE = range(3)


class Levels(QSpinBox):
    """0 reads "Fit", and a step from there starts at the levels that are on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setSpecialValueText("Fit")
        self.setAccessibleName("Levels")
        self.setKeyboardTracking(False)
        self.setToolTip(tip("How many levels are unfolded. Fit opens as many as there is room for."))
        self._whole = 0

    def show_levels(self, whole: int, deepest: int, height: int, fitted: bool) -> None:
        """Every branch is on show down to `whole` levels, and some down to `deepest`."""
        self._whole = whole
        self.blockSignals(True)
        self.setMaximum(height)
        self.setValue(0 if fitted else deepest)
        self.blockSignals(False)
        self.setEnabled(height > 0)

    def stepBy(self, steps: int) -> None:
        if self.value():
            super().stepBy(steps)
        else:
            self.setValue(max(self._whole + steps + (steps < 0 and self._whole < self.maximum()), 1))

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        return super().stepEnabled() | QSpinBox.StepEnabledFlag.StepDownEnabled


class FindBox(QLineEdit):
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__(placeholderText="Find", clearButtonEnabled=True)
        self.setAccessibleName("Find in the tree")
        self.setToolTip(
            tip("Find an attribute, a value or a class. Enter goes to the next match, Shift+Enter goes back.")
        )
        self.setMaximumWidth(200)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.stepped.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)


class Toolbar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.form = Combo("Layout", ["Top down", "Left to right", "Outline"])
        self.levels, self.search, self.status = Levels(), FindBox(), Elided(role="muted")
        self.more = button("More", icon="more")
        self.menu = QMenu(self.more)
        self.more.setMenu(self.menu)
        levels = row(label("Levels", "muted"), self.levels, gap=6)
        self.setLayout(row(self.form, levels, (self.search, 1), (self.status, 1), self.more))

    def add_switch(self, text: str, on: bool, changed: Callable[[bool], object]) -> QAction:
        action = self.menu.addAction(text)
        action.setCheckable(True)
        action.setChecked(on)
        action.triggered.connect(lambda: changed(action.isChecked()))
        return action
