"""The exact likelihood of the known values in each class, with the nulls summed out.

This is variable elimination over many rows at once. A row eliminates only its own nulls, and rows
share a step wherever they lack the same attributes at that step.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Codes, Floats, Ints, KauriError, Run, wording
from algorithms.learners.bayes.graph import parents_first

MOST_WORKING_CELLS = 8_000_000


class Factor(NamedTuple):
    rows: Ints  # rising
    nulls: tuple[int, ...]  # the nodes still to be summed out, in that order
    logs: Floats  # rows by classes by the labels of each of those nodes
    tables: frozenset[int]  # the nodes whose tables went into it


class _TooLarge(Exception):
    pass


class Inference:
    def __init__(self, names: Sequence[str], parents: Sequence[Sequence[int]], logs: Sequence[Floats]) -> None:
        """Each node's `logs` are classes by combinations of its parents' labels by its own labels."""
        self._names, self._parents = names, parents
        self._sizes = [table.shape[2] for table in logs]
        self._logs = [np.ascontiguousarray(table.reshape(len(table), -1).T) for table in logs]
        self._children_first = parents_first((p, node) for node, some in enumerate(parents) for p in some)[::-1]
        self._turn = {node: turn for turn, node in enumerate(_elimination_order(parents))}

    def total(self, codes: Codes, classes: int, run: Run) -> Floats:
        """Rows by classes. `codes` is nodes by rows."""
        total = np.zeros((codes.shape[1], classes))
        start, size = 0, max(100_000 // classes, 1)
        while start < len(total):
            run.progress(start / len(total))
            block = total[start : start + size]
            try:
                for factor in self.factors(codes[:, start : start + size], run):
                    block[factor.rows if len(factor.rows) < len(block) else slice(None)] += factor.logs
                start += size
            except _TooLarge:
                block[:], size = 0, max(len(block) // 4, 1)
        return total

    def factors(self, codes: Codes, run: Run) -> Iterator[Factor]:
        """Factors with nothing left to sum out, whose logs add up to each row's log likelihoods."""
        null = (codes < 0) & (np.array(self._sizes) > 1)[:, None]
        # A null with nothing known below it sums to 1, so its table can be left out.
        needed = codes >= 0
        for node in self._children_first:
            needed[list(self._parents[node])] |= needed[node]
        buckets: dict[int, list[Factor]] = {node: [] for node in self._turn}
        spent = 0

        def afford(rows: Ints, nulls: Sequence[int]) -> None:
            nonlocal spent
            run.check()
            if not nulls:
                return
            cells = len(rows) * self._logs[0].shape[1] * math.prod(self._sizes[node] for node in nulls)
            spent += cells
            if codes.shape[1] > 1 and spent > MOST_WORKING_CELLS:
                raise _TooLarge
            if cells > MOST_WORKING_CELLS:
                lacking = wording.listing(self._names[node] for node in sorted(nulls))
                raise KauriError(
                    f"A row has no value for {lacking}. Summing over these attributes needs a table that is too "
                    "large. Use fewer arcs."
                )

        def made() -> Iterator[Factor]:
            for node, parents in enumerate(self._parents):
                family, rows = sorted([*parents, node], key=self._turn.__getitem__), np.flatnonzero(needed[node])
                for alike, nulls in _grouped(rows, family, null[family][:, rows]):
                    afford(alike, nulls)
                    yield self._looked_up(node, codes, alike, nulls)
            for bucket in buckets.values():
                for alike, nulls in self._steps(bucket):
                    afford(alike, nulls)
                    yield self._summed_out(bucket, alike, nulls)
                bucket.clear()

        for factor in made():
            if factor.nulls:
                buckets[factor.nulls[0]].append(factor)
            else:
                yield factor

    def _looked_up(self, node: int, codes: Codes, rows: Ints, nulls: tuple[int, ...]) -> Factor:
        cells = np.zeros((len(rows), *[1] * len(nulls)), np.int64)
        for member in (*self._parents[node], node):
            if member in nulls:
                labels = np.arange(self._sizes[member]).reshape(self._shape((member,), nulls))
            else:  # the null of an attribute with one label can only be that label
                labels = np.maximum(codes[member].take(rows), 0).reshape(-1, *[1] * len(nulls))
            cells = cells * self._sizes[member] + labels
        return Factor(rows, nulls, np.moveaxis(self._logs[node].take(cells, axis=0), -1, 1), frozenset([node]))

    def _steps(self, bucket: Sequence[Factor]) -> Iterator[tuple[Ints, tuple[int, ...]]]:
        """The bucket's rows, grouped by the nulls that their factors have between them."""
        if bucket:
            rows = np.unique(np.concatenate([factor.rows for factor in bucket]))
            nodes = sorted({node for factor in bucket for node in factor.nulls}, key=self._turn.__getitem__)
            involved = np.zeros((len(nodes), len(rows)), np.bool_)
            for factor in bucket:
                for node in factor.nulls:
                    involved[nodes.index(node), rows.searchsorted(factor.rows)] = True
            yield from _grouped(rows, nodes, involved)

    def _summed_out(self, bucket: Sequence[Factor], rows: Ints, nulls: tuple[int, ...]) -> Factor:
        logs = np.zeros((len(rows), bucket[0].logs.shape[1], *self._shape(nulls, nulls)))
        tables: frozenset[int] = frozenset()
        for factor in (factor for factor in bucket if set(factor.nulls) <= set(nulls)):
            places = np.minimum(factor.rows.searchsorted(rows), len(factor.rows) - 1)
            if (shared := factor.rows[places] == rows).any():
                shape = -1, logs.shape[1], *self._shape(factor.nulls, nulls)
                logs[shared] += factor.logs[places[shared]].reshape(shape)
                tables |= factor.tables
        peak = logs.max(axis=2, keepdims=True)
        return Factor(rows, nulls[1:], np.log(np.exp(logs - peak).sum(axis=2)) + peak[:, :, 0], tables)

    def _shape(self, some: Sequence[int], nulls: Sequence[int]) -> list[int]:
        return [self._sizes[node] if node in some else 1 for node in nulls]


def _grouped(rows: Ints, nodes: Sequence[int], marks: Bools) -> Iterator[tuple[Ints, tuple[int, ...]]]:
    """Rows that have the same nodes marked, with those nodes. `marks` is nodes by rows."""
    if not marks.any():
        if len(rows):
            yield rows, ()
        return
    order = np.lexsort(marks)
    ordered = marks[:, order]
    groups: list[Array] = np.split(order, np.flatnonzero((ordered[:, 1:] != ordered[:, :-1]).any(axis=0)) + 1)
    for group in groups:
        yield rows[group], tuple(nodes[place] for place in np.flatnonzero(marks[:, group[0]]).tolist())


def _elimination_order(parents: Sequence[Sequence[int]]) -> Iterator[int]:
    """Always the node that shares tables with the fewest others, which in a tree is a leaf."""
    linked: dict[int, set[int]] = {node: set() for node in range(len(parents))}
    for node, some in enumerate(parents):
        for member in (node, *some):
            linked[member] |= {node, *some}
    queue = sorted((len(others), node) for node, others in linked.items())
    while queue:
        count, node = heapq.heappop(queue)
        if node in linked and count == len(linked[node]):
            others = linked.pop(node) - {node}
            for other in others:
                linked[other] |= others
                linked[other].discard(node)
                heapq.heappush(queue, (len(linked[other]), other))
            yield node
