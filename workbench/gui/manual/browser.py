"""The manual's window: a page, with Back, the contents and a search."""

import re
from dataclasses import dataclass, replace

from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from workbench.gui.manual.page_view import PageView
from workbench.gui.manual.topics import Topic
from workbench.gui.theme import theme
from workbench.gui.widgets.basic import button, caption, column, label, named, row, separate_window
from workbench.state import manual
from workbench.state.manual_entries import method_place


@dataclass(frozen=True)
class Visit:
    topic: Topic
    query: str = ""  # if given, the page lists what the search found
    scrolled: int | None = None


class Browser(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._visits: list[Visit] = []
        self.view, self.hint = named(PageView(), "Manual"), label(wrap=True)
        self.search = named(QLineEdit(placeholderText="Search the manual (Ctrl+F)"), "Search the manual")
        self._back = button("Back", self.back, help="Go back to the page before (Alt+Left)")
        self._method = button("", self._open_method, role="primary")
        contents = button("Contents", lambda: self.open(Topic(manual.CONTENTS)))
        top = row(self._back, contents, self._method, (self.search, 1), gap=6)
        self.setLayout(column(top, self.hint, (self.view, 1), margin=10))
        for each in (self._back, contents, self._method):
            each.setAutoDefault(False)  # or Enter in the search would press it
        self.search.textEdited.connect(self._search)
        self.search.returnPressed.connect(self._open_first_hit)
        self.view.anchorClicked.connect(self._follow)
        theme().changed.connect(self._restyle)
        QShortcut(QKeySequence("Alt+Left"), self).activated.connect(self.back)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self._begin_search)

    @property
    def place(self) -> manual.Place:
        return self._visits[-1].topic.place

    def open(self, topic: Topic) -> None:
        self._visit(Visit(topic))
        self.view.setFocus()

    def back(self) -> None:
        if len(self._visits) > 1:
            self._visits.pop()
            self._show()

    def _visit(self, visit: Visit) -> None:
        self._note_scrolling()
        self._visits.append(visit)
        self._show()

    def _note_scrolling(self) -> None:
        if self._visits:
            self._visits[-1] = replace(self._visits[-1], scrolled=self.view.verticalScrollBar().value())

    def _restyle(self) -> None:
        self._note_scrolling()
        self._show()

    def _show(self) -> None:
        visit = self._visits[-1]
        topic = visit.topic
        self._back.setEnabled(len(self._visits) > 1)
        self._method.setVisible(topic.entry is not None)
        if topic.entry is not None:
            self._method.setText(caption(f"How {topic.entry.__name__} works"))
        if self.search.text().strip() != visit.query:
            self.search.setText(visit.query)
        self._say(topic.hint)
        text = _hits(visit.query) if visit.query else manual.text_of(topic.place.page)
        self.view.show_markdown(topic.place.page, text)
        self.view.scroll_to(topic.place.anchor, topic.option)
        if visit.scrolled is not None:
            self.view.verticalScrollBar().setValue(visit.scrolled)

    def _say(self, text: str) -> None:
        self.hint.setText(text)
        self.hint.setVisible(bool(text))
        if layout := self.layout():
            layout.activate()  # the page must know its height before it scrolls

    def _open_method(self) -> None:
        if entry := self._visits[-1].topic.entry:
            self.open(Topic(method_place(entry)))

    def _follow(self, link: QUrl) -> None:
        place = manual.follow(self.view.page, link.toString())
        if place and place.page in manual.pages():
            self.open(Topic(place))
        else:
            self._say(f"This link leads outside the manual: {link.toString()}")

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _search(self, text: str) -> None:
        if self._visits[-1].query:
            self._visits.pop()  # all the letters of one search are one visit
        else:
            self._note_scrolling()
        if text.strip():
            self._visits.append(Visit(Topic(manual.CONTENTS), text.strip()))
        self._show()

    def _open_first_hit(self) -> None:
        if hits := manual.search(self.search.text()):
            self.open(Topic(hits[0].place))


def _hits(query: str) -> str:
    paragraphs = []
    for section in manual.search(query):
        place, title = section.place, manual.title_of(section.place.page)
        name = title if section.heading == title else f"{title} › {section.heading}"
        link = f"[{_escaped(name)}]({place.page}#{place.anchor})"
        paragraphs.append(f"**{link}**\n\n{_escaped(manual.excerpt(section, query))}")
    return "\n\n".join(paragraphs) or "No section of the manual has all these words. Try fewer words, or other ones."


def _escaped(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def show_manual(window: QWidget, topic: Topic) -> None:
    """There is one such window, which comes to the front."""
    if popup := QApplication.activePopupWidget():
        popup.close()
    browser = next((each for each in window.findChildren(Browser) if each.isVisible()), None)
    if browser is None:
        browser = Browser()
        separate_window(window, browser, "Manual", 0.85)
    frame = browser.window()
    if frame.isMinimized():
        frame.showNormal()
    browser.open(topic)
    frame.raise_()
    frame.activateWindow()
