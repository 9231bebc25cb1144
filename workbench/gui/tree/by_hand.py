"""Grow a tree by hand. The chooser's notation is the only record of it, so typing and clicking stay in step."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from algorithms import HandTree
from algorithms.core import KauriError, Run
from algorithms.learners.trees.by_hand.building import BuiltTree
from algorithms.learners.trees.by_hand.writing import FINISHERS, Action, Path
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import TARGET_NEEDED, Context
from workbench.gui.jobs import Latest, message_of
from workbench.gui.theme import theme
from workbench.gui.tree.canvas import TreeCanvas
from workbench.gui.tree.legend import TreeLegend
from workbench.gui.tree.split_pane import SplitPane
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Elided, boxed, button, column, row, split
from workbench.views.trees.by_hand import progress_text
from workbench.views.trees.picture import TreePicture

HINT = "Click a node, choose its split on the right, and press Split. Press Start to test the tree."
EDITS = SPLIT, PRUNE, FINISH, CLEAR = "Split the node", "Prune the branch", "Finish the branch", "Start a new tree"


class HandTreeEditor(QWidget):
    def __init__(self, context: Context, chooser: Chooser) -> None:
        super().__init__(accessibleName="Grow a tree by hand")
        self._context, self._chooser = context, chooser
        self.built: BuiltTree | None = None  # None while the next tree is being made
        self.canvas: TreeCanvas | None = None
        self._path: Path = ()  # of the selected node, which stays selected from tree to tree
        self._moves_on = False  # after a split, to the first new leaf that is still mixed
        self._building = Latest(self, context.jobs, lambda error: self._refuse(message_of(error)))
        self.problem, self.progress, self.pane = Banner(closable=False), Elided(), SplitPane(context)
        self.undo_button = button("Undo", context.step_back, icon="undo", help="Undo the last change (Ctrl+Z)")
        self.prune_button = button("Prune", partial(self._edit, PRUNE, None), help="Make the selected node a leaf")
        self.finish_button = button("Finish with", icon="down", help="Let a learner grow the branch below this node")
        self._finishers = QMenu(self.finish_button)
        self.finish_button.setMenu(self._finishers)
        self._picture = column(gap=4)
        tools = row(self.undo_button, self.prune_button, self.finish_button, 6, (self.progress, 1), gap=6)
        left = boxed(column(tools, (boxed(self._picture), 1), Elided(HINT, "muted"), gap=4))
        self._body = split((left, 2), (self.pane, 1))
        self._body.setSizes([2000, 1100])
        self.setLayout(column(self.problem, (self._body, 1), gap=6))
        self.pane.chosen.connect(partial(self._edit, SPLIT))
        # Queued, since the chooser takes its value after its text.
        chooser.edit.textChanged.connect(self._rebuild, Qt.ConnectionType.QueuedConnection)
        context.document_changed.connect(self._rebuild)
        context.testing_changed.connect(self._rebuild)
        context.undo.undoTextChanged.connect(self._offer_undo)
        self._offer_undo(context.undo.undoText())

    @property
    def node(self) -> int:
        """The selected one, or else the nearest above it that this tree still has."""
        assert self.built is not None
        nodes = {path: node for node, path in enumerate(self.built.paths)}
        return next(nodes[self._path[:end]] for end in range(len(self._path), -1, -1) if self._path[:end] in nodes)

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild()

    def _offer_undo(self, last_change: str) -> None:
        """This button never reaches past the tree, to the edits of the data."""
        self.undo_button.setEnabled(last_change in EDITS)

    def _rebuild(self) -> None:
        if not self.isVisible():
            return
        learner, document, seed = self._chooser.value, self._context.document, self._context.testing.seed
        self._building.cancel()
        self.built = None
        self.pane.wait()
        self.prune_button.setEnabled(False)
        self.finish_button.setEnabled(False)
        if document is None:
            self._refuse("Open a data file first (File > Open data).")
        elif not document.shown.schema.has_target:
            self._refuse(TARGET_NEEDED)
        elif isinstance(learner, HandTree):

            def build(run: Run) -> BuiltTree:
                return learner.built(document.shown, run.part(seed=seed, quiet=True))

            self._building.ask(build, self._show)

    def _refuse(self, message: str) -> None:
        has_splits = isinstance(self._chooser.value, HandTree) and bool(self._chooser.value.splits)
        self.problem.say(message, "problem", {CLEAR: partial(self._put, CLEAR, HandTree())} if has_splits else {})
        self._body.setEnabled(False)

    def _show(self, built: BuiltTree) -> None:
        self.built, picture = built, TreePicture(built.model.title, built.model)
        self.problem.hide()
        self._body.setEnabled(True)
        self.progress.setText(progress_text(built))
        self._finishers.clear()
        for name, kind in FINISHERS.items():
            if built.model.schema.task in kind().tasks():
                self._finishers.addAction(name, partial(self._edit, FINISH, kind()))
        if self.canvas is None:
            self.canvas = self._make_canvas(picture)
        self.canvas.show_picture(picture)
        node = self.node
        if self._moves_on:
            impurity = built.model.impurity()
            node = next((child for child in built.model.tree.children(node) if impurity[child] > 0), node)
            self._moves_on = False
        self.canvas.choose([node])
        self.canvas.reveal(node)
        self._follow_choice()

    def _make_canvas(self, picture: TreePicture) -> TreeCanvas:
        laying = Latest(self, self._context.jobs, self.problem.fail)
        canvas = TreeCanvas(picture, laying, self.logicalDpiY())
        legend = TreeLegend(canvas.scene)
        canvas.arranged.connect(lambda: legend.show_scene(canvas.scene))
        canvas.picked.connect(self._follow_choice)
        theme().changed.connect(canvas.restyle)
        self._picture.addWidget(canvas, 1)
        self._picture.addWidget(legend)
        return canvas

    def _follow_choice(self) -> None:
        built, canvas = self.built, self.canvas
        if built is None or canvas is None:
            return
        if canvas.chosen:
            self._path = built.paths[canvas.chosen[0]]
        node = self.node
        canvas.choose([node])  # the buttons act on one node, so exactly one stays marked
        self.prune_button.setEnabled(built.questions[node] is not None or node in built.finishers)
        self.finish_button.setEnabled(bool(built.model.impurity()[node] > 0))
        self.pane.show_node(built, node, canvas.picture.rule(node))

    def _edit(self, title: str, action: Action | None) -> None:
        if self.built is None:
            return
        try:
            edited = HandTree.following(self.built.edited(self.node, action))
        except KauriError as error:
            self.problem.fail(error)
            return
        if edited != self._chooser.value:
            self._moves_on = title == SPLIT
            self._put(title, edited)

    def _put(self, title: str, learner: HandTree) -> None:
        before, path = self._chooser.edit.text(), self._path

        def show(text: str) -> None:
            self._path = path
            self._chooser.set_text(text)
            self._context.unsaved = True

        if self.canvas:
            self.canvas.setFocus()  # in a line of text, Ctrl+Z would undo the typing
        self._context.undoably(title, partial(show, learner.notation()), partial(show, before))
