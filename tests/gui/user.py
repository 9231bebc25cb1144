"""Drive the real window by clicks and keys, counting the clicks."""

import logging
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
)

from workbench.gui.choosing.picker import Picker
from workbench.gui.exhibits.base import ExhibitWidget
from workbench.gui.leaving import QUESTION, WAITING
from workbench.gui.settings import Settings
from workbench.gui.window import Window

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE = 180_000  # milliseconds; a first run compiles kernels


class _Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.clicks = qtbot, folder, 0
        self.settings_file, self._faults = "settings.ini", _Faults()
        logging.getLogger("kauri").addHandler(self._faults)
        self.questions, self.replies = [], []  # about unsaved work; without a reply of its own, the user discards
        self._listener = QTimer(interval=10)
        self._listener.timeout.connect(self._reply)
        self._listener.start()
        self._launch()

    def _reply(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox) and box.objectName() == QUESTION and box.parent() is self.window:
            self.questions.append(box.text())
            box.button(QMessageBox.StandardButton[self.replies.pop(0) if self.replies else "Discard"]).click()

    def _launch(self):
        store = QSettings(str(self.folder / self.settings_file), QSettings.Format.IniFormat)
        self.window = Window(Settings(store))
        self.context = self.window.context
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        self.qtbot.waitExposed(self.window)
        self.wait()

    def _close(self):
        self.context.jobs.stop()
        self.window.close()
        self.window.close_unasked()  # if a test has left a reply over
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self._close()
        self._launch()

    def leave(self):
        self._close()
        self._listener.stop()
        logging.getLogger("kauri").removeHandler(self._faults)
        assert not self._faults.seen, "\n".join(self._faults.seen)

    @property
    def tab(self):
        return self.window.current_tab()

    def wait(self):
        """Until every job has ended and the window has caught up."""
        for _ in range(2):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            while not self.context.jobs.idle:
                self.qtbot.waitUntil(lambda: self.context.jobs.idle, timeout=PATIENCE)
                QApplication.processEvents()

    def open(self, file):
        self.window.open_file(str(file))
        self.wait()

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        found = [b for b in buttons if b.isVisible() and text in (b.text().strip(), b.accessibleName())]
        assert found, f"no button {text!r} among {[b.text() for b in buttons if b.isVisible()]}"
        return next((b for b in found if b.isEnabled()), found[0])

    def click(self, target, *, at=None, modifier=PLAIN, wait=True):
        """A button by its text, or any widget."""
        widget = self.button(target) if isinstance(target, str) else target
        assert widget.isVisible() and widget.isEnabled(), f"{target} cannot be clicked"
        if at is None:
            at = widget.rect().center()
            if widget.inherits("QCheckBox") or widget.inherits("QRadioButton"):
                at.setX(8)
        self.clicks += 1
        QTest.mouseClick(widget, LEFT, modifier, at)
        if wait:
            self.wait()

    def click_item(self, view, row, column=0, modifier=PLAIN):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.click(view.viewport(), at=view.visualRect(index).center(), modifier=modifier)

    def go(self, title):
        bar = self.window.tabs.tabBar()
        self.click(bar, at=bar.tabRect(self.window.tab_titles.index(title)).center())

    def press(self, keys, wait=True):
        self.window.activateWindow()
        QApplication.processEvents()
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        if wait:
            self.wait()

    def type(self, line, text):
        """Replace what a line holds."""
        line.setFocus()
        line.selectAll()
        QTest.keyClicks(line, text) if text else QTest.keyClick(line, Qt.Key.Key_Delete)
        if popup := QApplication.activePopupWidget():
            popup.hide()
        self.wait()

    def menu(self, *path, start=None):
        """As in menu("File", "Samples", "iris"); each part is the start of an entry's text."""
        actions = (start or self.window.menuBar()).actions()
        for part in path:
            action = next(a for a in actions if a.text().replace("&", "").startswith(part))
            assert action.isEnabled(), f"{part} is disabled"
            self.clicks += 1
            if isinstance(submenu := QMenu.menuInAction(action), QMenu):  # in older PySide, action.menu() frees it
                submenu.aboutToShow.emit()
                actions = submenu.actions()
        action.trigger()
        self.wait()

    def choose(self, name, opener="Choose"):
        """Open the list of learners or filters, and click one."""
        self.click(opener)
        picker = next(each for each in self.window.findChildren(Picker) if each.isVisible())
        item, *_ = picker.list.findItems(name, Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchCaseSensitive)
        self.click_item(picker.list, picker.list.row(item))

    def pick(self, box, text):
        """Open a box, and click one of its items."""
        self.click(box)
        box.hidePopup()
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        self.clicks += 1
        self.wait()

    def slide_to_the_start(self, slider):
        """From its end."""
        handle, start = QPoint(slider.width() - 7, slider.height() // 2), QPoint(0, slider.height() // 2)
        QTest.mousePress(slider, LEFT, pos=handle)
        QTest.mouseMove(slider, start)
        QTest.mouseRelease(slider, LEFT, pos=start)
        self.clicks += 1
        self.wait()

    @contextmanager
    def answering(self, respond):
        """`respond` is given the dialog that the block opens, and must close it."""
        answered, clock = [], QTimer(interval=10)

        def look():
            if (dialog := QApplication.activeModalWidget()) and dialog.objectName() not in (QUESTION, WAITING):
                clock.stop()
                try:
                    respond(dialog)
                    answered.append(not dialog.isVisible())
                finally:
                    if dialog.isVisible():
                        dialog.reject()

        clock.timeout.connect(look)
        clock.start()
        try:
            yield
        finally:
            clock.stop()
        assert answered == [True], "no dialog was answered"
        self.clicks += 1

    def naming(self, file):
        """Type a file's name into the dialog that the block opens."""

        def respond(dialog):
            assert isinstance(dialog, QFileDialog)
            dialog.findChild(QListView, "listView").clearSelection()  # a chosen file counts before the typed name
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / file))
            dialog.accept()

        return self.answering(respond)

    def texts(self):
        """Every label that can be seen."""
        return [label.text() for label in self.window.findChildren(QLabel) if label.isVisible() and label.text()]

    def sees(self, fragment):
        return any(fragment in text for text in self.texts())

    def exhibit(self, title):
        """The widget on show whose exhibit has this title."""
        shown = [widget for widget in self.window.findChildren(ExhibitWidget) if widget.isVisible()]
        found = [widget for widget in shown if widget.exhibit.title == title]
        assert found, f"no {title!r} among {[widget.exhibit.title for widget in shown]}"
        return found[0]

    def column(self, title, name):
        """A table's cells under one heading, as shown."""
        rows = self.exhibit(title).rows
        place = [each.title for each in rows.table.columns].index(name)
        return [rows.index(row, place).data() for row in range(rows.rowCount())]


@contextmanager
def presenting(user):
    """As on a projector of 1280 by 720."""
    user.press("F11")
    user.window.showNormal()
    user.window.resize(1280, 720)
    user.wait()
    try:
        yield
    finally:
        user.press("F11")
