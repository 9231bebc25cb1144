"""AQ's search for one rule. Values are replaced by their ranks, so that a rule is a box of whole numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Dataset, Floats, Ints, Run
from algorithms.core.conditions import Antecedent, Condition
from algorithms.numerics.bitsets import exact_weights
from algorithms.numerics.cut_points import decimal_midpoint
from algorithms.numerics.ranks import ranking

LOW, HIGH = 0, 1
NULL, OPEN = -1, 2**31 - 1  # the rank of a null, and one above all others: an untested attribute has that range
CELLS_PER_CALL = 20_000_000


class Ranks(NamedTuple):
    table: Codes  # rows by inputs
    values: list[Floats]  # by input: its distinct values, rising

    @staticmethod
    def of(data: Dataset, run: Run) -> "Ranks":
        table, values = np.empty((len(data), len(data.schema.inputs)), np.int32), []
        for place, index in enumerate(data.schema.inputs):
            run.check()
            ranked = ranking(data, index)
            table[:, place] = ranked.by_row(missing_rank=NULL)
            values.append(ranked.distinct)
        return Ranks(table, values)


class Contrast(NamedTuple):
    """One class against the others."""

    positives: Codes
    weights: Floats
    negatives: Codes
    nominal: Bools
    rank_starts: Ints  # where each input's ranks start in the next two
    positive_below: Codes  # by rank: the nearest lower one that a positive has, which is where the class changes
    positive_above: Codes


class Star(NamedTuple):
    boxes: Codes  # members by LOW and HIGH by inputs, the best member first
    weights: Floats  # of the positives that each covers and no earlier rule does
    covered: Codes  # those positives, in the first `sizes[member]` places of each line
    sizes: Ints


class StarSearch:
    """Finds rules for one class."""

    def __init__(self, data: Dataset, ranks: Ranks, label: int, width: int) -> None:
        own, self._schema, self._values, self._width = data.target == label, data.schema, ranks.values, width
        self.positive_rows, self.negative_rows = np.flatnonzero(own), np.flatnonzero(~own)
        positives = ranks.table[own]
        below, above = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for place, values in enumerate(ranks.values):
            present, every = np.union1d(positives[:, place], [NULL, OPEN]).astype(np.int32), np.arange(len(values))
            below.append(present[np.searchsorted(present, every) - 1])
            above.append(present[np.searchsorted(present, every, side="right")])
        self._rows = Contrast(
            positives,
            exact_weights(data.weights)[own],
            ranks.table[~own],
            np.array([data.schema[index].is_nominal for index in data.schema.inputs], dtype=np.bool_),
            np.cumsum([len(part) for part in below]),
            np.concatenate(below),
            np.concatenate(above),
        )
        self.uncovered = np.ones(len(positives), np.bool_)

    def steps(self, run: Run, *, singly: bool = False) -> Iterator[tuple[Star, int]]:
        """The star of the first uncovered positive as it narrows, with the negative just excluded; -1 at the end."""
        from algorithms.learners.rules.covering import star_kernels

        waiting, inputs = np.flatnonzero(self.uncovered), len(self._values)
        boxes = np.tile(np.array([[NULL], [OPEN]], np.int32), (self._width, 1, inputs))
        covered = np.empty((self._width, len(waiting)), np.int32)
        star = Star(boxes, np.zeros(self._width), covered, np.zeros(self._width, np.int64))
        covered[0], star.sizes[0], star.weights[0] = waiting, len(waiting), self._rows.weights[waiting].sum()
        batch = 1 if singly else CELLS_PER_CALL // (covered.size * max(inputs, 1)) + 1
        size, start = 1, 0
        while True:
            run.check()
            size, negative = star_kernels.narrow(self._rows, int(waiting[0]), star, size, start, batch)
            yield Star(boxes[:size], star.weights[:size], covered[:size], star.sizes[:size]), negative
            if negative < 0:
                return
            start = negative + 1

    def take_rule(self, run: Run) -> Antecedent:
        """The next rule. It is empty if no negative can be told from the seed, which is then passed over."""
        *_, (star, _) = self.steps(run)
        conditions = self.conditions(star.boxes[0])
        done = star.sizes[0] if conditions or not len(self.negative_rows) else 1
        self.uncovered[star.covered[0, :done]] = False
        return conditions

    def conditions(self, box: Codes) -> Antecedent:
        found = []
        for place in np.flatnonzero(box[LOW] != NULL).tolist():
            (low, high), values, index = box[:, place].tolist(), self._values[place], self._schema.inputs[place]
            if self._schema[index].is_nominal:
                found.append(Condition(index, (int(values[low]),)))
            else:
                lower = decimal_midpoint(values[low - 1], values[low]) if low else -np.inf
                upper = decimal_midpoint(values[high], values[high + 1]) if high != OPEN else np.inf
                found.append(Condition(index, None, lower, upper))
        return tuple(found)
