"""Rules that may overlap, each with an equation: one member of a Cubist committee."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Run, Schema, Stored, require, require_shape
from algorithms.learners.rules.rule import Rules
from algorithms.learners.trees.model_trees.equations import Equations, Written

WIDENING = 0.1  # of a rule's range of targets, half at each end


def bounds(lowest: float, highest: float, signs: tuple[float, float]) -> tuple[float, float]:
    """What a rule may answer. `signs` keep it from crossing 0 where no training row does."""
    margin = WIDENING * (highest / 2 - lowest / 2)
    return max(lowest - margin, signs[0]), min(highest + margin, signs[1])


@dataclass(frozen=True, eq=False)
class RuleSet(Stored, tag="equation-rules"):
    """In rising order of the mean target. The rules see rows whose nulls are filled."""

    rules: Rules
    equations: Equations
    ranges: Floats  # by rule: the lowest and highest target that it covers
    limits: Floats  # by rule: the lowest and highest answer
    errors: Floats  # by rule: the estimated mean absolute error

    def __len__(self) -> int:
        return len(self.rules)

    def check_against(self, schema: Schema) -> None:
        self.rules.check_against(schema)
        self.equations.check_against(schema, len(self))
        require_shape(self.errors, (len(self),), "the rules' errors")
        for ends in (self.ranges, self.limits):
            require_shape(ends, (len(self), 2), "the rules' ranges")
            require(ends[:, 0] <= ends[:, 1], "a rule's range")

    def written(self, rule: int, schema: Schema, deviation: float) -> Written:
        labels = {c.attribute: c.labels for c in self.rules.antecedent(rule) if c.labels is not None}
        return Written(self.equations, rule, schema, deviation, labels)

    def answers(self, filled: Dataset, default: float, run: Run) -> Floats:
        """The mean answer of the rules that each row meets."""
        answers = np.full(len(filled), default)
        for block in run.blocks(len(filled), 8192):
            part = filled.take(block)
            rules, rows = np.nonzero(self.rules.matches(part, run))
            each = self.equations.answers(self.equations.terms.values(part)[rows], rules)
            counts = np.bincount(rows, minlength=len(part))
            means = np.bincount(rows, np.clip(each, *self.limits[rules].T) / counts[rows], len(part))
            np.copyto(answers[block], means, where=counts > 0)
        return answers
