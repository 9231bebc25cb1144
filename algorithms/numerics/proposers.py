"""Quick ways to propose a query's neighbours. None of them decides anything.

Each gives candidates together with a floor: a distance that no other point can be under. The search
measures the candidates exactly, and asks for more until the floor lies beyond the neighbourhood.
"""

import math
from collections.abc import Callable

import numpy as np

from algorithms.core import Array, Floats, Ints, Run
from algorithms.numerics.space import DistanceSpace, rows_per_block

MOST_LABEL_COLUMNS = 32  # further labels share columns, which only loosens the floor
MOST_TREE_DIMENSIONS = 8
PRODUCT_CELLS = 524_288  # one product's result stays in the cache

# Given some of the queries and a breadth: a row of candidates for each, with -1 for none, and its floor.
Proposal = Callable[[Ints, int], tuple[Ints, Floats]]


class Everything:
    """Proposes every point, which is quickest for a small search."""

    batch = 256  # queries to open at a time

    def __init__(self, points: Floats) -> None:
        self.size = len(points)

    def width(self, breadth: int) -> int:
        """How many candidates a query gets. At least `breadth` of them are points, or else all points are."""
        return self.size

    def open(self, queries: Floats, run: Run) -> Proposal:
        return lambda rows, _: self._all(rows)

    def _all(self, rows: Ints) -> tuple[Ints, Floats]:
        return np.tile(np.arange(self.size), (len(rows), 1)), np.full(len(rows), np.inf)


class KdTree(Everything):
    """For few dimensions. Labels and nulls get places that never overstate a distance."""

    batch = 2048

    def __init__(self, points: Floats, space: DistanceSpace) -> None:
        from scipy.spatial import KDTree

        super().__init__(points)
        self._space = space
        self._tree = KDTree(self._placed(points), leafsize=24, balanced_tree=False, compact_nodes=False)

    @staticmethod
    def dimensions(space: DistanceSpace) -> int:
        return space.numbers + sum(1 if labels <= 2 else labels for labels in space.labels)

    def width(self, breadth: int) -> int:
        return min(breadth, self.size)

    def open(self, queries: Floats, run: Run) -> Proposal:
        placed = self._placed(queries)

        def propose(rows: Ints, breadth: int) -> tuple[Ints, Floats]:
            if breadth >= self.size:
                return self._all(rows)
            distances, candidates = self._tree.query(placed[rows], breadth)
            return np.ascontiguousarray(candidates, np.int64), np.asarray(distances)[:, -1] * (1 - 1e-12)

        return propose

    def _placed(self, points: Floats) -> Floats:
        parts = [points[:, : self._space.numbers]]
        for column, labels in enumerate(self._space.labels, self._space.numbers):
            codes = points[:, column, None]
            parts.append(codes if labels <= 2 else (codes == np.arange(labels)) * math.sqrt(0.5))
        placed: Floats = np.nan_to_num(np.hstack(parts), copy=False, nan=0.5)
        return placed


