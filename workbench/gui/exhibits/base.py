"""What every widget that shows an exhibit can do, and where its rows come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, QSizeF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from algorithms.core import Array, Dataset, Exhibit, Explanation, Run
from algorithms.core.tables import Picker
from workbench.gui.context import Context
from workbench.gui.jobs import Latest
from workbench.gui.theme import theme
from workbench.state.results import Result
from workbench.state.selection import Selection
from workbench.views.catalog import inner_viewer


@dataclass(frozen=True)
class Scope:
    """The rows behind an exhibit. `rows` may be slow, so call it in a job."""

    context: Context
    source: str = ""  # for the shared selection; without one, nothing is linked
    rows: Callable[[Run], Dataset] | None = None  # what the exhibit's pickers are asked about
    stem: str = "kauri"  # for the names of exported files

    @staticmethod
    def of_model(context: Context, result: Result) -> "Scope":
        """The training rows, in the columns of the model inside any wrappers."""

        def rows(run: Run) -> Dataset:
            return inner_viewer(result.model, result.viewer(run, {})).training()

        trained = (result.evaluation.data if result.evaluation else result.rows) is not None
        return Scope(context, result.source, rows if trained else None, result.stem)

    def narrowed(self, training: Callable[[], Dataset] | None) -> "Scope":
        """For the exhibits of a model inside this scope's, which learnt from other rows or columns."""
        return replace(self, rows=None if training is None else lambda _: training())

    @staticmethod
    def of_rows(context: Context, source: str, data: Dataset | None, stem: str) -> "Scope":
        return Scope(context, source, None if data is None else lambda _: data, stem)

    @staticmethod
    def of_predictions(context: Context, result: Result) -> "Scope":
        return Scope.of_rows(context, result.tested_source, result.tested, result.stem)


@dataclass(frozen=True)
class Drawing:
    """A picture for paper: `paint` fills (0, 0, size), in pixels of 1/96 inch, on a ground that is already white.

    Paint with `theme.PAPER` and `theme.paper_font()`, and draw text as text. A job calls `paint`, so it must not touch
    a widget.
    """

    size: QSizeF
    paint: Callable[[QPainter], object]


class ExhibitWidget(QWidget):
    """Subclasses take `(exhibit, scope)`, and are listed in `registry.WIDGETS`."""

    activated = Signal(object)  # an item was double-clicked; what is sent depends on the widget

    variants: Sequence[str] = ()  # for a picture that exports in several ways, such as "Whole" and "As shown"
    is_picture = False
    is_aside = False  # beside another exhibit, so it spends no room on tools

    def __init__(self, exhibit: Exhibit, scope: Scope) -> None:
        super().__init__()
        self.exhibit, self.scope = exhibit, scope
        self.setAccessibleName(exhibit.title or type(exhibit).__name__)
        self._picking = self.latest()
        scope.context.selection_changed.connect(self._selection_changed)
        theme().changed.connect(self.restyle)

    def latest(self) -> Latest:
        """For this widget's own slow questions."""
        context = self.scope.context
        return Latest(self, context.jobs, lambda error: context.banner.fail(error))

    @property
    def selection(self) -> Selection | None:
        return self.scope.context.selection_in(self.scope.source)

    def select_numbers(self, row_numbers: Array | None) -> None:
        if self.scope.source:
            self.scope.context.select(row_numbers, self.scope.source, self)

    def select_picked(self, pickers: Sequence[Picker]) -> None:
        """Make the rows behind some bars, nodes or rules the shared selection."""
        rows = self.scope.rows
        if rows is None or not pickers:
            self._picking.cancel()
            self.select_numbers(None)
            return

        def picked(run: Run) -> Array:
            data = rows(run)
            marks = np.zeros(len(data), np.bool_)
            for picker in pickers:
                run.check()
                marks |= picker(data)
            return data.row_numbers[marks]

        self._picking.ask(picked, self.select_numbers)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        """Show a newer exhibit of the same class in place, keeping zoom and focus; False asks for a new widget."""
        return False

    def show_selection(self, own: bool) -> None:
        """`selection` has changed, by this widget's `own` doing or not."""

    def show_explanation(self, explanation: Explanation | None) -> None:
        """The user has selected a prediction of this model."""

    def wanted_width(self) -> int | None:
        """For one that has a natural size: its share beside another exhibit then follows from that."""
        return None

    def wanted_height(self) -> int | None:
        """Likewise, above another exhibit."""
        return None

    def shown_rows(self) -> Array | None:
        """For a table: its rows as they are sorted and filtered on screen."""
        return None

    def start_find(self) -> bool:
        """Ctrl+F; False if there is nothing to search."""
        return False

    def restyle(self) -> None:
        """The theme or the text size has changed."""
        self.update()

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        """For a picture. It may take another size than the chosen one, where that would be illegible."""
        raise NotImplementedError

    def _selection_changed(self, by: QObject | None) -> None:
        self.show_selection(by is self)
