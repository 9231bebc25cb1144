"""The partial tree behind one of PART's rules, a node at a time."""

from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Note, Table, wording
from algorithms.learners.rules.part.learner import PartModel
from algorithms.learners.rules.part.partial_tree import PartialNode, PartialTrees, largest_leaf
from algorithms.learners.rules.rule import Rules
from workbench.views.base.viewer import Viewer

TITLE = "Partial tree"
OPENING = (
    "The branch with the lowest entropy is opened first. A split is pruned if a leaf's estimated error is not higher."
)
CHOOSING = "A split was not pruned, so the tree stops growing. Its largest leaf becomes the rule."


def partial_tree_view(model: PartModel, viewer: Viewer) -> list[Exhibit]:
    if not len(model.rules):
        return [Note(TITLE, "The first tree is one leaf, so every row gets the default prediction.")]
    data = viewer.training()
    rule = viewer.step("Rule", 1, len(model.rules), 1) - 1
    trees = PartialTrees(data, model.min_leaf, model.confidence, viewer.run)
    for earlier in range(rule):
        viewer.run.check()
        trees.remove(model.rules.antecedent(earlier))
    opened = trees.grow()
    chosen = largest_leaf(opened)
    if not np.allclose(chosen.counts, model.rules.counts[rule]):
        return [Note(TITLE, "These are not the rows that the rules were learnt from.")]
    last = len(opened) + 1
    step = viewer.step("Step", 1, last, last)
    states = _states(opened, step)
    if step == last:
        states[chosen] = "the rule"
    nodes = list(states)
    paths = [trees.conditions(node) for node in nodes]
    names = ["|   " * (len(path) - 1) + path[-1].text(model.schema, alone=True) for path in paths[1:]]
    counts = np.array([node.counts for node in nodes])
    errors = np.array([node.errors if node.errors and states[node] != "open" else (np.nan, np.nan) for node in nodes])
    columns = [
        Column("Branch", ["the rows that remain", *names]),
        Column("State", list(states.values())),
        Column("Rows", counts.sum(axis=1), "weight"),
        Column("Classes", counts, "classes", "The node's rows, by class.", model.schema.classes),
        Column("Entropy", np.array([node.entropy for node in nodes]) + 0.0, "probability"),
        Column("Errors if split", errors[:, 0], "number", "The upper limit of the errors of its branches."),
        Column("Errors as leaf", errors[:, 1], "number", "The leaf wins unless this is higher by more than 0.1."),
    ]
    rules = Rules.of(paths, np.zeros(len(nodes)), counts, model.rules.totals)
    title = f"Rule {rule + 1}, step {step} of {last}"
    note = f"The tree grows on {wording.count(trees.remaining, 'row')}. {CHOOSING if step == last else OPENING}"
    stressed = nodes.index(chosen if step == last else opened[step - 1])
    return [Table(title, columns, note, [stressed], lambda line: partial(rules.covers, line), follows_highlight=True)]


def _states(opened: list[PartialNode], step: int) -> dict[PartialNode, str]:
    """The nodes in view once so many are opened, in reading order. Pruning hides the branches that it cuts."""
    seen, unfinished = set(opened[:step]), set()
    latest = opened[step - 1] if step <= len(opened) else None
    while latest is not None:
        unfinished.add(latest)
        latest = latest.parent
    states, stack = {}, [opened[0]]
    while stack:
        node = stack.pop()
        if node not in seen:
            states[node] = "not opened"
        elif not node.children:
            states[node] = "leaf"
        elif node.is_leaf and node not in unfinished:
            states[node] = "pruned"
        else:
            states[node] = "open" if node in unfinished else "split"
            stack += reversed(node.children)
    return states
