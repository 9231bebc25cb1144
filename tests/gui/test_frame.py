import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from tests.support import DATA
from workbench.gui import theme


def luminance(colour):
    parts = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()[:3]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


@pytest.mark.parametrize("ink", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_a_contrast_of_at_least_4_5(ink):
    grounds = [ink.window, ink.ground, ink.selected, ink.hover]
    pairs = [(text, ground) for text in (ink.text, ink.muted, ink.accent, ink.error) for ground in grounds]
    pairs += [
        (ink.text, ink.error_ground),
        (ink.text, ink.warning_ground),
        ("white", ink.fill),
        ("white", ink.fill_hover),
    ]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_settings_of_format_1_are_read_and_changes_are_kept(user):
    usual = QApplication.font().pointSizeF()
    user.window.close()
    shutil.copy(DATA / "settings" / "v1.ini", user.folder / "v1.ini")
    user.settings_file = "v1.ini"
    user.restart()
    assert theme.colours() == theme.DARK and QApplication.font().pointSizeF() == pytest.approx(1.2 * usual)
    assert user.context.settings.recent == ["/data/a, b.csv", "/data/labor.arff"]
    user.menu("View", "Theme", "Light")
    user.press("Ctrl+0")
    user.restart()
    assert theme.colours() == theme.LIGHT and QApplication.font().pointSizeF() == usual


def test_presentation_hides_the_left_column_and_enlarges_text_by_half(user):
    usual = QApplication.font().pointSizeF()
    user.go("Classify/Regress")
    user.press("F11")
    assert not user.tab.pane.left.isVisible() and QApplication.font().pointSizeF() == pytest.approx(1.5 * usual)


def test_presentation_never_widens_the_window(user):
    user.open("sample:tennis")
    user.go("Ensembles")
    user.click("Start")
    for keys in ("F11", "Ctrl+2", "F11", "Ctrl+4"):
        user.press(keys)
        assert user.window.size().toTuple() == (1280, 720), keys


def test_f6_walks_the_panes(user):
    user.open("sample:labor")
    user.go("Classify/Regress")
    user.click("Start")
    reached = set()
    for _ in range(6):
        user.press("F6")
        reached.add(QApplication.focusWidget().accessibleName())
    assert {"Learner", "Results", "Confusion matrix", "Accuracy by class"} <= reached
    assert user.exhibit("Accuracy by class").view.horizontalScrollBar().maximum() == 0
    kappa = next(each for each in user.window.findChildren(QLabel) if each.text() == "kappa")
    assert "1 is perfect" in kappa.toolTip()


def test_every_tab_fits_1280_by_720_names_its_controls_and_keeps_text_as_text(user, tmp_path):
    (tmp_path / "<b>.csv").write_text("<b>&x,<i>y\n" + "1,<u>a\n2,<u>b\n" * 10)
    user.open(tmp_path / "<b>.csv")
    user.press("Ctrl+2")
    user.click("Start")
    controls = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
    for title in user.window.tab_titles:
        user.go(title)
        assert (user.window.width(), user.window.height()) == (1280, 720), title
        for widget in (each for each in user.window.findChildren(QWidget) if each.isVisible()):
            inner = isinstance(widget, QHeaderView) or isinstance(widget.parent(), controls)
            if isinstance(widget, controls) and not inner:
                assert widget.accessibleName() or widget.property("text"), (title, widget)
            if isinstance(widget, QLabel) and "<" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText, (title, widget.text())


def test_the_next_job_of_a_queue_waits_until_the_last_answer_is_taken_in(user):
    jobs, seen = user.context.jobs, []

    def take_in(_):
        jobs.submit("", lambda _: None, seen.append, seen.append, "view")
        seen.append(second.started_at)

    jobs.submit("First", lambda _: None, take_in, seen.append, "files")
    second = jobs.submit("Second", lambda _: None, seen.append, seen.append, "files")
    user.wait()
    assert seen == [None] * 3
