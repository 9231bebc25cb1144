import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from algorithms import C45, M5, Bagging
from tests.diagram.shapes import bushy, c45, deep, first, in_sight, kind, more, shaped, spot, wide
from tests.gui import pointer
from tests.support import cells, quiet, sample, table
from workbench.gui.theme import LIGHT
from workbench.gui.tree.scene import colour_of
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of
from workbench.views.trees.picture import TreePicture

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
SUNNY, OVERCAST, RAIN = 1, 2, 3  # nodes of the tennis tree


def rows_with(name, attribute, *labels):
    return sample(name).row_numbers[np.isin(cells(sample(name), attribute), labels)].tolist()


def parts(widget):
    return [widget.working.choice.itemText(place) for place in range(widget.working.choice.count())]


def drag(qtbot, canvas, start, end, modifier=Modifier.NoModifier):
    qtbot.mousePress(canvas, LEFT, modifier, start)
    qtbot.mouseMove(canvas, (start + end) / 2)
    qtbot.mouseMove(canvas, end)
    qtbot.mouseRelease(canvas, LEFT, modifier, end)


def test_a_click_selects_the_rows_and_shows_the_working(qtbot, show, settle, context):
    widget = show("tennis")
    qtbot.mouseClick(widget.canvas, LEFT, pos=spot(widget.canvas, SUNNY))
    assert widget.working.isHidden()  # a second click may follow
    qtbot.waitUntil(widget.working.isVisible)
    settle()
    assert context.selection.row_numbers.tolist() == rows_with("tennis", "outlook", "sunny")
    assert widget.working.rule.text() == "outlook = sunny" and in_sight(widget.canvas, SUNNY)
    splits = widget.working.slot.widget.exhibit
    assert (splits.title, splits.columns[0].cell(splits.highlight[0])) == ("Competing splits", "humidity")
    assert sum(series.y.sum() for series in widget.working.chart.widget.exhibit.series) == 5
    chart = widget.working.chart.widget
    chart.select_picked([series.pick(0) for series in chart.exhibit.series])
    settle()
    assert context.selection.row_numbers.tolist() == [1, 2, 8] and widget.working.isVisible()  # sunny and humid
    qtbot.keyClick(widget.canvas, Key.Key_Escape)
    assert context.selection is None and widget.working.isHidden()


def test_choosing_an_attribute_turns_to_its_cuts_which_stay_from_node_to_node(qtbot, show, settle):
    widget = show("iris")
    widget.canvas.pick([0])
    settle()
    widget.working.controls.changed.emit("Attribute", 1)
    settle()
    assert widget.working.slot.widget.exhibit.title == "Cuts of sepallength"
    qtbot.mouseClick(widget.canvas, LEFT, pos=spot(widget.canvas, 2))
    settle()
    assert widget.working.slot.widget.exhibit.title == "Cuts of sepallength"
    qtbot.mouseClick(widget.working.close_button, LEFT)
    assert widget.working.isHidden() and not widget.canvas.chosen


def test_several_nodes_are_selected_with_control_or_a_band(qtbot, show, settle, context):
    canvas = show("tennis").canvas
    for node in (SUNNY, RAIN):
        qtbot.mouseClick(canvas, LEFT, Modifier.ControlModifier, spot(canvas, node))
        settle()
    assert context.selection.row_numbers.tolist() == rows_with("tennis", "outlook", "sunny", "rain")
    drag(qtbot, canvas, spot(canvas, SUNNY), spot(canvas, OVERCAST), Modifier.ShiftModifier)
    settle()
    assert context.selection.row_numbers.tolist() == rows_with("tennis", "outlook", "overcast")


def test_rows_selected_elsewhere_are_followed_down_the_tree(show, settle, context):
    canvas = show("tennis").canvas
    context.select(np.array(rows_with("tennis", "outlook", "rain")), "tennis")
    settle()
    assert canvas.marks.selected_weight.tolist() == [5, 0, 0, 5, 0, 0, 2, 3]
    assert canvas.tip_at(RAIN).endswith("5 selected rows") and not canvas.grab().isNull()
    context.select(np.array([1, 2]), "other data")
    assert canvas.marks.selected_weight is None


def test_a_double_click_or_the_tab_unfolds_and_opens_no_pane(qtbot, show):
    widget = show("soybean")
    canvas, fold = widget.canvas, first(widget.canvas, "fold")
    assert canvas.scene.card(canvas.scene.layout.places[fold.node]).tab == f"+{fold.hidden_leaves} leaves"
    qtbot.mouseClick(canvas, LEFT, pos=spot(canvas, fold.node))
    pointer.double_click(canvas, spot(canvas, fold.node))
    assert all(in_sight(canvas, child) for child in c45("soybean").tree.children(fold.node))
    qtbot.wait(QApplication.doubleClickInterval() + 50)
    assert widget.working.isHidden()
    pointer.double_click(canvas, spot(canvas, fold.node))
    assert kind(canvas, fold.node) == "fold"
    qtbot.mouseClick(canvas, LEFT, pos=spot(canvas, fold.node, "tabs"))
    assert kind(canvas, fold.node) == "test"


