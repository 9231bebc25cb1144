"""Rules found by beam search, and that search replayed step by step."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Note, Table, first_highest, require, wording
from algorithms.core.conditions import antecedent_text
from algorithms.learners.rules.covering.beam import BeamSearch, Settings, Step
from algorithms.learners.rules.covering.search_space import ANY_CLASS
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import NO_RULE, Rules
from workbench.views.base.viewer import View, Viewer

CANDIDATES_LISTED = 100
SCORE_NAMES = {
    "entropy": "minus the entropy",
    "laplace": "Laplace's estimate",
    "frequency": "the relative frequency",
    "m_estimate": "the m-estimate",
}


@dataclass(frozen=True, eq=False)
class CoveringModel(RuleModel, tag="covering-model"):
    search: Settings

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        super().check()

    def views(self) -> list[View]:
        return [*super().views(), View("Search", self._search_view)]

    def _search_view(self, viewer: Viewer) -> list[Exhibit]:
        if not len(self.rules):
            return [Note("Search", "No rule beat the default.")]
        data, run = viewer.training(), viewer.run
        rule = viewer.step("Rule", 1, len(self.rules), 1) - 1
        label = int(self.rules.classes[rule])
        earlier = np.flatnonzero(self.exclusive | (self.rules.classes[:rule] == label))
        covered = self.rules.take(earlier).first_match(data, run) != NO_RULE
        remaining = ~covered if self.exclusive else ~covered | (data.target != label)
        search = BeamSearch(data, self.search, run)
        search.rows.remove(np.flatnonzero(~remaining).astype(np.int32))
        any_class = self.exclusive and not self.search.must_lead
        goal = self.search.goal(ANY_CLASS if any_class else label, self.rules.totals)
        steps = list(search.steps(goal, CANDIDATES_LISTED))
        number = viewer.step("Step", 0, len(steps) - 1, min(len(steps) - 1, 1))
        rows = wording.count(int(remaining.sum()), "row")
        aim = "any class" if any_class else wording.quoted(self.schema.classes[label])
        note = f"Looking among {rows} for a rule for {aim}. The score is {SCORE_NAMES[self.search.heuristic]}."
        return [self._step_table(f"Rule {rule + 1}, step {number} of {len(steps) - 1}", steps[: number + 1], note)]

    def _step_table(self, title: str, steps: list[Step], note: str) -> Table:
        candidates, best = steps[-1]
        counts = np.array([candidate.counts for candidate in candidates])
        rules = Rules.of([c.conditions for c in candidates], first_highest(counts), counts, self.rules.totals)
        change = "starts as" if len(steps) == 1 else "stays" if best is steps[-2].best else "becomes"
        note += f" The best {change}: {antecedent_text(best.conditions, self.schema)} ({best.score:.3f})."
        if len(candidates) >= CANDIDATES_LISTED:
            note += f" Only the best {len(candidates):,} candidates are listed."
        beam = range(min(self.search.width, len(candidates)))
        fates = [
            ", ".join(
                filter(None, ["beam" * (place in beam), "best" * (c is best), "cannot be best" * (not c.acceptable)])
            )
            for place, c in enumerate(candidates)
        ]
        columns = [
            Column("Candidate", rules.sentences(self.schema)),
            Column("Score", np.array([candidate.score for candidate in candidates]) + 0.0, "probability"),
            Column("Rows", rules.cover, "weight", "The remaining rows that it covers."),
            Column("Classes", counts, "classes", "Those rows, by class.", self.schema.classes),
            Column("Fate", fates, help="A rule cannot be best if it is not significant, or its class is not ahead."),
        ]
        return Table(title, columns, note, highlight=beam, pick=lambda row: partial(rules.covers, row))
