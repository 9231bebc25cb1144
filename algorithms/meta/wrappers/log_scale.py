"""From an amount to its logarithm, and back."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Dataset, Floats, Stored, require, shares, wording

SMALL_SHARE = 0.1  # of the values above the lowest, this share counts as small
REACH = 2.0  # answers lie between the lowest training value divided by this, and the highest times this


@dataclass(frozen=True)
class LogScale(Stored, tag="log-scale"):
    """The way from an amount to log(amount + shift), and back."""

    shift: float
    lowest: float  # answer
    highest: float
    factor: float = 1.0  # corrects the way back, which would otherwise give too little on average

    @staticmethod
    def of(amounts: Floats, weights: Floats) -> "LogScale":
        least, most = float(amounts.min()), float(amounts.max())
        shift = 0.0 if least > 0 else _small_step(amounts - least, weights) - least
        lowest = 0.0 if least == 0 else (least + shift) / REACH - shift
        return LogScale(shift, lowest, min((most + shift) * REACH - shift, np.finfo(float).max))

    def check(self) -> None:
        require(np.isfinite([self.shift, self.lowest, self.highest, self.factor]).all(), "the logarithm")
        require(self.factor > 0 and 0 < self.lowest + self.shift <= self.highest + self.shift, "the logarithm")

    @property
    def log_limits(self) -> tuple[float, float]:
        """The logarithms that give the lowest and the highest answer."""
        low, high = np.log(np.array([self.lowest, self.highest]) + self.shift) - np.log(self.factor)
        return float(low), float(high)

    def logs(self, amounts: Floats) -> Floats:
        """A new amount can lie below all those of training, and have no logarithm."""
        return np.log(np.maximum(amounts, self.lowest) + self.shift)

    def amounts(self, logs: Floats) -> Floats:
        return np.clip(self.factor * np.exp(np.clip(logs, *self.log_limits)) - self.shift, self.lowest, self.highest)

    def corrected(self, logs: Floats, rows: Dataset) -> "LogScale":
        """So that the answers for these predicted logarithms have the same mean as the rows' own amounts."""
        weights = shares(rows.weights)
        factor = ((rows.target + self.shift) @ weights) / (np.exp(np.clip(logs, *self.log_limits)) @ weights)
        return replace(self, factor=float(factor))

    def name_for(self, target: str) -> str:
        return f"log({target} + {wording.number(self.shift)})" if self.shift else f"log({target})"


def _small_step(heights: Floats, weights: Floats) -> float:
    """A small one of the heights above 0. It is 1 for most counts, and follows the unit of any other amount."""
    order = np.argsort(heights, kind="stable")
    order = order[heights[order] > 0]
    if not len(order):
        return 1.0
    return float(heights[order[np.searchsorted(np.cumsum(shares(weights[order])), SMALL_SHARE - 1e-9)]])
