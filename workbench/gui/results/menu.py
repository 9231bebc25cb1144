"""The entries that act on the chosen result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.export.dialects import DEFAULT_DIALECT, DIALECTS
from algorithms.export.dot import tree_of
from workbench.gui.context import Context
from workbench.gui.results import actions
from workbench.gui.results.list_saving import save_list
from workbench.gui.results.model_page import tree_views
from workbench.gui.results.pages import view_separately
from workbench.state.results import Result


@dataclass(frozen=True)
class MenuEntry:
    text: str
    act: Callable[[Context, QWidget, Result], object]
    suits: Callable[[Result], bool] = lambda _: True
    shortcut: str = ""

    def action(self, context: Context, parent: QWidget) -> QAction:
        made = QAction(self.text, parent)
        made.triggered.connect(lambda: self.perform(context, parent))
        made.setEnabled(self.is_possible(context))
        return made

    def perform(self, context: Context, parent: QWidget) -> None:
        if context.result:
            self.act(context, parent, context.result)

    def is_possible(self, context: Context) -> bool:
        return context.result is not None and self.suits(context.result)


def _is_supervised(result: Result) -> bool:
    return not result.is_unsupervised


SAVE_BUFFER = MenuEntry("Save result &buffer…", actions.save_buffer, shortcut="Ctrl+B")
SAVE_MODEL = MenuEntry("Save &model…", actions.save_model, shortcut="Ctrl+Shift+M")
SAVE_PREDICTIONS = MenuEntry("Save &predictions…", save_list, lambda result: result.predictions is not None)
EXPORT_SQL = MenuEntry("E&xport as SQL…", actions.export_sql, _is_supervised)
EXPORT_DIALECTS = [
    MenuEntry(f"{dialect.title}…", partial(actions.export_sql, dialect=name), _is_supervised)
    for name, dialect in DIALECTS.items()
    if name != DEFAULT_DIALECT
]
DIALECTS_TITLE = "Export as S&QL for"
EXPORT_DOT = MenuEntry("Export as &Graphviz…", actions.export_dot, lambda result: tree_of(result.model) is not None)
REPORT = MenuEntry("Report…", actions.report, _is_supervised, shortcut="Ctrl+R")
SCORE = MenuEntry("Score a &file…", actions.score_file, lambda result: result.model.schema.has_target)
RE_EVALUATE = MenuEntry("Re-&evaluate on a file…", actions.re_evaluate, _is_supervised)
SEPARATELY = MenuEntry("&View in separate window", view_separately)
RENAME = MenuEntry("Re&name result…", actions.rename)
REUSE = MenuEntry("Re&use settings", actions.reuse_settings, lambda result: bool(result.learner or result.method))
AS_PYTHON = MenuEntry("Copy as P&ython", actions.copy_as_python)
AS_COMMAND = MenuEntry("Copy as c&ommand", actions.copy_as_command)
DELETE = MenuEntry("&Delete result", actions.delete)
TREE = MenuEntry("Visualize &tree", partial(actions.visualize, "Tree"), lambda result: bool(tree_views(result.model)))
ERRORS = MenuEntry(
    "Visualize err&ors", partial(actions.visualize, "Errors"), lambda result: result.evaluation is not None
)
THRESHOLD_CURVE = MenuEntry(
    "Visualize threshold &curve",
    partial(actions.visualize, "ROC"),
    lambda result: result.evaluation is not None and result.model.schema.task == "class",
)

GROUPS = [
    [SEPARATELY, SAVE_BUFFER, SAVE_PREDICTIONS],
    [SAVE_MODEL, SCORE, RE_EVALUATE],
    [TREE, ERRORS, THRESHOLD_CURVE],
    [REPORT, EXPORT_SQL, EXPORT_DOT],
    [AS_PYTHON, AS_COMMAND, REUSE, RENAME, DELETE],
]


def fill_menu(menu: QMenu, context: Context, parent: QWidget) -> None:
    for submenu in menu.findChildren(QMenu):  # `clear` leaves these behind
        submenu.deleteLater()
    menu.clear()
    for group in GROUPS:
        for entry in group:
            action = entry.action(context, parent)
            action.setParent(menu)
            menu.addAction(action)
            if entry is SAVE_MODEL:
                menu.addAction("&Load model…", lambda: actions.ask_and_load_model(context, parent))
            if entry is EXPORT_SQL:
                _add_dialects(menu, context, parent)
        menu.addSeparator()


def _add_dialects(menu: QMenu, context: Context, parent: QWidget) -> None:
    dialects = menu.addMenu(DIALECTS_TITLE)
    dialects.setEnabled(EXPORT_SQL.is_possible(context))
    for entry in EXPORT_DIALECTS:
        action = entry.action(context, parent)
        action.setParent(dialects)
        dialects.addAction(action)
