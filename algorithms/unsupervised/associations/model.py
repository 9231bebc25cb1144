"""What Apriori found: the frequent sets, and the rules between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core import Array, Bools, Codes, Dataset, Floats, Ints, Lazy, require, require_shape, wording
from algorithms.core.conditions import Condition
from algorithms.learners.rules.association.items import NO_ITEM
from algorithms.learners.rules.metrics import Metrics
from algorithms.unsupervised.method import UnsupervisedModel

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class AprioriModel(UnsupervisedModel, tag="apriori-model"):
    """Set 0 is the empty one. Rules are in order of confidence and then count, and name their sets by number."""

    item_names: tuple[str, ...]
    item_conditions: tuple[Condition, ...]
    sets: Codes  # sets by places: items, padded with NO_ITEM
    counts: Floats  # by set: the weight of the baskets that hold it
    left: Ints
    right: Ints
    both: Ints
    improving: Bools  # by rule: it is more confident than with any part of its left side
    min_support: float  # as given, or as found
    min_confidence: float
    listed: int  # how many rules the text lists
    basket: int | None = None  # for order lines, the attribute that says which basket a row is in
    has_ticks: bool = False
    remarks: tuple[str, ...] = ()

    def check(self) -> None:
        require(self.sets.ndim == 2 and len(self.sets) > 0, "the frequent sets")
        require(len(self.item_names) == len(self.item_conditions), "the items")
        require((self.sets >= NO_ITEM) & (self.sets < len(self.item_names)), "a set's items")
        require_shape(self.counts, (len(self.sets),), "the sets' counts")
        require(np.isfinite(self.counts) & (self.counts > 0), "a set's count")
        for by_rule in (self.left, self.right, self.both, self.improving):
            require_shape(by_rule, (self.both.size,), "the rules")
        for sets in (self.left, self.right, self.both):
            require((sets > 0) & (sets < len(self.sets)), "a rule's sets")
        attributes = [self.basket or 0, *(condition.attribute for condition in self.item_conditions)]
        require([0 <= index < len(self.schema) for index in attributes], "an item's attribute")

    @property
    def total(self) -> float:
        return float(self.counts[0])

    @property
    def unit(self) -> str:
        """What is counted."""
        return "row" if self.basket is None else "basket"

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = (self.sets != NO_ITEM).sum(axis=1)
        return sizes

    @cached_property
    def metrics(self) -> Metrics:
        return Metrics(self.counts[self.left], self.counts[self.both], self.counts[self.right], self.total, 2)

    def names_in(self, itemset: int) -> list[str]:
        return [self.item_names[item] for item in self.sets[itemset].tolist() if item != NO_ITEM]

    def texts(self, itemsets: Array) -> Sequence[str]:
        """Made only when read."""
        return Lazy(len(itemsets), lambda place: self._joint.join(self.names_in(itemsets[place])))

    @cached_property
    def _joint(self) -> str:
        """Products are a list, since many names have an "and" of their own. Some have a comma too."""
        if not self.has_ticks and self.basket is None:
            return " and "
        return " + " if any(", " in name for name in self.item_names) else ", "

    def sets_with(self, item: int) -> Bools:
        holds: Bools = (self.sets == item).any(axis=1)
        return holds

    def rows_with(self, itemset: int, data: Dataset) -> Bools:
        """The rows that hold a set. Of order lines, those for its items in the baskets that hold them all."""
        conditions = [self.item_conditions[item] for item in self.sets[itemset].tolist() if item != NO_ITEM]
        by_item = [condition.holds(data.columns[condition.attribute]) & (data.weights > 0) for condition in conditions]
        rows: Bools = np.all(by_item, axis=0) if self.basket is None else np.any(by_item, axis=0)
        if self.basket is not None:
            baskets = data.columns[self.basket]
            rows &= data.known(self.basket)
            for lines in by_item:
                rows[rows] = np.isin(baskets[rows], baskets[lines])
        return rows

    def rules(self) -> "pandas.DataFrame":
        """All the rules, the best first."""
        import pandas

        return pandas.DataFrame(self._rule_fields(slice(None)))

    def frequent_sets(self) -> "pandas.DataFrame":
        """All of them, the smaller first."""
        import pandas

        items = [self.names_in(itemset) for itemset in range(1, len(self.sets))]
        counts = self.counts[1:]
        return pandas.DataFrame(
            {"items": items, "size": self.sizes[1:], "count": counts, "support": counts / self.total}
        )

    def _rule_fields(self, rules: slice) -> dict[str, list[Any]]:
        metrics = self.metrics
        figures = {
            "count": metrics.hits,
            "support": metrics.support,
            "confidence": metrics.confidence,
            "lift": metrics.lift,
            "leverage": metrics.leverage,
            "conviction": metrics.plain_conviction,
        }
        return {
            "left": [self.names_in(itemset) for itemset in self.left[rules]],
            "right": [self.names_in(itemset) for itemset in self.right[rules]],
            **{name: values[rules].tolist() for name, values in figures.items()},
            "adds_nothing": (~self.improving[rules]).tolist(),
        }

    def facts(self) -> dict[str, Any]:
        fields = self._rule_fields(slice(self.listed))
        return {
            "baskets": self.total,
            "min_support": self.min_support,
            "itemsets": len(self.sets) - 1,
            "levels": np.bincount(self.sizes)[1:].tolist(),
            "found": len(self.both),
            "rules": [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)],
        }

    def headline(self) -> str:
        return wording.count(len(self.both), "rule")

    def summary(self) -> str:
        return (
            f"{self.headline()} in {wording.count(self.total, self.unit)}, with a support of at least "
            f"{wording.number(100 * self.min_support)}% and a confidence of at least "
            f"{wording.number(100 * self.min_confidence)}%."
        )

    def describe(self) -> str:
        levels = [f"Frequent sets of size {size}: {sets:,}" for size, sets in enumerate(np.bincount(self.sizes))][1:]
        best = [self._rule_line(rule) for rule in range(min(self.listed, len(self.both)))]
        parts = [
            self.stages_text(),
            "\n".join(["Apriori", self.summary(), *self.remarks]),
            "\n".join(levels),
            "\n".join(["The best rules", *best]) if best else "",
        ]
        return "\n\n".join(filter(None, parts))

    def _rule_line(self, rule: int) -> str:
        left, right = self.texts(np.array([self.left[rule], self.right[rule]]))
        metrics = self.metrics
        cover, hits = wording.amount(metrics.cover[rule]), wording.amount(metrics.hits[rule])
        confidence, lift = wording.percent(metrics.confidence[rule]), wording.number(metrics.lift[rule], 3)
        return f"{rule + 1:>3}. IF {left} THEN {right}  ({hits} of {cover}, confidence {confidence}, lift {lift})"
