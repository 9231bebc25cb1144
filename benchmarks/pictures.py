"""The window's pictures: a million-row scatter plot, and the first boundary on iris.

Times run from the click to the painted picture, in a real window.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import generated, quiet, report
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms import registry
from algorithms.core import Learner
from algorithms.core.rehearsal import rehearse
from kauri_io.reading import Reading, ReadOptions
from workbench.gui.charts.chart import ChartWidget
from workbench.gui.settings import Settings
from workbench.gui.visualize.boundary_page import BoundaryPage
from workbench.gui.visualize.page import PicturePage
from workbench.gui.visualize.tab import VisualizeTab
from workbench.gui.window import Window
from workbench.state.document import Document, Recipe

ROWS = 1_000_000
LEARNERS = ["KNN(k=5)", "C45()", "FisherDiscriminant()", "NaiveBayes()", "RandomForest()"]


class Bench:
    def __init__(self, window: Window) -> None:
        self.window, self.longest_wait = window, 0.0
        tab = window.open_tab("Visualize")
        assert isinstance(tab, VisualizeTab)
        self.tab = tab

    @property
    def chart(self) -> ChartWidget | None:
        page = self.tab.page
        widget = page.slot.widget if isinstance(page, PicturePage) else None
        return widget if isinstance(widget, ChartWidget) else None

    def time(self, act: Callable[[], object], done: Callable[[], object]) -> float:
        """Until `done` holds and the window is painted. It notes the event loop's longest wait."""
        loop, clock = QEventLoop(), QTimer(interval=1)
        turns = [time.perf_counter()]

        def turn() -> None:
            if finished := done():
                QApplication.processEvents()
            turns.append(time.perf_counter())
            if finished:
                loop.quit()

        clock.setSingleShot(True)
        clock.timeout.connect(turn)
        clock.timeout.connect(clock.start)
        act()
        clock.start()
        loop.exec()
        clock.stop()
        self.longest_wait = max(self.longest_wait, float(np.diff(turns).max()))
        return turns[-1] - turns[0]

    def settle(self, act: Callable[[], object] = lambda: None) -> float:
        return self.time(act, lambda: self.window.context.jobs.idle)


def boundaries(bench: Bench) -> None:
    learners = [registry.parse(text, Learner) for text in LEARNERS]
    for learner in learners:
        rehearse(learner, "class")
    bench.settle(lambda: bench.window.open_file("sample:iris"))
    bench.longest_wait = 0
    first = bench.time(lambda: bench.tab.open_page("Boundary"), lambda: bench.chart)
    report("Boundary on iris: from the click to the first picture", first, goal="0.3 s")
    page = bench.tab.page
    assert isinstance(page, BoundaryPage)
    for learner in learners:
        bench.settle()
        bench.tab.chooser.set_value(learner)
        before = page.stage
        first = bench.time(bench.tab.chooser.changed.emit, lambda before=before: page.stage is not before)
        report(f"  {learner}: first picture", first, goal="0.3 s")
        report(f"  {learner}: finest picture", first + bench.settle())
    report("  longest wait of the event loop", 1000 * bench.longest_wait, "ms", "100 ms")


def scatter(bench: Bench) -> None:
    data = generated(ROWS, 8, classes=3)
    document = Document.of(Recipe("", ReadOptions()), Reading(data)).with_filters([], quiet())
    bench.tab.open_page("Sweep")
    bench.settle(lambda: bench.window.context.replace_document(document))
    bench.longest_wait = 0
    drawn = bench.time(lambda: bench.tab.open_page("Scatter"), lambda: bench.chart and bench.chart.plot.density)
    report(f"Scatter of {ROWS:,} rows: from the click to the picture", drawn, goal="0.5 s")
    bench.settle()
    chart = bench.chart
    assert chart is not None
    moved, redrawn = [], []
    for key in [Qt.Key.Key_Left, Qt.Key.Key_Right] * 5:
        moved.append(bench.time(lambda key=key: QTest.keyClick(chart.plot, key), lambda: True))
        redrawn.append(moved[-1] + bench.settle())
    report("  a pan, the slowest of 10", 1000 * max(moved), "ms", "100 ms")
    report("  a pan with its density worked out again, the median", 1000 * float(np.median(redrawn)), "ms")
    report("  selecting half of the rows", bench.settle(lambda: chart.select_numbers(data.row_numbers[::2])))
    report("  the matrix", bench.settle(lambda: bench.tab.open_page("Matrix")))
    report("  longest wait of the event loop", 1000 * bench.longest_wait, "ms", "100 ms")


def main() -> None:
    application = QApplication([])
    sys.setswitchinterval(0.001)  # as the application does
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Settings(QSettings(str(Path(folder) / "settings.ini"), QSettings.Format.IniFormat)))
        window.resize(1280, 720)
        window.show()
        bench = Bench(window)
        boundaries(bench)
        scatter(bench)
        window.close_unasked()
    application.quit()


if __name__ == "__main__":
    main()
