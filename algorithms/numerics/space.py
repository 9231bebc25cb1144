"""Rows as points: numbers scaled by their training range, then the codes of labels, with NaN for a null."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Ints, Run

FARTHEST = 1e15  # in training ranges; squares must fit in single precision


@dataclass(frozen=True, eq=False)
class DistanceSpace:
    numeric: tuple[int, ...]
    nominal: tuple[int, ...]
    labels: tuple[int, ...]  # how many each nominal attribute has
    # Halved, so that the widest range does not overflow:
    half_lows: Floats
    half_ranges: Floats

    @staticmethod
    def of(training: Dataset) -> "DistanceSpace":
        schema = training.schema
        columns = [training.columns[index] for index in schema.numeric_inputs]
        lows = np.array([np.fmin.reduce(column) for column in columns]) / 2
        highs = np.array([np.fmax.reduce(column) for column in columns]) / 2
        labels = tuple(len(schema[index].values) for index in schema.nominal_inputs)
        return DistanceSpace(schema.numeric_inputs, schema.nominal_inputs, labels, lows, highs - lows)

    @property
    def numbers(self) -> int:
        return len(self.numeric)

    @property
    def rounding(self) -> float:
        """How much the last digits of the values can change a distance. It is large for a column far from 0."""
        varies = self.half_ranges > 0
        return 2 * float(np.linalg.norm(np.spacing(self.half_lows[varies]) / self.half_ranges[varies]))

    def points(self, data: Dataset, run: Run) -> Floats:
        """An attribute without a range is 0 wherever it is known."""
        points = np.empty((len(data), self.numbers + len(self.nominal)))
        varies = self.half_ranges > 0
        lows, ranges = np.where(varies, self.half_lows, 0), np.where(varies, self.half_ranges, np.inf)
        for block in run.part(0).blocks(len(data), rows_per_block(points.shape[1])):
            points[block] = data.matrix(self.numeric + self.nominal, block)
            with np.errstate(over="ignore"):
                scaled = (points[block, : self.numbers] / 2 - lows) / ranges
            np.clip(scaled, -FARTHEST, FARTHEST, out=points[block, : self.numbers])
        return points


def rows_per_block(width: int) -> int:
    """Few enough for a block and its copies to stay in the cache."""
    return max(32_768 // max(width, 1), 64)


def distinct(points: Floats, run: Run) -> tuple[Floats, Ints]:
    """The points without their repeats, in an order that looks random, and where each one went."""
    bits, size = points.view(np.uint64), rows_per_block(points.shape[1])
    mixers = np.random.default_rng(0).integers(2**64, size=points.shape[1], dtype=np.uint64) | np.uint64(1)
    hashes = np.empty(len(points), np.uint64)
    for block in run.part(0).blocks(len(points), size):
        hashes[block] = (bits[block] ^ (bits[block] >> np.uint64(29))) @ mixers
    order = np.argsort(hashes)
    hashes, is_new = hashes[order], np.ones(len(points), np.bool_)
    suspects = np.flatnonzero(hashes[1:] == hashes[:-1]) + 1
    for block in run.part(0).blocks(len(suspects), size):
        is_new[suspects[block]] = (bits[order[suspects[block]]] != bits[order[suspects[block] - 1]]).any(axis=1)
    places = np.empty(len(points), np.int64)
    places[order] = np.cumsum(is_new) - 1
    return points.take(order[is_new], axis=0), places
