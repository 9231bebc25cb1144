"""The status bar: what is running, the last message, and the size of the selection."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from algorithms.core import wording
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Elided, boxed, button, label, named, row


class StatusBar(QStatusBar):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._said, self._background = context, "", ""
        self.message, self.selected = Elided(role="muted"), label()
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self._bar.setFixedWidth(140)
        self._running = boxed(row(self._bar, button("Stop", context.jobs.stop, role="flat"), gap=2))
        clear = button("Clear", lambda: context.select(None), role="flat", help="Clear the selection (Esc)")
        self._selection = boxed(row(self.selected, clear, gap=2))
        self.message.setMinimumHeight(clear.sizeHint().height())
        self.addWidget(boxed(row(6, (self.message, 1), self._running, self._selection)), 1)
        self.setSizeGripEnabled(False)
        self._clock = QTimer(self, interval=150)
        self._clock.timeout.connect(self._refresh)
        context.jobs.changed.connect(self._refresh)
        context.selection_changed.connect(self._show_selection)
        context.said.connect(self.say)
        self._refresh()
        self._show_selection()

    def say(self, text: str) -> None:
        self._said = text
        self._refresh()

    def say_in_background(self, text: str) -> None:
        """For as long as it lasts, after any other message."""
        self._background = text
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._context.jobs.listed
        self._running.setVisible(bool(jobs))
        if jobs:
            self._clock.start()
            self._bar.setValue(round(1000 * jobs[0].progress.fraction))
        else:
            self._clock.stop()
        main = jobs[0].status() if jobs else self._said
        if len(jobs) > 1:
            main += f"; {len(jobs) - 1} more to do"
        self.message.setText("   ·   ".join(filter(None, [main, self._background])))

    def _show_selection(self) -> None:
        selection = self._context.selection
        self._selection.setVisible(selection is not None)
        self.selected.setText("" if selection is None else f"{wording.count(len(selection), 'row')} selected")
