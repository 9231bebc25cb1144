"""Rows arranged so that those within a range of an input's ranks are quickly found, as a set of bits."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Codes, Floats, Ints, Run
from algorithms.numerics.bitsets import Bits, Layout, one_group

MOST_MARKS, MOST_BYTES = 64, 2**26
SHORTEST_STRIDE = 8


class RankIndex(NamedTuple):
    """The rows before any place of an input's order are those before the nearest mark, give or take a few."""

    ranks: Codes  # rows by inputs; a null is -1
    layout: Layout
    order: Codes  # inputs by places: rows by rising rank
    rank_starts: Ints  # where each input's ranks start in `first_place`, with the end
    first_place: Codes  # by rank: the first place with at least that rank
    stride: int  # places from one mark to the next
    before_mark: Bits  # inputs by marks by words

    @staticmethod
    def of(ranks: Codes, weights: Floats, rank_starts: Ints, run: Run) -> "RankIndex":
        (rows, inputs), layout = ranks.shape, one_group(weights)
        most_marks = min(MOST_BYTES // max(inputs * layout.everything.nbytes, 1) + 1, MOST_MARKS)
        stride = max(-(-rows // most_marks), SHORTEST_STRIDE)
        before_mark = np.zeros((inputs, rows // stride + 2, len(layout.everything)), np.uint64)
        order, first_place = np.empty((inputs, rows), np.int32), np.empty(rank_starts[-1], np.int32)
        next_mark = np.arange(rows) // stride + 1
        for place, (line, marks) in enumerate(zip(order, before_mark, strict=True)):
            run.check()
            line[:] = np.argsort(ranks[:, place])
            start, end = rank_starts[place : place + 2]
            first_place[start:end] = np.cumsum(np.bincount(ranks[:, place] + 1, minlength=end - start))
            np.add.at(marks, (next_mark, line // 64), np.uint64(1) << (line % 64).astype(np.uint64))
            np.bitwise_or.accumulate(marks, out=marks)
        return RankIndex(ranks, layout, order, rank_starts, first_place, stride, before_mark)
