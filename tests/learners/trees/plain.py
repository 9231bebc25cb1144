"""Slow, obvious versions of the trees, and ways to compare them with the real ones."""

import math
from itertools import combinations, pairwise
from statistics import NormalDist

import numpy as np

from algorithms.core import Attribute, Dataset
from tests.support import quiet
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of
from workbench.views.trees.working import working as node_working


def random_data(seed, classes=3, rows=70, nulls=0.1, weighted=False, labels=4):
    """Numbers with ties, labels, nulls, and a noisy target; with `classes=0` a number."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=rows).round(2), random.integers(0, 6, rows).astype(float)
    c, d = random.integers(0, labels, rows), random.integers(0, 2, rows)
    signal = a + (b > 2) + random.normal(size=labels)[c] + d * a + random.normal(size=rows) / 2
    for column in (a, b, c, d):
        column[random.random(rows) < nulls] = np.nan if column.dtype == float else -1
    target = Attribute("y"), signal
    if classes:
        codes = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
        target = Attribute("y", "nominal", tuple("pqrst"[:classes])), codes
    names = tuple(f"c{label}" for label in range(labels))
    fields = [(Attribute("a"), a), (Attribute("b"), b), (Attribute("c", "nominal", names), c)]
    fields += [(Attribute("d", "nominal", ("no", "yes")), d), target]
    return Dataset.of(fields, random.uniform(0.3, 2.5, rows) if weighted else None)


def viewer(model, training=None, held_out=None, **settings):
    return viewer_of(model, quiet(), training, held_out, settings)


def view(model, name, training=None, held_out=None, **settings):
    (found,) = [each for each in views_of(model) if each.name == name]
    return titled(found.build(viewer(model, training, held_out, **settings)))


def working(model, data, node=0, **settings):
    return titled(node_working(model, node, viewer(model, data, **settings)))


def titled(exhibits):
    return {exhibit.title: exhibit for exhibit in exhibits}


def column(table, title):
    (found,) = [each for each in table.columns if each.title == title]
    return [found.cell(row) for row in range(len(table))] if found.style == "text" else list(found.values)


def by(table, key, title):
    return dict(zip(column(table, key), column(table, title), strict=True))


def outline(model):
    """Each node in reading order as (attribute, first bound or None, weight)."""
    tree, nodes = model.tree, []
    for node, _ in tree.walk():
        attribute = int(tree.attribute[node])
        is_cut = attribute >= 0 and not model.schema[attribute].is_nominal
        bound = round(float(tree.upper[tree.first_child[node]]), 9) if is_cut else None
        nodes.append((attribute, bound, round(float(tree.weight[node]), 6)))
    return nodes


def entropy(counts):
    total = sum(counts)
    return -sum(count / total * math.log2(count / total) for count in counts if count > 1e-12)


def upper_errors(weight, errors, confidence=0.25):
    if weight < 1e-6:
        return 0
    if errors < 1:
        flawless = weight * (1 - confidence ** (1 / weight))
        return flawless + errors * (upper_errors(weight, 1, confidence) - flawless)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    z, f = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / weight
    root = math.sqrt(f / weight - f * f / weight + z * z / 4 / weight**2)
    return weight * (f + z * z / 2 / weight + z * root) / (1 + z * z / weight)


class PlainC45:
    """A node is a dict, and its cases are a weight for every row of the data."""

    def __init__(self, data, min_leaf=2):
        self.data, self.min_leaf = data, min_leaf

    def outline(self, pruned, raising=True):
        root = self.grow(self.data.weights)
        self.collapse(root)
        if pruned:
            self.prune(root, self.data.weights, raising)
        return self.listed(root)

    def listed(self, node):
        attribute, bound = node["test"] or (-1, None)
        below = [line for child in node["children"] for line in self.listed(child)]
        return [(attribute, bound, round(float(node["cases"].sum()), 6)), *below]

    def counts(self, cases):
        return np.bincount(self.data.target, cases, len(self.data.schema.classes))

    def errors(self, cases):
        return cases.sum() - self.counts(cases).max()

    def sides(self, attribute, bound):
        values = self.data.numbers(attribute)
        if bound is None:
            return [values == label for label in range(len(self.data.schema[attribute].values))]
        return [values <= bound, values > bound]

    def parts(self, test, cases):
        sides, nulls = self.sides(*test), cases * ~self.data.known(test[0])
        known = sum(cases[side].sum() for side in sides)
        return [
            cases * side + nulls * (cases[side].sum() / known if known > 1e-6 else 1 / len(sides)) for side in sides
        ]

    def gain(self, test, cases):
        tables = [self.counts(cases * side) for side in self.sides(*test)]
        sizes = [table.sum() for table in tables]
        removed = sum(sizes) * entropy(sum(tables)) - sum(table.sum() * entropy(table) for table in tables)
        return removed / cases.sum(), entropy([*sizes, cases.sum() - sum(sizes)]), sizes

    def best_test(self, attribute, cases):
        if self.data.schema[attribute].is_nominal:
            gain, split_info, sizes = self.gain((attribute, None), cases)
            is_valid = sum(size > self.min_leaf - 1e-6 for size in sizes) >= 2
            return ((attribute, None), gain, split_info) if is_valid else None
        values = self.data.columns[attribute]
        known = self.data.known(attribute) & (cases > 0)
        least = max(self.min_leaf, min(0.1 * cases[known].sum() / len(self.data.schema.classes), 25))
        cuts = []
        for low, high in pairwise(np.unique(values[known])):
            test = attribute, float(values[values <= (low + high) / 2].max())
            gain, split_info, sizes = self.gain(test, cases)
            if min(sizes) > least - 1e-6:
                cuts.append((test, gain, split_info))
        if not cuts or known.sum() < 2 * least:
            return None
        test, gain, split_info = next(cut for cut in cuts if cut[1] > max(other[1] for other in cuts) - 1e-9)
        gain -= math.log2(len(cuts)) / cases.sum()
        return (test, gain, split_info) if gain > 1e-6 else None

    def grow(self, cases):
        node = {"cases": cases, "test": None, "children": []}
        if cases.sum() < 2 * self.min_leaf - 1e-6 or self.errors(cases) < 1e-6:
            return node
        tests = [test for attribute in self.data.schema.inputs if (test := self.best_test(attribute, cases))]
        best = 0
        for test, gain, split_info in tests:
            if gain >= np.mean([other[1] for other in tests]) - 1e-3 and gain / split_info > best + 1e-6:
                node["test"], best = test, gain / split_info
        if node["test"]:
            node["children"] = [self.grow(part) for part in self.parts(node["test"], cases)]
        return node

    def over_leaves(self, node, cases, figure):
        if not node["test"]:
            return figure(cases)
        pairs = zip(node["children"], self.parts(node["test"], cases), strict=True)
        return sum(self.over_leaves(child, part, figure) for child, part in pairs)

    def collapse(self, node):
        if self.over_leaves(node, node["cases"], self.errors) >= self.errors(node["cases"]) - 1e-3:
            node.update(test=None, children=[])
        for child in node["children"]:
            self.collapse(child)

    def prune(self, node, cases, raising):
        def estimate(part):
            return upper_errors(part.sum(), self.errors(part))

        node["cases"] = cases
        if not node["test"]:
            return
        for child, part in zip(node["children"], self.parts(node["test"], cases), strict=True):
            self.prune(child, part, raising)
        heaviest = max(reversed(node["children"]), key=lambda child: round(child["cases"].sum(), 6))
        as_tree = self.over_leaves(node, cases, estimate)
        raised = self.over_leaves(heaviest, cases, estimate) if raising else math.inf
        if estimate(cases) <= min(as_tree, raised) + 0.1:
            node.update(test=None, children=[])
        elif raised <= as_tree + 0.1:
            node.update(test=heaviest["test"], children=heaviest["children"])
            self.prune(node, cases, raising)


def impurity(data, rows, criterion, targets=None):
    """Of the rows under a mask, times their weight."""
    weights = data.weights[rows]
    if not weights.sum():
        return 0
    if criterion == "variance":
        columns = [data.columns[index][rows] for index in targets or [data.schema.target_index]]
        return sum(weights @ (values - np.average(values, weights=weights)) ** 2 for values in columns)
    counts = np.bincount(data.target[rows], weights)
    return weights.sum() * (entropy(counts) if criterion == "entropy" else 1 - ((counts / counts.sum()) ** 2).sum())


def every_binary_split(data, rows, attribute, null_is_label=False):
    """Pairs of masks: every cut or every subset of labels, among the given rows."""
    values = data.numbers(attribute)
    known = rows & ~np.isnan(values)
    seen = np.unique(values[known])
    if data.schema[attribute].is_nominal:
        lefts = [np.isin(values, some) for size in range(len(seen) + 1) for some in combinations(seen, size)]
    else:
        lefts = [values <= value for value in seen]
    for left in lefts:
        if null_is_label:
            yield known & left, rows & ~(known & left)
            yield rows & ~(known & ~left), known & ~left
        else:
            yield known & left, known & ~left


def best_binary_gain(data, rows, attribute, criterion, min_leaf=1, null_is_label=False, targets=None):
    gains = [
        impurity(data, left | right, criterion, targets)
        - impurity(data, left, criterion, targets)
        - impurity(data, right, criterion, targets)
        for left, right in every_binary_split(data, rows, attribute, null_is_label)
        if min(data.weights[left].sum(), data.weights[right].sum()) > min_leaf - 1e-6
    ]
    return max(gains, default=0)
