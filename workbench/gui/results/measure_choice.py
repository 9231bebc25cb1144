"""The choice of the main measure."""

from PySide6.QtWidgets import QWidget

from algorithms.evaluation.criteria import CRITERIA, USUAL
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Combo, label, row

AUTOMATIC = "Kauri uses accuracy for classes, AUC if a class is rare, RMSE for numbers, and cost if there are costs."


class MeasureChoice(QWidget):
    """It offers the measures for the chosen result's kind of target, and hides until a result has been tested."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._task = context, ""
        self.combo = Combo("Main measure")
        self.combo.setWhatsThis(
            "Measure\n\nThe score by which results are listed, compared and reported. Nothing needs to be run again."
        )
        self.combo.activated.connect(self._choose)
        self.setLayout(row(label("Measure", "muted"), (self.combo, 1)))
        context.chosen_changed.connect(self._show)
        context.measures_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        tested = [result.evaluation for result in self._context.chosen if result.evaluation]
        self.setHidden(not tested)
        if not tested:
            return
        first, self._task = tested[0], tested[0].task
        criteria, chosen = [CRITERIA[key] for key in USUAL[self._task]], self._context.measures.get(self._task)
        automatic = f"Automatic ({'cost' if first.headline_bill else first.criterion.name})"
        place = USUAL[self._task].index(chosen) + 1 if chosen else 0
        self.combo.fill([automatic, *(criterion.title for criterion in criteria)], place)
        self.combo.explain([AUTOMATIC, *(criterion.meaning for criterion in criteria)])

    def _choose(self, place: int) -> None:
        self._context.choose_measure(self._task, USUAL[self._task][place - 1] if place else "")
