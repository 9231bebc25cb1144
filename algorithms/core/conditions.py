"""One test of one attribute."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Bools, Schema, Stored, require, wording


@dataclass(frozen=True)
class Condition(Stored, tag="condition"):
    """A nominal attribute has one of `labels`, or a number lies in (low, high]. A null fails, unless `or_null`."""

    attribute: int  # the position in the schema
    labels: tuple[int, ...] | None = None  # rising; None for a number or a date
    low: float = -math.inf
    high: float = math.inf
    or_null: bool = False

    def check_against(self, schema: Schema) -> None:
        require(0 <= self.attribute < len(schema) and self.attribute != schema.target_index, "a condition")
        attribute = schema[self.attribute]
        require(attribute.is_learnable and attribute.is_nominal == (self.labels is not None), "a condition's kind")
        require(all(0 <= label < len(attribute.values) for label in self.labels or ()), "a condition's labels")
        bounds = [bound for bound in (self.low, self.high) if not math.isinf(bound)]
        require(self.low < math.inf and self.high > -math.inf and np.isfinite(bounds).all(), "a condition's range")

    def holds(self, column: Array) -> Bools:
        """For each cell of the attribute's column."""
        if self.labels is None:
            inside: Bools = column <= self.high if self.low == -math.inf else column > self.low
            if self.low > -math.inf and self.high < math.inf:
                inside &= column <= self.high
            return inside | np.isnan(column) if self.or_null else inside
        inside = column == self.labels[0] if len(self.labels) == 1 else np.isin(column, self.labels)
        return inside | (column < 0) if self.or_null else inside

    def __and__(self, other: "Condition") -> "Condition":
        """Both tests of the same attribute as one."""
        labels = None if self.labels is None else tuple(sorted(set(self.labels).intersection(other.labels or ())))
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.attribute, labels, low, high, self.or_null and other.or_null)

    def sides(self) -> list["Condition"]:
        """A range with two ends as two conditions; any other as itself."""
        if math.isinf(self.low) or math.isinf(self.high):
            return [self]
        return [
            Condition(self.attribute, low=self.low, or_null=self.or_null),
            Condition(self.attribute, high=self.high, or_null=self.or_null),
        ]

    @property
    def admits_no_value(self) -> bool:
        return self.labels == () or self.low >= self.high

    def text(self, schema: Schema, *, alone: bool = False) -> str:
        """Unless it stands alone, an "or" is put in brackets."""
        attribute = schema[self.attribute]
        name = attribute.name
        if self.admits_no_value:
            return f"{name} is missing" if self.or_null else f"{name} has no possible value"
        if self.labels is not None:
            labels = [attribute.values[code] for code in self.labels]
            test = wording.equals(name, labels[0]) if len(labels) == 1 else f"{name} in {{{', '.join(labels)}}}"
        elif math.isinf(self.low):
            test = f"{name} is known" if math.isinf(self.high) else f"{name} <= {attribute.brief(self.high)}"
        elif math.isinf(self.high):
            test = f"{name} > {attribute.brief(self.low)}"
        else:
            test = f"{attribute.brief(self.low)} < {name} <= {attribute.brief(self.high)}"
        if not self.or_null:
            return test
        return f"{test} or missing" if alone else f"({test} or missing)"


Antecedent = tuple[Condition, ...]  # all of them must hold


def merged(conditions: Iterable[Condition]) -> Antecedent:
    """One condition per attribute, in the order of first mention."""
    by_attribute: dict[int, Condition] = {}
    for condition in conditions:
        earlier = by_attribute.get(condition.attribute)
        by_attribute[condition.attribute] = condition if earlier is None else earlier & condition
    return tuple(by_attribute.values())


def sentence(texts: Iterable[str]) -> str:
    return " and ".join(texts) or "any row"


def antecedent_text(conditions: Iterable[Condition], schema: Schema) -> str:
    return sentence(condition.text(schema) for condition in conditions)
