"""A diagram for export, with its legend."""

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter

from workbench.gui.exhibits.base import Drawing
from workbench.gui.theme import PAPER
from workbench.gui.tree import legend
from workbench.gui.tree.painting import TreePainter
from workbench.gui.tree.scene import Scene, TreeMarks
from workbench.state.tree_layout import MARGIN

SMALLEST_EM, LARGEST_EM = 7 * 96 / 72, 11 * 96 / 72  # 7 and 11 points
LONGEST_SIDE = 19_000  # just under 200 inches, the largest page that PDF readers open
NARROWEST_LEGEND = 36  # in ems


def on_paper(scene: Scene, wanted: QSizeF) -> Drawing:
    """At the wanted size if the text is then legible; otherwise just large enough."""
    (tree_width, tree_height), em = scene.layout.size, scene.fonts.em
    width = max(tree_width, NARROWEST_LEGEND * em)
    key, pitch = legend.lines(scene, width - 2 * MARGIN), scene.cards.line + 2
    height = tree_height + len(key) * pitch + 2 * MARGIN
    scale, size = min(wanted.width() / width, wanted.height() / height, LARGEST_EM / em), wanted
    if scale < SMALLEST_EM / em:
        scale = min(SMALLEST_EM / em, LONGEST_SIDE / max(width, height))
        size = QSizeF(width * scale, height * scale).expandedTo(QSizeF(4, 4))

    def paint(painter: QPainter) -> None:
        painter.translate((size.width() - width * scale) / 2, (size.height() - height * scale) / 2)
        painter.scale(scale, scale)
        for place, line in enumerate(key):
            legend.paint_line(painter, scene, PAPER, line, QPointF(MARGIN, tree_height + MARGIN + place * pitch))
        painter.translate((width - tree_width) / 2, 0)
        TreePainter(painter, scene, PAPER, TreeMarks()).paint((0, 0, tree_width, tree_height))

    return Drawing(size, paint)
