"""Sets of rows as bits of 64-bit words: row r is bit r % 64 of word r // 64."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Array, Bools, Codes, Dataset, Floats, Ints, Run
from algorithms.core.conditions import Condition

Bits = NDArray[np.uint64]

# What is measured of a mined rule. MERIT is its confidence, or minus its variance; OTHER is the confidence of the
# best class for its items, or its mean.
COVER, HITS, MERIT, OTHER = range(4)
WORDS_PER_CALL = 1_000_000  # of rules times words: what a kernel does between two looks at the stop button


def pack(flags: Bools) -> Bits:
    words = np.zeros(-(-len(flags) // 64), dtype="<u8")
    packed = np.packbits(flags, bitorder="little")
    words.view(np.uint8)[: len(packed)] = packed
    return words


def unpack(bits: Bits, rows: int) -> Bools:
    """Along the last axis."""
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=rows, bitorder="little").view(np.bool_)


def condition_bits(conditions: Sequence[Condition], data: Dataset, run: Run) -> Bits:
    """Conditions by words."""
    bits = np.empty((len(conditions), -(-len(data) // 64)), dtype=np.uint64)
    for place, condition in enumerate(conditions):
        run.check()
        bits[place] = pack(condition.holds(data.columns[condition.attribute]))
    return bits


class Antecedents(NamedTuple):
    """Rules as the kernels read them: rule r needs the lines `members[starts[r]:starts[r + 1]]` of `bits`."""

    bits: Bits
    starts: Ints
    members: Codes

    @staticmethod
    def of(bits: Bits, starts: Array, members: Array) -> "Antecedents":
        return Antecedents(bits, np.array(starts, dtype=np.int64), np.array(members, dtype=np.int32))

    def pieces(self, run: Run) -> Iterator[tuple[int, int]]:
        """Ranges of rules, each short enough for one call of a kernel."""
        rules, size = len(self.starts) - 1, max(WORDS_PER_CALL // max(self.bits.shape[1], 1), 1)
        for start in range(0, rules, size):
            run.check()
            yield start, min(start + size, rules)

    def counts(self, layout: "Layout", among: Bits, run: Run) -> Floats:
        """Rules by classes: the weight that each covers among those rows."""
        from algorithms.numerics import bit_kernels

        counts = np.zeros((len(self.starts) - 1, len(layout.group_starts) - 1))
        for start, end in self.pieces(run):
            bit_kernels.add_counts(self, start, end, layout, among, counts)
        return counts


class Layout(NamedTuple):
    """Training rows grouped by class, each class from a new word, so that counting bits counts a class.

    A numeric target is one group. The places that fill up a group's last word are in no set.
    """

    group_starts: Ints  # in words, with the end
    weights: Floats  # by place
    targets: Floats  # by place, for a numeric target
    unweighted: bool
    everything: Bits


def exact_weights(weights: Floats) -> Floats:
    """Rounded in the last digits, so that sums are exact in any order and equal counts compare as equal."""
    unit = np.ldexp(1.0, max(int(np.frexp(weights.sum())[1]) - 52, -1000))
    rounded: Floats = np.maximum(np.rint(weights / unit), 1) * unit
    return rounded


def one_group(weights: Floats) -> Layout:
    """The layout of rows without a target, which keep their order."""
    everything = pack(np.ones(len(weights), np.bool_))
    placed = np.pad(exact_weights(weights), (0, 64 * len(everything) - len(weights)))
    starts = np.array([0, len(everything)], dtype=np.int64)
    return Layout(starts, placed, np.zeros(len(placed)), bool((weights == 1).all()), everything)


def lay_out(data: Dataset) -> tuple[Layout, Dataset]:
    """The layout, and the data with a row for each of its places."""
    groups = data.target if data.schema.classes else np.zeros(len(data), np.int32)
    sizes = np.bincount(groups, minlength=len(data.schema.classes) or 1)
    starts = np.append(0, np.cumsum(-(-sizes // 64)))
    places = np.arange(len(data)) + np.repeat(64 * starts[:-1] - (np.cumsum(sizes) - sizes), sizes)
    rows, real = np.zeros(64 * starts[-1], np.int64), np.zeros(64 * starts[-1], np.bool_)
    rows[places], real[places] = np.argsort(groups, kind="stable"), True
    placed = data.take(rows)
    targets = np.array(placed.target, dtype=np.float64)
    return Layout(
        starts, exact_weights(data.weights)[rows] * real, targets, bool((data.weights == 1).all()), pack(real)
    ), placed
