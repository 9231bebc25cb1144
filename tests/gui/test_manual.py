"""F1 and the manual's window."""

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from workbench.gui.manual.browser import Browser
from workbench.gui.manual.topics import CONTROL_PLACES, TAB_PLACES, VIEW_PLACES
from workbench.gui.window import TABS
from workbench.state import manual
from workbench.state.manual import Place


def browser_of(user):
    (browser,) = (each for each in user.window.findChildren(Browser) if each.isVisible())
    return browser


def f1(user):
    user.press("F1")
    return browser_of(user)


def first_line(browser):
    return browser.view.cursorForPosition(QPoint(30, 18)).block().text()


def click_link(user, view, text):
    cursor = view.document().find(text, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.selectionStart() + 2, QTextCursor.MoveMode.MoveAnchor)
    view.setTextCursor(cursor)
    user.click(view.viewport(), at=view.cursorRect().center())


def test_every_place_that_f1_names_exists():
    assert TAB_PLACES.keys() == TABS.keys()
    for place in [*TAB_PLACES.values(), *VIEW_PLACES.values(), *CONTROL_PLACES.values()]:
        assert place.anchor in ["", *(section.place.anchor for section in manual.sections_of(place.page))], place


def test_f1_opens_an_options_entry_and_leads_to_the_method(user):
    user.go("Classify/Regress")
    user.click("Options")
    user.tab.chooser.form.fields["confidence"].setFocus()
    browser = f1(user)
    assert first_line(browser) == "C45" and "0.25" in browser.hint.text()
    assert browser.view.textCursor().block().text() == "confidence"
    user.click("How C45 works")
    assert browser.place.page == "methods/trees.md"
    user.click("Back")
    assert first_line(browser) == "C45"


def test_f1_follows_the_filter_the_tab_and_the_view(user):
    assert f1(user).place == manual.CONTENTS
    user.open("sample:tennis")
    user.button("Impute").setFocus()
    assert f1(user).place == Place("learners.md", "impute")
    user.go("Classify/Regress")
    user.click("Start")
    user.button("Start").setFocus()
    for views, page in [
        (["Summary"], "measures.md"),
        (["Model"], "tree-diagram.md"),
        (["Rules"], "methods/trees.md"),
        (["Decide", "Best rows"], "curves-and-costs.md"),
    ]:
        for view in views:
            user.click(view)
        assert f1(user).place.page == page
    assert first_line(browser_of(user)) == "The best rows under a budget"
    user.go("Experiment")
    user.tab.set_up.findChild(QSpinBox).setFocus()
    assert f1(user).place.page == "experiments.md" and "same folds" in browser_of(user).hint.text()


def test_f1_in_the_list_of_learners_opens_the_marked_one(user):
    user.go("Classify/Regress")
    user.click("Choose")
    picker = QApplication.activePopupWidget()
    QTest.keyClicks(picker.search, "JRip")
    QTest.keyClick(picker.search, Qt.Key.Key_F1)
    assert browser_of(user).place == Place("learners.md", "ripper")


def test_links_search_and_back(user):
    user.menu("Help", "Manual")
    browser = browser_of(user)
    click_link(user, browser.view, "Coming from Weka")
    assert browser.place == manual.FROM_WEKA
    QTest.keyClicks(browser.search, "conformal")
    click_link(user, browser.view, "How a range is made")
    assert browser.place == Place("ranges.md", "how-a-range-is-made")
    user.click("Back")
    assert browser.search.text() == "conformal"
    user.type(browser.search, "<b>nowhere</b>")
    assert "No section" in browser.view.toPlainText()
    user.click("Back")
    assert browser.place == manual.FROM_WEKA and not browser.search.text()


@pytest.mark.parametrize(("link", "is_shown"), [("images/tree.png", True), ("../resources/icons/kauri.svg", False)])
def test_only_the_manuals_own_pictures_are_loaded(user, link, is_shown):
    user.menu("Help", "Manual")
    picture = browser_of(user).view.loadResource(QTextDocument.ResourceType.ImageResource.value, QUrl(link))
    assert (picture.width() > 1) == is_shown
