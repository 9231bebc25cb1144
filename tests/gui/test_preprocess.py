import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QPushButton, QScrollArea

from algorithms import Discretize, Impute, Remove
from kauri_io import read
from tests.support import cells, quiet


@pytest.fixture
def labor(user):
    user.open("sample:labor")
    return user


def select(user, *rows):
    for place, row in enumerate(rows):
        modifier = Qt.KeyboardModifier.ControlModifier if place else Qt.KeyboardModifier.NoModifier
        user.click_item(user.exhibit("Attributes").view, row, 1, modifier)


def edit_attribute(user, *path):
    menu = user.tab.attributes.menu
    menu.aboutToShow.emit()
    user.menu(*path, start=menu)


def test_every_missing_share_shows_at_once(labor):
    assert labor.column("Attributes", "Missing")[7] == "84.2%"
    select(labor, 7)
    assert labor.sees("48 of 57 missing")
    assert [series.name for series in labor.exhibit("standby-pay").exhibit.series] == ["bad", "good"]
    labor.click("Missing")
    assert labor.sees("326 of 969 values are missing")


def test_steps_are_previewed_applied_and_fitted_in_each_fold(labor):
    labor.click("Impute")
    assert labor.sees("Preview: 326 values filled") and not labor.context.document.steps
    labor.click("Apply")
    assert set(labor.column("Attributes", "Missing")) == {"0.0%"}
    labor.click("Discretize")
    select(labor, 1)
    assert [guide.x for guide in labor.exhibit("wage-increase-first-year").exhibit.guides] == [2.65]
    assert labor.column("Steps", "Decision") == ["cut", "stop", "stop"]
    labor.click("Apply")
    assert labor.sees('no cut found for "duration"')
    assert labor.exhibit("wage-increase-first-year").exhibit.x.labels == ["≤ 2.65", "> 2.65"]
    labor.go("Classify/Regress")
    labor.click("Start")
    assert labor.sees("84.2%") and "Filtered(filters=[Impute(), Discretize()]" in labor.context.result.buffer()
    labor.click("More")
    labor.click(labor.tab.pane.testing.filters_on_all)
    labor.click("Start")
    assert labor.sees("89.5%") and labor.sees("optimistic")


def test_a_step_acts_on_the_selected_attributes_and_can_be_changed_removed_and_undone(labor):
    select(labor, 0, 4)
    labor.click("Remove")
    labor.click("Apply")
    labor.click("Impute")
    labor.click("Apply")
    removal = Remove(attributes=["duration", "cost-of-living-adjustment"])
    assert labor.context.document.filters == (removal, Impute())
    labor.click(labor.tab.steps.openers[1])
    labor.type(labor.tab.chooser.edit, 'Impute(method="category")')
    labor.click("Update")
    labor.click(labor.tab.steps.removers[0])
    assert labor.context.document.filters == (Impute(method="category"),) and labor.sees("17 attributes")
    labor.menu("Edit", "Undo Remove the step Remove")
    labor.press("Ctrl+Z")
    assert labor.context.document.filters == (removal, Impute())
    labor.press("Ctrl+Shift+Z")
    assert labor.context.document.filters == (removal, Impute(method="category"))


def test_a_new_target_refits_the_steps_and_marks_one_that_no_longer_suits(labor):
    labor.click("Discretize")
    labor.click("Apply")
    box = labor.window.header.target
    labor.qtbot.keyClick(box, Qt.Key.Key_Home)
    labor.wait()
    assert labor.context.document.steps[0].failed and labor.sees("needs a class")
    labor.press("Ctrl+Z")
    assert box.currentText() == "class" and not labor.context.document.steps[0].failed


