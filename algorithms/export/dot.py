"""A tree as Graphviz text."""

import textwrap
from collections.abc import Iterable
from dataclasses import replace

from algorithms.core import KauriError, Model, Run, wording
from algorithms.core.run import resolve
from algorithms.evaluation.policy import policy_of
from algorithms.export.syntax import printable
from algorithms.learners.rules.tree_rules import PlainTreeRules
from algorithms.learners.trees.structure.conditions import edge_text
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.learners.trees.structure.node_text import node_figures, node_heading
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.meta.wrappers.cost_model import overruling
from algorithms.meta.wrappers.layers import calibrated_part, steps_of

TINTS = ("#B3D5E8", "#F8E2B3", "#B3E2D5", "#F0D7E5", "#CCE8F8", "#F2CFB3", "#FAF7C6", "#D9D9D9")  # the window's, paler
LINE, LONGEST = 36, 1000  # characters; Graphviz refuses a very long string


def tree_of(model: Model) -> AnyTree | None:
    inner = model.inner.tree if isinstance(model.inner, PlainTreeRules) else model.inner
    return inner if isinstance(inner, AnyTree) else None


def deciding_tree(model: Model) -> AnyTree | None:
    """For showing: its leaves name the class that any costs or calibration around it choose."""
    tree = tree_of(model)
    if isinstance(tree, TreeModel) and (decisions := overruling(model, tree.answers)) is not None:
        return replace(tree, drawn=decisions)
    return tree


def to_dot(model: Model, run: Run | None = None) -> str:
    """A single tree, also behind filters or costs, as Graphviz text."""
    run = resolve(run)
    if (inner := deciding_tree(model)) is None:
        learner = model.inner.origin.learner.partition("(")[0]
        raise KauriError(f"Graphviz text is for a single tree, which {learner} is not.")
    tree, classes = inner.tree, inner.schema.classes
    title = [f"{inner.title}: {model.schema.target.name}"]
    title += [f"after {stage.notation}" for stage in steps_of(model)]
    if policy := policy_of(model):
        title += [policy.text(model.schema.classes)]
    if (calibrated := calibrated_part(model)) and calibrated.balanced:
        title += [calibrated.caveat()]
    title.append("Each leaf shows its rows and its accuracy" if classes else "Each test shows its rows and their mean")
    lines = [
        "digraph tree {",
        f'  graph [label={_label(title, 100)}, labelloc=t, ordering=out, fontname="Helvetica"];',
        '  node [shape=box, style="rounded,filled", fillcolor="#FFFFFF", color="#7D8590", fontname="Helvetica"];',
        '  edge [color="#7D8590", fontname="Helvetica", fontsize=12];',
    ]
    for node, _ in tree.walk():
        run.check()
        words, fill = [node_heading(inner, node), node_figures(inner, node)], ""
        if tree.attribute[node] == LEAF:
            words += [] if classes else "\n".join(inner.node_lines(node)).splitlines()
            fill = f', fillcolor="{TINTS[int(inner.verdicts[node]) % len(TINTS) if classes else 0]}"'
        lines.append(f"  n{node} [label={_label(words)}{fill}];")
        if node:
            lines.append(f"  n{tree.parent[node]} -> n{node} [label={_label([edge_text(tree, inner.schema, node)])}];")
    return "\n".join([*lines, "}", ""])


def _label(lines: Iterable[str], width: int = LINE) -> str:
    """Graphviz reads backslashes and HTML's entities in a label."""
    wrapped = (part for line in lines for part in textwrap.wrap(wording.shorten(printable(line), LONGEST), width))
    escaped = (part.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for part in wrapped)
    return '"' + "\\n".join(escaped) + '"'
