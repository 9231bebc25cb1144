"""What the pages that draw the open data's rows have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.core import Dataset, Run
from workbench.gui.charts.chart import ChartWidget
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.jobs import Latest, message_of
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.widgets.basic import Combo, boxed, label, row
from workbench.state.document import Document
from workbench.views.base.charts import Chart
from workbench.views.data.plane import choice_name, colour_choices
from workbench.views.data.scatter import informative


@dataclass
class Wishes:
    """The attributes that the user has chosen, by name, which all the pages follow where they can."""

    names: dict[str, str] = field(default_factory=dict)  # by control: X, Y or Colour
    _ranked: tuple[Dataset, list[int]] | None = None

    def ranked(self, data: Dataset, run: Run) -> list[int]:
        """Slow the first time, so call it in a job."""
        kept = self._ranked
        if kept is None or kept[0] is not data:
            self._ranked = kept = data, informative(data, run)
        return kept[1]


def wished(data: Dataset, name: str | None, offered: Sequence[int], default: int) -> int:
    index = None if name is None else data.schema.find(name)
    return index if index is not None and index in offered else default


def wished_colour(data: Dataset, name: str | None) -> int | None:
    """By default the target gives the colour."""
    offered = colour_choices(data)
    for wanted in (name, data.schema.target_name):
        index = None if wanted is None else data.schema.find(wanted)
        if index is not None and index in offered:
            return index
    return offered[0]


class AttributeBox(QWidget):
    """A labelled choice that is kept in the wishes. `changed` is sent for the user's own."""

    changed = Signal()

    def __init__(self, control: str, wishes: Wishes) -> None:
        super().__init__()
        self.combo, self._control, self._wishes = Combo(control, widest=170), control, wishes
        self.names: list[str] = []
        self.combo.currentIndexChanged.connect(self._chosen)
        self.setLayout(row(label(control, "muted"), self.combo, gap=6))

    def offer(
        self, data: Dataset, offered: Sequence[int | None], current: int | None, more: Sequence[str] = ()
    ) -> None:
        names = [*(choice_name(data.schema, index) for index in offered), *more]
        place = offered.index(current) if current in offered else -1
        if (names, place) != (self.names, self.combo.currentIndex()):
            self.names = names
            self.combo.fill(names, place)

    def _chosen(self, place: int) -> None:
        self._wishes.names[self._control] = self.names[place]
        self.changed.emit()


class PicturePage(DataPage):
    """`tools` goes beside the names of the pages."""

    drawn = Signal()  # `rows` or `status` may have changed

    hint = "Shift+drag selects rows. Scroll to zoom, drag to move, and press Home to see everything."

    def __init__(self, context: Context, wishes: Wishes) -> None:
        super().__init__(context)
        self.wishes, self.slot = wishes, ExhibitSlot(titled=False)
        self.loading = Latest(self, context.jobs, lambda error: self.say(message_of(error)))
        self.line = row(gap=12)
        self.tools = boxed(self.line)
        self.rows: tuple[str, Dataset] | None = None  # on show, with their source
        self._wishes_shown: dict[str, str] | None = None
        self._slow = False
        self._clock = QTimer(self, interval=400)
        self._clock.timeout.connect(self._tick)

    @property
    def status(self) -> str:
        if self._slow and self.loading.running:
            return "Calculating…"
        return self.hint if self.rows else ""

    def refresh(self) -> None:
        raise NotImplementedError

    def show_document(self, document: Document, is_other_file: bool) -> None:
        if is_other_file:
            self.say("")
        self.refresh()

    def refresh_when_seen(self) -> None:
        self._wishes_shown = None
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._clock.start()
        if self._wishes_shown != self.wishes.names:  # another page may have changed them
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()

    def take_wishes(self) -> dict[str, str]:
        self._wishes_shown = dict(self.wishes.names)
        return self._wishes_shown

    def add_box(self, control: str) -> AttributeBox:
        box = AttributeBox(control, self.wishes)
        box.changed.connect(self.refresh)
        self.line.addWidget(box)
        return box

    def say(self, message: str) -> None:
        self.slot.say(message)
        self.rows = None
        self.drawn.emit()

    def draw(
        self,
        chart: Chart,
        source: str,
        data: Dataset,
        stem: str,
        connect: Callable[[ChartWidget], object] | None = None,
    ) -> ChartWidget:
        """`connect` is called for a widget that is new."""
        old, widget = self.slot.widget, self.slot.show_exhibit(chart, Scope.of_rows(self.context, source, data, stem))
        assert isinstance(widget, ChartWidget)
        if connect and widget is not old:
            connect(widget)
        self.rows = source, data
        self.drawn.emit()
        return widget

    def _tick(self) -> None:
        self._slow = self.loading.running is not None
        self.drawn.emit()
