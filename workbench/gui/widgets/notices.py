"""Messages, each on a line with the buttons for its own remedies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QScrollArea, QWidget

from algorithms.core import Remedy, wording
from algorithms.core.remedies import remedies_of
from workbench.gui.widgets.basic import boxed, button, caption, column, label, named, row, separate_window

Mend = Callable[[Remedy], object]

LONGEST_LINE = 600
LONGEST_BUTTON = 40
MOST_LISTED = 200


def notice_line(message: str, mend: Mend | None) -> QHBoxLayout:
    text = label(wording.shorten(message, LONGEST_LINE), wrap=True)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    text.setMinimumHeight(22)
    buttons = [_remedy_button(remedy, mend) for remedy in remedies_of(message)] if mend else []
    return row((text, 1), *buttons, gap=4)


def show_notices(parent: QWidget, messages: Sequence[str], mend: Mend | None) -> None:
    """All of them, in a window that closes once a remedy is chosen."""

    def close_and_mend(remedy: Remedy) -> None:
        window.close()
        assert mend is not None
        mend(remedy)

    lines = [notice_line(message, close_and_mend if mend else None) for message in messages[:MOST_LISTED]]
    if len(messages) > MOST_LISTED:
        lines.append(notice_line(f"There are {len(messages) - MOST_LISTED:,} more.", None))
    scroller = named(QScrollArea(widgetResizable=True), "Notes and warnings")
    scroller.setWidget(boxed(column(*lines, None, margin=10, gap=10)))
    window = separate_window(parent, scroller, "Notes and warnings", 0.7)


def _remedy_button(remedy: Remedy, mend: Mend) -> QPushButton:
    title = wording.shorten(remedy.action[:1].upper() + remedy.action[1:], LONGEST_BUTTON)
    if not remedy.choices:
        return button(f"{title}…" if remedy.value is None else title, partial(mend, remedy))
    made = button(title)
    menu = QMenu(made)
    for name, value in remedy.choices.items():
        menu.addAction(caption(name), partial(mend, replace(remedy, value=value, choices={})))
    made.setMenu(menu)
    return made
