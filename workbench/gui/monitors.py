"""The windows of Run > Jobs and Run > Log."""

import logging
from collections import deque

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from workbench.gui.jobs import Job, Jobs
from workbench.gui.theme import fixed_font
from workbench.gui.widgets.basic import button, column, label, named, row

MOST_LOG_ENTRIES = 2000


class RecentLog(logging.Handler):
    """Keeps the latest entries, from any thread."""

    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.entries: deque[str] = deque(maxlen=MOST_LOG_ENTRIES)
        self.setFormatter(logging.Formatter("%(asctime)s  %(message)s", "%H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        self.entries.append(self.format(record))


class LogView(QPlainTextEdit):
    def __init__(self, log: RecentLog) -> None:
        super().__init__(readOnly=True, placeholderText="Warnings, finished jobs and faults are listed here.")
        self._log, self._last = log, ""
        self.setAccessibleName("Log")
        self.setFont(fixed_font())
        clock = QTimer(self, interval=500)
        clock.timeout.connect(self._refresh)
        clock.start()
        self._refresh()

    def _refresh(self) -> None:
        entries = self._log.entries.copy()
        if entries and entries[-1] is not self._last:
            self._last = entries[-1]
            self.setPlainText("\n".join(entries))
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


class JobsView(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._listed = jobs, list[Job]()
        self.list, self._idle = named(QListWidget(), "Jobs"), label("Nothing is running.", "muted")
        self.stop_one, self._stop_all = button("Stop this job", self._stop_chosen), button("Stop all", jobs.stop)
        self.setLayout(column(self.list, row(self._idle, None, self.stop_one, self._stop_all)))
        clock = QTimer(self, interval=250)
        clock.timeout.connect(self._refresh)
        clock.start()
        self._refresh()

    def _refresh(self) -> None:
        if self._jobs.listed != self._listed:
            self._listed = self._jobs.listed
            self.list.clear()
            self.list.addItems([""] * len(self._listed))
        for place, job in enumerate(self._listed):
            self.list.item(place).setText(job.status())
        self._idle.setVisible(not self._listed)
        self._stop_all.setEnabled(bool(self._listed))
        self.stop_one.setEnabled(self.list.currentRow() >= 0)

    def _stop_chosen(self) -> None:
        if self.list.currentRow() >= 0:
            self._jobs.stop_one(self._listed[self.list.currentRow()])
            self._refresh()
