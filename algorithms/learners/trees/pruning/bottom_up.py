"""Ways of cutting a grown tree back that work from the leaves up and move nothing."""

from dataclasses import replace

import numpy as np

from algorithms.core import Dataset, Floats, Run, wording
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.pruning.rulings import SignificanceRuling, Weighing
from algorithms.learners.trees.pruning.target_sums import TargetSums
from algorithms.learners.trees.structure.model import TOLERANCE, NumberTree
from algorithms.learners.trees.structure.significance import split_tests
from algorithms.learners.trees.structure.tree import LEAF


def keep_cheapest(
    growth: Growth,
    as_leaf: Floats,
    measure: str,
    rule: str,
    test_cost: Floats | None = None,
    slack: Floats | float = TOLERANCE,
) -> Growth:
    """Make a leaf of every node that costs no more than its test and its pruned branches together."""
    tree = growth.grown.tree
    as_tree = np.where(tree.attribute == LEAF, np.nan, 0.0 if test_cost is None else test_cost)
    to_beat = as_leaf - slack
    ends, settled = np.ones(len(tree), np.bool_), as_leaf.copy()
    for level in reversed(tree.levels):
        ends[level] = ~(as_tree[level] < to_beat[level])
        settled[level] = np.where(ends[level], as_leaf[level], as_tree[level])
        if level.start:
            np.add.at(as_tree, tree.parent[level], settled[level])
    costs, everywhere = np.column_stack([as_tree, as_leaf]), np.arange(len(tree))
    choice = ends.astype(np.int64)
    ruling = Weighing("Pruning", measure, rule, growth.grown, costs, choice, tree.weight, everywhere, settled)
    model, nodes = growth.grown.cut_back(ends)
    return replace(growth, model=model, place=nodes, source=nodes, rulings=[ruling])


def reduced_error(growth: Growth, checking: Dataset, run: Run) -> Growth:
    grown = growth.grown
    rule = f"The leaf wins if its error on the {wording.count(len(checking), 'row')} held out is not higher."
    if isinstance(grown, NumberTree):
        sums = TargetSums.of(grown, checking, run)
        weight, errors = sums.weight, sums.squared_errors(grown.means[:, 0])
        rule += " Errors are measured in standard deviations of the target."
    else:
        counts = grown.class_tally(checking, run)
        weight = counts.sum(axis=1)
        errors = weight - counts[np.arange(len(counts)), grown.verdicts]
    pruned = keep_cheapest(growth, errors, "Errors" if grown.schema.classes else "Squared errors", rule)
    rulings = [replace(v, weight=weight) for v in pruned.rulings if isinstance(v, Weighing)]
    return replace(pruned, rulings=rulings).checked_on(checking)


def backed_up(growth: Growth) -> Growth:
    tree = growth.grown.tree
    classes = tree.counts.shape[1]
    static = (tree.weight - tree.counts[:].max(axis=1) + classes - 1) / (tree.weight + classes)
    rule = (
        "A leaf's static error per row is (N − n + k − 1)/(N + k). A subtree's backed-up error is the weighted mean "
        "of the errors of its branches."
    )
    return keep_cheapest(growth, static * tree.weight, "Expected errors", rule)


def description_length(growth: Growth, candidate_cuts: Floats) -> Growth:
    from scipy.special import gammaln

    tree, inputs = growth.grown.tree, len(growth.grown.schema.inputs)
    classes, rows = tree.counts.shape[1], tree.weight
    errors = rows - tree.counts[:].max(axis=1)
    which_err = (gammaln(rows + 1) - gammaln(errors + 1) - gammaln(rows - errors + 1)) / np.log(2)
    leaf = 1 + np.log2(classes) + np.log2(rows + 1) + which_err + errors * np.log2(max(classes - 1, 1))
    test = 1 + np.log2(max(inputs, 1)) + np.log2(np.maximum(candidate_cuts, 1))
    rule = (
        "The shorter description wins. A leaf is described by its class and its exceptions, and a subtree by its test "
        "and its branches."
    )
    return keep_cheapest(growth, leaf, "Bits", rule, test)


def significance(growth: Growth, alpha: float) -> Growth:
    grown = growth.grown
    tests = split_tests(grown)
    ends = grown.tree.summed_up(((tests.p <= alpha) & (grown.tree.attribute != LEAF)).astype(np.float64)) == 0
    model, nodes = grown.cut_back(ends)
    ruling = SignificanceRuling(grown, tests, alpha, ends)
    return replace(growth, model=model, place=nodes, source=nodes, rulings=[ruling])
