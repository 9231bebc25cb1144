"""The loss after each round of a learner that improves step by step."""

from dataclasses import dataclass
from typing import NamedTuple

from algorithms.core.arrays import Floats
from algorithms.core.stored import Stored, require


@dataclass(frozen=True, eq=False)
class LossCurve(Stored, tag="loss-curve"):
    """The log loss for a class, and the RMSE for a number. Place 0 is the loss before the first round."""

    name: str
    training: Floats
    held_out: Floats  # on training rows that were kept aside; empty if none were
    kept: int  # the rounds that the model holds

    def check(self) -> None:
        require(self.training.ndim == self.held_out.ndim == 1 and self.kept >= 0, "a curve of losses")


class LossesSoFar(NamedTuple):
    """Published to the run, for whoever draws the curves while it trains."""

    curves: tuple[LossCurve, ...]
    is_class: bool
    step: str = "Round"
