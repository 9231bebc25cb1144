"""A learner's numeric options, its bases' too, and the values that are worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.core import Learner, OptionError, wording
from algorithms.core.errors import nearest
from algorithms.core.options import OptionSpec


@dataclass(frozen=True)
class Dial:
    bases: tuple[str, ...]  # the options that lead to the learner that has it
    spec: OptionSpec

    @property
    def name(self) -> str:
        return ".".join([*self.bases, self.spec.name])

    def value(self, learner: Learner) -> float | None:
        owner: Any = learner
        for name in self.bases:
            owner = getattr(owner, name)
        value: float | None = getattr(owner, self.spec.name)
        return value

    def turned(self, learner: Learner, value: float) -> Learner:
        return changed(learner, self.bases, **{self.spec.name: value})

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
    found, waiting = [], [(tuple[str, ...](), learner)]
    for bases, owner in waiting:
        for spec in owner.options():
            if spec.type in (int, float):
                found.append((not spec.option.sweep, owner.family == "Wrappers", Dial(bases, spec)))
            elif isinstance(inner := getattr(owner, spec.name), Learner):
                waiting.append(((*bases, spec.name), inner))
    ordered = (dial for *_, dial in sorted(found, key=lambda each: each[:2]))
    return [dial for dial in ordered if dial.value(learner) is not None or dial.values(learner, 3)]


def dial_named(learner: Learner, name: str, others: Sequence[str] = ()) -> Dial:
    """`others` are further names that the caller would have taken."""
    by_name = {dial.name: dial for dial in dials(learner)}
    if name not in by_name:
        offer = f"Choose {wording.listing([*by_name, *others], 20).replace(' and ', ' or ')}." * bool(by_name or others)
        hint = nearest(name, [*by_name, *others]) or f" {offer}".rstrip()
        raise OptionError(f"{learner.name} has no numeric option {wording.quoted(name)}.{hint}", name)
    return by_name[name]


def changed(learner: Learner, bases: Sequence[str], /, **options: Any) -> Learner:
    """With other options for the learner that `bases` lead to."""
    if bases:
        options = {bases[0]: changed(getattr(learner, bases[0]), bases[1:], **options)}
    return replace(learner, **options)
