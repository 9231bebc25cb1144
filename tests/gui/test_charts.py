"""The chart widget and its exported files."""

import csv
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPolygonF, QTransform
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QMenu, QToolTip

from algorithms.core import FileError
from tests.gui import pointer
from tests.support import sample
from workbench.gui.charts.chart import ChartWidget, chart_drawing
from workbench.gui.charts.ticks import number_ticks
from workbench.gui.exhibits import export
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.picture_formats import as_svg
from workbench.gui.theme import OKABE_ITO, paper_font
from workbench.views.base.charts import Axis, Chart, Guide, Patch, Regions, Series
from workbench.views.data.histogram import histogram
from workbench.views.data.scatter import scatter

SVG = "{http://www.w3.org/2000/svg}"
PAPER_SIZE = QSizeF(605, 378)
TEN = Axis("x", limits=(0, 10)), Axis("y", limits=(0, 10))


def dots(name, colour, first_row, *places):
    x, y = np.array(places, float).T
    return Series(name, x, y, "points", colour, row_numbers=first_row + np.arange(len(x)))


FIVE = Chart("Five", *TEN, [dots("<b>&", 0, 1, (1, 1), (2, 8), (5, 5)), dots("other", 1, 4, (8, 2), (9, 9))])


@pytest.fixture
def show(user):
    shown = []

    def open_chart(chart, data=None):
        shown.append(widget := ChartWidget(chart, Scope.of_rows(user.context, "rows", data, "test")))
        widget.resize(800, 500)
        widget.show()
        user.qtbot.waitExposed(widget)
        user.wait()
        return widget

    yield open_chart
    for widget in shown:
        widget.close()
        widget.deleteLater()


def selected(user):
    return [] if user.context.selection is None else user.context.selection.row_numbers.tolist()


def colour_at(widget, x, y):
    return widget.plot.viewport().grab().toImage().pixelColor(pointer.pixel(widget, x, y))


def near(colour, other, by=40):
    return max(abs(a - b) for a, b in zip(colour.getRgb(), QColor(other).getRgb(), strict=True)) <= by


def svg_texts(chart):
    """Each text of the exported drawing, with the outline of its letters."""
    metrics, found = QFontMetricsF(paper_font()), []
    for group in ElementTree.fromstring(as_svg(chart_drawing(chart, PAPER_SIZE))).iter(f"{SVG}g"):
        for text in group.findall(f"{SVG}text"):
            turned = QTransform(*map(float, group.get("transform")[7:-1].split(",")))
            box = metrics.tightBoundingRect(text.text).translated(float(text.get("x")), float(text.get("y")))
            found.append((text.text, turned.map(QPolygonF(box))))
    return found


def test_hovering_gives_exact_values_as_plain_text(show):
    widget = show(FIVE)
    pointer.hover(widget, 2.05, 8.05)
    assert "&lt;b&gt;&amp;\nrow 2\nx: 2\ny: 8" in QToolTip.text()
    assert widget.tip_at(5, 9) == ""


def test_a_click_selects_a_row_and_the_rest_fade(user, show):
    widget = show(FIVE)
    assert near(colour_at(widget, 5, 5), OKABE_ITO[0])
    pointer.click(user, widget, 8, 2)
    assert selected(user) == [4] and near(colour_at(widget, 8, 2), OKABE_ITO[1])
    assert not near(colour_at(widget, 5, 5), OKABE_ITO[0], 100)
    pointer.click(user, widget, 5, 9)
    assert selected(user) == []


def test_shift_and_drag_is_a_lasso_or_if_straight_a_rectangle(user, show):
    widget = show(FIVE)
    around_the_middle = (0.3, 0.3), (0.3, 9.7), (9.7, 9.7), (9.7, 7), (3, 7), (3, 0.3)
    pointer.drag(user, widget, *around_the_middle, modifier=pointer.SHIFT)
    assert selected(user) == [1, 2, 5] and widget.plot.is_fitted
    pointer.drag(user, widget, (4, 6), (6.5, 3.5), (9, 1), modifier=pointer.SHIFT)
    assert selected(user) == [3, 4]


def test_a_bar_selects_the_rows_of_its_class(user, show):
    widget = show(histogram(sample("tennis"), 0), sample("tennis"))
    pointer.click(user, widget, 0, 0.5)
    assert selected(user) == [9, 11]  # sunny and yes


