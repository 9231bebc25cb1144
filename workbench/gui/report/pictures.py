"""A report's pictures, by the same code that exports them from the window."""

from PySide6.QtCore import QSizeF

from algorithms.core import Exhibit
from workbench.gui.exhibits.base import Drawing
from workbench.gui.exhibits.confusion import confusion_drawing
from workbench.gui.exhibits.picture_formats import PIXELS_PER_INCH
from workbench.gui.tree.paper import SMALLEST_EM, on_paper
from workbench.gui.tree.scene import Fonts, Scene
from workbench.state.report.markup import WIDTH
from workbench.state.tree_folding import Folding
from workbench.state.tree_layout import opening
from workbench.views.base.charts import Chart
from workbench.views.results.confusion import Confusion
from workbench.views.trees.picture import TreePicture

CHART_HEIGHT, TREE_HEIGHT = 290, 520
LEGEND_HEIGHT = 50


def drawing_of(exhibit: Exhibit) -> Drawing:
    if isinstance(exhibit, TreePicture):
        return _tree(exhibit)
    if isinstance(exhibit, Confusion):
        return confusion_drawing(exhibit, QSizeF(WIDTH, min(70 + 40 * len(exhibit.classes), TREE_HEIGHT)))
    assert isinstance(exhibit, Chart)
    from workbench.gui.charts.chart import chart_drawing

    return chart_drawing(exhibit, QSizeF(WIDTH, CHART_HEIGHT))


def _tree(picture: TreePicture) -> Drawing:
    """As much of it as stays legible on a page."""
    fonts = Fonts(PIXELS_PER_INCH)
    cards, shrink = fonts.cards(picture, False), SMALLEST_EM / fonts.em
    layout = opening(Folding.of(picture.tree), cards.measure, (WIDTH / shrink, TREE_HEIGHT / shrink))
    width, height = layout.size
    size = QSizeF(WIDTH, min(height * min(WIDTH / width, 1), TREE_HEIGHT) + LEGEND_HEIGHT)
    return on_paper(Scene(cards, layout, fonts), size)
