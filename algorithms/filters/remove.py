"""Leave attributes out, by name, by their worth, or because they are useless."""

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
    """Keep the k attributes that give the most information about the target, each scored alone."""

    aliases = (
        "AttributeSelection",
        "Ranker",
        "InfoGainAttributeEval",
        "GainRatioAttributeEval",
        "ChiSquaredAttributeEval",
        "CorrelationAttributeEval",
    )

    k: Annotated[int | None, Option("How many attributes to keep. None keeps them all.", low=1)] = 5
    measure: Annotated[
        Literal["net_gain", "gain", "gain_ratio", "gini", "chi_square", "correlation"],
        Option(
            "How to score the attributes. Net gain corrects for the gain that many labels give by chance. For a "
            "numeric target, every choice except correlation uses the share of variance explained."
        ),
    ] = "net_gain"

    @property
    def supervised(self) -> bool:
        return True

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Removal":
        for_number = {"net_gain": "net_explained", "correlation": "correlation"}.get(self.measure, "explained")
        scores = worth(data, indices, run)[self.measure if data.schema.task == "class" else for_number]
        ranked = np.argsort(-scores.round(12), kind="stable")
        dropped = [] if self.k is None else ranked[self.k :].tolist()
        return Removal(data.schema.for_model, tuple(sorted(indices[place] for place in dropped)))


@dataclass(frozen=True, kw_only=True)
class RemoveUseless(Filter):
    """Leave out attributes that never vary, or that have a different label in nearly every row."""

    percent: Annotated[
        float,
        Option(
            "A nominal attribute is removed if its number of labels is above this share of its known values.",
            low=0,
            high=100,
        ),
    ] = 99

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "UselessRemoval":
        reasons = {}
        for index in indices:
            run.check()
            known = data.columns[index][data.known(index) & (data.weights > 0)]
            if not len(known):
                reasons[index] = "All its values are missing."
            elif known.min() == known.max():
                reasons[index] = "It has only one value."
            elif data.schema[index].is_nominal and 100 * (labels := len(np.unique(known))) > self.percent * len(known):
                reasons[index] = f"It has {labels:,} different labels in {len(known):,} rows."
        return UselessRemoval(data.schema.for_model, tuple(reasons), tuple(reasons.values()))


@dataclass(frozen=True, eq=False)
class Removal(FittedFilter, tag="removal"):
    indices: tuple[int, ...]

    def check(self) -> None:
        require([0 <= i < len(self.schema) and i != self.schema.target_index for i in self.indices], "a removal")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return data.without(self.indices)

    def summary(self) -> str:
        return f"{wording.listing((self.schema[index].name for index in self.indices), 3) or 'nothing'} removed"


@dataclass(frozen=True, eq=False)
class UselessRemoval(Removal, tag="useless-removal"):
    reasons: tuple[str, ...]

    def check(self) -> None:
        super().check()
        require(len(self.reasons) == len(self.indices), "a removal")

    def describe(self) -> str:
        pairs = zip(self.indices, self.reasons, strict=True)
        return "\n".join(f"{self.schema[index].name}: {reason}" for index, reason in pairs)
