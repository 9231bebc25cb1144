"""Shuffle the rows. It lies here, above the evaluation, because it shares the shuffle of the folds."""

from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Dataset, Option, Run
from algorithms.core.filter import Edit
from algorithms.evaluation.shuffling import shuffled


@dataclass(frozen=True, kw_only=True)
class Shuffle(Edit):
    """Put the rows in a random order. Each row keeps its number."""

    aliases = ("Randomize",)

    seed: Annotated[int, Option("The same seed always gives the same order, which is the same as in Weka.", low=0)] = 42

    def _change(self, data: Dataset, run: Run) -> Dataset:
        return data.take(shuffled(len(data), self.seed, run))
