"""A viewport whose tree folds and unfolds, and keeps its place while it does."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QResizeEvent

from algorithms.core import Floats, Run
from workbench.gui.jobs import Latest
from workbench.gui.tree.painting import rectangle
from workbench.gui.tree.scene import Fonts, Scene, TreeMarks
from workbench.gui.tree.viewport import Viewport
from workbench.state.tree_folding import Folding
from workbench.state.tree_layout import MARGIN, by_box, lay_out, opening
from workbench.views.trees.picture import TreePicture

MOST_NODES_AT_ONCE = 250  # a larger layout is left to a job
Then = Callable[[], object]


class Diagram(Viewport):
    """The attributes say what is wanted; `scene` is what is on show, and may follow a moment later."""

    arranged = Signal()

    def __init__(self, picture: TreePicture, laying: Latest, dots_per_inch: float) -> None:
        self._fonts = Fonts(dots_per_inch)
        self._cards, self.folding = self._fonts.cards(picture, False), Folding.of(picture.tree)
        super().__init__(Scene(self._cards, lay_out(self.folding, self._cards.measure), self._fonts))
        self.sideways: bool | None = None  # None leaves it to the room
        self.fitted = True  # the room decides what is folded
        self.chosen: Sequence[int] = ()
        self._found: Collection[int] = ()
        self._selected_weight: Floats | None = None
        self._laying, self._still = laying, True
        self.moved.connect(self._user_moved)

    @property
    def picture(self) -> TreePicture:
        return self._cards.picture

    @property
    def current(self) -> int | None:
        """The place of the first chosen node's box."""
        return self.scene.layout.place_of(self.chosen[0]) if self.chosen else None

    def slot(self, place: int) -> QRectF:
        return rectangle(self.scene.layout.slots[place]).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)

    # What is drawn.

    def show_picture(self, picture: TreePicture) -> None:
        """The same tree keeps its folds."""
        other, self._cards = picture.tree is not self.picture.tree, self._fonts.cards(picture, self._cards.detailed)
        if other:
            self.folding = replace(Folding.of(picture.tree), merge_empty=self.folding.merge_empty)
            self.chosen, self._found, self._selected_weight, self.fitted = (), (), None, True
        self._refresh()

    def restyle(self, *, detailed: bool | None = None) -> None:
        self._fonts = Fonts(self.logicalDpiY())
        self._cards = self._fonts.cards(self.picture, self._cards.detailed if detailed is None else detailed)
        self._refresh()

    def turn(self, sideways: bool) -> None:
        if sideways != self.scene.layout.sideways:
            self.sideways = sideways
            if self.fitted and not self.chosen:
                self.open_to_fit()
            else:
                self._arrange(self.folding, self._to_choice)

    def merge_empty(self, merged: bool) -> None:
        self.folding = replace(self.folding, merge_empty=merged)
        self._refresh()

    def choose(self, nodes: Sequence[int]) -> None:
        self.chosen = nodes
        self.mark(replace(self.marks, chosen=self._places(nodes)))

    def show_found(self, nodes: Collection[int]) -> None:
        self._found = nodes
        layout = self.scene.layout
        hidden = {
            node for node in nodes if node not in layout.places or layout.boxes[layout.places[node]].kind == "rest"
        }
        self.mark(replace(self.marks, found=self._places({*nodes} - hidden), hiding=self._places(hidden)))

    def show_selected(self, weight: Floats | None) -> None:
        """By node, how much of another view's selection arrives."""
        self._selected_weight = weight
        self.mark(
            replace(self.marks, selected_weight=None if weight is None else by_box(self.scene.layout.boxes, weight))
        )

    # Folding.

    def open_to_fit(self) -> None:
        room, path = (self.width() - 2, self.height() - 2), self.picture.path
        layout = opening(self.folding, self._cards.measure, room, self.sideways)
        self.folding, self.fitted, self._still = layout.folding, True, True
        self._laying.cancel()
        self._show(Scene(self._cards, layout, self._fonts))
        self.centre_on(self.whole.center(), 1.0)
        self.bring_into_view(self.slot(0))
        if path:  # which is easier to follow with everything else folded, if it needs more room than there is
            folding = self.folding if self.folding.shown[list(path)].all() else self.folding.to_depth(0)
            self._arrange(folding.reveal(path), self._to_path)

    def refold(self, folding: Folding, about: int = 0, then: Then | None = None, fitted: bool = False) -> None:
        """The box of the node `about` stays where it is, unless moving shows more of what was asked for."""
        self.fitted = fitted
        before = self.to_screen(self._frame(about)).center()

        def settle() -> None:
            self.look(self.offset + before - self.to_screen(self._frame(about)).center())
            self._show_family(self.scene.layout.place_of(about))
            if then:
                then()

        self._arrange(folding, settle)

    def toggle(self, place: int, then: Then | None = None) -> None:
        box = self.scene.layout.boxes[place]
        if box.kind == "test":
            self.refold(self.folding.fold(box.node), box.node, then)
        elif box.kind == "fold":
            self.refold(self.folding.unfold(box.node), box.node, then)
        elif box.kind == "rest":
            self.refold(self.folding.unfold(int(self.picture.tree.parent[box.node])), box.node, then)

    def reveal(self, node: int) -> None:
        """Unfold the way to the node and put it in the middle, at a size that can be read."""

        def centre() -> None:
            slot = self.slot(self.scene.layout.place_of(node))
            if self.zoom < 1 or not self.in_view.contains(slot):
                self.centre_on(slot.center(), max(self.zoom, 1))
                self.bring_into_view(self.whole, slot)
                self.moved.emit()

        place = self.scene.layout.places.get(node)
        if place is not None and self.scene.layout.boxes[place].kind != "rest":
            centre()
        else:
            self.refold(self.folding.reveal([node]), then=centre)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.fitted and self._still and not self.chosen:
            self.open_to_fit()
        elif (size := self.to_screen(self.whole).size()).boundedTo(self.size().toSizeF()) == size:
            self.centre_on(self.whole.center())
        elif self.current is not None:
            self._show_family(self.current)
        else:
            self.look(self.offset)

    def _refresh(self) -> None:
        if self.fitted and (self.picture.path or not self.chosen):
            self.open_to_fit()
            return
        path = self.picture.path
        self.refold(self.folding.reveal(path), next(iter(self.chosen), 0), self._to_path if path else None, self.fitted)

    def _arrange(self, folding: Folding, then: Then) -> None:
        self.folding, cards, fonts = folding, self._cards, self._fonts
        sideways = self.scene.layout.sideways if self.sideways is None else self.sideways

        def work(run: Run) -> Scene:
            return Scene(cards, lay_out(folding, cards.measure, sideways, run), fonts)

        def done(scene: Scene) -> None:
            self._show(scene)
            then()

        if np.count_nonzero(folding.shown) > MOST_NODES_AT_ONCE:
            self._laying.ask(work, done)
        else:
            self._laying.cancel()
            done(work(Run()))

    def _show(self, scene: Scene) -> None:
        self.scene, self.marks = scene, TreeMarks()
        self.choose(self.chosen)
        self.show_found(self._found)
        self.show_selected(self._selected_weight)
        self.arranged.emit()

    def _to_choice(self) -> None:
        self.centre_on(self.slot(self.current or 0).center())
        self._show_family(self.current or 0)

    def _show_family(self, place: int) -> None:
        """The whole tree if it fits, or else the box with its branches, or at least the box."""
        family = [child for child, box in enumerate(self.scene.layout.boxes) if box.parent == place]
        self.bring_into_view(self.whole, self._around([place, *family]), self.slot(place))

    def _to_path(self) -> None:
        lit = self.scene.lit
        end = max(lit, key=lambda place: (self.scene.layout.boxes[place].kind != "test", lit[place]))
        self.centre_on(self._around(list(lit)).center())
        self.bring_into_view(self.whole, self._around(list(lit)), self.slot(end))

    def _around(self, places: list[int]) -> QRectF:
        slots = self.scene.layout.slots[places]
        return rectangle(np.append(slots[:, :2].min(axis=0) - MARGIN, slots[:, 2:].max(axis=0) + MARGIN))

    def _frame(self, node: int) -> QRectF:
        return rectangle(self.scene.layout.frames[self.scene.layout.place_of(node)])

    def _places(self, nodes: Collection[int]) -> frozenset[int]:
        return frozenset(self.scene.layout.owners[list(nodes)].tolist())

    def _user_moved(self) -> None:
        self._still = False