def test_a_few_whole_numbers_get_a_class_or_number_switch(user, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1.5,0\n2.5,1\n3.5,1\n")
    user.open(tmp_path / "d.csv")
    assert user.context.document.data.schema.classes == ("0", "1")
    user.click("Number")
    assert user.context.document.data.schema.task == "number"


def test_the_row_menu_renames_retypes_orders_and_identifies(labor):
    labor.click_item(labor.exhibit("Attributes").view, 0, 0)
    labor.click("Impute")
    labor.click("Apply")
    with labor.answering(lambda dialog: (dialog.findChild(QLineEdit).setText("<i>years"), dialog.accept())):
        edit_attribute(labor, "Rename")
    assert labor.context.document.filters == (Impute(attributes=["<i>years"]),) and labor.sees("<i>years")
    edit_attribute(labor, "Type", "nominal")

    def move_first_down(dialog):
        labor.click(labor.button("Move down", dialog), wait=False)
        assert dialog.findChild(QListWidget).item(1).text() == "1"
        dialog.accept()

    with labor.answering(move_first_down):
        edit_attribute(labor, "Order labels")
    assert labor.context.document.data.schema[0].values == ("2", "1", "3")
    select(labor, 1)
    edit_attribute(labor, "Identifier")
    assert labor.column("Attributes", "Type")[:2] == ["nominal", "identifier"]


def test_ranking_puts_the_best_first(user):
    user.open("sample:tennis")
    user.click(user.tab.attributes.rank)
    assert user.column("Ranking", "Name")[0].lower() == "outlook" and user.column("Ranking", "Gain")[0] == "0.247"


def type_into_cell(user, row, column, text):
    view = user.exhibit("Rows").view
    user.click_item(view, row, column)
    user.qtbot.keyClick(view, Qt.Key.Key_F2)
    editor = view.findChild(QLineEdit)
    editor.setText(text)
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()


def test_the_grid_is_edited_sorted_and_searched(labor):
    labor.click("Rows")
    type_into_cell(labor, 1, 1, "9.5")
    assert labor.column("Rows", "duration")[1] == "9.5"
    type_into_cell(labor, 2, 1, "long")
    assert '"duration" takes a number' in labor.tab.banner.text()
    table = labor.exhibit("Rows")
    table.view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    labor.wait()
    assert labor.column("Rows", "Row")[0] == "2" and labor.column("Rows", "duration")[-1] == "?"
    labor.type(table.search, "BAD")
    assert len(labor.column("Rows", "class")) == 20
    labor.menu("Edit", "Undo Edit row 2")
    assert cells(labor.context.document.data, "duration")[1] == 2


def test_a_bar_selects_rows_that_can_be_excluded(user):
    user.open("sample:tennis")
    select(user, 0)
    plot = user.exhibit(user.context.document.data.schema[0].name).plot
    user.click(plot.viewport(), at=plot.mapFromScene(plot.box.mapViewToScene(QPointF(1, 2))))
    assert user.sees("4 rows selected")
    user.click("Rows")
    user.click("Selected rows only")
    assert user.column("Rows", "Row") == ["3", "7", "12", "13"]
    user.click("Exclude")
    assert len(user.column("Rows", "Row")) == 10 and user.sees("10 rows")


def test_the_banner_says_what_was_guessed_and_lets_it_be_changed(user, tmp_path):
    (tmp_path / "d.csv").write_bytes("Title\nzip;città;y\n1000;Roma;a\n2000;ROMA;b\nNA;Roma;a\n".encode("cp1252"))
    user.open(tmp_path / "d.csv")
    assert all(part in user.tab.reading.text() for part in ("semicolon", "Windows-1252", "line 2", '"NA"'))
    with user.answering(
        lambda dialog: (dialog.types["zip"].setCurrentText("nominal"), user.button("OK", dialog).click())
    ):
        user.click("Change…")
    user.click("Read all 4")
    user.click("Merge them")
    assert [attribute.values for attribute in user.context.document.data.schema.attributes[:2]] == [
        ("1000", "2000"),
        ("Roma",),
    ]


def test_a_table_is_pasted_and_a_file_is_dropped(user, tmp_path):
    QApplication.clipboard().setText("x\ty\n1\ta\n2\tb\n")
    user.press("Ctrl+V")
    assert cells(user.context.document.data, "y") == ["a", "b"]
    (tmp_path / "d.csv").write_text("p,q\n1,2\n")
    offered = QMimeData()
    offered.setUrls([QUrl.fromLocalFile(tmp_path / "d.csv")])
    copy, left, plain = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), copy, offered, left, plain))
    user.wait()
    assert user.context.document.data.schema.names == ("p", "q")


