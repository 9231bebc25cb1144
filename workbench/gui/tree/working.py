"""The pane that shows the calculation behind the selected node."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.core import Dataset, Exhibit, Run
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.controls import ControlBar
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.jobs import Latest, message_of
from workbench.gui.widgets.basic import Combo, Elided, column, icon_button, row, split
from workbench.views.base.charts import Chart
from workbench.views.base.viewer import Viewer
from workbench.views.trees.picture import TreePicture


class WorkingPane(QWidget):
    def __init__(self, scope: Scope, close: Callable[[], object]) -> None:
        super().__init__(accessibleName="Calculation")
        self.rule, self.choice = Elided(role="heading"), Combo("Part of the calculation", widest=155)
        self.controls, self.slot, self.chart = ControlBar(), ExhibitSlot(titled=False), ExhibitSlot(titled=False)
        self.parts = split((self.slot, 4), (self.chart, 3), vertical=True)
        self.close_button = icon_button("close", "Close the calculation", close)
        self._asked: tuple[TreePicture, int, Scope] | None = None
        self._exhibits: Sequence[Exhibit] = ()
        self._settings: dict[str, Any] = {}
        self._wanted = ""  # the kind of part that the user last chose, which is kept from node to node
        self._building = Latest(
            self, scope.context.jobs, lambda error: self._say(message_of(error)), lambda: self._say("Calculating…")
        )
        self.choice.activated.connect(self._choose)
        self.controls.changed.connect(self._set)
        heading = row((self.rule, 1), self.close_button)
        self.setLayout(column(heading, row(self.choice, self.controls, None), (self.parts, 1), gap=4))
        self._say("")

    def show_node(self, picture: TreePicture, node: int, scope: Scope) -> None:
        def rows_here(run: Run) -> Dataset:
            """So that a bar of the histogram picks among the node's rows only."""
            assert scope.rows is not None
            data = scope.rows(run)
            return data.take(picture.holds([node], data))

        self._asked = picture, node, replace(scope, rows=scope.rows and rows_here)
        self.rule.setText(picture.rule(node))
        self._build()

    def stop(self) -> None:
        self._building.cancel()
        self._say("")

    def _set(self, name: str, value: object) -> None:
        self._settings[name] = value
        self._build(to_change=True)

    def _build(self, to_change: bool = False) -> None:
        if self._asked is None:
            return
        (picture, node, _), settings = self._asked, dict(self._settings)

        def build(run: Run) -> tuple[Viewer, Sequence[Exhibit]]:
            viewer = Viewer(run, picture.training, settings)
            exhibits = picture.working(node, viewer)
            preload(exhibits)
            return viewer, exhibits

        self._building.ask(build, lambda built: self._show(*built, to_change))

    def _show(self, viewer: Viewer, exhibits: Sequence[Exhibit], to_change: bool) -> None:
        titles, before = [exhibit.title for exhibit in exhibits], {exhibit.title for exhibit in self._exhibits}
        if to_change:  # turn to the part that the control has altered
            self._wanted = next((_kind(title) for title in titles if title not in before), self._wanted)
        self._exhibits, kinds = exhibits, [_kind(title) for title in titles]
        self.choice.fill(titles, kinds.index(self._wanted) if self._wanted in kinds else 0)
        self.choice.show()
        self.controls.show_controls(viewer.controls)
        self._show_part()

    def _choose(self, place: int) -> None:
        self._wanted = _kind(self._exhibits[place].title) if place else ""
        self._show_part()

    def _show_part(self) -> None:
        """The first part shares the pane with a chart that follows it: the competing splits with the histogram."""
        assert self._asked is not None
        _, _, scope = self._asked
        place = self.choice.currentIndex()
        self.slot.show_exhibit(self._exhibits[place], scope)
        charts = [] if place else [second for second in self._exhibits[1:2] if isinstance(second, Chart)]
        self.chart.setVisible(bool(charts))
        for chart in charts:  # without a legend, for which there is no room and the tree has its own
            self.chart.show_exhibit(replace(chart, series=[replace(each, name="") for each in chart.series]), scope)

    def _say(self, message: str) -> None:
        self.choice.hide()
        self.controls.show_controls({})
        self.slot.say(message)
        self.chart.hide()


def _kind(title: str) -> str:
    """`Cuts of age` and `Cuts of income` are the same part."""
    return title.partition(" of ")[0]
