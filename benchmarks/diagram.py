"""How long the tree diagram holds up the window. A wait of 100 ms is the most that input may see."""

import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from common import generated, quiet, report
from PySide6.QtCore import QEventLoop, QPointF, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from algorithms import C45
from algorithms.learners.trees.structure.model import AnyTree
from tests.diagram.shapes import deep, wide
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.settings import Settings
from workbench.gui.theme import theme
from workbench.gui.tree.widget import TreeWidget
from workbench.views.trees.picture import TreePicture

GOAL = "under 100"


def longest_wait(context: Context, action: Callable[[], object]) -> float:
    """The longest stretch, in milliseconds, without an answer from the event loop, until all jobs have ended."""
    loop, pulse, beats = QEventLoop(), QTimer(interval=1), [time.perf_counter()]

    def beat() -> None:
        beats.append(time.perf_counter())
        if context.jobs.idle and len(beats) > 3:
            loop.quit()

    pulse.timeout.connect(beat)
    action()
    pulse.start()
    loop.exec()
    pulse.stop()
    QApplication.processEvents()
    beats.append(time.perf_counter())
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def waits(context: Context, model: AnyTree) -> dict[str, float]:
    widgets: list[TreeWidget] = []

    def open_it() -> None:
        widgets.append(TreeWidget(TreePicture(model.title, model), Scope(context)))
        widgets[0].resize(950, 480)
        widgets[0].show()

    figures = {"open": longest_wait(context, open_it)}
    canvas, toolbar = widgets[0].canvas, widgets[0].toolbar

    def pan() -> float:
        spots = [canvas.slot(place).center() for place in range(0, len(canvas.scene.layout.boxes), 97)]
        return max(longest_wait(context, lambda spot=spot: canvas.centre_on(spot + QPointF(1, 1))) for spot in spots)

    figures["unfold everything"] = longest_wait(context, lambda: canvas.refold(canvas.folding.unfold_below(0)))
    figures["pan, slowest frame"] = pan()
    canvas.zoom_by(0.4)
    figures["pan at 40%, slowest frame"] = pan()
    figures["zoom to fit"] = longest_wait(context, canvas.fit)
    figures["find"] = longest_wait(context, lambda: toolbar.search.setText("1"))
    figures["outline"] = longest_wait(context, lambda: toolbar.form.setCurrentText("Outline"))
    widgets[0].close()
    return figures


def main() -> None:
    application = QApplication([])
    theme().apply("light", 1)
    grown = C45(pruning="none").fit(generated(14_500, classes=3), quiet())
    trees = {f"{len(grown.tree):,} nodes": grown, "1,000 levels": deep(1000), "5,000 branches": wide(5000)}
    with tempfile.TemporaryDirectory() as folder:
        context = Context(Settings(QSettings(str(Path(folder) / "kauri.ini"), QSettings.Format.IniFormat)), application)
        waits(context, wide(3))  # loads the fonts, which a running window has done
        for name, model in trees.items():
            rounds = [waits(context, model) for _ in range(3)]
            for action in rounds[0]:
                report(f"Tree of {name}: {action}", min(figures[action] for figures in rounds), "ms", GOAL)
        context.jobs.close()


if __name__ == "__main__":
    main()
