"""Training rows arranged for the beam search, which looks at single rows only where a good cut may lie."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Dataset, Floats, Ints, Run
from algorithms.numerics.bitsets import exact_weights
from algorithms.numerics.ranks import rising

AT_MOST, ABOVE, EQUAL = 0, 1, 2
# A candidate is a line of floats: these, and then its class counts. A cut lies between LOWER and UPPER.
SCORE, COVER, ATTRIBUTE, LOWER, SIDE, UPPER, CEILING, ACCEPTABLE, COUNTS = range(9)
ANY_CLASS = -1


class Space(NamedTuple):
    """Each input's rows in rising order, cut into blocks. A block never parts equal values, and a label is one."""

    order: Codes  # inputs by places: rows, with the nulls last
    values: Floats  # of those rows
    nominal: Bools
    first_block: Ints  # by input, with the end
    edges: Ints  # by block: its first place and the one after its last
    block_of: Codes  # rows by inputs; all nulls are in one block after the others
    labels: Codes
    weights: Floats

    @staticmethod
    def of(data: Dataset, run: Run) -> "Space":
        inputs, rows = data.schema.inputs, len(data)
        order, values = np.empty((len(inputs), rows), np.int32), np.empty((len(inputs), rows))
        block_of = np.full((rows, len(inputs)), -1, np.int32)
        edges, first_block = [np.empty((0, 2), np.int64)], [0]
        for place, index in enumerate(inputs):
            run.progress(place / len(inputs))
            column = data.numbers(index)
            order[place] = rising(data, index)
            values[place] = column[order[place]]
            known = values[place, : np.count_nonzero(data.known(index))]
            marks = known if data.schema[index].is_nominal else known[:: math.isqrt(rows) // 2 + 1]
            cuts = _block_cuts(known, np.unique(marks))
            edges.append(np.column_stack([cuts[:-1], cuts[1:]]))
            blocks = first_block[-1] + np.arange(len(cuts) - 1)
            block_of[order[place, : len(known)], place] = np.repeat(blocks, np.diff(cuts))
            first_block.append(first_block[-1] + len(blocks))
        block_of[block_of < 0] = first_block[-1]
        nominal = np.array([data.schema[index].is_nominal for index in inputs], dtype=np.bool_)
        starts, labels = np.array(first_block, dtype=np.int64), np.array(data.target)
        return Space(order, values, nominal, starts, np.vstack(edges), block_of, labels, exact_weights(data.weights))


def _block_cuts(known: Floats, marks: Floats) -> Ints:
    """A block starts at each mark. A much repeated value gets a block to itself, which is never walked."""
    starts, ends = np.searchsorted(known, marks), np.searchsorted(known, marks, side="right")
    repeated = ends - starts > math.isqrt(len(known)) // 2
    return np.unique(np.concatenate([starts, ends[repeated], [len(known)]])).astype(np.int64)


class RowSet(NamedTuple):
    inside: Bools
    blocks: Floats  # blocks by classes, and then their sum
    counts: Floats  # by class


class Goal(NamedTuple):
    """What the search is after. Unless by entropy, a rule scores (hits + `added[class]`) / (cover + `added_to_all`)."""

    label: int  # or ANY_CLASS, for the majority of whatever is covered
    by_entropy: bool
    added: Floats
    added_to_all: float
    least_cover: float
    must_lead: bool  # an acceptable rule's class is the majority
    shares: Floats  # of the classes in training
    least_ratio: float  # an acceptable rule's likelihood ratio against those shares is above this
    among: float = 0.0  # the weight that has those shares, if the rows left uncovered count in the ratio too
