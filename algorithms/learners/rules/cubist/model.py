"""A committee of rule sets with equations."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import (
    Bools,
    Column,
    Dataset,
    Exhibit,
    Explanation,
    Floats,
    Lazy,
    Model,
    Run,
    Table,
    Term,
    require,
    wording,
)
from algorithms.learners.rules.cubist.rule_set import RuleSet
from algorithms.learners.trees.model_trees.encoding import Encoding
from algorithms.learners.trees.model_trees.equations import Written
from algorithms.numerics.equation_text import rounded, wrapped
from workbench.views.base.viewer import View, Viewer
from workbench.views.functions.fit import fit_view
from workbench.views.trees.indicators import indicator_lines, indicator_views

MOST_RULES_PRINTED = 500
MOST_EQUATIONS_EXPLAINED = 3
HOW_RULES_DECIDE = "A row gets the mean answer of the rules that it meets, each kept near its range."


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
            sections += [f"Member {number} of {len(self.members)}"] * (shown > 0 and len(self.members) > 1)
            sections += [self._rule_text(member, rule) for rule in range(shown)]
            printed += shown
        if printed < total:
            sections.append(f"… and {total - printed:,} more, which the view Rules lists")
        notes = indicator_lines([member.equations.terms for member in self.members], self.schema)
        return "\n\n".join([*sections, *notes, f"Number of rules: {total}"])

    def views(self) -> list[View]:
        terms = [member.equations.terms for member in self.members]
        own = [View("Rules", self._rules_view), View("Equations", self._equation_view), View("Usage", self._usage)]
        return [*own, *indicator_views(terms, self.schema), fit_view(self)]

    def _predict(self, data: Dataset, run: Run) -> Floats:
        filled, share = self._filled(data), 1 / len(self.members)
        answers = np.zeros(len(data))
        for member in self.members:
            answers += share * member.answers(filled, self.mean, run.part(share))
        return answers[:, None]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        filled, terms, equations = self._filled(case), [], list[Exhibit]()
        for number, member in enumerate(self.members, 1):
            prefix = f"Member {number}: " * (len(self.members) > 1)
            met = np.flatnonzero(member.rules.matches(filled, run)[:, 0]).tolist()
            if not met:
                terms.append(Term(f"{prefix}No rule applies", np.array([self.mean / len(self.members)]), "the mean"))
            for rule in met:
                raw = member.equations.answers(member.equations.terms.values(case), rule)
                answer, voices = np.clip(raw, *member.limits[rule]), len(met) * len(self.members)
                detail = f"answers {self._value(answer[0])}" + f", clipped from {self._value(raw[0])}" * bool(
                    raw != answer
                )
                label = f"{prefix}Rule {rule + 1}: {member.rules.sentences(self.schema)[rule]}"
                terms.append(Term(label, answer / voices, detail + f", and counts 1/{voices}" * (voices > 1)))
                if len(equations) < MOST_EQUATIONS_EXPLAINED:
                    equations.append(self._worked(member, rule, case, f"{prefix}Rule {rule + 1}'s equation"))
        headline = "The members are averaged. " * (len(self.members) > 1) + HOW_RULES_DECIDE
        tested = sorted({index for member in self.members for index in member.rules.tested})
        return Explanation(headline + self._encoding.filling(case, tested), self.outputs, terms, more=equations)

    @property
    def _encoding(self) -> Encoding:
        return self.members[0].equations.terms.encoding

    def _filled(self, data: Dataset) -> Dataset:
        return self._encoding.filled(data, self.uses())

    def _value(self, value: float) -> str:
        return rounded(self.schema.target, value, self.deviation)

    def _written(self, member: RuleSet, rule: int) -> Written:
        return member.written(rule, self.schema, self.deviation)

    def _range(self, member: RuleSet, rule: int) -> str:
        return " to ".join(map(self._value, member.ranges[rule]))

    def _heading(self, member: RuleSet, rule: int) -> str:
        rules = member.rules
        return (
            f"{wording.count(rules.cover[rule], 'row')}, mean {self._value(rules.outcomes[rule])}, "
            f"range {self._range(member, rule)}, estimated error {wording.number(member.errors[rule])}"
        )

    def _rule_text(self, member: RuleSet, rule: int) -> str:
        first, *others = [condition.text(self.schema) for condition in member.rules.antecedent(rule)] or ["any row"]
        lines = [f"Rule {rule + 1}: {self._heading(member, rule)}", f"    IF {first}"]
        lines += [f"    and {text}" for text in others]
        lines.append(wrapped(f"    THEN {self.schema.target.name} =", self._written(member, rule).parts(), " " * 8))
        return "\n".join(lines)

    def _worked(self, member: RuleSet, rule: int, case: Dataset, title: str) -> Table:
        table = Explanation("", self.outputs, self._written(member, rule).amounts(case)).table()
        labels = Column("Part", [*table.columns[0].values[:-1], "Sum"])
        return Table(title, [labels, *table.columns[1:]], highlight=table.highlight)

    def _chosen_member(self, viewer: Viewer) -> RuleSet:
        return self.members[viewer.step("Member", 1, len(self.members), 1) - 1 if len(self.members) > 1 else 0]

    def _rules_view(self, viewer: Viewer) -> list[Exhibit]:
        member = self._chosen_member(viewer)
        rules = member.rules

        def covered(rule: int, data: Dataset) -> Bools:
            return rules.covers(rule, self._filled(data))

        columns = [
            Column("Rule", np.arange(1, len(rules) + 1), "whole"),
            Column("Rows", rules.cover, "weight", "The training rows that the rule covers."),
            Column("Mean", rules.outcomes, "number", "Of the target, in the rows covered."),
            Column("Range", Lazy(len(rules), partial(self._range, member)), sort_keys=member.ranges[:, 0]),
            Column("Error", member.errors, "number", "The mean absolute error, as estimated for new rows."),
            Column("If", rules.sentences(self.schema)),
            Column("Then", Lazy(len(rules), lambda rule: self._written(member, rule).text()), sort_keys=rules.outcomes),
        ]
        note = f"{HOW_RULES_DECIDE} The terms that contribute most come first."
        return [Table("Rules, by rising mean", columns, note, pick=lambda rule: partial(covered, rule))]

    def _equation_view(self, viewer: Viewer) -> list[Exhibit]:
        member = self._chosen_member(viewer)
        sentences = member.rules.sentences(self.schema)
        rule = viewer.choice("Rule", [f"{r + 1}. {wording.shorten(sentences[r])}" for r in range(len(member))])
        note = f"If {sentences[rule]}: {self._heading(member, rule)}."
        return [Table(f"Rule {rule + 1}", self._written(member, rule).columns(), note)]

    def _every_rule(self) -> Iterator[tuple[RuleSet, int]]:
        return ((member, rule) for member in self.members for rule in range(len(member)))

    def _usage(self, viewer: Viewer) -> list[Exhibit]:
        tested, fitted = np.zeros((2, len(self.schema)))
        total = sum(member.rules.cover.sum() for member in self.members)
        for member, rule in self._every_rule():
            viewer.run.check()
            share = member.rules.cover[rule] / total
            tested[[condition.attribute for condition in member.rules.antecedent(rule)]] += share
            fitted[np.unique(member.equations.terms.attributes[self._written(member, rule).used])] += share
        inputs = np.array(self.schema.inputs, dtype=np.int64)
        order = inputs[np.lexsort(-np.round([fitted[inputs], tested[inputs]], 9))]
        columns = [
            Column("Attribute", [self.schema[index].name for index in order]),
            Column("In conditions", tested[order], "share"),
            Column("In equations", fitted[order], "share"),
        ]
        return [Table("How the rules use each attribute", columns, "Each rule counts by the rows that it covers.")]
