"""A learner's numeric options, those of its bases, members and steps too, and the values that are worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.addresses import Address, addresses, matching, unknown_option, with_values
from algorithms.core.errors import OptionError
from algorithms.core.learner import Learner


@dataclass(frozen=True)
class Dial(Address):
    def turned(self, learner: Learner, value: float) -> Learner:
        return with_values(learner, {(*self.path, self.spec.name): value})

    def values(self, learner: Learner, most: int) -> list[float]:
        """About that many round ones over its useful range, and the learner's own."""
        own, (low, high) = self.value(learner), self._range()
        if self.spec.type is int and high - low < most * 1.5:
            steps = np.arange(low, high + 1)
        else:
            steps = np.geomspace(low, high, most) if 0 < 15 * low <= high else np.linspace(low, high, most)
        rounded = {round(at) if self.spec.type is int else float(f"{at:.2g}") for at in steps.tolist()}
        return sorted({value for value in rounded if self.takes(learner, value)} | (set() if own is None else {own}))

    def takes(self, learner: Learner, value: float) -> bool:
        """The value may be out of range, or contradict another option."""
        try:
            self.turned(learner, value)
        except OptionError:
            return False
        return True

    def _range(self) -> tuple[float, float]:
        """The declared one, or else a guess from its bounds and its default."""
        option, whole = self.spec.option, self.spec.type is int
        if option.sweep:
            return option.sweep
        low = next((bound for bound in (option.low, option.above) if bound is not None), 0)
        top = next((bound for bound in (option.high, option.below) if bound is not None), np.inf)
        return low, min(top, max(4 * (self.spec.default or 0), low + (20 if whole else 1)))


def dials(learner: Learner) -> list[Dial]:
    """The main option first: those with a declared range come before the others, and a wrapper's own come last."""

    def rank(dial: Dial) -> tuple[bool, bool]:
        return not dial.spec.option.sweep, dial.owner(learner).family in ("Wrappers", "Filters")

    numeric = [Dial(each.name, each.path, each.spec) for each in addresses(learner) if each.spec.type in (int, float)]
    return [dial for dial in sorted(numeric, key=rank) if dial.value(learner) is not None or dial.values(learner, 3)]


def dial_named(learner: Learner, name: str, others: Sequence[str] = ()) -> Dial:
    """`others` are further names that the caller would have taken."""
    by_name, address = {dial.name: dial for dial in dials(learner)}, matching(learner, name)
    if address is None or address.name not in by_name:
        raise unknown_option(learner, name, [*by_name, *others], "numeric option")
    return by_name[address.name]


def changed(learner: Learner, bases: Sequence[str], /, **options: Any) -> Learner:
    """With other options for the learner that `bases` lead to."""
    return with_values(learner, {(*bases, name): value for name, value in options.items()})