class Products(Everything):
    """Squared distances as one matrix product in single precision, less the most that rounding can add.

    Points are dealt into groups, and only each group's least product is kept. With q and t the centred
    values of a query and a point (0 for a null), and far(v) the squared distance from v to a null:

        query's side                point's side
        -2q                         t                for each number
        far(q) - q²                 t is null        where some point has a null
        q is null                   far(t) - t²      where some query has one
        -(q is this label)          t is this label  for each label
        1                           sum of t²

    The sum of q², and 1 for each nominal attribute, are the same for all points and are added last.
    """

    def __init__(self, points: Floats, space: DistanceSpace, null_in_queries: Ints, k: int, run: Run) -> None:
        super().__init__(points)
        self._space = space
        self._null_in_queries = null_in_queries
        self._null_in_points = np.flatnonzero(np.isnan(points[:, : space.numbers].sum(axis=0)))
        # Centred on the bulk of the points, because rounding grows with the distance from the centre.
        some = np.sort(points[:: max(len(points) // 256, 1), : space.numbers], axis=0)
        middles = np.count_nonzero(~np.isnan(some), axis=0) // 2
        self._centre = np.nan_to_num(some[middles, np.arange(space.numbers)])
        columns = self._sides(points[:1], of_queries=False)[0].shape[1]
        self._rounding = (columns + 8) * 2.0**-23
        # Larger groups are quicker to choose among, and slower to measure.
        self._members = min(max(round(math.sqrt(2 * self.size / ((k + 2) * (points.shape[1] + 4)))), 1), 64)
        self._groups = -(-self.size // self._members)
        self.batch = min(max(4_000_000 // self._groups, 16), 256)
        sides = np.zeros((self._members * self._groups, columns), np.float32)
        sides[self.size :, -1] = np.finfo(np.float32).max
        for block in run.part(0).blocks(self.size, rows_per_block(columns)):
            sides[block], squares = self._sides(points[block], of_queries=False)
            sides[block, -1] = squares * (1 - 3 * self._rounding)
        self._point_sides = sides.reshape(self._members, self._groups, columns).transpose(0, 2, 1).copy()

    def width(self, breadth: int) -> int:
        return min(breadth, self._groups) * self._members

    def open(self, queries: Floats, run: Run) -> Proposal:
        from algorithms.numerics.distance_kernels import lowest

        sides, squares = self._sides(queries, of_queries=True)
        shared = (squares + len(self._space.labels)) * (1 - 2 * self._rounding)
        least = self._least_products(sides, run)

        def propose(rows: Ints, breadth: int) -> tuple[Ints, Floats]:
            if breadth >= self._groups:
                return self._all(rows)
            groups = lowest(least, rows, breadth + 1)
            floors = (least[rows, groups[:, -1]] + shared[rows]) / (1 + self._rounding)
            candidates = (groups[:, :-1, None] + self._groups * np.arange(self._members)).reshape(len(rows), -1)
            candidates[candidates >= self.size] = -1
            return candidates, np.sqrt(np.maximum(floors, 0))

        return propose

    def _least_products(self, sides: Array, run: Run) -> Array:
        """Queries by groups."""
        least = np.empty((len(sides), self._groups), np.float32)
        pieces = -(-self._members * self._groups * len(sides) // PRODUCT_CELLS)
        for block in run.part(0).blocks(self._groups, max(-(-self._groups // pieces) // 16 * 16, 16)):
            least[:, block] = (sides @ self._point_sides[:, :, block]).min(axis=0)
        return least

    def _sides(self, points: Floats, *, of_queries: bool) -> tuple[Array, Floats]:
        """One side of the table above, ending in a column of ones, and each row's sum of squares."""
        numbers = points[:, : self._space.numbers]
        centred = numbers - self._centre
        null = np.isnan(centred)
        centred[null] = 0

        def beyond(columns: Ints, both_null: float) -> Floats:
            far = np.square(np.maximum(numbers[:, columns], 1 - numbers[:, columns]))
            return np.where(null[:, columns], both_null, far - np.square(centred[:, columns]))

        if of_queries:
            parts = [-2 * centred, beyond(self._null_in_points, 0), null[:, self._null_in_queries]]
        else:
            parts = [centred, null[:, self._null_in_points], beyond(self._null_in_queries, 1)]
        for column, labels in enumerate(self._space.labels, self._space.numbers):
            matches = points[:, column, None] % MOST_LABEL_COLUMNS == np.arange(min(labels, MOST_LABEL_COLUMNS))
            parts.append(matches * np.float32(-1 if of_queries else 1))
        sides = np.concatenate([*parts, np.ones((len(points), 1))], axis=1, dtype=np.float32)
        return sides, np.einsum("ij,ij->i", centred, centred)


def proposer(points: Floats, queries: Floats, space: DistanceSpace, k: int, run: Run) -> Everything:
    """The quickest for a search of this shape."""
    if len(queries) < 16 or len(points) < 8 * k or len(points) * len(queries) < 20_000:
        return Everything(points)
    nulls = np.isnan(queries)
    dimensions = KdTree.dimensions(space)
    # A null lies nearer in the tree than it really is, so a query with one would need most of the points.
    if dimensions <= MOST_TREE_DIMENSIONS and len(points) > 100 * 2**dimensions and not nulls.any():
        return KdTree(points, space)
    return Products(points, space, np.flatnonzero(nulls[:, : space.numbers].any(axis=0)), k, run)
