"""Inputs that give the target away, each on its own."""

from collections.abc import Sequence

import numpy as np

from algorithms.checks.association import MOST_CLASS_VALUES, drawn, rank_correlation
from algorithms.checks.finding import Finding
from algorithms.core import Array, Dataset, Ints, Run, wording

WORTH_A_LOOK = 0.6  # agreement of neighbours
MOST_EXAMINED = 8
MOST_ROWS = 50_000
FEWEST_ERRORS = 8  # of always answering the commonest class
ERRORS_LEFT = 0.02  # of those. The odor of mushrooms leaves 3%, and is no leak
SAME_ORDER = 0.9995  # rank correlation

_QUESTION = "If it is not yet known when you need a prediction, the score is too optimistic."


def leaks(data: Dataset, rows: Ints, candidates: Sequence[int], run: Run) -> list[Finding]:
    if not candidates:
        return []
    rows = drawn(rows, MOST_ROWS)
    target = data.target[rows]
    values, classes = np.unique(target, return_inverse=True)
    is_class = data.schema.target.is_coded or len(values) <= MOST_CLASS_VALUES
    findings = []
    for index in candidates[:MOST_EXAMINED]:
        run.check()
        attribute, column = data.schema[index], data.numbers(index, rows)
        if is_class:
            how = _gives_class(column, classes, is_ordered=not attribute.is_coded)
        else:
            how = _gives_number(column, target, is_ordered=not attribute.is_coded)
        if how:
            names = wording.quoted(attribute.name), wording.quoted(data.schema.target.name)
            text = f"The attribute {names[0]} reveals the target {names[1]}: {how}. {_QUESTION}"
            findings.append(Finding("leak", attribute.name, text))
    return findings


def _gives_class(column: Array, classes: Ints, is_ordered: bool) -> str:
    """How it does so; empty if it does not."""
    baseline = len(classes) - int(np.bincount(classes).max())
    if baseline < FEWEST_ERRORS:
        return ""
    allowed, missing = ERRORS_LEFT * baseline, np.isnan(column)
    if missing.any() and (errors := _errors_by_value(missing, classes)) <= allowed:
        return f"whether it is missing predicts the class {_in_rows(errors)}"
    errors = _errors_by_value(column, classes) if _is_coarse(column, is_ordered) else len(classes)
    if is_ordered:
        errors = min(errors, _errors_by_range(column, classes))
    return f"it alone predicts the class {_in_rows(errors)}" if errors <= allowed else ""


def _is_coarse(column: Array, is_ordered: bool) -> bool:
    """A number with many values fixes the target value by value only where both describe the same subject."""
    return not is_ordered or len(np.unique(column)) <= MOST_CLASS_VALUES


def _in_rows(errors: int) -> str:
    return "in nearly every row" if errors else "in every row that was checked"


def _errors_by_value(column: Array, classes: Ints) -> int:
    """Of answering each value's commonest class. A value that occurs once teaches nothing."""
    _, groups, sizes = np.unique(column, return_inverse=True, return_counts=True)
    span = int(classes.max()) + 1
    cells, rows = np.unique(groups * span + classes, return_counts=True)
    right = np.zeros(len(sizes), np.int64)
    np.maximum.at(right, cells // span, rows)
    alone = sizes[groups] == 1
    fallback = np.bincount(classes[alone], minlength=1).max() if alone.sum() > 1 else 0
    return int((sizes - right).sum() + alone.sum() - fallback)


def _errors_by_range(column: Array, classes: Ints) -> int:
    """Of giving each class one range of values. A stray row makes the class change twice."""
    missing = np.isnan(column)
    known = classes[~missing][np.argsort(column[~missing], kind="stable")]
    needless = np.count_nonzero(np.diff(known)) - max(0, len(np.unique(known)) - 1)
    among_missing = missing.sum() - np.bincount(classes[missing], minlength=1).max()
    return int((needless + 1) // 2 + among_missing)


def _gives_number(column: Array, target: Array, is_ordered: bool) -> str:
    known = ~np.isnan(column)
    if known.mean() < 0.5:
        return ""
    column, target = column[known], target[known]
    if is_ordered and abs(correlation := rank_correlation(column, target)) >= SAME_ORDER:
        return "the two rise and fall together" if correlation > 0 else "one falls whenever the other rises"
    if not _is_coarse(column, is_ordered):
        return ""
    _, first, groups = np.unique(column, return_index=True, return_inverse=True)
    if len(first) <= len(column) / 2 and np.mean(target != target[first][groups]) <= ERRORS_LEFT / 2:
        return "rows with the same value have the same target"
    return ""
