"""A tree's splits as tables: one as a contingency table with its trend and surrogates, or all in a list."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Ints, Lazy, Table, shares, wording
from algorithms.learners.trees.structure.conditions import edge_text, rule_text
from algorithms.learners.trees.structure.model import AnyTree, NumberTree
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.learners.trees.structure.significance import split_tests
from algorithms.learners.trees.structure.split_statistics import ORDER, p_column, p_text
from algorithms.learners.trees.structure.surrogates import label_counts
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.trees.contest import branches_text

MOST_CLASS_COLUMNS = 12
MOST_TREND_BRANCHES = 60


def split_table(model: AnyTree, node: int) -> Table:
    tree, schema = model.tree, model.schema
    children = np.array(tree.children(node))
    columns = [
        Column(schema[tree.attribute[node]].name, _edges(model, children)),
        Column("Node", children, "whole"),
        Column("Rows", tree.weight[children], "weight"),
        Column("Share", shares(tree.weight[children]), "share"),
    ]
    if isinstance(model, NumberTree):
        for place, name in enumerate(model.outputs):
            suffix = f" of {name}" if len(model.outputs) > 1 else ""
            columns.append(Column("Mean" + suffix, model.means[children, place], "number"))
            columns.append(Column("Deviation" + suffix, model.deviations[children, place], "number"))
    elif len(schema.classes) > MOST_CLASS_COLUMNS:
        columns.append(Column("Classes", tree.counts[children], "classes", labels=schema.classes))
    else:
        columns += [Column(name, tree.counts[children, code], "weight") for code, name in enumerate(schema.classes)]
    tests = split_tests(model)
    note = (
        f"{tests.name} = {wording.number(tests.statistic[node])}, df = {tests.freedom[node]:.0f}, "
        f"p {_equals(p_text(tests.p[node]))}. This p is too small, since the best split was chosen."
    )
    return Table("Branches", columns, note, pick=lambda row: partial(model.holds, int(children[row])))


def trend_chart(model: AnyTree, node: int) -> Chart | None:
    """The target over the branches of a multiway split."""
    tree, schema = model.tree, model.schema
    children = np.array([child for child in tree.children(node) if tree.weight[child] > 0])
    if not 2 < len(children) <= MOST_TREND_BRANCHES:
        return None
    x = np.arange(len(children), dtype=np.float64)
    if schema.classes:
        rates, present = shares(tree.counts[children]), np.flatnonzero(tree.counts[node]).tolist()
        series = [Series(schema.classes[code], x, rates[:, code], "line_points", code) for code in present]
        y = Axis("Share of the branch", style="percent", limits=(0, 1))
    else:
        series = [Series("", x, model.verdicts[children], "line_points")]
        y = Axis(f"Mean of {schema.target.name}", style="date" if schema.target.kind == "date" else "number")
    name = schema[tree.attribute[node]].name
    return Chart(f"Trend over {name}", Axis(name, list(_edges(model, children))), y, series)


def surrogate_table(model: AnyTree, node: int) -> Table | None:
    schema, stand_ins = model.schema, model.tree.surrogates
    places = list(stand_ins.of(node))
    if not places:
        return None
    sides = []
    for place in places:
        index, start = int(stand_ins.attribute[place]), stand_ins.label_start[place]
        split = NodeTest.cut(schema, index, stand_ins.upper[place])
        if schema[index].is_nominal:
            split = NodeTest(index, 2, None, stand_ins.label_branch[start : start + label_counts(schema)[index]])
        texts = [wording.shorten(text) for text in split.texts(schema)]
        sides.append(texts[::-1] if stand_ins.flipped[place] else texts)
    first, second = (wording.shorten(edge, 30) for edge in _edges(model, np.array(model.tree.children(node))))
    columns = [
        Column("Attribute", [schema[index].name for index in stand_ins.attribute[places]]),
        Column(f"For {first}", [text for text, _ in sides]),
        Column(f"For {second}", [text for _, text in sides]),
        Column("Agreement", stand_ins.agreement[places], "share", "The share of rows that it sends the same way."),
    ]
    name = schema[model.tree.attribute[node]].name
    note = f"If {name} is missing, the first surrogate with a value decides. Without one, the larger branch is taken."
    return Table("Surrogates", columns, note)


def splits_view(model: AnyTree, _: Viewer) -> list[Exhibit]:
    tree, schema, statistics = model.tree, model.schema, model.statistics
    nodes = np.flatnonzero(tree.attribute != LEAF)
    figures = []
    if statistics is not None:
        if statistics.names[0] == ORDER:
            nodes = nodes[np.argsort(statistics.values[nodes, 0])]
        figures = statistics.columns(nodes)
    tests = split_tests(model)
    usual = [
        Column(tests.name, tests.statistic[nodes], "number"),
        Column("df", tests.freedom[nodes], "whole", "Degrees of freedom."),
        p_column("p", tests.p[nodes], "The p-value. It is too small, since the best split was chosen."),
    ]
    columns = [
        Column("Node", nodes, "whole"),
        Column("Attribute", tree.attribute[nodes], labels=schema.names),
        Column("Rows", tree.weight[nodes], "weight"),
        *(figures or usual),
        Column("Branches", Lazy(len(nodes), lambda row: branches_text(NodeTest.at(tree, schema, nodes[row]), schema))),
        Column("Within", Lazy(len(nodes), lambda row: rule_text(tree, schema, int(nodes[row])) or "All rows")),
    ]
    note = "" if len(nodes) else "The tree is a single leaf."
    return [Table("Splits", columns, note, pick=lambda row: partial(model.holds, int(nodes[row])))]


def _edges(model: AnyTree, children: Ints) -> Sequence[str]:
    return Lazy(len(children), lambda row: edge_text(model.tree, model.schema, int(children[row])))


def _equals(text: str) -> str:
    return text if text.startswith("<") else f"= {text}"
