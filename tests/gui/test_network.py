import itertools
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, QSettings, QSizeF, Qt
from PySide6.QtGui import QWheelEvent

from algorithms import BayesNet, NaiveBayes
from algorithms.learners.bayes import graph
from tests.support import quiet, sample, table
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.picture_formats import as_svg
from workbench.gui.exhibits.registry import widget_for
from workbench.gui.settings import Settings
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PLAY, OUTLOOK, TEMP, HUMIDITY, WIND = range(5)
CHAIN = BayesNet(structure="manual", arcs=[("outlook", "temp"), ("temp", "humidity")], prior_count=0.5)


@pytest.fixture
def show(qtbot, tmp_path):
    context = Context(Settings(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)))

    def shown(learner=CHAIN, data=None):
        model = learner.fit(data or sample("tennis"), quiet())
        view = next(view for view in views_of(model) if view.name == "Graph")
        widget = widget_for(view.build(viewer_of(model, quiet(), None, None, {}))[0], Scope(context))
        qtbot.addWidget(widget)
        widget.resize(960, 500)
        widget.show()
        qtbot.waitUntil(lambda: widget.table.widget is not None)
        return widget

    yield shown
    qtbot.waitUntil(lambda: not context.jobs.listed)


def drag(qtbot, canvas, start, end):
    start, end = (canvas.place_of(at) if isinstance(at, int) else at for at in (start, end))
    qtbot.mousePress(canvas.viewport(), LEFT, pos=start)
    qtbot.mouseMove(canvas.viewport(), end)
    canvas.grab()
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end)


def offered(qtbot, widget):
    with qtbot.waitSignal(widget.scope.context.learner_offered) as signal:
        qtbot.mouseClick(widget.use, LEFT)
    return signal.args[0]


def svg_texts(widget):
    svg = as_svg(widget.drawing(QSizeF(605, 378), ""))
    return [element.text for element in ElementTree.fromstring(svg).iter() if element.tag.endswith("}text")]


def test_a_click_on_a_node_opens_its_table(qtbot, show):
    widget = show()
    for node, title in ((HUMIDITY, "P(humidity | play, temp)"), (PLAY, "P(play)")):
        qtbot.mouseClick(widget.canvas.viewport(), LEFT, pos=widget.canvas.place_of(node))
        qtbot.waitUntil(lambda title=title: widget.table.widget.exhibit.title == title)
    assert not widget.reset.isEnabled()


def test_drawn_and_removed_arcs_become_a_learner(qtbot, show):
    widget = show()
    canvas = widget.canvas
    drag(qtbot, canvas, WIND, HUMIDITY)
    cross = canvas.mapFromScene(canvas.picture.cross((OUTLOOK, TEMP)).center())
    qtbot.mouseMove(canvas.viewport(), cross)
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=cross)
    assert widget.message.text().startswith("1 arc drawn (dashed) and 1 arc removed.")
    learner = offered(qtbot, widget)
    assert learner == BayesNet(structure="manual", arcs=[("temp", "humidity"), ("wind", "humidity")], prior_count=0.5)
    assert learner.fit(sample("tennis"), quiet()).arcs == list(learner.arcs)
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=canvas.place_of(HUMIDITY))
    qtbot.waitUntil(lambda: "old parents" in widget.table.widget.exhibit.note)
    qtbot.mouseClick(widget.reset, LEFT)
    assert offered(qtbot, widget) == CHAIN


def test_naive_bayes_can_be_given_arcs(qtbot, show):
    widget = show(NaiveBayes(), sample("iris"))
    drag(qtbot, widget.canvas, 3, 4)
    assert repr(offered(qtbot, widget)) == 'BayesNet(structure="manual", arcs=[("petallength", "petalwidth")])'


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        (HUMIDITY, OUTLOOK, 'cycle: "outlook" → "temp" → "humidity" → "outlook"'),
        (WIND, PLAY, '"wind" → "play"'),
        (PLAY, WIND, "already"),
        (OUTLOOK, TEMP, "already"),
        (WIND, TEMP, 'The table of "temp" given "play", "outlook" and "wind" would have 36 cells'),
        (WIND, QPoint(3, 3), "Click a node"),
    ],
)
def test_an_impossible_arc_is_refused_in_words(qtbot, show, monkeypatch, start, end, words):
    widget = show()
    monkeypatch.setattr(graph, "MOST_CELLS", 30)
    drag(qtbot, widget.canvas, start, end)
    assert words in widget.message.text()
    assert offered(qtbot, widget) == CHAIN


def test_it_works_without_a_mouse(qtbot, show):
    canvas = show().canvas
    for key in (Key.Key_Right, Key.Key_Delete, Key.Key_Space, Key.Key_Escape, Key.Key_Down):
        qtbot.keyClick(canvas, key)
    assert canvas.arcs == [(TEMP, HUMIDITY)]
    for key in (Key.Key_Space, Key.Key_Down, Key.Key_Down, Key.Key_Space):
        qtbot.keyClick(canvas, key)
    assert canvas.arcs == [(TEMP, HUMIDITY), (TEMP, WIND)]


def test_a_large_graph_pans_zooms_and_fits(qtbot, show):
    canvas = show(BayesNet(), sample("soybean")).canvas
    picture, visible = canvas.picture, canvas.viewport().rect()
    assert not any(picture.box(a).intersects(picture.box(b)) for a, b in itertools.combinations(range(36), 2))
    assert all(picture.arc_at(picture.cross(arc).center() - QPointF(1, 0), [arc]) == arc for arc in canvas.arcs)
    assert not visible.contains(canvas.place_of(picture.order[-1]))
    drag(qtbot, canvas, QPoint(3, 400), QPoint(3, 200))
    assert canvas.verticalScrollBar().value() == 200
    turn = QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    canvas.wheelEvent(QWheelEvent(QPointF(), QPointF(), *turn, Qt.ScrollPhase.NoScrollPhase, False))
    assert canvas.transform().m11() > 1
    qtbot.keyClick(canvas, Key.Key_Home)
    assert all(visible.contains(canvas.place_of(node)) for node in range(36))


def test_an_export_has_every_name_as_text(show):
    assert set(svg_texts(show(BayesNet(), sample("soybean")))) == set(sample("soybean").schema.names)
    marked_up = table(**{"<b>a&b</b>": list("uv"), "y": list("pq")})
    assert svg_texts(show(BayesNet(), marked_up)) == ["y", "<b>a&b</b>"]
    assert svg_texts(show(BayesNet(), table(y=list("pq")))) == ["y"]


def test_in_the_window_drawn_arcs_are_trained_by_start(user, qtbot):
    user.open("sample:tennis")
    user.go("Classify/Regress")
    user.choose("NaiveBayes")
    for step in ("Start", "Model", "Graph"):
        user.click(step)
    drag(qtbot, user.exhibit("Naive Bayes").canvas, TEMP, HUMIDITY)
    user.click("Use these arcs")
    assert user.tab.chooser.value == BayesNet(structure="manual", arcs=[("temp", "humidity")])
    user.click("Start")
    canvas = user.exhibit("Network with drawn arcs").canvas
    user.click(canvas.viewport(), at=canvas.place_of(HUMIDITY))
    assert user.column("P(humidity | play, temp)", "high")[:3] == ["0.500", "0.500", "0.200"]
    user.click(
        canvas.viewport(), at=canvas.mapFromScene(canvas.picture.cross((TEMP, HUMIDITY)).center()) - QPoint(2, 0)
    )
    user.press("Esc")
    assert canvas.marks.arc is None
