"""Boosted trees and the additive model. The query names each input's bin once, and the model reads only those."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, wording
from algorithms.export import syntax
from algorithms.export.columns import Source
from algorithms.export.lookup_sql import interval_place, label_place, looked_up, number_at, sum_of
from algorithms.export.regions import Region
from algorithms.export.syntax import Lines
from algorithms.export.tree_sql import TreeWriter
from algorithms.export.writing import SqlScores, Writing, scores_sql
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.boosting.summed import SummedModel
from algorithms.meta.boosting.terms import TermGrid
from algorithms.numerics.byte_bins import NULL_BIN

LEAST_CHARACTERS_OF_A_LEAF = 30
MOST_SUBTOTALS = 100


@dataclass(frozen=True, eq=False)
class _NamedBin(Source):
    name: str
    examples: Floats  # by bin: a value or a label's code that lies in it, and NaN for the missing values

    def test(self, region: Region) -> str:
        held = np.flatnonzero(region.holds(self.examples)).tolist()
        if len(held) < 2 or held[-1] - held[0] >= len(held):
            return syntax.among(self.name, [str(each) for each in held])
        if held[0] == 0:
            return f"{self.name} <= {held[-1]}"
        if held[-1] == len(self.examples) - 1:
            return f"{self.name} >= {held[0]}"
        return f"{self.name} BETWEEN {held[0]} AND {held[-1]}"


@scores_sql.register
def _sum_of_trees(model: BoostedTrees, writing: Writing) -> SqlScores:
    writing.budget.foresee(model.stack.leaves * model.loss.outputs * LEAST_CHARACTERS_OF_A_LEAF)
    writing.notes.append(f"It adds up the outputs of {wording.count(len(model.stack), 'tree')}.")
    sources = {model.name_of(column): named for column, named in _named_bins(model, writing).items()}
    parts: list[list[Lines]] = [[] for _ in model.start]
    for number in range(len(model.stack)):
        tree, values = model.tree(number)
        # One pattern serves every class. It holds none of the user's text, so braces mark only the leaves.
        writer = TreeWriter(tree, model.schema, sources, "{{{}}}".format, writing.run)
        pattern = syntax.inline(writer.case())
        for own, by_node in zip(parts, values.T.tolist(), strict=True):
            own.append(writing.spent([pattern.format(*map(syntax.real, by_node))]))
    return _scores(model, _subtotals(parts, writing))


def _subtotals(parts: Sequence[Sequence[Lines]], writing: Writing) -> list[list[Lines]]:
    """By output. DuckDB plans many short sums much faster than one long sum."""
    trees = len(parts[0])
    size = max(math.ceil(trees / max(MOST_SUBTOTALS // len(parts), 1)), 1)
    starts = range(0, trees, size)
    sums = [syntax.chain_of_blocks(own[start : start + size], "+") for start in starts for own in parts]
    names = writing.query.named("trees", sums)
    return [[[name] for name in names[output :: len(parts)]] for output in range(len(parts))]


@scores_sql.register
def _sum_of_terms(model: AdditiveModel, writing: Writing) -> SqlScores:
    bins = {column: named.name for column, named in _named_bins(model, writing).items()}
    cells = writing.query.named("cell", [_cell(term.grid, bins) for term in model.terms])
    parts: list[list[Lines]] = [[] for _ in model.start]
    for term, cell in zip(model.terms, cells, strict=True):
        for own, values in zip(parts, term.values.T, strict=True):
            own.append(writing.spent(number_at(cell, values)))
    return _scores(model, parts)


def _cell(grid: TermGrid, bins: dict[int, str]) -> Lines:
    """As `TermGrid.cells`."""
    if len(grid.columns) == 1 and np.array_equal(grid.places[0], np.arange(len(grid.places[0]))):
        return [bins[grid.columns[0]]]
    strides = (*grid.shape[1:], 1)
    sides = [
        looked_up(bins[column], [str(place) for place in stride * places])
        for column, places, stride in zip(grid.columns, grid.places, strides, strict=True)
    ]
    return syntax.chain_of_blocks(sides, "+")


def _named_bins(model: SummedModel, writing: Writing) -> dict[int, _NamedBin]:
    """By the columns that the model uses."""
    bins, used = model.bins, set(model.uses())
    columns = [column for column, index in enumerate(bins.attributes) if index in used]
    places, examples = [], []
    for column in columns:
        source = writing.sources[model.name_of(column)]
        example = np.full(bins.sizes[column], np.nan)
        if bins.is_nominal[column]:
            places.append(writing.spent(label_place(source, bins.label_bins[column], NULL_BIN)))
            example[bins.label_bins[column]] = np.arange(len(bins.label_bins[column]))
            example[NULL_BIN] = np.nan
        else:
            places.append(writing.spent(interval_place(source, bins.cuts[column])))
            example[NULL_BIN + 1 :] = [*bins.cuts[column], np.inf]
        examples.append(example)
    writing.notes.append("A bin is the number of an input's interval or label. Bin 0 holds the missing values.")
    return dict(zip(columns, map(_NamedBin, writing.query.named("bin", places), examples), strict=True))


def _scores(model: SummedModel, parts: Sequence[Sequence[Lines]]) -> SqlScores:
    """As `Loss.answers`."""
    sums, loss = [sum_of(start, own) for start, own in zip(model.start.tolist(), parts, strict=True)], model.loss
    if loss.kind == "squared":
        return SqlScores(
            [["(", *syntax.indented(sums[0]), f") * {syntax.real(loss.unit)} {syntax.signed(loss.centre)}"]]
        )
    return SqlScores([[syntax.ZERO], *sums] if loss.kind == "logistic" else sums, are_logs=True)
