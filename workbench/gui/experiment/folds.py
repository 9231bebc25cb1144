"""What stands behind one cell of the table."""

import math

from PySide6.QtWidgets import QWidget

from algorithms.core import Exhibit, Run
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitPanel, export_button
from workbench.gui.exhibits.registry import preload
from workbench.gui.jobs import Latest
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Elided, column, named, row
from workbench.views.results.experiment import Standings


class Folds(QWidget):
    def __init__(self, context: Context, banner: Banner) -> None:
        super().__init__()
        self._scope, self._asking = Scope(context, stem="folds"), Latest(self, context.jobs, banner.fail)
        self._shown: object = None
        self.title, self.finding, self.warnings = Elided(role="heading"), Elided(), Elided(role="muted")
        self.panel = ExhibitPanel(shares=(2, 1))
        self._export = named(export_button(self.panel), "Export the folds")
        self._export.setText(" Export the folds")
        self.setLayout(column(row(self.title, self.finding, None, self._export), self.warnings, (self.panel, 1), gap=2))
        self.say("")

    def say(self, message: str, title: str = "") -> None:
        self._asking.cancel()
        self._shown = None
        self._head(title)
        self._export.hide()
        self.panel.say(message)

    def show_cell(self, standings: Standings, place: int, column: int) -> None:
        experiment, entry = standings.experiment, standings.entries[place][column]
        title = f"{standings.learners[column]} on {experiment.subjects[place].name}"
        if entry.cell is None or entry.failure:
            self.say(entry.failure or "The folds will appear here when this cell has been run.", title)
            return
        if math.isnan(entry.mean):
            self.say(f"{entry.criterion.title} is not defined for this learner and target.", title)
            return
        wanted = (
            title,
            entry.cell,
            entry.criterion,
            standings.entries[place][experiment.baseline].cell,
            standings.headings,
            experiment.level,
        )
        if wanted == self._shown:
            return
        self._shown, warnings = wanted, " ".join(entry.cell.warnings)

        def build(_: Run) -> list[Exhibit]:
            exhibits = standings.fold_exhibits(place, column)
            preload(exhibits)
            return exhibits

        def show(exhibits: list[Exhibit]) -> None:
            self._head(title, entry.finding(), warnings and f"In the first fold: {warnings}")
            self._export.show()
            self.panel.show_exhibits(exhibits, self._scope)

        self._asking.ask(build, show)

    def _head(self, title: str, finding: str = "", warnings: str = "") -> None:
        self.title.setText(title)
        self.finding.setText(finding)
        self.warnings.setText(warnings)
        self.warnings.setVisible(bool(warnings))
