"""Growing a tree again from its training rows, to see the steps that the model does not keep."""

import numpy as np

from algorithms import registry
from algorithms.core import KauriError, Learner
from algorithms.learners.trees.growers.growth import Growth, Unpruned
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.structure.model import AnyTree
from workbench.views.base.viewer import Viewer


def learner_of(model: AnyTree) -> TreeLearner | None:
    try:
        learner = registry.parse(model.origin.learner, Learner)
    except KauriError:  # an ensemble's member without a notation, or a later version's learner
        return None
    return learner if isinstance(learner, TreeLearner) else None


def retrace(model: AnyTree, viewer: Viewer) -> Growth | None:
    """None without the very rows that the model learnt from, or if its learner cannot show its working."""

    def grow_again() -> Growth | None:
        if (learner := learner_of(model)) is None or len(rows := viewer.training()) != model.origin.rows:
            return None
        growth = learner.growth(rows, viewer.run.part(seed=model.origin.seed, quiet=True))
        return growth if _same_tree(growth.model, model) else None

    return viewer.remembered((model, "growth"), grow_again) if viewer.has_training else None


def unpruned_of(model: AnyTree, viewer: Viewer) -> Unpruned | None:
    """None if nothing was pruned, or without the training rows. The first call grows the tree again."""
    growth = retrace(model, viewer)
    return growth.unpruned if growth else None


def _same_tree(one: AnyTree, other: AnyTree) -> bool:
    tests = np.array_equal(one.tree.attribute, other.tree.attribute)
    return tests and np.allclose(one.tree.counts[:], other.tree.counts[:]) and np.allclose(one.answers, other.answers)
