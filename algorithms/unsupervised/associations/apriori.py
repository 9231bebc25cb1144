from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Dataset, KauriError, Option, OptionError, Remedy, Run, wording
from algorithms.core.options import write_value
from algorithms.learners.rules.association.learner import SLACK
from algorithms.unsupervised.associations.baskets import Baskets, Item, order_baskets, table_baskets
from algorithms.unsupervised.associations.mining import Findings, SearchBounds, find_rules
from algorithms.unsupervised.associations.model import AprioriModel
from algorithms.unsupervised.associations.ticks import Unticked, ticks_of
from algorithms.unsupervised.method import Prepared, Unsupervised

SUPPORTS_TRIED = (*(percent / 100 for percent in range(95, 0, -5)), 0.03, 0.02, 0.01, 0.005, 0.002, 0.001)
FEWEST_BASKETS = 2  # the support is never lowered to fewer
FEW_BASKETS = 10  # a rule with fewer may well be chance
HIGHEST_BOUND = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Apriori(Unsupervised[AprioriModel]):
    """Find rules about items that occur together. Both sides of a rule can have several items."""

    family = "Associations"
    command = "associate"
    reference = "Agrawal and Srikant (1994), Fast algorithms for mining association rules"

    min_support: Annotated[
        float | None,
        Option(
            "The minimum share of baskets with all the items of a rule. With None, Kauri lowers it to find rules.",
            above=0,
            high=1,
        ),
    ] = None
    min_confidence: Annotated[
        float,
        Option("The minimum share of the baskets with a rule's If items that also have its Then items.", low=0, high=1),
    ] = 0.9
    basket: Annotated[
        str | None, Option("For order lines: the attribute that names a row's basket.", names_attributes=True)
    ] = None
    item: Annotated[
        str | None, Option("For order lines: the attribute that names a row's item.", names_attributes=True)
    ] = None
    unticked: Annotated[
        Unticked,
        Option('Whether "no" and 0 count as items. With auto, they do not count in a table of yes/no attributes.'),
    ] = "auto"
    bins: Annotated[
        int, Option("A numeric attribute is cut into this many bins of about equal frequency.", low=2, high=1000)
    ] = 3
    max_length: Annotated[int | None, Option("The maximum number of items in a rule, counting both sides.", low=2)] = (
        None
    )
    best: Annotated[
        int,
        Option(
            "How many rules the text lists. With min_support=None, Kauri looks for this many.", low=1, advanced=True
        ),
    ] = 10
    lowest_support: Annotated[
        float, Option("With min_support=None, the support is not lowered below this.", above=0, high=1, advanced=True)
    ] = 0.001
    max_sets: Annotated[
        int,
        Option(
            "The maximum number of frequent sets. Above it, the largest sets are left out.",
            low=1,
            high=HIGHEST_BOUND,
            advanced=True,
        ),
    ] = 500_000
    max_rules: Annotated[
        int,
        Option(
            "The maximum number of rules. Above it, the longest rules are left out.",
            low=1,
            high=HIGHEST_BOUND,
            advanced=True,
        ),
    ] = 200_000

    def _fit(self, data: Prepared, run: Run) -> AprioriModel:
        rows = data.rows.with_target(None)
        rows = rows.take(rows.usable())
        if not len(rows):
            raise KauriError("Apriori has nothing to work on: the steps leave no rows.")
        if self.basket is None and self.item is None:
            baskets, remarks = self._table_baskets(rows, run.part(0.1))
        else:
            baskets, remarks = self._order_baskets(rows, run.part(0.1)), []
        support, items, found = self._search(baskets, run.part(0.9))
        if self.min_support is None and len(found.rules.both):
            remarks.append("Kauri lowered the support step by step to find these rules.")
        remarks += self._shortcomings(found, support, run)
        counts, lengths, (left, right, both) = found.sets.counts, found.sets.lengths, found.rules
        # The most confident rule comes first, then the most frequent, then the shortest.
        order = run.wait_for(lambda: np.lexsort([left, lengths[both], -counts[both], -counts[both] / counts[left]]))
        return AprioriModel(
            rows.schema,
            item_names=tuple(item.name for item in items),
            item_conditions=tuple(item.condition for item in items),
            sets=found.sets.items,
            counts=counts,
            left=left[order],
            right=right[order],
            both=both[order],
            improving=found.improving[order],
            min_support=support,
            min_confidence=self.min_confidence,
            listed=self.best,
            basket=None if self.basket is None else rows.schema.index(self.basket),
            has_ticks=baskets.has_ticks,
            remarks=tuple(remarks),
        )

    def _order_baskets(self, rows: Dataset, run: Run) -> Baskets:
        if self.basket is None or self.item is None:
            lacking = "basket" if self.basket is None else "item"
            raise OptionError(f"Order lines need both a basket and an item. Name the {lacking} too.", lacking)
        basket, item = rows.schema.index(self.basket), rows.schema.index(self.item)
        if basket == item:
            raise OptionError("The basket and the item must be two different attributes.", "item")
        baskets = order_baskets(rows, basket, item, run)
        if sum(each.weight for each in baskets.items) <= len(baskets.weights):
            raise KauriError(
                f"No items occur together, because each {wording.quoted(self.basket)} has only one "
                f"{wording.quoted(self.item)}. Several rows must share a basket, such as an order number."
            )
        return baskets

    def _table_baskets(self, rows: Dataset, run: Run) -> tuple[Baskets, list[str]]:
        """With remarks on how the table was read."""
        ticks = ticks_of(rows, self.unticked, run)
        baskets, hint = table_baskets(rows, ticks, self.bins, run), _order_line_hint(rows)
        if len({item.condition.attribute for item in baskets.items if item.weight}) < 2:
            raise KauriError(
                "Apriori needs at least two attributes with values. Identifiers and free text are not used. "
                + (hint or "If each row is one item of an order, name the basket and the item.")
            )
        if hint:
            run.warn(hint)
        remarks = []
        if ticks:
            remarks.append(f'In {wording.count(len(ticks), "yes/no attribute")}, only "yes" counts as an item.')
        if numbers := [rows.schema[index].name for index in rows.schema.numeric_inputs if index not in ticks]:
            remarks.append(f"Numbers are cut into at most {self.bins} bins: {wording.listing(numbers, 3)}.")
        return baskets, remarks

    def _search(self, baskets: Baskets, run: Run) -> tuple[float, list[Item], Findings]:
        """At the highest of the supports that gives enough rules which add something."""
        bounds, total = SearchBounds(self.max_length, self.max_sets, self.max_rules), float(baskets.weights.sum())
        for support in self._supports(baskets):
            items, search = baskets.search(support * total * SLACK, run)
            share = 1 if self.min_support else (1 - run.fraction) / 10
            found = find_rules(search, self.min_confidence * SLACK, bounds, run.part(share))
            if found.bound or found.improving.sum() >= self.best:
                break
        return support, items, found

    def _supports(self, baskets: Baskets) -> list[float]:
        if self.min_support is not None:
            return [self.min_support]
        one_basket = min(baskets.weights.mean(), 1) / baskets.weights.sum()
        supports = [*(support for support in SUPPORTS_TRIED if support > self.lowest_support), self.lowest_support]
        return [support for support in supports if support > (FEWEST_BASKETS - 1) * one_basket] or [1.0]

    def _shortcomings(self, found: Findings, support: float, run: Run) -> list[str]:
        """Warn of them, and give those that must stay with the result."""
        if found.bound:
            most, things = (self.max_sets, "frequent sets") if found.bound == "max_sets" else (self.max_rules, "rules")
            cause = f"With a support of {wording.number(100 * support)}% there are more than {most:,} {things}"
            advice = f"Raise min_support to find fewer, or {found.bound} to allow more."
            if found.longest < 2:
                raise KauriError(f"{cause}, even of two items. {advice}")
            message = f"{cause}, so those of more than {found.longest} items are left out. {advice}"
            run.warn(message)
            return [message]
        if found.longest < 2:
            lower = "lowest_support" if self.min_support is None else "min_support"
            run.warn(f"No rule was found, because no two items occur together often enough. Try a lower {lower}.")
        elif not len(found.rules.both):
            highest = found.sets.highest_confidence()
            lower_confidence = Remedy("find rules", "min_confidence", _rounded_down(highest), learner=self.name)
            run.warn(f"No rule was found. The highest confidence is {wording.percent(highest)}.", lower_confidence)
        elif self.min_support is None and support * found.sets.total < FEW_BASKETS <= found.sets.total / 10:
            run.warn(
                f"The support is so low that a rule may cover fewer than {FEW_BASKETS} baskets. "
                "Such a rule may be a coincidence. Try a lower min_confidence."
            )
        return []


def _rounded_down(confidence: float) -> float:
    """To one digit, and far enough to let several rules pass."""
    return float(f"{0.6 * confidence:.1g}")


def _order_line_hint(rows: Dataset) -> str:
    """An identifier that repeats may name baskets."""
    for index in rows.schema.identifiers:
        known = rows.columns[index][:10_000][rows.known(index)[:10_000]]
        if len(np.unique(known)) < 0.8 * len(known):
            name = rows.schema[index].name
            return (
                f"Several rows have the same {wording.quoted(name)}. If each row is one item of a basket, "
                f"name the basket and the item, as in Apriori(basket={write_value(name)}, item=...)."
            )
    return ""
