"""A few large figures, each above its caption."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from workbench.gui.widgets.basic import Elided, clear, column, label, row, tip
from workbench.views.base.glossary import meaning_of


class Tiles(QFrame):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._row = row(gap=30)
        self._tiles: list[tuple[QLabel, QLabel]] = []
        self.setProperty("role", "card")
        layout = row(self._row, None, *buttons)
        layout.setContentsMargins(14, 7, 14, 8)
        self.setLayout(layout)

    def show_figures(self, figures: Sequence[tuple[str, ...]]) -> None:
        """Each is a figure and its caption, and perhaps what it means."""
        if len(figures) != len(self._tiles):
            clear(self._row)
            self._tiles = [(label(role="figure"), Elided(role="muted")) for _ in figures]
            for tile in self._tiles:
                self._row.addLayout(column(*tile, gap=0))
        for (large, small), (figure, caption, *given) in zip(self._tiles, figures, strict=True):
            meaning = "".join(given) or meaning_of(caption)
            large.setText(figure)
            large.setToolTip(tip(meaning))
            small.setText(caption)
            small.setToolTip(tip(f"{caption}\n{meaning}".strip()))
