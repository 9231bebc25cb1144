"""A user without a mouse. Moving with Tab and the arrows is free; each key that does something counts as a click."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.gui.user import PLAIN, User
from workbench.gui.widgets.segments import Segments

Key = Qt.Key
MOST_MOVES = 80


class Typist(User):
    def hit(self, key, modifier=PLAIN):
        popup = QApplication.activePopupWidget()
        receiver = (popup.focusWidget() or popup) if popup else QApplication.focusWidget() or self.window
        QTest.keyClick(receiver, key, modifier)

    def move(self, key, until, modifier=PLAIN):
        for _ in range(MOST_MOVES):
            if until():
                return
            self.hit(key, modifier)
        raise AssertionError(f"{key.name} does not lead there")

    def act(self, key, modifier=PLAIN):
        self.clicks += 1
        self.hit(key, modifier)
        self.wait()

    def reach(self, widget):
        self.window.activateWindow()
        QApplication.processEvents()
        if isinstance(row := widget.parent(), Segments):
            self.move(Key.Key_Tab, lambda: row.isAncestorOf(QApplication.focusWidget()))
            buttons = row.findChildren(QAbstractButton)
            is_ahead = widget.x() > next(each for each in buttons if each.hasFocus()).x()
            self.move(Key.Key_Right if is_ahead else Key.Key_Left, widget.hasFocus)
        else:
            self.move(Key.Key_Tab, widget.hasFocus)

    def click(self, target):
        self.reach(self.button(target) if isinstance(target, str) else target)
        self.act(Key.Key_Space)

    def click_item(self, view, row, column=0, modifier=PLAIN):
        self.reach(view)
        for forward, back, place, wanted in (
            (Key.Key_Down, Key.Key_Up, lambda: view.currentIndex().row(), row),
            (Key.Key_Right, Key.Key_Left, lambda: view.currentIndex().column(), column),
        ):
            self.move(forward if place() < wanted else back, lambda at=place, to=wanted: at() == to, modifier)
        is_editable = view.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
        self.act(Key.Key_F2 if is_editable else Key.Key_Space, modifier)

    def go(self, title):
        self.clicks += 1
        self.press(f"Ctrl+{self.window.tab_titles.index(title) + 1}")

    def type(self, line, text):
        self.reach(line)
        super().type(line, text)

    def menu(self, title, *path):
        """Alt and a letter open the menu."""
        entry = next(each for each in self.window.menuBar().actions() if each.text().replace("&", "") == title)
        self.clicks += 1
        self.press(QKeySequence.mnemonic(entry.text()).toString())
        for part in path:
            menu = QApplication.activePopupWidget()
            entry = next(each for each in menu.actions() if each.text().replace("&", "").startswith(part))
            self.move(Key.Key_Down, lambda menu=menu, entry=entry: menu.activeAction() is entry)
            self.act(Key.Key_Return)

    def choose(self, name):
        self.clicks += 1
        self.press("Ctrl+K")
        QTest.keyClicks(QApplication.activePopupWidget().focusWidget(), name)
        self.act(Key.Key_Return)

    def pick(self, box, text):
        self.reach(box)
        self.act(Key.Key_Space)
        self.hit(Key.Key_Home)
        self.move(Key.Key_Down, lambda: box.view().currentIndex().data() == text)
        self.act(Key.Key_Return)

    def slide_to_the_start(self, slider):
        self.reach(slider)
        self.act(Key.Key_Home)
