"""How the window feels: its start, a small run, and the longest that input waits with a million rows."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from common import ROOT, generated, quiet, report, seconds
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from algorithms import C45, Discretize, Impute, NaiveBayes, SetCell
from algorithms.evaluation.protocols import Protocol
from kauri_io import write
from workbench.gui.app import share_interpreter
from workbench.gui.exhibits.panel import exhibits_on_show
from workbench.gui.preprocess.editing import edit
from workbench.gui.results import actions
from workbench.gui.settings import Settings
from workbench.gui.window import Window
from workbench.state.results import Testing

FIRST_PAINT = """
import os, runpy
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda application: (application.processEvents(), os._exit(0))
runpy.run_path("main.py", run_name="__main__")
"""


def longest_wait(window: Window, act: Callable[[], object]) -> float:
    """The longest gap in the event loop, in milliseconds, from the act until all its jobs have ended."""
    loop, clock = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    beats, idle = [time.perf_counter()], [0]

    def beat() -> None:
        beats.append(time.perf_counter())
        idle[0] = idle[0] + 1 if window.context.jobs.idle else 0
        if idle[0] > 3:
            loop.quit()

    clock.timeout.connect(beat)
    clock.start()
    QTimer.singleShot(0, act)
    loop.exec()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def stopping(window: Window) -> float:
    """From Stop, a second into training, until the thread has ended."""
    jobs, times = window.context.jobs, []

    def stop() -> None:
        training = jobs.listed[0]
        times.append(seconds(lambda: (jobs.stop(), training.wait()), 1))

    QTimer.singleShot(1000, stop)
    longest_wait(window, lambda: actions.start(window.context, C45()))
    return times[0]


def scroll(window: Window) -> None:
    bar = exhibits_on_show(window.current_tab())[0].view.verticalScrollBar()
    bar.setValue(bar.maximum() // 2)


def million_rows(window: Window, file: Path) -> dict[str, Callable[[], object]]:
    context, preprocess = window.context, window.open_tab("Preprocess")

    def table() -> object:
        return exhibits_on_show(window.current_tab())[0]

    def page(title: str) -> Callable[[], object]:
        return lambda: window.current_tab().open_page(title)

    context.set_testing(Testing(Protocol("cv", 2)))
    return {
        "open a CSV": lambda: window.open_file(str(file)),
        "preview Discretize": lambda: preprocess.chooser.pick(Discretize),
        "preview Impute": lambda: preprocess.chooser.pick(Impute),
        "apply it": preprocess.start,
        "map the nulls": page("Missing"),
        "open the grid": page("Rows"),
        "scroll it": lambda: scroll(window),
        "sort it": lambda: table().view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder),
        "edit a cell": lambda: edit(context, SetCell(row=5, attribute="x0", value="1")),
        "select half the rows": lambda: context.select(context.document.data.row_numbers[::2], context.document.source),
        "train NaiveBayes": lambda: (window.open_tab(actions.CLASSIFY), actions.start(context, NaiveBayes())),
        "list its predictions": page("Predictions"),
        "draw its ROC curve": page("Curves"),
        "train C45": lambda: (page("Summary")(), actions.start(context, C45())),
        "draw its tree": page("Model"),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_CONFIG_HOME": folder}
        start = [sys.executable, "-c", FIRST_PAINT]
        report(
            "The window appears",
            seconds(lambda: subprocess.run(start, cwd=ROOT, env=environment, check=True)),
            "s",
            "2",
        )
        application = QApplication([])
        share_interpreter()
        window = Window(Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)))
        window.show()
        report(
            "Longest wait: open a sample, the first time",
            longest_wait(window, lambda: window.open_file("sample:iris")),
            "ms",
            "100",
        )
        tab = window.open_tab(actions.CLASSIFY)
        report("Longest wait: load C45 and run it, the first time", longest_wait(window, tab.start), "ms", "100")
        report("Cross-validate C45 on iris, and show it", seconds(lambda: longest_wait(window, tab.start)), "s", "0.3")
        write(generated(1_000_000, 19, nominal=5, nulls=0.02), Path(folder) / "large.csv", quiet())
        for name, act in million_rows(window, Path(folder) / "large.csv").items():
            report(f"Longest wait at 1,000,000 x 20: {name}", longest_wait(window, act), "ms", "100")
        report("Stop ends C45 at 1,000,000 x 20", stopping(window), "s", "1")
        window.close_unasked()
