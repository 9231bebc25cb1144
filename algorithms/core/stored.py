"""The base of everything that a model file can hold."""

import dataclasses
from typing import Any, ClassVar

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.errors import KauriError

STORED_TYPES: dict[str, type["Stored"]] = {}


class Stored:
    """A frozen dataclass that files know by its tag: `class Tree(Stored, tag="tree")`.

    The tag and the field names are part of the file format. A new field needs a default. Fields may hold None, bool,
    int, float, str, numeric arrays, other Stored objects, learners and filters, and tuples and mappings of those.
    """

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
    tag: ClassVar[str]

    def __init_subclass__(cls, tag: str = "") -> None:
        if tag:
            if STORED_TYPES.setdefault(tag, cls) is not cls:
                raise TypeError(f"two classes are stored as {tag!r}")
            cls.tag = tag

    def check(self) -> None:
        """Called on loading. Refuse every shape and index that could send a kernel out of bounds."""


def require(holds: Any, what: str) -> None:
    """For `Stored.check`: `holds` is a truth value, or an array of them."""
    if holds is not True and not np.all(holds):
        raise KauriError(f"{what} is inconsistent")


def require_shape(array: Array, shape: tuple[int, ...], what: str) -> None:
    require(array.shape == shape, f"the size of {what}")


def require_amounts(array: Array, what: str) -> None:
    """Weights, counts and votes are finite and not negative."""
    require(np.isfinite(array) & (array >= 0), what)


def stored_bytes(value: object) -> int:
    """About how much memory the value holds."""
    if isinstance(value, np.ndarray):
        return int(value.nbytes) + 100
    if isinstance(value, Stored):
        return sum(stored_bytes(getattr(value, field.name)) for field in dataclasses.fields(value))
    return sum(map(stored_bytes, value)) if isinstance(value, tuple) else 30
