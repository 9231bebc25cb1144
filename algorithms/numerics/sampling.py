"""The random sample of rows that one member learns from."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, Ints, Stored, require, shares

MOST_DRAWS = 10**12


@dataclass(frozen=True)
class Sampling(Stored, tag="sampling"):
    """Kept with a model, so that a member's sample can be drawn again from its seed."""

    fraction: float = 1.0
    replace: bool = True
    as_weights: bool = True  # a row drawn twice gets twice the weight, instead of a copy

    def check(self) -> None:
        require(0 < self.fraction <= 1, "the size of the samples")

    def copies(self, weights: Floats, seed: int) -> Ints:
        """How often each row is drawn. A row of weight 3 stands for three cases."""
        # A stream apart from the one that the member itself draws from this seed.
        random, rows = np.random.default_rng([seed % 2**64, 1]), len(weights)
        draws = max(round(self.fraction * self._cases(weights)), 1)
        if not self.replace:
            return np.bincount(random.permutation(rows)[:draws], minlength=rows)
        if (weights == weights[0]).all() and draws <= rows:
            return np.bincount(random.integers(0, rows, draws), minlength=rows)
        return random.multinomial(draws, shares(weights))

    def weights(self, weights: Floats, seed: int) -> Floats:
        """The sample as a weight for each row; 0 is out of the bag."""
        each = weights.sum() / self._cases(weights) if self.replace else weights
        drawn: Floats = self.copies(weights, seed) * each
        return drawn

    def _cases(self, weights: Floats) -> int:
        counted = self.replace and self.as_weights
        return max(len(weights), round(min(float(weights.sum()), MOST_DRAWS)) if counted else 0)
