"""What the columns of a table are, and which one, if any, is to be predicted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array
from algorithms.core.cells.clock import clock_text
from algorithms.core.errors import KauriError, NoTargetError, nearest
from algorithms.core.stored import Stored, require
from algorithms.core.style import PLAIN, Style

Kind = Literal["numeric", "nominal", "string", "date"]
Task = Literal["class", "number"]
# Why a column was made an identifier on opening: it counts the rows, by its name, or by its ever different text.
Aside = Literal["", "rows", "name", "text", "undone"]

KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date")


@dataclass(frozen=True)
class Attribute(Stored, tag="attribute"):
    """One column. Labels and strings are held as codes into `values`, dates as milliseconds from 1970."""

    name: str
    kind: Kind = "numeric"
    values: tuple[str, ...] = ()
    identifier: bool = False  # shown and exported, never learnt from
    settled: bool = False  # the kind was chosen, so whole numbers do not turn into classes
    day_first: bool | None = None  # how the source wrote 03/04/2024, for reading more of it
    style: Style = PLAIN
    aside: Aside = ""
    renamed_from: str = field(default="", compare=False)  # its name in the source, which new files will have too
    retyped_from: Kind | None = field(default=None, compare=False)  # likewise its kind
    word: str = ""  # the word of a text that it counts

    @property
    def original_name(self) -> str:
        return self.renamed_from or self.name

    @property
    def is_aside(self) -> bool:
        """Whether it is an identifier without the user having asked for that."""
        return self.identifier and self.aside not in ("", "undone")

    @property
    def is_coded(self) -> bool:
        return self.kind in ("nominal", "string")

    @property
    def is_nominal(self) -> bool:
        return self.kind == "nominal"

    @property
    def is_learnable(self) -> bool:
        return self.kind != "string" and not self.identifier

    def text(self, value: float, missing: str = "?") -> str:
        """A cell of this column, exactly."""
        if self.is_coded:
            return self.values[int(value)] if value >= 0 else missing
        if math.isnan(value):
            return missing
        return wording.iso_date(value) if self.kind == "date" else wording.exact(value)

    def short_text(self, value: float, missing: str = "?") -> str:
        """A cell of this column for reading: a long fraction is rounded."""
        if self.is_coded or self.kind == "date" or math.isnan(value):
            return self.text(value, missing)
        return wording.number(value, 6)

    @property
    def has_whole_days(self) -> bool:
        return self.kind == "date" and self.style.whole_days

    def as_precise(self, estimates: Array) -> Array:
        """Predicted values of this column. Dates that had no time of day get none."""
        if not self.has_whole_days:
            return estimates
        days: Array = np.round(estimates / wording.MILLISECONDS_PER_DAY) * wording.MILLISECONDS_PER_DAY
        return days

    def estimate_text(self, value: float, digits: int = 4) -> str:
        """A predicted or mean number or date."""
        if self.kind == "date":
            return self.text(float(self.as_precise(np.array(value))))
        return wording.amount(value, digits)

    def brief(self, value: float) -> str:
        """A computed value such as a midpoint, without the noise of its last digits. A date is the day it falls on."""
        if self.has_whole_days and math.isfinite(value):
            return self.text(value - value % wording.MILLISECONDS_PER_DAY)
        if self.kind != "numeric" or math.isnan(value):
            return self.text(value)
        if self.style.clock and abs(value) < 1e12:
            return clock_text(value, self.style.clock)
        full = float(f"{value:.15g}")
        is_short = full == float(f"{value:.13g}")  # such as 100.0000000015, whose last digits are no noise
        return wording.exact(full if is_short or abs(value) >= 1e6 else float(f"{value:.10g}"))


@dataclass(frozen=True)
class Schema(Stored, tag="schema"):
    attributes: tuple[Attribute, ...]
    target_index: int | None = None

    def check(self) -> None:
        require(self.target_index is None or 0 <= self.target_index < len(self.attributes), "the target")
        require(len(self._positions) == len(self.attributes), "the list of attributes")

    def __getitem__(self, index: int) -> Attribute:
        return self.attributes[index]

    def __len__(self) -> int:
        return len(self.attributes)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._positions)

    @property
    def has_target(self) -> bool:
        return self.target_index is not None

    def require_target(self, who: str = "This") -> int:
        """The target's position, for work that cannot do without one."""
        if self.target_index is None:
            raise NoTargetError(f"{who} needs a target, but the data has none. Choose the attribute to predict.")
        return self.target_index

    @property
    def target(self) -> Attribute:
        return self.attributes[self.require_target()]

    @property
    def target_name(self) -> str | None:
        return self.target.name if self.has_target else None

    @property
    def task(self) -> Task:
        return "class" if self.target.is_coded else "number"

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for a numeric target, and without a target."""
        return self.target.values if self.has_target else ()

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        """The positions of the attributes that a learner may read."""
        return tuple(i for i, a in enumerate(self.attributes) if a.is_learnable and i != self.target_index)

    @property
    def numeric_inputs(self) -> tuple[int, ...]:
        """Numbers and dates."""
        return tuple(i for i in self.inputs if not self[i].is_nominal)

    @property
    def nominal_inputs(self) -> tuple[int, ...]:
        return tuple(i for i in self.inputs if self[i].is_nominal)

    @property
    def identifiers(self) -> tuple[int, ...]:
        return tuple(i for i, a in enumerate(self.attributes) if a.identifier and i != self.target_index)

    def index(self, name: str) -> int:
        found = self.find(name)
        if found is None:
            raise KauriError(f"There is no attribute {wording.quoted(name)}.{nearest(name, self.names)}")
        return found

    def find(self, name: str) -> int | None:
        """The attribute of that exact name, or else the only one that differs just in case."""
        return self._positions.get(name, self._folded_positions.get(name.casefold()))

    @cached_property
    def for_model(self) -> "Schema":
        """Without the cells of text and identifier columns, which a model has no business keeping."""
        private = [i for i, a in enumerate(self.attributes) if a.values and not a.is_learnable]
        attributes = list(self.attributes)
        for i in private:
            attributes[i] = replace(attributes[i], kind="string", values=())
        return Schema(tuple(attributes), self.target_index) if private else self

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {attribute.name: i for i, attribute in enumerate(self.attributes)}

    @cached_property
    def _folded_positions(self) -> dict[str, int]:
        return unique_positions(attribute.name.casefold() for attribute in self.attributes)


def unique_positions(keys: Iterable[str]) -> dict[str, int]:
    """The position of each key that occurs just once."""
    positions: dict[str, int] = {}
    for position, key in enumerate(keys):
        positions[key] = -1 if key in positions else position
    return {key: position for key, position in positions.items() if position >= 0}


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the repeats: score, score_2."""
    wanted = list(names)
    used = set(taken)
    reserved = used | set(wanted)
    last_number: dict[str, int] = {}
    result = []
    for name in wanted:
        candidate = name
        while candidate in used or (candidate != name and candidate in reserved):
            last_number[name] = last_number.get(name, 1) + 1
            candidate = f"{name}_{last_number[name]}"
        used.add(candidate)
        result.append(candidate)
    return result


def listed_names(names: Iterable[str]) -> tuple[str, ...]:
    """One name may stand alone."""
    return (names,) if isinstance(names, str) else tuple(names)
