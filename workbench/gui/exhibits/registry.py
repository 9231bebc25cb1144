"""Which widget shows which exhibit. A widget's module is loaded when it is first needed."""

from collections.abc import Iterable
from pkgutil import resolve_name

from algorithms.core import Exhibit
from workbench.gui.exhibits.base import ExhibitWidget, Scope
from workbench.views.base.charts import Stack

# By the name of the exhibit's class. Any other exhibit is shown as its table.
WIDGETS = {
    "Table": "workbench.gui.exhibits.table:TableWidget",
    "Note": "workbench.gui.exhibits.note:NoteWidget",
    "Chart": "workbench.gui.charts.chart:ChartWidget",
    "Space": "workbench.gui.space.widget:SpaceWidget",
    "Stack": "workbench.gui.exhibits.stack:StackWidget",
    "BoardPicture": "workbench.gui.exhibits.leaderboard:BoardWidget",
    "AllHistograms": "workbench.gui.exhibits.histograms:HistogramsWidget",
    "Confusion": "workbench.gui.exhibits.confusion:ConfusionWidget",
    "Waterfall": "workbench.gui.explaining.waterfall:WaterfallWidget",
    "Graph": "workbench.gui.network.widget:NetworkWidget",
    "TreePicture": "workbench.gui.tree.widget:TreeWidget",
}


def widget_type(exhibit: Exhibit) -> type[ExhibitWidget]:
    names = (WIDGETS[kind.__name__] for kind in type(exhibit).__mro__ if kind.__name__ in WIDGETS)
    found: type[ExhibitWidget] = resolve_name(next(names, WIDGETS["Table"]))
    return found


def preload(exhibits: Iterable[Exhibit]) -> None:
    """Call this in the job that makes the exhibits: importing pyqtgraph would hold up the window."""
    for exhibit in exhibits:
        widget_type(exhibit)
        if isinstance(exhibit, Stack):
            preload(exhibit.parts)


def widget_for(exhibit: Exhibit, scope: Scope) -> ExhibitWidget:
    return widget_type(exhibit)(exhibit, scope)