def test_wheel_drag_and_keys_move_the_view_and_home_fits(user, show):
    widget = show(FIVE)
    pointer.drag(user, widget, (6, 7), (5, 7), (4, 7))
    assert widget.plot.frame.x == pytest.approx((1.85, 12.15), abs=0.05) and not selected(user)
    pointer.wheel(widget, 5, 5, 3)
    assert np.ptp(zoomed := widget.plot.frame.x) < 6
    QTest.keyClick(widget.plot, Qt.Key.Key_Right)
    assert widget.plot.frame.x[0] > zoomed[0]
    QTest.keyClick(widget.plot, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert selected(user) == [3]
    widget.replace_exhibit(replace(FIVE, note="newer"))
    assert not widget.plot.is_fitted
    QTest.keyClick(widget.plot, Qt.Key.Key_Home)
    assert widget.plot.frame.x == pytest.approx((-0.15, 10.15))


def test_many_points_become_a_density_that_follows_the_view_and_the_selection(user, show):
    random = np.random.default_rng(0)
    series = [dots(name, n, 1 + 20_000 * n, *random.normal(3 + 4 * n, 0.3, (20_000, 2))) for n, name in enumerate("ab")]
    widget = show(Chart("Many", *TEN, series))
    assert widget.plot.legend.entries[0][1] == "Many points, drawn as their density"
    assert near(colour_at(widget, 3, 3), OKABE_ITO[0]) and near(colour_at(widget, 7, 7), OKABE_ITO[1])
    assert near(colour_at(widget, 3, 7), "white", 25)
    pointer.drag(user, widget, (5, 5), (7, 7), (9.5, 9.5), modifier=pointer.SHIFT)
    assert selected(user) == list(range(20_001, 40_001))
    assert not near(colour_at(widget, 3, 3), OKABE_ITO[0], 100) and near(colour_at(widget, 7, 7), OKABE_ITO[1])
    pointer.wheel(widget, 7, 7, 4)
    user.wait()
    assert widget.plot.density[1] == widget.plot.frame.x


def test_regions_and_patches_lie_where_their_numbers_say(show):
    regions = Regions(np.array([[0, 0], [0, 1]]), (0, 10), (0, 10), tip=lambda row, column: f"cell {row} {column}")
    triangle = Patch(np.array([[0, 0], [4, 0], [0, 4]]), 2, lambda: "inside")
    widget = show(Chart("Map", *TEN, [], regions=regions, patches=[triangle]))
    for place, code in (((7, 7), 1), ((2, 7), 0), ((7, 2), 0), ((1, 1), 2)):
        assert colour_at(widget, *place).hue() == pytest.approx(QColor(OKABE_ITO[code]).hue(), abs=3)
    assert [widget.tip_at(*place) for place in ((1, 1), (3, 3), (2, 7))] == ["inside", "cell 0 0", "cell 1 0"]


@pytest.mark.parametrize(
    ("axis", "ends", "texts"),
    [
        (Axis(""), (-0.25, 0.45), ["−0.2", "0.0", "0.2", "0.4"]),
        (Axis("", style="whole"), (0, 2), ["0", "1", "2"]),
        (Axis("", style="percent"), (0, 0.011), ["0.0%", "0.5%", "1.0%"]),
        (Axis(""), (0, 16_000), ["0", "5,000", "10,000", "15,000"]),
        (Axis("", style="date"), (1.3e12, 1.5e12), ["2012", "2014", "2016"]),
        (Axis("", style="date"), (1.7e12, 1.72e12), ["2024-01", "2024-03", "2024-05", "2024-07"]),
    ],
)
def test_ticks_are_round(axis, ends, texts):
    assert [text for _, text in number_ticks(axis, *ends, 4)] == texts


def _many_long_labels():
    names = [f"<b>& a label that goes on for much too long, number {number}" for number in range(50)]
    series = [dots(name, code, 1, (code, code)) for code, name in enumerate(names)]
    return Chart("Long", Axis("<i>across</i> " * 20, names), Axis("up & up", names), series)


def _crowded_guides():
    return replace(FIVE, guides=[Guide(f"cut {at}", x=at) for at in (4, 4.1, 4.2, 9.9)] + [Guide("ring", 4, 9)])


@pytest.mark.parametrize(
    "make",
    [
        lambda: histogram(sample("credit-g"), 2),
        lambda: histogram(sample("credit-g"), 3),
        lambda: histogram(sample("soybean"), 35),
        lambda: scatter(sample("soybean"), 35, 0, 35),
        lambda: scatter(sample("cpu"), 1, 2, 6),
        _many_long_labels,
        _crowded_guides,
    ],
)
def test_no_text_overlaps_another_or_leaves_the_picture(qapp, make):
    texts, page = svg_texts(make()), QRectF(0, 0, PAPER_SIZE.width(), PAPER_SIZE.height())
    assert len(texts) > 10 and all(page.contains(outline.boundingRect()) for _, outline in texts)
    assert not [(a, b) for (a, one), (b, other) in combinations(texts, 2) if one.intersects(other)]


@pytest.mark.parametrize(("name", "index"), [("credit-g", 2), ("credit-g", 3), ("soybean", 35)])
def test_every_label_of_a_histogram_is_there_and_nearly_all_in_full(qapp, name, index):
    chart = histogram(sample(name), index)
    letters = "".join(text for text, _ in svg_texts(chart)).replace(" ", "")
    cut = [label for label in chart.x.labels if label.replace(" ", "") not in letters]
    assert len(cut) == letters.count("…") <= 2


@pytest.mark.parametrize("values", [[], [np.nan], [3, 3], [-1e308, 1e308], [1e15, 1e15 + 1], [0, 5e-324], [np.inf, 1]])
@pytest.mark.parametrize("style", ["number", "date"])
def test_odd_numbers_are_drawn_and_zoomed_without_a_fault(user, show, values, style):
    x = np.array(values, float)
    series = [Series("a", x, x, mark) for mark in ("points", "line_points")]
    widget = show(Chart("Odd", Axis("x", style=style), Axis("y"), series))
    for key in [Qt.Key.Key_Plus] * 30 + [Qt.Key.Key_Minus] * 60:
        QTest.keyClick(widget.plot, key)
    assert not widget.grab().isNull() and np.isfinite(widget.plot.frame.x).all()
    assert "a" in [text for text, _ in svg_texts(widget.exhibit)]


def saved(user, widget, name):
    export.export_to(widget, str(user.folder / name))
    user.wait()
    return user.folder / name


def test_a_png_is_16_by_10_cm_at_300_dpi_on_white_even_in_the_dark_theme(user, show):
    user.menu("View", "Theme", "Dark")
    across = Series("", np.array([0.0, 10]), np.array([5.0, 5]), colour=0)
    image = QImage(str(saved(user, show(Chart("Line", *TEN, [across])), "line.PNG")))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (1890, 1181, 300)
    assert image.pixelColor(0, 0) == image.pixelColor(1000, 100) == QColor("white")
    thickness = sum(near(image.pixelColor(1000, y), OKABE_ITO[0]) for y in range(1181))
    assert 5 <= thickness <= 7  # 2 pixels of the screen


def test_an_svg_has_real_text_and_shapes_and_only_the_plot_is_clipped(user, show):
    file = saved(user, show(replace(FIVE, scale=Axis("shade", limits=(0, 1)))), "five.svg")
    root = ElementTree.parse(file).getroot()
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(160, abs=0.2)
    assert {"<b>&", "other", "x", "y", "10", "shade"} <= {text.text for text in root.iter(f"{SVG}text")}
    assert not list(root.iter(f"{SVG}image"))
    _, *inner = (f"url(#{clip.get('id')})" for clip in root.iter(f"{SVG}clipPath"))
    clipped = [group for group in root.iter(f"{SVG}g") if group.get("clip-path") in inner]
    assert clipped and not [text for group in clipped for text in group.iter(f"{SVG}text")]
    image = QImage(605, 378, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(file)).render(painter)
    assert any(near(image.pixelColor(x, y), OKABE_ITO[1]) for x in range(400, 605) for y in range(200, 378, 2))


def test_a_pdf_is_one_page_of_the_pictures_size_with_a_font_and_no_bitmap(user, show):
    content = saved(user, show(FIVE), "five.pdf").read_bytes()
    (size,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", content)
    assert [float(points) / 72 * 2.54 for points in size] == pytest.approx([16, 10], abs=0.03)
    assert b"/FontFile" in content and b"/Subtype /Image" not in content


def test_the_numbers_are_exported_in_full_and_other_endings_are_refused(user, show):
    widget = show(Chart("One", *TEN, [dots("a,b", 0, 1, (1 / 3, 2))]))
    rows = list(csv.reader(saved(user, widget, "one.csv").read_text().splitlines()))
    assert rows == [["series", "x", "y"], ["a,b", repr(1 / 3), "2"]]
    with pytest.raises(FileError, match=r"\.png, \.svg"):
        export.export_to(widget, str(user.folder / "one.jpg"))
    saved(user, widget, "nowhere/one.png")
    assert "nowhere" in user.context.banner.text() and not list(user.folder.glob("one.[jp]*"))


def test_an_export_keeps_the_zoom_and_the_chosen_size_is_remembered(user, show):
    widget, menu = show(FIVE), QMenu()
    widget.plot.box.setRange(xRange=(4, 6), yRange=(4, 6))
    export.fill_menu(menu, widget)

    def respond(dialog):
        for box, value in zip(dialog.findChildren(QDoubleSpinBox), (12.7, 12.7, 100), strict=True):
            box.setValue(value)
        dialog.accept()

    with user.answering(respond):
        user.menu("Picture size", start=menu)
    assert (
        len(list(ElementTree.parse(saved(user, widget, "zoomed.svg")).iter(f"{SVG}circle"))) == 2
    )  # with the legend's
    user.menu("Copy", start=menu)
    assert QApplication.clipboard().image().size().toTuple() == (500, 500)
    assert user.context.settings.number("export/dpi", 300, 72, 1200) == 100
    QApplication.clipboard().clear()


@pytest.mark.parametrize("ends", [(310, 980), (0.72, 0.87), (-1, 73)])
def test_even_a_short_axis_has_two_values(ends):
    assert 2 <= len(number_ticks(Axis(""), *ends, 1)) <= 4
