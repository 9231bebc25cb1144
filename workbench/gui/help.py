"""The Help menu's windows. All of them work offline."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from algorithms.core import wording
from algorithms.core.version import VERSION
from workbench.gui.context import Context
from workbench.gui.manual.browser import Browser, show_manual
from workbench.gui.manual.topics import Topic, topic_of
from workbench.gui.theme import fixed_font
from workbench.gui.widgets.basic import named, separate_window
from workbench.state.manual import CONTENTS, Place

OTHER_KEYS = [
    ["Delete, F2", "Delete or rename the chosen result"],
    ["F6, then ← →", "Reach a row of views, such as Summary and Model, and walk it"],
    ["Wheel, + and −", "Zoom a picture"],
    ["Drag, arrows", "Pan a picture"],
    ["Shift+drag", "Select rows in a picture"],
    ["Ctrl+A", "Select the rows in sight in a chart"],
    ["Home", "Fit the picture"],
]


def explain_focus(window: QWidget, tab_title: str, tab: QWidget, context: Context) -> None:
    """Open the manual at the place for the control with the focus, or else for what the tab shows."""
    if any(browser.isActiveWindow() for browser in window.findChildren(Browser)):
        return
    if context.document is None and tab_title == "Preprocess":
        show_manual(window, Topic(CONTENTS))  # only the welcome page is on show
        return
    learner = context.result.learner if context.result else None
    show_manual(window, topic_of(QApplication.focusWidget(), tab_title, tab, learner))


def show_page(window: QWidget, place: Place) -> None:
    show_manual(window, Topic(place))


def show_shortcuts(window: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    actions = [action for action in window.findChildren(QAction) if not action.shortcut().isEmpty()]
    rows = [[action.shortcut().toString(native), _name_of(action)] for action in actions]
    show_text(window, "Shortcuts", wording.aligned(rows + OTHER_KEYS, left=[0, 1]), fixed=True)


def _name_of(action: QAction) -> str:
    """Undo and Redo go without their step."""
    name = action.iconText().removesuffix("…")
    return name[:4] if name.startswith(("Undo", "Redo")) else name


def show_about(window: QWidget) -> None:
    about = (
        f"Kauri {VERSION}\n\nA workbench for prediction models. It is free software under the MIT licence, built on "
        "Qt for Python, pyqtgraph, NumPy, SciPy, Numba and Apache Arrow.\n\n"
        "Each sample's file credits the people who made its data."
    )
    show_text(window, "About Kauri", about)


def show_text(window: QWidget, title: str, text: str, fixed: bool = False) -> None:
    page = named(QPlainTextEdit(readOnly=True), title)
    page.document().setDocumentMargin(12)
    page.setPlainText(text)
    if fixed:
        page.setFont(fixed_font())
    separate_window(window, page, title, 0.65 if text.count("\n") > 8 else 0.4)
