"""A search among sets of attributes, which adds or removes one at a time."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from algorithms.core import Run, Stored

Subset = frozenset[int]
Search = Literal["best_first", "forward", "backward"]

PATIENCE = 5  # steps without a better set, after which the best-first search ends
LEAST_GAIN = 1e-5  # of the best merit so far


class SubsetJudge:
    """Gives sets of attributes a merit. Higher is better."""

    def merit(self, subset: Subset, run: Run) -> float:
        raise NotImplementedError

    def merits_beside(self, subset: Subset, changes: Sequence[int], run: Run) -> list[float]:
        """Of the sets that differ from this one in just one of these attributes."""
        return run.map(lambda index, part: self.merit(subset ^ {index}, part), changes, quiet=True)


@dataclass(frozen=True)
class SearchStep(Stored, tag="subset-step"):
    """The best of the sets that one step tried."""

    subset: tuple[int, ...]
    changed: int | None  # the attribute that was added or removed; None at the start
    merit: float
    tried: int
    is_best_so_far: bool


def search_subsets(judge: SubsetJudge, candidates: Sequence[int], search: Search, run: Run) -> list[SearchStep]:
    """The last step that is the best so far holds the answer. Of two sets that are as good, the smaller wins.

    Each step goes on from the best set that no step has gone on from, so the search can return to an earlier one.
    """
    is_backward = search == "backward"
    start = frozenset(candidates if is_backward else ())
    best = judge.merit(start, run.part(0, quiet=True))
    steps = [SearchStep(tuple(sorted(start)), None, best, 1, True)]
    waiting, seen, failures = [(-best, 0, start)], {start}, 0
    while waiting and failures < (PATIENCE if search == "best_first" else 1):
        subset = heapq.heappop(waiting)[-1]
        changes = [i for i in candidates if (i in subset) == is_backward and subset ^ {i} not in seen]
        if not changes:
            failures += 1
            continue
        merits = judge.merits_beside(subset, changes, run.part(1 / (len(candidates) + PATIENCE)))
        for index, merit in zip(changes, merits, strict=True):
            seen.add(subset ^ {index})
            heapq.heappush(waiting, (-merit, len(seen), subset ^ {index}))
        merit = max(merits)
        changed = changes[merits.index(merit)]
        is_better = merit >= best if is_backward else _is_clearly_above(merit, best)
        steps.append(SearchStep(tuple(sorted(subset ^ {changed})), changed, merit, len(changes), is_better))
        if is_better:
            best, failures = merit, 0
        else:
            failures += 1
    return steps


def best_step(steps: Sequence[SearchStep]) -> SearchStep:
    return [step for step in steps if step.is_best_so_far][-1]


def _is_clearly_above(merit: float, best: float) -> bool:
    return merit > best and merit - best >= LEAST_GAIN * abs(best)
