"""Whatever is pressed in whatever order, nothing crashes, hangs or shows another result's figures."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QHeaderView, QSlider

from algorithms.core import wording
from tests.gui.user import LEFT, PLAIN
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.exhibits.base import ExhibitWidget

STEPS = int(os.environ.get("KAURI_WALK_STEPS", "150"))
SEEDS = [int(seed) for seed in os.environ.get("KAURI_WALK_SEEDS", "1").split()]
SAMPLES = ["tennis", "labor", "cpu", "insects", "iris"]
TYPED = [
    "C45",
    "CART",
    "NaiveBayes",
    "ZeroR",
    "KNN(k=3)",
    "M5",
    "OneR",
    "CN2",
    "Bagging(members=3)",
    "Impute",
    "Discretize",
    "Normalize",
    "C45(",
]
TYPED_BY_TAB = {
    "Cluster": ["KMeans(k=3, starts=1)", "EM(k=2)", "Hierarchical(k=2)", "DBSCAN", "KMeans("],
    "Associate": ["Apriori", "Apriori(", "C45"],
}
KEYS = ["Ctrl+Return"] * 6 + ["Ctrl+.", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Esc", "Ctrl+F", "Ctrl+C", "F6"]


def act(user, draw, home):
    """`home` is the tab that this part of the walk is about."""
    window = user.window

    def usable(kind):
        found = [each for each in window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return draw.choice(found) if found else None

    def anywhere(widget):
        return QPoint(draw.randrange(max(widget.width(), 1)), draw.randrange(max(widget.height() // 2, 1)))

    choice = draw.choices(
        ["button", "item", "picture", "box", "slider", "type", "key", "tab", "open", "delete"],
        [30, 12, 8, 8, 3, 8, 16, 9, 3, 2],
    )[0]
    if choice == "button" and (button := usable(QAbstractButton)):
        button.click()
    elif choice == "item" and (view := usable(QAbstractItemView)):
        modifier = draw.choice([PLAIN, PLAIN, Qt.KeyboardModifier.ControlModifier])
        QTest.mouseClick(
            view.viewport(), LEFT, PLAIN if isinstance(view, QHeaderView) else modifier, anywhere(view.viewport())
        )
    elif choice == "picture" and (widget := usable(ExhibitWidget)):
        at = widget.rect().center() + QPoint(draw.randint(-80, 80), draw.randint(-60, 60))
        if inner := widget.childAt(at):
            QTest.mouseClick(inner, LEFT, PLAIN, inner.mapFrom(widget, at))
    elif choice == "box" and (box := usable(QComboBox)) and box.count():
        box.setCurrentIndex(place := draw.randrange(box.count()))
        box.activated.emit(place)
    elif choice == "slider" and (slider := usable(QSlider)):
        slider.setValue(draw.randint(slider.minimum(), slider.maximum()))
    elif choice == "type" and (chooser := usable(Chooser)):
        chooser.edit.setText(
            text := draw.choice(TYPED_BY_TAB.get(window.tab_titles[window.tabs.currentIndex()], TYPED))
        )
        chooser.edit.textEdited.emit(text)
    elif choice == "key":
        user.press(draw.choice(KEYS), wait=False)
    elif choice == "tab":
        window.open_tab(draw.choice([home, draw.choice(window.tab_titles)]))
    elif choice == "open":
        window.open_file(f"sample:{draw.choice(SAMPLES)}")
    elif choice == "delete" and user.context.results:
        user.context.swap_results("Delete", user.context.chosen, [])


def dismiss():
    for _ in range(3):
        if other := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            other.close()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk(user, seed):
    draw, context, doorman = random.Random(seed), user.context, QTimer(interval=20)
    doorman.timeout.connect(dismiss)
    doorman.start()
    commands = set()
    context.results_changed.connect(lambda: commands.update(r.method.command for r in context.results if r.method))
    titles = user.window.tab_titles[::-1]  # those without a target come first, before a step can spoil their start
    homes = [titles[step * len(titles) // STEPS] for step in range(STEPS)]
    for step, home in enumerate(homes):
        if step == homes.index(home):  # each tab gets something to show
            user.open("sample:tennis" if home == "Associate" else "sample:labor")
            user.window.open_tab(home).start()
            user.wait()
        act(user, draw, home)
        dismiss()
        QApplication.processEvents()
        if draw.random() < 0.5:  # or else the next act comes while the jobs of this one still run
            user.wait()
            assert not context.pending and set(context.chosen) <= set(context.results)
            assert "fault in Kauri" not in " ".join(user.texts())
            if len(context.chosen) == 1 and user.sees("accuracy") and context.result.evaluation:
                shown = [text for text in user.texts() if "%" in text and "±" in text and text[0].isdigit()]
                accuracy = wording.percent(context.result.evaluation.measures.accuracy)
                assert all(text.startswith(accuracy) for text in shown), shown
    doorman.stop()
    assert commands == {"cluster", "associate"}
    user.press("Ctrl+Return", wait=False)  # the fixture closes the window during the job
