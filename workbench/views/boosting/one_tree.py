"""One of the boosted trees, in the usual diagram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Attribute, Exhibit, Floats, Note, wording
from algorithms.core.schema import distinct_names
from algorithms.learners.trees.structure.any_tree import AnyTree
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from workbench.views.base.viewer import Viewer
from workbench.views.boosting.scores import ShownScore
from workbench.views.trees.picture import TreePicture


@dataclass(frozen=True, eq=False)
class _TreeOfAdditions(AnyTree):
    """Made only to be drawn."""

    additions: Floats  # by node

    @property
    def answers(self) -> Floats:
        return self.additions[:, None]

    def answer_text(self, node: int) -> str:
        return wording.number(self.additions[node])


class _PictureOfAdditions(TreePicture):
    def working(self, node: int, viewer: Viewer) -> Sequence[Exhibit]:
        addition = f"{self.mean(node)} to each row" if self.is_leaf(node) else f"{self.mean(node)} on average"
        return [Note("Node", f"{self.rule(node)}: {self.rows([node])}.\nHere the tree adds {addition}.")]


def one_tree_view(model: BoostedTrees, viewer: Viewer) -> list[Exhibit]:
    if not len(model.stack):
        return [Note("One tree", model.describe())]
    number = viewer.step("Tree", 1, len(model.stack), 1) - 1
    score = ShownScore.chosen(model, viewer)
    tree, values = model.tree(number)
    attributes = list(model.schema.attributes)
    attributes[model.schema.require_target()] = Attribute(distinct_names([*model.schema.names, "addition"])[-1])
    schema, title = replace(model.schema, attributes=tuple(attributes)), f"Tree {number + 1:,}"
    drawn = _TreeOfAdditions(schema, tree, title, score.unit * values[:, score.output])
    note = (
        f"{_place_of(model, number)} A leaf shows what this tree adds to the {score.name}. The prediction is the sum "
        f"over {wording.count(len(model.stack), 'tree')}, so each adds only a little."
    )
    return [_PictureOfAdditions(title, drawn, note)]


def _place_of(model: BoostedTrees, number: int) -> str:
    starts = np.cumsum([0, *(model.bags * curve.kept for curve in model.curves)])
    size = int(np.searchsorted(starts, number, side="right")) - 1
    curve = model.curves[size]
    bag, earlier = divmod(number - int(starts[size]), curve.kept)
    in_bag = f" in bag {bag + 1} of {model.bags}" if model.bags > 1 else ""
    return f"Round {earlier + 1:,} of {curve.kept:,}{in_bag} (at most {curve.name})."
