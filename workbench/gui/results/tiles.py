"""A few large figures, each above its caption."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from workbench.gui.widgets.basic import Elided, clear, column, label, row, tip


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
        for (large, small), (figure, caption, *meaning) in zip(self._tiles, figures, strict=True):
            large.setText(figure)
            large.setToolTip(tip(meaning[0]) if any(meaning) else "")
            small.setText(caption)
