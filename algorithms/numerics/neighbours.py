"""Who a row's neighbours are, and how much each one counts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, Option, Run, Schema, Stored, cross_table, require, wording
from algorithms.core.dataset import blank_column
from algorithms.numerics.proposers import Everything, proposer
from algorithms.numerics.space import DistanceSpace, distinct

TIE = 1e-9
WIDEST_TIE = 1e-5
NEAREST = 0.001  # keeps the inverse of a distance of 0 finite
MOST_PAIRS = 500_000  # measured at a time, which bounds both memory and the wait for a stop

Weighting = Annotated[
    Literal["uniform", "inverse"],
    Option('Give all neighbours the same weight ("uniform"), or give nearer ones more weight ("inverse").'),
]


class Neighbours(NamedTuple):
    """Of one row, nearest first."""

    rows: Ints  # positions among the stored rows
    distances: Floats
    votes: Floats  # with the rows' weights


@dataclass(frozen=True, eq=False)
class Memory(Stored, tag="neighbours"):
    """The stored training rows, and the rule that picks and weighs neighbours among them."""

    rows: Dataset
    k: int
    inverse: bool
    tie: float = TIE  # distances that differ by no more are equal

    @staticmethod
    def of(data: Dataset, k: int, inverse: bool) -> "Memory":
        """Keeps no text and no identifiers."""
        schema = data.schema.for_model
        kept = {*schema.inputs, schema.target_index}
        columns = [data.columns[i] if i in kept else blank_column(schema[i], len(data)) for i in range(len(schema))]
        tie = min(max(TIE, DistanceSpace.of(data).rounding), WIDEST_TIE)
        return Memory(replace(data, schema=schema, columns=tuple(columns)), k, inverse, tie)

    def check_against(self, schema: Schema) -> None:
        require(self.k >= 1 and 0 <= self.tie <= WIDEST_TIE and self.rows.schema == schema, "the neighbour search")
        require(len(self.rows) > 0 and self.rows.labelled().all() and (self.rows.weights > 0).all(), "a stored row")
        require([not np.isinf(column).any() for column in self.rows.columns], "a stored value")

    @property
    def counts(self) -> Floats:
        """How far each row goes towards k: a weight repeats a row, but a light row is still a neighbour."""
        return np.maximum(self.rows.weights, 1)

    def text(self) -> str:
        weighted = ", weighted by inverse distance" if self.inverse else ""
        return f"the {self.k:,} nearest of {wording.count(len(self.rows), 'stored row')}{weighted}"

    def near(self, case: Dataset, run: Run, without: int | None = None) -> Neighbours:
        """The neighbours of one row, perhaps with one of the stored rows left out."""
        from algorithms.numerics.distance_kernels import measure

        space = DistanceSpace.of(self.rows)
        rows = np.delete(np.arange(len(self.rows)), [] if without is None else [without])
        distances = measure(space.points(case, run), space.points(self.rows, run), space.numbers, rows[None])
        inside = distances[0] <= _reach(distances, rows[None], self.counts, self.k, self.tie) if len(rows) else rows
        rows, nearby = rows[inside], distances[0, inside]
        order = np.argsort(nearby.round(12), kind="stable")
        return Neighbours(rows[order], nearby[order], (self._votes(nearby) * self.rows.weights[rows])[order])

    def class_votes(self, data: Dataset, run: Run) -> Floats:
        """Rows by classes."""
        rows, classes = self.rows, len(self.rows.schema.classes)
        return self._sums(data, lambda at, points: cross_table(at, rows.target, rows.weights, (points, classes)), run)

    def means(self, data: Dataset, values: Floats, run: Run) -> Floats:
        """For each row, the mean over its neighbours of `values`, which has one entry per stored row."""
        scale = np.ldexp(1.0, int(np.frexp(np.abs(values).max())[1]) - 1)  # so that sums cannot overflow
        moments = self.rows.weights, self.rows.weights * (values / scale)
        sums = self._sums(data, lambda at, _: np.column_stack([np.bincount(at, moment) for moment in moments]), run)
        means: Floats = sums[:, 1] / sums[:, 0] * scale
        return means

    def _votes(self, distances: Floats) -> Floats:
        if not self.inverse:
            return np.ones(len(distances))
        return 1 / (distances / math.sqrt(max(len(self.rows.schema.inputs), 1)) + NEAREST)

    def _sums(self, data: Dataset, pooled: Callable[[Ints, int], Array], run: Run) -> Floats:
        """Equal rows are searched for once and found once, so heavy ties cost nothing.

        `pooled` gets each stored row's point and the number of points, and gives each point's amounts.
        """
        from algorithms.numerics.distance_kernels import add_votes

        space = DistanceSpace.of(self.rows)
        points, point_of_row = distinct(space.points(self.rows, run), run)
        queries, query_of_row = distinct(space.points(data, run), run)
        counts = np.bincount(point_of_row, self.counts).astype(np.float64)
        by_point = pooled(point_of_row, len(points))
        sums = np.zeros((len(queries), by_point.shape[1]))
        incomplete = np.isnan(queries).any(axis=1)
        for alike in filter(len, (np.flatnonzero(~incomplete), np.flatnonzero(incomplete))):
            source = proposer(points, queries[alike], space, self.k, run)

            def tally(batch: Ints, part: Run, source: Everything = source) -> None:
                pairs = search(source, queries[batch], points, counts, space, self.k, self.tie, part)
                for found, near, distances in pairs:
                    add_votes(batch[found], near, self._votes(distances), by_point, sums)

            run.part(len(alike) / len(queries)).map(tally, np.array_split(alike, -(-len(alike) // source.batch)))
        return sums[query_of_row]


def search(
    source: Everything,
    queries: Floats,
    points: Floats,
    counts: Floats,
    space: DistanceSpace,
    k: int,
    tie: float,
    run: Run,
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Every pair of a query and a neighbour, with its distance. A query's points come together, rising."""
    from algorithms.numerics.distance_kernels import measure

    propose = source.open(queries, run)
    waiting, breadth = np.arange(len(queries)), min(k, len(points)) + 1
    while len(waiting):
        settled = np.zeros(len(waiting), np.bool_)
        pairs = MOST_PAIRS * 32 // max(points.shape[1], 32)
        for block in run.part(0).blocks(len(waiting), max(pairs // source.width(breadth), 1)):
            rows = waiting[block]
            candidates, floors = propose(rows, breadth)
            distances = measure(queries[rows], points, space.numbers, candidates)
            distances[candidates < 0] = np.inf
            reach = _reach(distances, candidates, counts, k, tie)
            settled[block] = floors > reach
            row, place = np.nonzero(distances <= np.where(settled[block], reach, -1)[:, None])
            # One order, so that not even the last digit of a sum depends on who proposed.
            order = np.argsort(row * len(points) + candidates[row, place])
            row, place = row[order], place[order]
            yield rows[row], candidates[row, place], distances[row, place]
        waiting, breadth = waiting[~settled], 4 * breadth


def _reach(distances: Floats, candidates: Ints, counts: Floats, k: int, tie: float) -> Floats:
    """For each query, the distance at which its candidates' counts come to k, and the allowance for ties."""
    k_or_all = min(k, distances.shape[1])
    rows = np.arange(len(distances))[:, None]
    nearest = np.argpartition(distances, k_or_all - 1, axis=1)[:, :k_or_all]
    nearest = nearest[rows, np.argsort(distances[rows, nearest], axis=1)]
    too_few = np.cumsum(counts[candidates[rows, nearest]], axis=1)[:, :-1] < k - TIE
    reach: Floats = distances[rows, nearest[rows, too_few.sum(axis=1, keepdims=True)]][:, 0] + tie
    return reach
