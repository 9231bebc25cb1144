"""Leave attributes out, by name or by their worth."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Attribute, Dataset, Option, OptionError, Run, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.filters.ranking import worth


@dataclass(frozen=True, kw_only=True)
class Remove(Filter):
    """Leave out the named attributes."""

    example = 'Remove(attributes=["name"])'

    attributes: Annotated[Sequence[str], Option("The attributes to leave out.", names_attributes=True)] = field()

    def _check_options(self) -> None:
        if not self.attributes:
            raise OptionError("Remove needs at least one name in attributes=[...].", "attributes")

    def suits(self, attribute: Attribute) -> bool:
        return True

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Removal":
        return Removal(data.schema.for_model, indices)


@dataclass(frozen=True, kw_only=True)
class SelectBest(Filter):
    """Keep the k attributes that say most about the target, each judged alone."""

    aliases = ("AttributeSelection",)

    k: Annotated[int, Option("How many attributes to keep.", low=1)] = 5
    measure: Annotated[
        Literal["net_gain", "gain", "gain_ratio", "gini", "chi_square"],
        Option(
            "How to judge them. Net gain takes off what many labels gain by chance. "
            "For a number, each is the share of variance explained, net or plain."
        ),
    ] = "net_gain"

    @property
    def supervised(self) -> bool:
        return True

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Removal":
        for_number = "net_explained" if self.measure == "net_gain" else "explained"
        scores = worth(data, indices, run)[self.measure if data.schema.task == "class" else for_number]
        ranked = np.argsort(-scores.round(12), kind="stable")
        return Removal(data.schema.for_model, tuple(sorted(indices[place] for place in ranked[self.k :].tolist())))


@dataclass(frozen=True, eq=False)
class Removal(FittedFilter, tag="removal"):
    indices: tuple[int, ...]

    def check(self) -> None:
        require([0 <= i < len(self.schema) and i != self.schema.target_index for i in self.indices], "a removal")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return data.without(self.indices)

    def summary(self) -> str:
        return f"{wording.listing((self.schema[index].name for index in self.indices), 3) or 'nothing'} removed"
