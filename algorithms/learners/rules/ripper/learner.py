from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Learner, Option, Run, require, shares
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.ripper.class_rules import ClassRules
from algorithms.learners.rules.ripper.description_length import possible_conditions
from algorithms.learners.rules.ripper.growing import RuleGrower, RuleHistory
from algorithms.learners.rules.rule import Rules


@dataclass(frozen=True, kw_only=True)
class RIPPER(Learner):
    """A short ordered list of rules, each grown on some rows and pruned on the others."""

    family = "Rules"
    aliases = ("JRip",)
    reference = "Cohen (1995), Fast effective rule induction"
    accepts = Accepts("class")

    min_cover: Annotated[
        float, Option("While a rule grows, it must cover at least this many rows of its class.", low=0, sweep=(1, 50))
    ] = 2.0
    optimizations: Annotated[
        int,
        Option(
            "How many times each rule is compared with two alternatives, and replaced if one is better.",
            low=0,
            high=100,
        ),
    ] = 2
    pruned: Annotated[bool, Option("Hold out some rows, and remove the conditions that do not help on them.")] = True
    folds: Annotated[
        int,
        Option(
            "The rows are divided into this many parts, and one part is held out for pruning.",
            low=2,
            high=1000,
            advanced=True,
        ),
    ] = 3
    check_error: Annotated[bool, Option("Reject a rule that is wrong on half of its rows or more.", advanced=True)] = (
        True
    )

    def _fit(self, data: Dataset, run: Run) -> "RipperModel":
        grower = RuleGrower(data, self.min_cover, self.folds if self.pruned else None, run)
        conditions = possible_conditions(data, np.diff(grower.sorted.table.starts).tolist())
        totals, left = data.class_counts(), np.ones(len(data), np.bool_)
        labels = [label for label in np.argsort(totals, kind="stable").tolist() if totals[label] > 0][:-1]
        histories, outcomes, counts = [], [], []
        for done, label in enumerate(labels):
            run.progress(done / len(labels))
            grower.aim_at(label)
            if not grower.tally(left).hits:
                continue
            rules = ClassRules(grower, left.copy(), conditions, self.check_error)
            for rule in rules.learn(self.optimizations if self.pruned else 0):
                decided = left & rule.covers
                if decided.any():
                    histories.append(rule.history)
                    outcomes.append(label)
                    counts.append(np.bincount(data.target[decided], data.weights[decided], len(totals)))
                    left &= ~decided
        found = Rules.of([history.conditions for history in histories], outcomes, counts, totals)
        rest = np.bincount(data.target[left], data.weights[left], len(totals)).astype(np.float64)
        default = shares(rest if rest.any() else totals)
        return RipperModel(data.schema, "RIPPER", found, default, rest, tuple(histories), exclusive=True)


@dataclass(frozen=True, eq=False)
class RipperModel(RuleModel, tag="ripper-model"):
    histories: tuple[RuleHistory, ...]  # by rule

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        super().check()
        require(len(self.histories) == len(self.rules), "the rules' histories")
        for history in self.histories:
            for condition in history.grown:
                condition.check_against(self.schema)
