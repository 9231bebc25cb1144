"""A Bayesian graph beside the table of its chosen node. Redrawn arcs become a learner for the chooser."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSizeF

from algorithms.core import KauriError, Table, wording
from algorithms.learners.bayes.network import BayesNet
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.network.canvas import NetworkCanvas
from workbench.gui.network.picture import CLASS, NetworkDrawing, NetworkMarks
from workbench.gui.theme import PAPER, paper_font
from workbench.gui.widgets.basic import button, column, label, restyle, row, split, tip
from workbench.views.bayes.graph import Arc, Graph

HINT = "Click a node for its table. Drag from one attribute to another to draw an arc. Click × to remove one."
KEYS = (
    "Up and Down choose a node. Space starts an arc, and Space on another node ends it.\n"
    "Right chooses among the node's arcs, and Delete removes one. Home shows the whole graph."
)
STALE = "This table still has the old parents. To update it, press Use these arcs, and then Start."


class NetworkWidget(ExhibitWidget):
    is_picture = True

    def __init__(self, exhibit: Graph, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.graph, self.canvas, self.table = exhibit, NetworkCanvas(exhibit), ExhibitSlot()
        self.message = label(wrap=True)
        self.message.setToolTip(tip(KEYS))
        self.reset = button(
            "Reset", lambda: self._show_arcs(exhibit.arcs), help="Go back to the arcs of the trained model"
        )
        self.use = button("Use these arcs", self._offer, help="Put a BayesNet with these arcs in the chooser")
        self._opening = self.latest()
        panes = split((self.canvas, 3), (self.table, 2))
        self.setLayout(column((panes, 1), row((self.message, 1), self.reset, self.use), gap=6))
        self.setFocusProxy(self.canvas)
        self.canvas.node_chosen.connect(self._open)
        self.canvas.arc_drawn.connect(self._add)
        self.canvas.arc_removed.connect(lambda *arc: self._show_arcs([a for a in self.canvas.arcs if a != arc]))
        self._show_arcs(exhibit.arcs)
        self.canvas.choose(next(iter(self.canvas.picture.order), CLASS))

    def restyle(self) -> None:
        self.canvas.lay_out()

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        picture, arcs = NetworkDrawing(self.graph, paper_font(), size), self.canvas.arcs
        return Drawing(picture.size, lambda painter: picture.paint(painter, PAPER, arcs, NetworkMarks()))

    def _open(self, node: int) -> None:
        def show(table: Table) -> None:
            self.table.show_exhibit(replace(table, note=STALE) if stale else table, self.scope)

        stale = any(child == node for _, child in set(self.canvas.arcs) ^ set(self.graph.arcs))
        self._opening.ask(lambda _: self.graph.node_table(node), show)

    def _add(self, parent: int, child: int) -> None:
        if parent == CLASS or (parent, child) in self.canvas.arcs:
            self._say("That arc is there already.")
            return
        arcs = [*self.canvas.arcs, (parent, child)]
        try:
            self.graph.check_arcs(arcs)
        except KauriError as error:
            self._say(str(error), "error")
        else:
            self._show_arcs(arcs)

    def _show_arcs(self, arcs: Sequence[Arc]) -> None:
        self.canvas.show_arcs(arcs)
        added, removed = set(arcs) - set(self.graph.arcs), set(self.graph.arcs) - set(arcs)
        counts = [(len(added), "drawn (dashed)"), (len(removed), "removed")]
        changes = " and ".join(f"{wording.count(count, 'arc')} {what}" for count, what in counts if count)
        self._say(f"{changes}. The model changes only when it is trained with them." if changes else HINT)
        self.reset.setEnabled(bool(changes))
        restyle(self.use, "role", "primary" if changes else "")
        if self.canvas.marks.node is not None:
            self._open(self.canvas.marks.node)

    def _offer(self) -> None:
        arcs = [(self.graph.names[parent], self.graph.names[child]) for parent, child in self.canvas.arcs]
        learner = BayesNet(structure="manual", arcs=arcs, prior_count=self.graph.prior_count)
        self.scope.context.learner_offered.emit(learner)
        self._say(f"The chooser now holds a BayesNet with {wording.count(len(arcs), 'arc')}. Press Start to train it.")

    def _say(self, text: str, role: str = "muted") -> None:
        self.message.setText(wording.shorten(text, 400))
        restyle(self.message, "role", role)
