"""What a term of a short equation is made of: a number, a bend in a number, or a condition."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Array, Dataset, Floats, Schema, Stored, require, wording
from algorithms.core.conditions import Condition
from algorithms.numerics.equation_text import signed


@dataclass(frozen=True)
class Ramp(Stored, tag="equation-ramp"):
    """How far a number lies from `knot`. A bend counts only the distance on one side. Dates count in days."""

    attribute: int
    side: Literal["both", "above", "below"]
    knot: float
    fill: float  # stands in for a missing value

    def check_against(self, schema: Schema) -> None:
        require(self.attribute in schema.inputs and not schema[self.attribute].is_nominal, "a term's attribute")
        require(math.isfinite(self.knot) and math.isfinite(self.fill), "a term's numbers")

    def unit(self, schema: Schema) -> float:
        return wording.MILLISECONDS_PER_DAY if schema[self.attribute].kind == "date" else 1.0

    def values(self, data: Dataset) -> Floats:
        column = data.columns[self.attribute]
        distance: Floats = (np.where(np.isnan(column), self.fill, column) - self.knot) / self.unit(data.schema)
        if self.side == "both":
            return distance
        return np.maximum(distance if self.side == "above" else -distance, 0.0)

    def text(self, schema: Schema) -> str:
        attribute = schema[self.attribute]
        name, is_date = attribute.name, attribute.kind == "date"
        if is_date:
            knot = attribute.text(self.knot)
            distance = f"days from {name} to {knot}" if self.side == "below" else f"days from {knot} to {name}"
        elif self.side == "below":
            distance = f"{wording.exact(self.knot)} - {name}"
        else:
            distance = f"{name} {signed(-self.knot, wording.exact(abs(self.knot)))}" if self.knot else name
        if self.side != "both":
            return f"max(0, {distance})"
        return distance if distance == name else f"({distance})"


Factor = Ramp | Condition
Product = tuple[Factor, ...]  # of no factors, it is 1


def factor_values(factor: Factor, data: Dataset) -> Array:
    return factor.values(data) if isinstance(factor, Ramp) else factor.holds(data.columns[factor.attribute])


def product_values(products: Sequence[Product], data: Dataset) -> Floats:
    """Products by rows."""
    values = np.ones((len(products), len(data)))
    for line, product in zip(values, products, strict=True):
        for factor in product:
            line *= factor_values(factor, data)
    return values


def product_text(product: Product, schema: Schema) -> str:
    texts = [each.text(schema) if isinstance(each, Ramp) else f"[{each.text(schema, alone=True)}]" for each in product]
    return " * ".join(texts)
