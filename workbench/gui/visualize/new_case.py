"""Beside a boundary: the new case with the model's answer, and the tools that change a copy of the data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from algorithms.core import KauriError, wording
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.widgets.basic import Combo, Elided, button, column, label, named, row
from workbench.views.data.boundary import Place, Plane
from workbench.views.data.plane import ends

INVITATION = "Click in the picture, or type two values, to see the prediction for a new row."


class CasePane(QWidget):
    typed = Signal(float, float)
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._plane: Plane | None = None
        self._titles = Elided(role="muted"), Elided(role="muted")
        self.fields = named(QLineEdit(), "New X"), named(QLineEdit(), "New Y")
        self.answer, self._clear = ExhibitSlot(titled=False), button("Clear", self.cleared.emit, role="flat")
        inputs = (column(title, field, gap=2) for title, field in zip(self._titles, self.fields, strict=True))
        heading = row(label("New row", "heading"), None, self._clear)
        self.setLayout(column(heading, row(*((each, 1) for each in inputs)), (self.answer, 1), gap=6))
        for field in self.fields:
            field.returnPressed.connect(self._read)

    def show_place(self, plane: Plane | None, place: Place | None) -> None:
        self._plane = plane
        self.setVisible(plane is not None)
        self._clear.setEnabled(place is not None)
        for number, (title, field) in enumerate(zip(self._titles, self.fields, strict=True)):
            side = None if plane is None else (plane.x, plane.y)[number]
            title.setText(side.attribute.name if side else "")
            field.setText(side.text(place[number]) if side and place else "")
        if place is None:
            self.answer.say(INVITATION)

    def _read(self) -> None:
        if (plane := self._plane) is None:
            return
        across, up = (field.text().strip() for field in self.fields)
        if not across or not (up or plane.is_curve):
            self.fields[bool(across)].setFocus()
            return
        try:
            self.typed.emit(plane.x.parse(across), plane.y.parse(up) if up else plane.y.span[0])
        except KauriError as error:
            self.answer.say(str(error))


class CopyTools(QWidget):
    """What a click does, and whether points can be dragged."""

    def __init__(self) -> None:
        super().__init__()
        self.click, self.drag = Combo("A click", widest=260), named(QCheckBox("Drag points"), "Drag points")
        self.reset = button("Reset", help="Go back to the rows of the data")
        self._targets: list[float] = []
        remark = Elided("These controls change a copy. Your data stays the same.", "muted")
        self.setLayout(row(label("A click", "muted"), self.click, 8, self.drag, self.reset, (remark, 1), gap=6))

    @property
    def target(self) -> float | None:
        """Of the point that a click adds; None if it places the new row."""
        return (
            self._targets[self.click.currentIndex() - 1] if self.isVisible() and self.click.currentIndex() > 0 else None
        )

    def offer(self, plane: Plane) -> None:
        target = plane.data.schema.target
        low, high = ends(plane.data.target)
        targets = (
            [0.0] if plane.is_curve else [*map(float, range(len(target.values)))] or [low, low / 2 + high / 2, high]
        )
        texts = [
            "adds a point" if plane.is_curve else f"adds a point: {wording.shorten(target.brief(at))}" for at in targets
        ]
        kept = self.click.currentIndex() if targets == self._targets else 0
        self._targets = targets
        self.click.fill(["places the new row", *texts], kept)
