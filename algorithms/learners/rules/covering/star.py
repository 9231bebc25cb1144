"""AQ's search for one rule. Values are replaced by their ranks, so that a rule is a box of whole numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Dataset, Floats, Ints, Run
from algorithms.core.conditions import Antecedent, Condition
from algorithms.learners.rules.covering.rank_index import RankIndex
from algorithms.numerics.bitsets import Bits, exact_weights, pack, unpack
from algorithms.numerics.cut_points import decimal_midpoint
from algorithms.numerics.ranks import ranking

LOW, HIGH = 0, 1
NULL, OPEN = -1, 2**31 - 1  # the rank of a null, and one above all others: an untested attribute has that range
CELLS_PER_CALL = 100_000_000
FEWEST_DROPPED = 500  # covered positives that are worth a new index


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

    positives: RankIndex  # all the uncovered ones, and perhaps others
    negatives: RankIndex
    nominal: Bools
    positive_below: Codes  # by rank, as in the indexes: the nearest lower one that a positive has
    positive_above: Codes


class Star(NamedTuple):
    boxes: Codes  # members by LOW and HIGH by inputs, the best member first
    weights: Floats  # of the positives that each covers and no earlier rule does
    positives: Bits  # members by words: those positives
    suspects: Bits  # the negatives that a member may cover; at the end, those that cannot be told from the seed


class StarSearch:
    """Finds rules for one class."""

    def __init__(self, data: Dataset, ranks: Ranks, label: int, width: int, run: Run) -> None:
        from algorithms.learners.rules.covering import star_kernels

        own, self._schema, self._values, self._width = data.target == label, data.schema, ranks.values, width
        self._kernels, self._run = star_kernels, run
        self.positive_rows, self.negative_rows = np.flatnonzero(own), np.flatnonzero(~own)
        positives, weights = ranks.table[own], exact_weights(data.weights)
        below, above = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for place, values in enumerate(ranks.values):
            run.check()
            present = np.union1d(positives[:, place], [NULL, OPEN]).astype(np.int32)
            every = np.arange(len(values) + 1)  # with a rank above all, where a range may end
            below.append(present[np.searchsorted(present, every) - 1])
            above.append(present[np.searchsorted(present, every, side="right")])
        rank_starts = np.cumsum([len(part) for part in below])
        self._all_positives = RankIndex.of(positives, weights[own], rank_starts, run)
        self._rows = Contrast(
            self._all_positives,
            RankIndex.of(ranks.table[~own], weights[~own], rank_starts, run),
            np.array([data.schema[index].is_nominal for index in data.schema.inputs], dtype=np.bool_),
            np.concatenate(below),
            np.concatenate(above),
        )
        self._indexed = np.arange(len(positives))  # the positives in `_rows`
        self._open_boxes = np.tile(np.array([[NULL], [OPEN]], np.int32), (width, 1, len(ranks.values)))
        self.uncovered = np.ones(len(positives), np.bool_)

    def steps(self, *, singly: bool = False) -> Iterator[tuple[Star, int]]:
        """The star of the first uncovered positive as it narrows, with the negative just excluded; -1 at the end."""
        self._drop_covered()
        rows, waiting, width = self._rows, self.uncovered.take(self._indexed), self._width
        star = Star(
            self._open_boxes.copy(),
            np.full(width, rows.positives.layout.weights[: len(waiting)].compress(waiting).sum()),
            np.tile(pack(waiting), (width, 1)),
            rows.negatives.layout.everything.copy(),
        )
        counted = star.positives.shape[1] if rows.positives.layout.unweighted else len(waiting)  # words, or else rows
        cells = width * (counted * len(self._values) + len(self.negative_rows))
        batch = 1 if singly else CELLS_PER_CALL // (cells + 1) + 1
        seed, size, start = int(waiting.argmax()), 1, 0
        while True:
            self._run.check()
            size, negative = self._kernels.narrow(rows, seed, star, size, start, batch)
            yield Star(star.boxes[:size], star.weights[:size], star.positives[:size], star.suspects), negative
            if negative < 0:
                return
            start = negative + 1

    def _drop_covered(self) -> None:
        """Shorter sets of bits are quicker to count, which repays a new index now and then."""
        waiting = int(np.count_nonzero(self.uncovered))
        if len(self._indexed) - waiting > max(waiting // 4, FEWEST_DROPPED):
            every, self._indexed = self._all_positives, np.flatnonzero(self.uncovered)
            ranks, weights = every.ranks[self._indexed], every.layout.weights[self._indexed]
            self._rows = self._rows._replace(positives=RankIndex.of(ranks, weights, every.rank_starts, self._run))

    def take_rule(self) -> tuple[Antecedent, Ints]:
        """The next rule, and all the rows that it covers.

        It is empty if no negative can be told from the seed, which is then passed over.
        """
        *_, (star, _) = self.steps()
        conditions = self.conditions(star.boxes[0])
        inside = self._all_positives.layout.everything.copy()
        self._kernels.keep_inside(self._all_positives, star.boxes[0], inside)
        positives = np.flatnonzero(unpack(inside, len(self.positive_rows)))
        negatives = np.flatnonzero(unpack(star.suspects, len(self.negative_rows)))
        self.uncovered[positives if conditions or not len(self.negative_rows) else self.uncovered.argmax()] = False
        return conditions, np.concatenate([self.positive_rows[positives], self.negative_rows[negatives]])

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
