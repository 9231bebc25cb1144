"""A committee of rule sets with equations."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Model, Run, Term, require, wording
from algorithms.learners.rules.cubist.rule_set import RuleSet
from algorithms.learners.trees.model_trees.encoding import Encoding
from algorithms.learners.trees.model_trees.equations import Written
from algorithms.learners.trees.model_trees.indicator_text import indicator_lines
from algorithms.numerics.equation_text import rounded, wrapped

MOST_RULES_PRINTED = 500
HOW_RULES_DECIDE = (
    "The prediction is the mean of the rules that cover the row. Each rule's prediction is kept near its range."
)


@dataclass(frozen=True, eq=False)
class CubistModel(Model, tag="cubist"):
    members: tuple[RuleSet, ...]
    mean: float  # of the target: the answer where no rule applies
    deviation: float

    def check(self) -> None:
        require(self.schema.task == "number" and np.isfinite([self.mean, self.deviation]).all(), "the target")
        require(len(self.members) > 0 and all(map(len, self.members)), "the committee")
        for member in self.members:
            member.check_against(self.schema)

    def uses(self) -> Collection[int]:
        return sorted({index for member in self.members for index in member.rules.tested + member.equations.terms.read})

    def facts(self) -> dict[str, Any]:
        return {"rules": sum(map(len, self.members)), "committees": len(self.members)}

    def describe(self) -> str:
        sections, total = ["Cubist rules", HOW_RULES_DECIDE], self.facts()["rules"]
        printed = 0
        for number, member in enumerate(self.members, 1):
            shown = min(len(member), MOST_RULES_PRINTED - printed)
            if shown > 0 and len(self.members) > 1:
                sections.append(f"Member {number} of {len(self.members)}")
            sections += [self._rule_text(member, rule) for rule in range(shown)]
            printed += shown
        if printed < total:
            sections.append(f"… and {total - printed:,} more, which the view Rules lists")
        notes = indicator_lines([member.equations.terms for member in self.members], self.schema)
        return "\n\n".join([*sections, *notes, f"Number of rules: {total}"])

    def usage(self, run: Run) -> tuple[Floats, Floats]:
        """By attribute: the share of the rules' rows whose rule tests it, and whose equation has it."""
        tested, fitted = np.zeros((2, len(self.schema)))
        total = sum(member.rules.cover.sum() for member in self.members)
        for member in self.members:
            for rule, share in enumerate(member.rules.cover / total):
                run.check()
                tested[[condition.attribute for condition in member.rules.antecedent(rule)]] += share
                fitted[np.unique(member.equations.terms.attributes[self.written(member, rule).used])] += share
        return tested, fitted

    def _predict(self, data: Dataset, run: Run) -> Floats:
        filled, share = self.filled(data), 1 / len(self.members)
        answers = np.zeros(len(data))
        for member in self.members:
            answers += share * member.answers(filled, self.mean, run.part(share))
        return answers[:, None]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        filled, terms = self.filled(case), []
        for number, member in enumerate(self.members, 1):
            prefix = f"Member {number}: " if len(self.members) > 1 else ""
            met = np.flatnonzero(member.rules.matches(filled, run)[:, 0]).tolist()
            if not met:
                terms.append(Term(f"{prefix}No rule applies", np.array([self.mean / len(self.members)]), "the mean"))
            for rule in met:
                raw = member.equations.answers(member.equations.terms.values(case), rule)
                answer, voices = np.clip(raw, *member.limits[rule]), len(met) * len(self.members)
                detail = f"predicts {self._value(answer[0])}"
                if raw != answer:
                    detail += f", limited from {self._value(raw[0])}"
                label = f"{prefix}Rule {rule + 1}: {member.rules.sentences(self.schema)[rule]}"
                terms.append(Term(label, answer / voices, detail + (f", and counts 1/{voices}" if voices > 1 else "")))
        headline = ("The members are averaged. " if len(self.members) > 1 else "") + HOW_RULES_DECIDE
        tested = sorted({index for member in self.members for index in member.rules.tested})
        return Explanation(headline + self._encoding.filling(case, tested), self.outputs, terms)

    @property
    def _encoding(self) -> Encoding:
        return self.members[0].equations.terms.encoding

    def filled(self, data: Dataset) -> Dataset:
        return self._encoding.filled(data, self.uses())

    def _value(self, value: float) -> str:
        return rounded(self.schema.target, value, self.deviation)

    def written(self, member: RuleSet, rule: int) -> Written:
        return member.written(rule, self.schema, self.deviation)

    def range_text(self, member: RuleSet, rule: int) -> str:
        return " to ".join(map(self._value, member.ranges[rule]))

    def heading(self, member: RuleSet, rule: int) -> str:
        rules = member.rules
        return (
            f"{wording.count(rules.cover[rule], 'row')}, mean {self._value(rules.outcomes[rule])}, "
            f"range {self.range_text(member, rule)}, estimated error {wording.number(member.errors[rule])}"
        )

    def _rule_text(self, member: RuleSet, rule: int) -> str:
        first, *others = [condition.text(self.schema) for condition in member.rules.antecedent(rule)] or ["any row"]
        lines = [f"Rule {rule + 1}: {self.heading(member, rule)}", f"    IF {first}"]
        lines += [f"    and {text}" for text in others]
        lines.append(wrapped(f"    THEN {self.schema.target.name} =", self.written(member, rule).parts(), " " * 8))
        return "\n".join(lines)
