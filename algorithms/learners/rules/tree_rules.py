from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Option,
    OptionError,
    Run,
    first_highest,
    require,
)
from algorithms.core.conditions import Antecedent, Condition
from algorithms.learners.rules.from_tree import leaf_rules
from algorithms.learners.rules.metrics import pessimistic_rate
from algorithms.learners.rules.model import RuleModel, default_for
from algorithms.learners.rules.rule import Rules
from algorithms.learners.trees.c45 import C45
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.numerics.bitsets import Bits, Layout, lay_out, pack

CONDITIONS_CACHED = 512  # neighbouring leaves share most of their path


@dataclass(frozen=True, kw_only=True)
class TreeRules(Learner):
    """Turn a decision tree into IF-THEN rules, and remove the conditions that do not help."""

    family = "Rules"
    reference = "Quinlan (1993), C4.5: Programs for Machine Learning, chapter 5"
    accepts = Accepts("class")

    base: Annotated[Learner, Option("The tree learner.")] = field(default_factory=C45)
    simplify: Annotated[bool, Option("Remove conditions as long as the pessimistic error rate does not rise.")] = True
    confidence: Annotated[
        float,
        Option(
            "The confidence level for simplifying. A lower value removes more conditions.",
            above=0,
            high=0.5,
            sweep=(0.01, 0.5),
            advanced=True,
        ),
    ] = 0.25

    def _check_options(self) -> None:
        if self.base.family != "Trees" or "class" not in self.base.tasks():
            message = f"TreeRules: base must be a tree that predicts a class, such as C45(), not {self.base.name}."
            raise OptionError(message, "base")

    def _fit(self, data: Dataset, run: Run) -> RuleModel:
        tree = self.base.fit(data, run.part(0.5 if self.simplify else 0.9))
        assert isinstance(tree, TreeModel)
        rules, _ = leaf_rules(tree.tree, data.schema, tree.majorities, run)
        title = f"Rules of a {self.base.name} tree"
        if not self.simplify:
            return PlainTreeRules(data.schema, title, rules, *default_for(rules, data, run.part(0.1)), tree)
        rules = simplified(rules, data, self.confidence, run.part(0.4))
        return RuleModel(data.schema, f"{title}, simplified", rules, *default_for(rules, data, run.part(0.1)))


@dataclass(frozen=True, eq=False)
class PlainTreeRules(RuleModel, tag="plain-tree-rules"):
    """The tree answers, so that a null or a label without training rows is treated as the tree treats it."""

    tree: TreeModel

    def check(self) -> None:
        super().check()
        require(self.tree.schema == self.schema, "the tree's attributes")

    def uses(self) -> tuple[int, ...]:
        return tuple(self.tree.uses())

    def remarks(self) -> str:
        return "At most one rule covers a row. If none does, as with a missing value, the tree makes the prediction."

    def default_text(self) -> str:
        return "as the tree predicts"

    @property
    def has_default(self) -> bool:
        return False

    def consult(self, data: Dataset, run: Run) -> tuple[Floats, Array, Floats]:
        return *self.tree.answer(data, run), np.ones(len(data))

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        by_tree = replace(self.tree.explain(case, 0, run), nodes={})
        if not len(self.fired(case, run)):
            return replace(
                by_tree, headline=f"No rule covers the row, so the tree makes the prediction. {by_tree.headline}"
            )
        by_rule = super()._explain(case, run)
        return replace(by_rule, terms=[replace(by_rule.terms[0], amounts=by_tree.scores())])


def simplified(rules: Rules, data: Dataset, confidence: float, run: Run) -> Rules:
    """Each rule at its most general, without repeats, and the lowest pessimistic error rate first."""
    layout, placed = lay_out(data)

    @lru_cache(CONDITIONS_CACHED)
    def bits_of(condition: Condition) -> Bits:
        return pack(condition.holds(placed.columns[condition.attribute]))

    found: dict[tuple[frozenset[Condition], int], tuple[Antecedent, Floats]] = {}
    for rule, label in enumerate(rules.classes.tolist()):
        run.progress(rule / len(rules))
        if sides := [side for condition in rules.antecedent(rule) for side in condition.sides()]:
            kept, counts = _generalised(sides, label, bits_of, layout, confidence, run)
            if counts[label] > 0:
                found.setdefault((frozenset(kept), label), (kept, counts))
    antecedents, all_counts = [kept for kept, _ in found.values()], [counts for _, counts in found.values()]
    simple = Rules.of(antecedents, [label for _, label in found], all_counts, data.class_counts())
    rates = pessimistic_rate(simple.cover, simple.cover - simple.hits, confidence)
    return simple.take(np.argsort(rates, kind="stable"))


def _generalised(
    sides: list[Condition], label: int, bits_of: Callable[[Condition], Bits], layout: Layout, level: float, run: Run
) -> tuple[Antecedent, Floats]:
    """The conditions that stay, and the class counts that they cover. One always stays."""
    from algorithms.numerics import bit_kernels

    bits = np.array([bits_of(side) for side in sides])
    while True:
        run.check()
        counts = np.empty((len(sides) + 1, len(layout.group_starts) - 1))
        bit_kernels.count_relaxed(bits[: len(sides)], layout, counts)
        cover = counts.sum(axis=1)
        rates = pessimistic_rate(cover, cover - counts[:, label], level)
        spare = int(first_highest(-rates))  # the whole rule comes last, so a tie drops a condition
        if len(sides) == 1 or spare == len(sides):
            return tuple(sides), counts[-1]
        bits[spare : len(sides) - 1] = bits[spare + 1 : len(sides)]
        del sides[spare]
