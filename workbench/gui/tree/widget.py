"""A tree's picture with its controls, linked to the selected rows and to the working."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSizeF, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from algorithms.core import Exhibit, Explanation, Floats, KauriError, Run
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.jobs import Latest, message_of
from workbench.gui.tree.canvas import TreeCanvas
from workbench.gui.tree.legend import TreeLegend
from workbench.gui.tree.outline import Outline
from workbench.gui.tree.paper import on_paper
from workbench.gui.tree.toolbar import OUTLINE, SIDEWAYS, Toolbar
from workbench.gui.tree.working import WorkingPane
from workbench.gui.widgets.basic import boxed, column, split
from workbench.state.tree_layout import lay_out
from workbench.views.trees.picture import TreePicture

MOST_NODES_EXPORTED = 20_000


class TreeWidget(ExhibitWidget):
    variants = ("As shown", "Whole tree")
    is_picture = True

    def __init__(self, exhibit: TreePicture, scope: Scope) -> None:
        super().__init__(exhibit, scope.narrowed(exhibit.training))
        self._plain = exhibit  # without the pruned parts
        self._found: list[int] = []
        self._at = 0  # among those found
        self._own_selection, self._stale_selection = False, True
        self._finding, self._tallying = self.latest(), self.latest()
        self._regrowing = Latest(self, scope.context.jobs, lambda error: self.toolbar.status.setText(message_of(error)))
        self.toolbar, self.canvas = Toolbar(), TreeCanvas(exhibit, self.latest(), self.logicalDpiY())
        self.outline, self.legend = Outline(), TreeLegend(self.canvas.scene)
        self.working = WorkingPane(scope, self._close_working)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(self.outline)
        self._splitter = split(
            (boxed(column(self.toolbar, (self._pages, 1), self.legend, gap=4)), 11), (self.working, 9)
        )
        self.working.hide()
        self.setLayout(column(self._splitter))
        self.setFocusProxy(self.canvas)
        # A pane that opened under the first click of a double click would take the second.
        self._after_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._after_click.timeout.connect(self._show_working)
        self._connect()
        self._fill_menu()

    def _connect(self) -> None:
        self.scope.context.selection_changed.connect(self._follow_selection)
        self.canvas.arranged.connect(self._arranged)
        self.canvas.picked.connect(self._picked)
        self.canvas.toggled.connect(self._after_click.stop)
        self.outline.picked.connect(self._picked_in_outline)
        self.outline.folded.connect(self._folded_in_outline)
        self.toolbar.form.currentIndexChanged.connect(self._set_form)
        self.toolbar.levels.valueChanged.connect(self._set_levels)
        self.toolbar.search.textChanged.connect(self._find)
        self.toolbar.search.stepped.connect(self._step)

    def _fill_menu(self) -> None:
        canvas, menu, switch = self.canvas, self.toolbar.menu, self.toolbar.add_switch
        menu.addAction("Unfold everything\t*", lambda: canvas.refold(canvas.folding.unfold_below(0)))
        menu.addAction("Fold to fit", canvas.open_to_fit)
        menu.addAction("Zoom to fit\tHome", canvas.fit)
        menu.addAction("Actual size\t0", lambda: canvas.zoom_by(1 / canvas.zoom))
        menu.addSeparator()
        self._pruned = switch("Pruned and raised parts", False, self._show_pruned)
        switch("Detailed boxes", False, lambda on: canvas.restyle(detailed=on))
        switch("Merge empty leaves", True, canvas.merge_empty)
        switch("Minimap", True, canvas.minimap.want)
        menu.addSeparator()
        self._with_working = switch("Calculation for the selected node", True, lambda _: self._show_working())
        switch("Calculation below the tree", False, self._move_working)

    # What the window asks of every exhibit.

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        if not isinstance(exhibit, TreePicture):
            return False
        self.scope = self.scope.narrowed(exhibit.training)
        if exhibit.final is not self._plain.final:
            self._regrowing.cancel()
            self._pruned.setChecked(False)
            self._plain = exhibit
            self._show(exhibit)
        return True

    def show_explanation(self, explanation: Explanation | None) -> None:
        nodes = {} if explanation is None or self._own_selection else explanation.nodes
        if nodes != self._plain.path:
            self._plain, self.exhibit = self._plain.with_path(nodes), self.canvas.picture.with_path(nodes)
            self.canvas.show_picture(self.exhibit)

    def start_find(self) -> bool:
        self.toolbar.search.setFocus()
        self.toolbar.search.selectAll()
        return True

    def restyle(self) -> None:
        self.canvas.restyle()

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        scene = self.canvas.scene
        if variant == "Whole tree":
            if len(scene.picture.tree) > MOST_NODES_EXPORTED:
                raise KauriError(f"A picture holds at most {MOST_NODES_EXPORTED:,} nodes. Export the tree as shown.")
            whole = scene.layout.folding.unfold_below(0)
            scene = replace(scene, layout=lay_out(whole, scene.cards.measure, scene.layout.sideways))
        return on_paper(scene, size)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale_selection:
            self._tally()

    # The picture.

    def _show(self, picture: TreePicture) -> None:
        self.exhibit, self._found = picture, []
        self.canvas.show_picture(picture)
        self._show_working()
        self._find()
        self._tally()

    def _show_pruned(self, wanted: bool) -> None:
        def show(grown: TreePicture) -> None:
            self._pruned.setChecked(True)
            self._show(grown.with_path(self._plain.path))

        self._regrowing.cancel()
        if wanted:
            self._pruned.setChecked(False)
            self.toolbar.status.setText("Growing the tree again…")
            self._regrowing.ask(self._plain.before_pruning, show)
        else:
            self._show(self._plain)

    def _arranged(self) -> None:
        canvas, layout = self.canvas, self.canvas.scene.layout
        height = layout.folding.height
        whole = min((box.depth for box in layout.boxes if box.kind == "fold"), default=height)
        self.toolbar.levels.show_levels(whole, layout.boxes[-1].depth, height, canvas.fitted)
        self.legend.show_scene(canvas.scene)
        if self.toolbar.form.currentIndex() != OUTLINE:
            self.toolbar.form.setCurrentIndex(int(layout.sideways))
        self._update_outline()

    def _set_form(self, form: int) -> None:
        page = self.outline if form == OUTLINE else self.canvas
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(page)
        if form == OUTLINE:
            self._update_outline()
        else:
            self.canvas.turn(form == SIDEWAYS)

    def _set_levels(self, levels: int) -> None:
        if levels:
            self.canvas.refold(self.canvas.folding.to_depth(levels))
        else:
            self.canvas.open_to_fit()

    def _update_outline(self) -> None:
        if self._pages.currentWidget() is self.outline:
            self.outline.follow(self.canvas.scene, next(iter(self.canvas.chosen), None))

    def _folded_in_outline(self, node: int, closed: bool) -> None:
        folding = self.canvas.folding.reveal([node])
        self.canvas.refold(folding.fold(node) if closed else folding.unfold(node), node)

    # Finding.

    def _find(self) -> None:
        self._finding.ask(partial(self.canvas.picture.find, self.toolbar.search.text()), self._show_found)

    def _show_found(self, nodes: list[int]) -> None:
        self._found, self._at = nodes, 0
        self.canvas.show_found(nodes)
        self.toolbar.status.setText("No match" if self.toolbar.search.text().strip() else "")
        self._step(0)

    def _step(self, step: int) -> None:
        if self._found:
            self._at = (self._at + step) % len(self._found)
            self.toolbar.status.setText(f"{self._at + 1:,} of {len(self._found):,}")
            self.canvas.choose([self._found[self._at]])
            self.canvas.reveal(self._found[self._at])
            self._update_outline()
            if not self.working.isHidden():
                self._picked(False)

    # The selection and the working.

    def _picked_in_outline(self, node: int) -> None:
        self.canvas.choose([node])
        self._picked(bool(QApplication.mouseButtons()))

    def _picked(self, clicked: bool) -> None:
        nodes = self.canvas.chosen
        self.select_picked([partial(self.canvas.picture.holds, nodes)] if nodes else [])
        if clicked and self.working.isHidden():
            self._after_click.start()
        else:
            self._show_working()

    def _show_working(self) -> None:
        self._after_click.stop()
        self._update_outline()
        canvas, was_hidden = self.canvas, self.working.isHidden()
        wanted = bool(canvas.chosen) and self._with_working.isChecked()
        self.working.setVisible(wanted)
        if not wanted:
            self.working.stop()
            return
        if was_hidden:
            self._splitter.setSizes([1100, 900])
        node = canvas.chosen[0]
        if canvas.scene.layout.boxes[canvas.current or 0].kind == "rest" and len(canvas.chosen) > 1:
            node = int(canvas.picture.tree.parent[node])
        self.working.show_node(canvas.picture, node, self.scope)

    def _close_working(self) -> None:
        self.setFocus()
        self.canvas.pick([])

    def _move_working(self, below: bool) -> None:
        self._splitter.setOrientation(Qt.Orientation.Vertical if below else Qt.Orientation.Horizontal)
        self.working.parts.setOrientation(Qt.Orientation.Horizontal if below else Qt.Orientation.Vertical)
        self._splitter.setSizes([1000, 1000])

    def _follow_selection(self, by: QObject | None) -> None:
        """Rows picked in the working belong to the selected node, which therefore stays."""
        self._own_selection = by is self or (isinstance(by, QWidget) and self.working.isAncestorOf(by))
        self._stale_selection = True
        if not self._own_selection and self.canvas.chosen:
            self.canvas.choose(())
            self._show_working()
        if self.isVisible():
            self._tally()

    def _tally(self) -> None:
        """Follow the rows that another view has selected down the tree."""
        selection, rows, picture = self.selection, self.scope.rows, self.canvas.picture
        self._stale_selection = False
        if selection is None or rows is None or self._own_selection:
            self._tallying.cancel()
            self.canvas.show_selected(None)
            return

        def arriving(run: Run) -> Floats:
            data = rows(run)
            return picture.arriving(data.take(selection.holds(data.row_numbers)), run)

        self._tallying.ask(arriving, self.canvas.show_selected)
