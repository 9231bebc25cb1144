from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Column, Dataset, Exhibit, Learner, Note, Option, Run, Table, require, shares
from algorithms.core.conditions import Antecedent
from algorithms.learners.rules.covering.beam import WIDEST_BEAM
from algorithms.learners.rules.covering.star import Ranks, StarSearch
from algorithms.learners.rules.model import RuleModel, default_for
from algorithms.learners.rules.rule import NO_RULE, Rules
from workbench.views.base.viewer import View, Viewer


@dataclass(frozen=True, kw_only=True)
class AQ(Learner):
    """Grow each rule around a seed row until it covers no row of another class."""

    family = "Rules"
    reference = "Michalski (1969), On the quasi-minimal solution of the general covering problem"
    accepts = Accepts("class")

    beam_width: Annotated[int, Option("How many rules the star keeps.", low=1, high=WIDEST_BEAM, sweep=(1, 20))] = 5

    def _fit(self, data: Dataset, run: Run) -> "AQModel":
        ranks, totals = Ranks.of(data, run), data.class_counts()

        def cover(label: int, part: Run) -> list[tuple[Antecedent, int]]:
            search, found = StarSearch(data, ranks, label, self.beam_width), []
            while waiting := np.count_nonzero(search.uncovered):
                part.progress(1 - waiting / len(search.uncovered))
                if conditions := search.take_rule(part):
                    found.append((conditions, label))
            return found

        found = [rule for rules in run.part(0.9).map(cover, np.flatnonzero(totals).tolist()) for rule in rules]
        rules = _counted([conditions for conditions, _ in found], [label for _, label in found], data, run.part(0.05))
        uncovered = default_for(rules, data, run.part(0.05))[1]
        return AQModel(data.schema, "AQ", rules, shares(totals), uncovered, self.beam_width, strategy="counts")


@dataclass(frozen=True, eq=False)
class AQModel(RuleModel, tag="aq-model"):
    width: int

    def check(self) -> None:
        require(self.schema.task == "class" and 1 <= self.width <= WIDEST_BEAM, "the search")
        super().check()

    def views(self) -> list[View]:
        return [*super().views(), View("Search", self._search_view)]

    def _search_view(self, viewer: Viewer) -> list[Exhibit]:
        if not len(self.rules):
            return [Note("Search", "No row can be told from those of the other classes.")]
        data, run = viewer.training(), viewer.run
        rule = viewer.step("Rule", 1, len(self.rules), 1) - 1
        label = int(self.rules.classes[rule])
        search = StarSearch(data, Ranks.of(data, run), label, self.width)
        earlier = self.rules.take(np.flatnonzero(self.rules.classes[:rule] == label))
        search.uncovered &= earlier.first_match(data.take(search.positive_rows), run) == NO_RULE
        while search.uncovered.any() and next(search.steps(run, singly=True))[1] < 0:
            search.take_rule(run)  # a seed that was passed over
        if not search.uncovered.any():
            return [Note("Search", "These are not the rows that the rules were learnt from.")]
        steps = [(star.boxes.copy(), star.weights.copy(), row) for star, row in search.steps(run, singly=True)][:-1]
        number = viewer.step("Step", 1, len(steps), 1)
        boxes, gains, negative = steps[number - 1]
        star = _counted([search.conditions(box) for box in boxes], [label] * len(boxes), data, run)
        pair = data.take(np.array([search.positive_rows[search.uncovered.argmax()], search.negative_rows[negative]]))
        columns = [
            Column("Star", star.sentences(self.schema)),
            Column("New positives", gains, "weight", "Rows of the class that it covers and no earlier rule does."),
            Column("Negatives", star.cover - star.hits, "weight", "Rows of other classes that it still covers."),
            Column("Classes", star.counts, "classes", "All the rows covered, by class.", self.schema.classes),
        ]
        seed, other = pair.row_numbers
        note = f"Each rule covers the seed, row {seed:,}, and now excludes row {other:,}. The first is the best."
        title = f"Rule {rule + 1}, step {number} of {len(steps)}"
        table = Table(title, columns, note, highlight=[0], pick=lambda row: partial(star.covers, row))
        cells = [Column.of(*pair.fields()[index]) for index in (self.schema.target_index, *self.schema.inputs)]
        return [
            table,
            Table("The two rows", [Column("Row", ["seed", "negative"]), *cells], row_numbers=pair.row_numbers),
        ]


def _counted(antecedents: list[Antecedent], labels: list[int], data: Dataset, run: Run) -> Rules:
    totals = data.class_counts()
    return Rules.of(antecedents, labels, np.zeros((len(labels), len(totals))), totals).recounted(data, run)
