"""SMOTE: new rows that lie between a row and one of its nearest neighbours in the same class."""

import numpy as np

from algorithms.core import Array, Dataset, Ints, Run
from algorithms.numerics.neighbours import TIE, search
from algorithms.numerics.proposers import proposer
from algorithms.numerics.space import DistanceSpace, distinct


def with_new_rows(data: Dataset, wanted: Ints, neighbours: int, run: Run) -> Dataset:
    """`wanted` says how many rows to add to each class.

    A new row has the weight, the group and the row number of the row that it starts from. So a learner's inner
    folds keep the two together.
    """
    random, usable = run.random(), data.usable()
    if not wanted.any():
        return data
    space = DistanceSpace.of(data.take(usable))
    starts, ends = [], []
    for label in np.flatnonzero(wanted):
        rows = np.flatnonzero(usable & (data.target == label))
        drawn = np.resize(random.permutation(len(rows)), wanted[label])
        starts.append(rows[drawn])
        ends.append(rows[_partners(data.take(rows), drawn, space, neighbours, random, run)])
    start, end = np.concatenate(starts), np.concatenate(ends)
    gaps = random.random(len(start))
    origins = np.concatenate([np.arange(len(data)), start])
    order, changes = np.argsort(origins, kind="stable"), {}
    for index in data.schema.inputs:
        run.check()
        column = np.concatenate([data.columns[index], _between(data, index, start, end, gaps)])
        changes[index] = data.schema[index], column[order]
    return data.take(origins[order]).with_fields(changes)


def _between(data: Dataset, index: int, start: Ints, end: Ints, gaps: Array) -> Array:
    """A label, or a value beside a missing one, is that of the nearer row."""
    first, second = data.columns[index][start], data.columns[index][end]
    nearer: Array = np.where(gaps < 0.5, first, second)
    if data.schema[index].is_coded:
        return nearer
    mixed = np.clip(first * (1 - gaps) + second * gaps, np.minimum(first, second), np.maximum(first, second))
    return data.schema[index].as_precise(np.where(np.isnan(mixed), nearer, mixed))


def _partners(
    rows: Dataset, drawn: Ints, space: DistanceSpace, neighbours: int, random: np.random.Generator, run: Run
) -> Ints:
    """For each drawn row, one of its nearest rows at random. Equal rows count as one."""
    if not rows.schema.inputs:
        return drawn
    points, point_of_row = distinct(space.points(rows, run), run)
    if len(points) < 2:
        return drawn
    pairs = _nearest_pairs(points, space, neighbours, run)
    sizes = np.bincount(pairs[:, 0], minlength=len(points))
    firsts, own = np.cumsum(sizes) - sizes, point_of_row[drawn]
    row_of_point = np.unique(point_of_row, return_index=True)[1]
    partners: Ints = row_of_point[pairs[firsts[own] + random.integers(sizes[own]), 1]]
    return partners


def _nearest_pairs(points: Array, space: DistanceSpace, neighbours: int, run: Run) -> Ints:
    """Lines of a point and one of its nearest others, in the order of the points."""
    found, ones, with_itself = [], np.ones(len(points)), neighbours + 1
    incomplete = np.isnan(points).any(axis=1)
    for alike in filter(len, (np.flatnonzero(~incomplete), np.flatnonzero(incomplete))):
        source = proposer(points, points[alike], space, with_itself, run)
        for block in run.part(0).blocks(len(alike), source.batch):
            batch = alike[block]
            for places, near, distances in search(source, points[batch], points, ones, space, with_itself, TIE, run):
                found.append(_first_others(batch[places], near, distances, neighbours))
    pairs: Ints = np.vstack(found)
    return pairs[np.argsort(pairs[:, 0], kind="stable")]


def _first_others(own: Ints, near: Ints, distances: Array, neighbours: int) -> Ints:
    """The search also gives the point itself, and all that tie with the last neighbour."""
    order = np.lexsort((distances.round(9), own))
    order = order[own[order] != near[order]]
    ranks = np.arange(len(order)) - np.searchsorted(own[order], own[order])
    pairs: Ints = np.column_stack([own, near])[order[ranks < neighbours]]
    return pairs
