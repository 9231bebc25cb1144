"""What F1 opens: the entry of the learner or filter with the focus, or else the page for what is on show."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QWidget

from algorithms.core.options import Configurable
from algorithms.registry import ENTRIES
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.choosing.form import OptionForm
from workbench.gui.choosing.picker import Picker
from workbench.gui.results.measure_choice import MeasureChoice
from workbench.gui.results.testing import TestOptions
from workbench.gui.widgets.segments import Segments
from workbench.state.manual import Place
from workbench.state.manual_entries import method_place, options_place

TAB_PLACES = {
    "Preprocess": Place("preprocess.md"),
    "Classify/Regress": Place("evaluation.md"),
    "Visualize": Place("visualize.md"),
    "Ensembles": Place("methods/ensembles.md"),
    "Experiment": Place("experiments.md"),
    "Cluster": Place("clusters.md"),
    "Associate": Place("associations.md"),
}
VIEW_PLACES = {
    "Summary": Place("measures.md"),
    "Predictions": Place("explaining.md", "reasons"),
    "Curves": Place("curves-and-costs.md", "curves"),
    "ROC": Place("curves-and-costs.md", "curves"),
    "Calibration": Place("curves-and-costs.md", "calibration"),
    "Decide": Place("curves-and-costs.md", "costs-and-thresholds"),
    "Best rows": Place("curves-and-costs.md", "the-best-rows-under-a-budget"),
    "What if": Place("explaining.md", "what-if"),
    "Drivers": Place("explaining.md", "drivers"),
    "Dependence": Place("explaining.md", "dependence"),
    "Where it fails": Place("explaining.md", "where-it-fails"),
    "Tree": Place("tree-diagram.md"),
    "Matrix": Place("visualize.md", "matrix-and-scatter"),
    "Scatter": Place("visualize.md", "matrix-and-scatter"),
    "Boundary": Place("visualize.md", "boundary"),
    "Sweep": Place("visualize.md", "sweep"),
}
CONTROL_PLACES = {TestOptions: Place("evaluation.md"), MeasureChoice: Place("measures.md")}


@dataclass(frozen=True)
class Topic:
    place: Place
    entry: type[Configurable] | None = None
    option: str = ""
    hint: str = ""  # what the control with the focus says about itself


def topic_of(focus: QWidget | None, tab_title: str, tab: QWidget, shown: Configurable | None) -> Topic:
    """`shown` is the learner of the chosen result."""
    around = list(_outwards(focus))
    for widget in around:
        if entry := _entry_of(widget, around, tab_title):
            option = _option_of(widget, around)
            return Topic(options_place(entry), entry, option, _hint_of(around) if option else "")
    for kind, place in CONTROL_PLACES.items():
        if any(isinstance(widget, kind) for widget in around):
            return Topic(place, hint=_hint_of(around))
    return Topic(_place_on_show(tab_title, tab, shown), hint=_hint_of(around))


def _outwards(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def _entry_of(widget: QWidget, around: list[QWidget], tab_title: str) -> type[Configurable] | None:
    if isinstance(widget, OptionForm):
        return type(widget.value)
    if isinstance(widget, Picker) and (item := widget.list.currentItem()):
        return ENTRIES.get(item.text())
    if isinstance(widget, Chooser) and widget.value is not None:
        own_controls = widget.edit, widget.choose_button, widget.options_button  # its line also holds Start
        return type(widget.value) if around[0] in own_controls else None
    if isinstance(widget, QAbstractButton) and tab_title == "Preprocess":
        return ENTRIES.get(widget.text().partition("(")[0].strip())  # a filter's button, or a step
    return None


def _option_of(widget: QWidget, around: list[QWidget]) -> str:
    fields = widget.fields if isinstance(widget, OptionForm) else {}
    return next((name for name, field in fields.items() if field in around), "")


def _hint_of(around: list[QWidget]) -> str:
    for widget in around:
        if widget.whatsThis():
            title, _, text = widget.whatsThis().strip().partition("\n\n")
        elif widget.toolTip():
            title = widget.text() if isinstance(widget, QAbstractButton) else widget.accessibleName()
            text = QTextDocumentFragment.fromHtml(widget.toolTip()).toPlainText()
        else:
            continue
        return " ".join(": ".join(filter(None, [title.strip(), text])).split())
    return ""


def _place_on_show(tab_title: str, tab: QWidget, shown: Configurable | None) -> Place:
    """The innermost view that has a place of its own decides."""
    rows = [each for each in tab.findChildren(Segments) if each.isVisible() and each.isEnabled()]
    views = [each.current for each in sorted(rows, key=lambda each: len(list(_outwards(each))), reverse=True)]
    if tab_title in ("Cluster", "Associate"):
        views = []  # their Tree is not a decision tree
    for view in views:
        if view in VIEW_PLACES:
            return VIEW_PLACES[view]
        if view == "Model" and shown is not None:
            return method_place(type(_unwrapped(shown)))
    return TAB_PLACES[tab_title]


def _unwrapped(learner: Configurable) -> Configurable:
    base = getattr(learner, "base", None)
    return _unwrapped(base) if learner.family == "Wrappers" and base is not None else learner
