"""Refuse work that cannot fit in memory before it starts. Later, the system might end the whole program instead."""

import os
import sys

from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.run import Run

COPIES_IN_TRAINING = 3  # of its rows, which a learner usually holds: as they are, and in its own form


def total_bytes() -> int | None:
    """The machine's memory, or a lower limit that this process was given. None where it is unknown."""
    if sys.platform == "win32":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return machine if limit == resource.RLIM_INFINITY else min(machine, limit)


def require_room(work: str, data: Dataset, least_bytes: int, advice: str) -> None:
    """`least_bytes` is what the work will surely hold at once, beside the data."""
    needed, total = _bytes_of(data) + least_bytes, total_bytes()
    if total is not None and needed > total:
        raise KauriError(
            f"{work} needs at least {needed / 1e9:,.1f} GB of memory, but there is only {total / 1e9:,.1f} GB. {advice}"
        )


def with_room_to_train(data: Dataset, run: Run) -> Run:
    """The same work, on no more threads than can each train on this data at the same time."""
    size, total = _bytes_of(data), total_bytes()
    child = run.part()
    if size and total is not None:
        child.jobs = max(min(run.jobs, (total - size) // (COPIES_IN_TRAINING * size)), 1)
    return child


def _bytes_of(data: Dataset) -> int:
    return sum(column.nbytes for column in data.columns)
