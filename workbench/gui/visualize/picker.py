"""A choice among the results, for a tab without their list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.context import Context
from workbench.gui.widgets.basic import Combo, button, caption, label, row
from workbench.state.results import Result


class ResultPicker(QWidget):
    """It follows the results that are chosen in the list, and chooses there. Without one that suits, the latest."""

    changed = Signal()

    def __init__(self, context: Context, suits: Callable[[Result], bool], several: bool = False) -> None:
        super().__init__()
        self._context, self._suits, self._several = context, suits, several
        self._offered: list[Result] = []
        self.results: list[Result] = []
        self.combo, self.overlay = Combo("Result", widest=380), button("Overlay", help="Draw other results too")
        self.overlay.setMenu(menu := QMenu(self.overlay))
        menu.aboutToShow.connect(partial(self._fill_menu, menu))
        self.setLayout(row(label("Result", "muted"), self.combo, self.overlay, gap=6))
        self.overlay.setVisible(several)
        self.combo.currentIndexChanged.connect(lambda place: context.choose([self._offered[place]]))
        context.results_changed.connect(self._follow)
        context.chosen_changed.connect(self._follow)
        context.measures_changed.connect(self._fill)
        self._follow()

    @property
    def result(self) -> Result | None:
        return self.results[0] if self.results else None

    def _follow(self) -> None:
        offered = [result for result in self._context.results if not result.is_unsupervised and self._suits(result)]
        chosen = [result for result in self._context.chosen if result in offered] or offered[-1:]
        before, self.results = self.results, chosen if self._several else chosen[:1]
        if (offered, self.results) != (self._offered, before):
            self._offered = offered
            self._fill()
            self.overlay.setEnabled(len(offered) > 1)
        if self.results != before:
            self.changed.emit()

    def _fill(self) -> None:
        self.combo.fill(map(self._text, self._offered), self._offered.index(self.result) if self.result else -1)

    def _fill_menu(self, menu: QMenu) -> None:
        menu.clear()
        for result in self._offered:
            action = menu.addAction(caption(self._text(result)), partial(self._toggle, result))
            action.setCheckable(True)
            action.setChecked(result in self.results)
            action.setEnabled(result is not self.result)
        menu.addSeparator()
        menu.addAction("&All of them", lambda: self._context.choose(list(dict.fromkeys(self.results + self._offered))))

    def _toggle(self, result: Result) -> None:
        others = [each for each in self.results if each is not result]
        self._context.choose(others if result in self.results else [*others, result])

    def _text(self, result: Result) -> str:
        return f"{result.title}  ·  {result.details()}  {self._context.judged(result).score()}".rstrip()
