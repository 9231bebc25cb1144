from PySide6.QtWidgets import QComboBox

from tests.gui.test_rules import train
from workbench.gui.exhibits.cells import PADDING, wrapped


def test_a_segment_selects_its_rows_and_every_table_of_chaid_opens(user):
    train(user, "titanic", "CHAID")
    user.click("Segments")
    user.click_item(user.exhibit("Segments").view, 1, 1)
    assert user.sees("145 rows selected")
    user.click("Drivers")
    assert user.exhibit("Drivers")
    for view, title in (("Splits",) * 2, ("Interactions", "sex by class"), ("Risk",) * 2):
        user.menu(view, start=user.button("More views").menu())
        assert user.exhibit(title) and user.button(view).isChecked()
    user.menu("Calculation", start=user.button("More views").menu())
    assert user.tab.pane.pages.page.views.names.names == ("Tree", "Rules", "Segments", "Drivers", "Calculation")
    assert user.column("Competing splits", "Attribute") == ["sex", "class", "age"]


def test_cart_shows_its_pruning_curve(user):
    train(user, "auto", "CART")
    user.click("Pruning")
    assert user.exhibit("Pruning curve")


def test_segments_are_shown_whole_and_their_gains_chart_has_the_page(user):
    train(user, "credit-g", "CHAID")
    user.click("Segments")
    view = user.exhibit("Segments").view
    assert view.horizontalScrollBar().maximum() == 0
    metrics = view.fontMetrics()
    for row, text in enumerate(user.column("Segments", "Segment")):
        lines = wrapped(text, metrics, view.columnWidth(1) - 2 * PADDING, view.rowHeight(row) // metrics.height())
        assert " ".join(lines) == text
    views = user.tab.pane.pages.page.views
    views.controls.findChildren(QComboBox)[-1].setCurrentText("gains chart")
    user.wait()
    assert user.exhibit("Gains").height() > 0.8 * views.height()


def test_the_focus_stays_in_the_view_when_its_control_goes(user):
    train(user, "titanic", "CHAID")
    user.click("Segments")
    views = user.tab.pane.pages.page.views
    views.controls.findChild(QComboBox).setFocus()
    user.click("Rules")
    assert user.window.focusWidget() is user.exhibit("Rules").view


def test_a_tree_without_a_split_says_why(user):
    train(user, "tennis", "CART")
    for page in ("Model", "Summary"):
        user.click(page)
        assert any("single leaf" in text and "min_split" in text for text in user.texts())


def test_importance_starts_on_held_out_rows_and_offers_the_splits(user):
    user.open("sample:iris")
    user.go("Classify/Regress")
    for button in ("Start", "Model", "Drivers"):
        user.click(button)
    assert user.column("Drivers", "Attribute")[0] == "petalwidth"
    assert user.column("Drivers", "Verdict")[0] == "matters" and user.sees("150 held-out rows")
    user.tab.pane.pages.page.views.controls.findChild(QComboBox).setCurrentText("splits on training rows")
    user.wait()
    assert user.sees("Measured on the training rows")
