"""Rules found by beam search, and that search replayed step by step."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Run, require
from algorithms.learners.rules.covering.beam import BeamSearch, BeamSettings, BeamStep
from algorithms.learners.rules.covering.search_space import ANY_CLASS
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import NO_RULE


class BeamReplay(NamedTuple):
    aim: int  # a class, or ANY_CLASS
    rows: int  # how many the earlier rules left
    steps: list[BeamStep]


@dataclass(frozen=True, eq=False)
class CoveringModel(RuleModel, tag="covering-model"):
    search: BeamSettings

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        super().check()

    def remarks(self) -> str:
        if len(self.rules) or self.search.significance is None:
            return super().remarks()
        return "No rule passed the test of significance. To see rules for a very small table, use significance=None."

    def replay(self, rule: int, data: Dataset, most_candidates: int, run: Run) -> BeamReplay:
        """The search for one rule, done again on the training rows."""
        label = int(self.rules.classes[rule])
        earlier = np.flatnonzero(self.exclusive | (self.rules.classes[:rule] == label))
        covered = self.rules.take(earlier).first_match(data, run) != NO_RULE
        remaining = ~covered if self.exclusive else ~covered | (data.target != label)
        search = BeamSearch(data, self.search, run)
        search.rows.remove(np.flatnonzero(~remaining).astype(np.int32))
        aim = ANY_CLASS if self.exclusive and not self.search.must_lead else label
        steps = search.steps(self.search.goal(aim, self.rules.totals), most_candidates)
        return BeamReplay(aim, int(remaining.sum()), list(steps))
