"""k-means, with the mode as the centre of a nominal attribute."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Option, Run, shares
from algorithms.unsupervised.clusters.clusterer import START_ROWS, CountedClusterer
from algorithms.unsupervised.clusters.partition import Centres
from algorithms.unsupervised.clusters.points import Points

FEW_ROWS = 2_000
STARTS_FOR_FEW_ROWS, USUAL_STARTS, TRIAL_STARTS = 50, 10, 5
SETTLED = 1e-4  # with many rows, it stops when the centres move less than this share of an attribute's variance
WORK_PER_BLOCK = 20_000_000


@dataclass(frozen=True, kw_only=True)
class KMeans(CountedClusterer):
    """Puts each row with the nearest of k centres, and moves each centre to its rows.

    It finds round clusters of similar size. Of several random starts, it keeps the one with the least squared error.
    """

    aliases = ("SimpleKMeans",)
    reference = "MacQueen (1967), Some methods for classification and analysis of multivariate observations"

    starts: Annotated[
        int | None,
        Option(
            "The number of random starts. With None, it is 50 for up to 2,000 rows, and 10 for more.", low=1, high=1000
        ),
    ] = None
    max_steps: Annotated[
        int, Option("The maximum number of steps for each start.", low=1, high=10_000, advanced=True)
    ] = 300

    def into(self, k: int, points: Points, run: Run, *, is_trial: bool = False) -> Centres:
        return Centres(self.steps(k, points, run, is_trial=is_trial)[-1])

    def steps(self, k: int, points: Points, run: Run, *, is_trial: bool = False) -> list[Points]:
        """The centres of the best start, at the beginning and after each step."""
        rows = points if is_trial else self.distinct_rows(points, k, START_ROWS, run)
        starts = self.starts or (STARTS_FOR_FEW_ROWS if len(rows) <= FEW_ROWS else USUAL_STARTS)
        if is_trial:
            starts = min(starts, TRIAL_STARTS)

        def start(_number: int, part: Run) -> tuple[float, list[Points]]:
            path = descend(rows, seeds(rows, k, part), self.max_steps, part)
            _, squares = rows.nearest(path[-1], part.part(0))
            return float(rows.weights @ squares), path

        errors, paths = zip(*run.part(0.6).for_rows(len(rows)).map(start, range(starts)), strict=True)
        best: list[Points] = paths[errors.index(min(errors))]
        if len(points) > START_ROWS:
            best += descend(points, best[-1], self.max_steps, run.part(0.4))[1:]
        return best


def seeds(points: Points, k: int, run: Run) -> Points:
    """Rows that lie far apart: the best of a few drawn by their squared distance from the earlier ones (k-means++)."""
    random = run.random()
    chosen = [int(random.choice(len(points), p=shares(points.weights)))]
    least = points.squares_to(points.take(np.array(chosen)))[:, 0]
    while len(chosen) < k:
        run.check()
        drawn = random.choice(len(points), 2 + int(math.log(k)), p=shares(points.weights * least))
        squares = np.minimum(points.squares_to(points.take(drawn)), least[:, None])
        best = int((points.weights @ squares).argmin())
        chosen.append(int(drawn[best]))
        least = squares[:, best]
    return points.take(np.array(chosen))


def descend(points: Points, centres: Points, max_steps: int, run: Run) -> list[Points]:
    """Lloyd's steps from these centres, until no row changes its cluster."""
    from algorithms.unsupervised.clusters.point_kernels import reassign

    k, path = len(centres), [centres]
    assigned, margins = np.full(len(points), -1, np.int32), np.zeros(len(points))
    members, sizes = np.zeros(k, np.int64), np.zeros(k)
    sums, tallies = np.zeros((k, points.numbers.shape[1])), np.zeros((k, points.label_count))
    shifts, squares = np.zeros(k), np.empty(k)
    has_many_numbers = len(points) > FEW_ROWS and points.numbers.size > 0
    least_shift = SETTLED * points.numbers[:: len(points) // FEW_ROWS].var(axis=0).mean() if has_many_numbers else 0
    for step in range(max_steps):
        run.progress(step / (step + 20))
        moved, towards = 0, (*centres.as_columns, shifts + shifts.max())
        for block in run.part(0).blocks(len(points), WORK_PER_BLOCK // (k * points.width) + 1):
            rows = points.numbers[block], points.codes[block], points.weights[block]
            moved += reassign(rows, towards, assigned[block], margins[block], (members, sizes, sums, tallies), squares)
        if not moved:
            break
        earlier, centres = centres, points.with_totals(sizes, sums, tallies)
        if not members.all():
            _fill_empty(centres, np.flatnonzero(members == 0).tolist(), points, run)
        shifts = np.sqrt(centres.squares_to(earlier).diagonal())
        path.append(centres.take(slice(None)))
        if members.all() and np.square(shifts).sum() <= least_shift:
            break
    return path


def _fill_empty(centres: Points, empty: list[int], points: Points, run: Run) -> None:
    """A centre without rows starts again at the row that is farthest from all the others."""
    for place, cluster in enumerate(empty):
        others = centres.take(np.delete(np.arange(len(centres)), empty[place:]))
        _, squares = points.nearest(others, run.part(0))
        farthest = squares.argmax()
        centres.numbers[cluster], centres.codes[cluster] = points.numbers[farthest], points.codes[farthest]
