"""A slider on one of the chosen learner's numeric options."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from algorithms.core import Learner, wording
from algorithms.core.dials import Dial, dials
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.widgets.basic import Combo, label, named, row, tip

STEPS = 40


class DialSlider(QWidget):
    """It writes into the chooser, and then sends `moved`."""

    moved = Signal()

    def __init__(self, chooser: Chooser) -> None:
        super().__init__()
        self._chooser, self._figure = chooser, label()
        self._dials: list[Dial] = []
        self._values: list[float] = []
        self.option, self.slider = Combo("Option", widest=150), named(QSlider(Qt.Orientation.Horizontal), "Value")
        self.slider.setMinimumWidth(200)
        self.slider.setPageStep(5)
        self._figure.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.0000"))
        self.setLayout(row(self.option, (self.slider, 1), self._figure, gap=6))
        self.option.currentIndexChanged.connect(self._show_value)
        self.slider.valueChanged.connect(self._slid)

    def follow(self) -> None:
        """After a change of the learner by other means."""
        learner: Learner | None = self._chooser.value
        kept, self._dials = self.option.currentText(), dials(learner) if learner else []
        names = [dial.name for dial in self._dials]
        self.option.fill(names, names.index(kept) if kept in names else 0)
        self.setEnabled(bool(names))
        if learner:  # it keeps its room while a notation is half typed
            self.setVisible(bool(names))
        self._show_value()

    def _show_value(self) -> None:
        self._figure.setText("")
        if not self._dials:
            return
        dial, learner = self._dials[self.option.currentIndex()], self._chooser.value
        self._values, own = dial.values(learner, STEPS), dial.value(learner)
        self.slider.blockSignals(True)
        self.slider.setMaximum(len(self._values) - 1)
        self.slider.setValue(self.slider.maximum() if own is None else self._values.index(own))
        self.slider.blockSignals(False)
        self._figure.setText("None" if own is None else wording.number(own))
        self.setToolTip(tip(dial.spec.option.help))

    def _slid(self, place: int) -> None:
        turned = self._dials[self.option.currentIndex()].turned(self._chooser.value, self._values[place])
        self._figure.setText(wording.number(self._values[place]))
        self._chooser.set_value(turned)
        self.moved.emit()
