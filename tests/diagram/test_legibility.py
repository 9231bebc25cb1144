"""Text is measured as Qt draws it, and not by the diagram's own ruler."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QTransform

from algorithms import C45
from tests.diagram.shapes import bushy, c45, more, overlaps
from tests.support import quiet, table
from workbench.gui.exhibits import export
from workbench.gui.exhibits.picture_formats import as_svg
from workbench.gui.tree.painting import rectangle
from workbench.state.tree_cards import Ruler

PAGE = QSizeF(605, 378)  # 16 by 10 cm
SVG = "{http://www.w3.org/2000/svg}"
samples = pytest.mark.parametrize("name", ["soybean", "credit-g"])


def extent(font, x, y, text, transform):
    metrics = QFontMetricsF(font)
    area = QRectF(x, y - metrics.capHeight() - 1, metrics.horizontalAdvance(text), font.pixelSize() + 1)
    return transform.mapRect(area).adjusted(0.05, 0, -0.05, 0).getCoords()  # an SVG file rounds its positions


def texts_on_screen(canvas, monkeypatch):
    drawn, draw = [], QPainter.drawText

    def record(painter, point, text):
        drawn.append((text, extent(painter.font(), point.x(), point.y(), text, painter.transform())))
        draw(painter, point, text)

    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawText", record)
        canvas.grab()
    return drawn


def texts_in_svg(svg):
    texts = []
    for group in ElementTree.fromstring(svg).iter(f"{SVG}g"):
        for text in group.findall(f"{SVG}text"):
            font = QFont(text.get("font-family").partition(",")[0].strip("'"))
            font.setPixelSize(int(text.get("font-size")))
            font.setWeight(QFont.Weight(int(text.get("font-weight"))))
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            transform = QTransform(*map(float, group.get("transform")[len("matrix(") : -1].split(",")))
            texts.append((text.text, extent(font, float(text.get("x")), float(text.get("y")), text.text, transform)))
    return texts


def assert_apart(texts, layout, canvas=None):
    areas = [area for _, area in texts]
    assert len(texts) >= 3 * len(layout.boxes) - 1
    assert [(texts[a][0], texts[b][0]) for a, b in overlaps(areas)] == []
    if canvas:  # and no text crosses the border of a box
        frames = [canvas.to_screen(rectangle(frame)) for frame in layout.frames]
        for text, box in overlaps(areas, [frame.getCoords() for frame in frames]):
            left, top, right, bottom = areas[text]
            assert frames[box].contains(QRectF(left, top, right - left, bottom - top)), texts[text][0]


@samples
@pytest.mark.parametrize("form", ["Top down", "Left to right"])
def test_no_labels_overlap_folded_or_fully_open_on_screen_or_in_svg(name, form, show, settle, monkeypatch):
    widget = show(name)
    canvas = widget.canvas
    widget.toolbar.form.setCurrentText(form)
    assert any(box.kind == "fold" for box in canvas.scene.layout.boxes)
    assert_apart(texts_on_screen(canvas, monkeypatch), canvas.scene.layout, canvas)
    assert_apart(texts_in_svg(as_svg(widget.drawing(PAGE, "As shown"))), canvas.scene.layout)
    whole = texts_in_svg(as_svg(widget.drawing(PAGE, "Whole tree")))
    more(widget, "Unfold everything")
    settle()
    assert len(canvas.scene.layout.places) == len(c45(name).tree)
    assert_apart(whole, canvas.scene.layout)
    canvas.resize(canvas.extent.toSize())
    canvas.centre_on(canvas.whole.center())
    assert_apart(texts_on_screen(canvas, monkeypatch), canvas.scene.layout, canvas)


@pytest.mark.parametrize("name", ["soybean", "credit-g", "labor", "vote", "titanic", "diabetes"])
def test_the_root_and_all_its_children_are_readable_on_opening(name, show):
    canvas = show(name).canvas
    layout = canvas.scene.layout
    assert canvas.in_view.contains(canvas.whole) and canvas.minimap.isHidden()
    assert all(layout.boxes[layout.places[child]].kind != "rest" for child in c45(name).tree.children(0))
    assert canvas.zoom * canvas.scene.fonts.plain.pixelSize() * 72 / canvas.logicalDpiY() >= 9


def test_odd_names_stay_text_and_stay_apart(show, monkeypatch):
    labels = ["<b>&amp;</b>", "W" * 300, "two\nlines", "决策树" * 9, "a, b, c", " "]
    data = table(**{"<i>name</i> " * 20: labels * 4, "y": ["<u>", "x" * 99, "z"] * 8})
    widget = show(model=C45().fit(data, quiet()))
    widget.toolbar.form.setCurrentText("Top down")
    for _ in ("plain", "detailed"):
        texts = texts_in_svg(as_svg(widget.drawing(PAGE, "Whole tree")))
        assert {"<b>&amp;</b>", "<u>"} <= {text for text, _ in texts}
        assert overlaps([area for _, area in texts]) == []
        more(widget, "Detailed")


def test_lines_break_evenly_and_between_the_items_of_a_list():
    ruler = Ruler({}, 1.0)
    assert ruler.lines("wage-increase-first-year", 20, 3) == ["wage-increase-", "first-year"]
    assert ruler.lines("new car, used car, radio/tv", 15, 3) == ["new car,", "used car,", "radio/tv"]
    assert ruler.lines("abcdefghijklmnopqrstuvwxyz", 8, 3) == ["abcdef…xyz"]


def test_a_small_tree_takes_the_chosen_size_and_a_large_one_the_size_it_needs(show):
    assert show("tennis").drawing(PAGE, "Whole tree").size == PAGE
    widget = show("credit-g")
    drawing = widget.drawing(PAGE, "Whole tree")
    heights = [area[3] - area[1] for _, area in texts_in_svg(as_svg(drawing))]
    assert drawing.size.width() > PAGE.width() and min(heights) >= 7 * 96 / 72
    assert show(model=bushy(2000)).drawing(PAGE, "Whole tree").size.width() <= 200 * 96


def test_files_are_written_in_every_format(show, settle, tmp_path):
    widget = show("iris")
    for ending in ("png", "svg", "pdf", "csv"):
        export.export_to(widget, str(tmp_path / f"tree.{ending}"), "Whole tree")
    settle()
    image = QImage(str(tmp_path / "tree.png"))
    assert (image.width(), image.height(), image.pixelColor(1, 1).name()) == (1890, 1181, "#ffffff")
    assert ">Iris-setosa</text>" in (tmp_path / "tree.svg").read_text("utf-8")
    assert re.match(rb"%PDF.*/Type /Font", (tmp_path / "tree.pdf").read_bytes(), re.DOTALL)
    assert len((tmp_path / "tree.csv").read_text("utf-8").splitlines()) == 1 + len(c45("iris").tree)