def test_saving_warns_after_a_supervised_step(labor, tmp_path):
    labor.click("Discretize")
    labor.click("Apply")
    with labor.naming("out.arff"):
        labor.click("Save")
    assert "optimistic" in labor.tab.banner.text()
    saved = read(tmp_path / "out.arff")
    assert saved.schema.attributes == Discretize().apply(read("sample:labor"), quiet()).schema.attributes


def test_order_starts_on_the_labels_of_the_current_attribute(user):
    user.open("sample:tennis")
    user.choose("Order")
    assert list(user.tab.chooser.value.values) == list(user.context.document.data.schema[0].values)


def test_an_edit_made_while_another_file_opens_does_not_reach_that_file(labor):
    labor.context.select(np.array([1, 2]), labor.context.document.source)
    labor.window.open_file("sample:iris")
    labor.button("Exclude").click()
    labor.wait()
    assert len(labor.context.document.data) == 150 and "Exclude 2 rows" in labor.tab.banner.text()


def test_a_step_starts_on_the_open_file_while_another_page_is_on_show(labor):
    select(labor, 12)
    labor.click("Rows")
    labor.open("sample:iris")
    labor.click("Remove")
    assert labor.tab.chooser.value == Remove(attributes=["sepallength"])


def test_a_warning_stays_until_its_own_remedy_is_taken(user, tmp_path):
    (tmp_path / "d.csv").write_text("town,sales,y\nRoma,1,a\nROMA,2,b\nRoma,3,a\nPisa,4,b\nTotal,4,\n")
    user.open(tmp_path / "d.csv")
    user.click("Merge them")
    assert "Total" in user.tab.reading.text() and "ROMA" not in user.tab.reading.text()
    user.click("Drop that row")
    assert len(user.context.document.data) == 4 and "Total" not in user.tab.reading.text()
    user.press("Ctrl+Z")
    assert "Total" in user.tab.reading.text()


def test_the_banner_brings_a_total_back_and_keeps_the_steps(user, tmp_path):
    (tmp_path / "d.csv").write_text("town,sales,y\nRoma,1,a\nPisa,2,\nRoma,3,a\nPisa,4,b\nTotal,10,\n")
    user.open(tmp_path / "d.csv")
    assert len(user.context.document.data) == 4 and user.sees("line 6 as a total") and not user.sees("keep_rows")
    user.click("Impute")
    user.click("Apply")
    user.click("Keep every row")
    assert len(user.context.document.data) == 5 and len(user.context.document.steps) == 1
    assert not user.sees("as a total")


def test_every_warning_has_its_button_in_the_whole_list(user, tmp_path):
    days = "03/04/2024,05/06/2024,01/02/2024,07/08/2024"
    (tmp_path / "d.csv").write_text(f"a,b,c,d,y\n{days},u\n{days},v\n")
    user.open(tmp_path / "d.csv")
    user.click("Read all 5")
    listed = next(
        each for each in user.window.findChildren(QScrollArea) if each.accessibleName() == "Notes and warnings"
    )
    user.menu("", start=listed.findChildren(QPushButton)[-1].menu())
    assert [attribute.kind == "date" for attribute in user.context.document.data.schema.attributes[:4]] == [0, 0, 0, 1]


def test_a_step_is_narrowed_by_a_tick_but_not_by_a_look(labor):
    select(labor, 7)
    labor.click("Impute")
    assert labor.sees("Preview: 326 values filled")
    labor.click_item(labor.exhibit("Attributes").view, 7, 0)
    select(labor, 2)
    labor.click("Impute")
    assert labor.sees("Preview: 48 values filled")
    labor.exhibit("Attributes").setFocus()
    labor.press("Space")
    labor.click("Impute")
    assert labor.tab.chooser.value.attributes == ("wage-increase-second-year", "standby-pay")
    labor.press("Esc")
    labor.click("Impute")
    assert labor.tab.chooser.edit.text() == "Impute()"


def test_an_option_that_the_method_ignores_is_grey(labor):
    labor.click("Discretize")
    assert not labor.tab.chooser.form.fields["bins"].isEnabled()
    labor.type(labor.tab.chooser.edit, 'Discretize(method="width")')
    assert labor.tab.chooser.form.fields["bins"].isEnabled()
