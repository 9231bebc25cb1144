"""A message in the tab that caused it, with buttons for the remedy."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QFrame, QSizePolicy

from algorithms.core import wording
from algorithms.core.remedies import Notice, remedies_of
from workbench.gui.jobs import message_of
from workbench.gui.theme import colours, icon, theme
from workbench.gui.widgets.basic import button, clear, column, icon_button, label, restyle, row
from workbench.gui.widgets.notices import LONGEST_LINE, Mend, notice_line, show_notices

Tone = Literal["info", "warning", "problem"]
Remedies = Mapping[str, Callable[[], object]]

MOST_LINES = 3


class Banner(QFrame):
    def __init__(self, closable: bool = True) -> None:
        super().__init__()
        self._sign, self._lines = label(), column(gap=2)
        self._text = ""
        self._tone: Tone = "info"
        layout = row(self._sign, (self._lines, 1))
        layout.setContentsMargins(10, 4, 4, 4)
        if closable:
            layout.addWidget(icon_button("close", "Dismiss", self.hide))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        theme().changed.connect(self._draw_sign)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._text

    def say(
        self,
        lines: str | Sequence[str],
        tone: Tone = "info",
        remedies: Remedies | None = None,
        mend: Mend | None = None,
    ) -> None:
        """Without any line it hides. Past a few, a button opens them all.

        `remedies` are buttons on the first line. With `mend`, each line also gets buttons for the remedies it carries.
        """
        every = [line for line in ([lines] if isinstance(lines, str) else lines) if line]
        shown = every[:MOST_LINES]
        self._text = "\n".join(wording.shorten(line, LONGEST_LINE) for line in shown)
        self.setAccessibleName(self._text)
        self._tone = tone
        restyle(self, "role", tone)
        self._draw_sign()
        clear(self._lines)
        self.setVisible(bool(every))
        if not every:
            return
        rows = [notice_line(line, partial(self._remedy, mend) if mend else None) for line in shown]
        if len(every) > MOST_LINES:
            rows[0].addWidget(button(f"Read all {len(every):,}", partial(show_notices, self, every, mend)))
        for name, action in (remedies or {}).items():
            rows[0].addWidget(button(name, partial(self._remedy, action)))
        for line in rows:
            self._lines.addLayout(line)

    def fail(self, error: Exception, remedies: Remedies | None = None, mend: Mend | None = None) -> None:
        self.say(Notice(message_of(error), remedies_of(error)), "problem", remedies, mend)

    def _remedy(self, action: Callable[..., object], *arguments: object) -> None:
        if self._tone == "problem":
            self.hide()
        action(*arguments)

    def _draw_sign(self) -> None:
        inks = {"info": colours().accent, "warning": colours().warning, "problem": colours().error}
        self._sign.setPixmap(icon("error" if self._tone == "problem" else self._tone, inks[self._tone]).pixmap(16))
