"""Tie a table's rows together by a column of groups or of times, or where they are copies."""

from dataclasses import replace

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Floats, Ints, read_only
from algorithms.core.blocks import NO_TIME, Blocks
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.kinds import convert
from algorithms.core.schema import Attribute

NEARLY_NESTED = 0.98  # of the rows; a few pupils change schools

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def blocked(data: Dataset, group: str | None = None, time: str | None = None, duplicates: bool = False) -> Dataset:
    if sum(map(bool, (group, time, duplicates))) > 1:
        raise KauriError("Choose only one of these: test by group, test by time, or keep duplicates together.")
    if group:
        return _by_group(data, _column(data, group, "groups"))
    if time:
        return replace(data, blocks=Blocks("time", read_only(_time_ranks(data, _column(data, time, "time")))))
    if duplicates:
        keys = np.unique(row_hashes(data, data.schema.inputs), return_inverse=True)[1]
        return replace(data, blocks=Blocks("group", read_only(keys)))
    return data


def nests_in(data: Dataset, inner: str, outer: str) -> bool:
    """Whether the rows of each inner group lie in one outer group, as pupils do in schools."""
    inner_keys, outer_keys = (_group_keys(data, data.schema.index(name)) for name in (inner, outer))
    outer_of = np.empty(2 * len(data), np.int64)
    outer_of[inner_keys] = outer_keys
    return bool((outer_of[inner_keys] == outer_keys).mean() >= NEARLY_NESTED)


def inner_blocks(data: Dataset) -> Blocks | None:
    """What a learner that tests itself must not part: groups or times, or else the copies that resampling made."""
    if data.blocks is not None and data.blocks.count() >= 2:
        return data.blocks
    if (np.diff(data.row_numbers) > 0).all():
        return None
    originals, keys = np.unique(data.row_numbers, return_inverse=True)
    return Blocks("group", keys) if 2 <= len(originals) < len(data) else None


def row_hashes(data: Dataset, columns: tuple[int, ...]) -> Ints:
    """Equal for rows that agree in these columns. Others share one by a chance of 1 in 10^19."""
    hashes = np.zeros(len(data), np.uint64)
    for index in columns:
        column = data.columns[index]
        if data.schema[index].is_coded:
            hashes += column.astype(np.uint64)
        else:  # -0.0 is 0.0, and every NaN is alike
            hashes += np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes.view(np.int64)


def _column(data: Dataset, name: str, role: str) -> int:
    index = data.schema.index(name)
    if index == data.schema.target_index:
        raise KauriError(f"{wording.quoted(name)} is the target, so it cannot give the {role} for testing.")
    return index


def _group_keys(data: Dataset, index: int) -> Ints:
    """A row without a group stands alone."""
    known = data.known(index)
    keys = len(data) + np.arange(len(data))
    keys[known] = np.unique(data.columns[index][known], return_inverse=True)[1]
    return keys


def _by_group(data: Dataset, index: int) -> Dataset:
    """The column is no input, since its values say nothing of new groups."""
    keys = _group_keys(data, index)
    data = data.with_fields({index: (replace(data.schema[index], identifier=True), data.columns[index])})
    return replace(data, blocks=Blocks("group", read_only(keys)))


def times_of(data: Dataset, index: int) -> tuple[Attribute, Floats]:
    """A column as numbers or dates, even if it is held as labels."""
    attribute, column = data.schema[index], data.columns[index]
    if not attribute.is_coded:
        return attribute, column
    field, unreadable = convert(attribute, column, "numeric")
    if unreadable:
        field, unreadable = convert(attribute, column, "date")
    if unreadable:
        raise KauriError(
            f"A test by time needs dates or numbers, but {wording.quoted(attribute.name)} holds text such as "
            f"{wording.quoted(unreadable[0])}."
        )
    return field


def _time_ranks(data: Dataset, index: int) -> Ints:
    _, times = times_of(data, index)
    known = ~np.isnan(times)
    ranks = np.full(len(data), NO_TIME)
    ranks[known] = np.unique(times[known], return_inverse=True)[1]
    return ranks