def test_levels_step_on_from_what_fits(qtbot, show):
    widget = show("credit-g")
    levels, opened = widget.toolbar.levels, widget.canvas.scene.layout.boxes
    whole = first(widget.canvas, "fold").depth
    assert levels.text() == "Fit"
    qtbot.keyClick(levels, Key.Key_Up)
    assert {box.depth for box in widget.canvas.scene.layout.boxes if box.kind == "fold"} == {whole + 1}
    levels.setValue(1)
    assert len(widget.canvas.scene.layout.boxes) == 5
    qtbot.keyClick(levels, Key.Key_Down)
    assert widget.canvas.scene.layout.boxes == opened


def test_a_larger_window_opens_more_until_the_user_has_folded(show, settle):
    widget = show("credit-g")
    before = len(widget.canvas.scene.layout.boxes)
    widget.resize(1600, 900)
    settle()
    assert len(widget.canvas.scene.layout.boxes) > before
    widget.toolbar.levels.setValue(1)
    widget.resize(950, 480)
    settle()
    assert len(widget.canvas.scene.layout.boxes) == 5


@pytest.mark.parametrize(
    ("form", "down", "next_", "up"),
    [
        ("Top down", Key.Key_Down, Key.Key_Right, Key.Key_Up),
        ("Left to right", Key.Key_Right, Key.Key_Down, Key.Key_Left),
    ],
)
def test_arrows_walk_the_tree_and_unfold_it(form, down, next_, up, qtbot, show):
    widget = show(model=c45("tennis"))
    widget.toolbar.form.setCurrentText(form)
    widget.toolbar.levels.setValue(1)
    visited = []
    for key in (down, down, next_, next_, next_, down, up, up):
        qtbot.keyClick(widget.canvas, key)
        visited += widget.canvas.chosen
    assert visited == [0, SUNNY, OVERCAST, RAIN, RAIN, 6, RAIN, 0]
    qtbot.keyClick(widget.canvas, Key.Key_Return)
    assert kind(widget.canvas, 0) == "fold" and "outlook" in widget.canvas.accessibleDescription()


def test_hovering_gives_the_whole_rule_with_merged_ranges(show):
    canvas = show("iris").canvas
    tips = [canvas.tip_at(canvas.place_at(spot(canvas, node))) for node in canvas.scene.layout.places]
    assert any(
        tip.startswith("If 0.6 < petalwidth <= 1.7\nand petallength <= 4.9\nthen Iris-versicolor") for tip in tips
    )


def test_find_unfolds_the_way_to_each_match(qtbot, show, settle):
    widget = show("credit-g")
    model, search = c45("credit-g"), widget.toolbar.search
    tests = np.flatnonzero(model.tree.attribute == model.schema.index("purpose")).tolist()
    assert widget.start_find()
    qtbot.keyClicks(search, "purpose")
    settle()
    visited = []
    for place in range(len(tests)):
        assert widget.toolbar.status.text() == f"{place + 1} of {len(tests)}"
        assert in_sight(widget.canvas, widget.canvas.chosen[0])
        visited += widget.canvas.chosen
        qtbot.keyClick(search, Key.Key_Return)
    assert sorted(visited) == tests
    qtbot.keyClicks(search, "less")
    settle()
    assert widget.toolbar.status.text() == "No match" and not widget.canvas.marks.found


