"""The steps and learners that change the class shares in training, and whether they want the real shares back."""

from dataclasses import replace
from typing import Any, TypeVar

from algorithms.core.options import Configurable

Part = TypeVar("Part", bound=Configurable)


class Skewing:
    """A step or learner that can change the class shares in training. Its option `restore` asks for them back."""

    @property
    def restores(self) -> bool:
        raise NotImplementedError


def restores_shares(whole: Configurable) -> bool:
    """Whether it balances or reweights the classes anywhere, and wants the real class shares back."""
    return any(isinstance(part, Skewing) and part.restores for part in whole.walk())


def unrestored(whole: Part) -> Part:
    """The same with restore=False throughout, for whoever restores the shares once for all its parts."""
    if not restores_shares(whole):
        return whole
    changes: dict[str, Any] = {"restore": False} if isinstance(whole, Skewing) and whole.restores else {}
    for spec in whole.options():
        value = getattr(whole, spec.name)
        if isinstance(value, Configurable):
            changes[spec.name] = unrestored(value)
        elif isinstance(value, tuple):
            changes[spec.name] = tuple(unrestored(item) if isinstance(item, Configurable) else item for item in value)
    return replace(whole, **changes)