def test_dragging_the_wheel_the_minimap_and_home_move_the_view(qtbot, show, settle):
    widget = show("credit-g")
    canvas = widget.canvas
    more(widget, "Unfold everything")
    settle()
    before = spot(canvas, 0)
    drag(qtbot, canvas, before, before + QPoint(-90, 30))
    assert spot(canvas, 0) == before + QPoint(-90, 30) and not canvas.chosen
    at = QPointF(spot(canvas, 0))
    turn = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Modifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, turn)
    assert canvas.zoom == pytest.approx(1.44) and (spot(canvas, 0) - at.toPoint()).manhattanLength() <= 2
    qtbot.mouseClick(canvas.minimap, LEFT, pos=QPoint(6, canvas.minimap.height() // 2))
    assert canvas.in_view.left() < 100
    qtbot.keyClick(canvas, Key.Key_Home)
    assert all(in_sight(canvas, node) for node in range(len(canvas.picture.tree))) and canvas.minimap.isHidden()


def test_the_outline_shares_its_folds_and_selection_with_the_diagram(qtbot, show, settle, context):
    widget = show("tennis")
    widget.toolbar.form.setCurrentText("Outline")
    outline, rain = widget.outline, widget.outline.model().of(RAIN)
    assert outline.isExpanded(rain) and rain.data() == "outlook = rain"
    qtbot.mouseClick(outline.viewport(), LEFT, pos=outline.visualRect(rain).center())
    settle()
    assert context.selection.row_numbers.tolist() == rows_with("tennis", "outlook", "rain")
    qtbot.keyClick(outline, Key.Key_Left)
    assert kind(widget.canvas, RAIN) == "fold"
    widget.toolbar.levels.setValue(1)
    assert not outline.isExpanded(outline.model().of(SUNNY))


def test_a_prediction_lights_its_path_with_weights_where_it_forks(show):
    widget = show("tennis")
    widget.toolbar.levels.setValue(1)
    case = table(outlook=["sunny", "rain"], humidity=[None, "high"], wind=["true", "true"])
    widget.show_explanation(c45("tennis").explain(case, 0))
    scene = widget.canvas.scene
    shares = {scene.layout.boxes[place].node: scene.card(place).share for place in scene.lit}
    assert shares == {0: "", SUNNY: "", 4: "60% of the row", 5: "40% of the row"}
    assert not widget.canvas.grab().isNull()
    widget.show_explanation(None)
    assert not widget.canvas.scene.lit


def test_pruned_and_raised_parts_are_shown_on_request(show, settle):
    widget = show("labor")
    more(widget, "Pruned")
    settle()
    picture, places = widget.canvas.picture, widget.canvas.scene.layout.places
    assert [picture.heading(node) for node in places if "raised" in picture.remarks(node)] == ["statutory-holidays"]
    assert (picture.fate(2), picture.heading(2)) == ("pruned", "longterm-disability-assistance")
    assert picture.remarks(1) == ["pruned to bad"]
    # The raised node held mostly good rows while it grew, but its leaf predicts bad.
    raised = next(node for node in places if picture.remarks(node) == ["pruned to bad", "now 10.8 rows"])
    assert picture.classes[picture.tree.counts[raised].argmax()] == "good"
    assert colour_of(picture, raised, LIGHT) == LIGHT.of_class(picture.classes.index("bad"))
    widget.canvas.pick([places[2]])
    settle()
    assert parts(widget)[0] == "Raising" and "Competing splits" in parts(widget)
    more(widget, "Pruned")
    assert len(widget.canvas.scene.layout.boxes) == 5 and widget.working.isHidden()


def test_a_loaded_model_says_what_needs_the_training_rows(show, settle, context):
    widget = show(model=c45("labor"))
    more(widget, "Pruned")
    widget.canvas.pick([0])
    settle()
    assert "training rows" in widget.toolbar.status.text()
    assert parts(widget) and "Competing splits" not in parts(widget) and context.selection is None


def test_a_leaf_of_a_model_tree_opens_its_equation(qtbot, show, settle):
    widget = show("cpu", M5().fit(sample("cpu"), quiet()))
    leaf = first(widget.canvas, "leaf").node
    assert widget.canvas.picture.heading(leaf) == "LM1" and "* MMAX" in widget.canvas.tip_at(leaf)
    pointer.double_click(widget.canvas, spot(widget.canvas, leaf))
    settle()
    assert "MMAX" in widget.working.slot.widget.exhibit.text() and not widget.grab().isNull()


def test_a_member_of_an_ensemble_selects_among_its_own_rows(show, settle, context):
    data, widget = sample("iris"), show("iris")
    bag = Bagging(base=C45()).fit(data, quiet())
    members = next(view for view in views_of(bag) if view.name == "One member")
    widget.replace_exhibit(members.build(viewer_of(bag, quiet(), data, None, {}))[0])
    widget.canvas.pick([0])
    settle()
    assert context.selection.row_numbers.tolist() == data.row_numbers[bag.member_weights(0, data, quiet()) > 0].tolist()


def test_another_tree_takes_the_place_of_the_first(show, settle):
    widget = show("credit-g")
    widget.canvas.pick([10])
    widget.toolbar.form.setCurrentText("Outline")
    assert widget.replace_exhibit(TreePicture("", shaped([0])))
    settle()
    assert len(widget.canvas.scene.layout.boxes) == 1 and widget.working.isHidden()
    assert widget.outline.model().rowCount(widget.outline.model().of(0)) == 0


@pytest.mark.parametrize(("shape", "size"), [(deep, 1000), (wide, 5000), (bushy, 2000)])
def test_huge_trees_unfold_whole_and_can_be_searched_and_outlined(shape, size, qtbot, show, settle):
    widget = show(model=shape(size))
    canvas, last = widget.canvas, len(widget.canvas.picture.tree) - 1
    assert canvas.in_view.contains(canvas.whole)
    qtbot.keyClick(canvas, Key.Key_Asterisk)
    settle()
    canvas.reveal(last)
    assert len(canvas.scene.layout.places) == last + 1 and in_sight(canvas, last)
    assert "If choice of" in canvas.tip_at(canvas.scene.layout.places[last]) and not canvas.grab().isNull()
    canvas.fit()
    assert in_sight(canvas, 0) and not canvas.grab().isNull()
    widget.toolbar.form.setCurrentText("Outline")
    assert widget.outline.isExpanded(widget.outline.model().of(last).parent()) and not widget.grab().isNull()
