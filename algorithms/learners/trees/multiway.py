"""What ID3 and C4.5 share: a branch per label, nulls that go down every branch, and the ways of pruning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Bools, Column, Dataset, Floats, Ints, Option, Run, wording
from algorithms.learners.trees.growers.contest import Contest
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.multiway_grower import freeze, grow
from algorithms.learners.trees.growers.multiway_tables import (
    Choosing,
    InputScores,
    MultiwaySettings,
    ScoringSpace,
    sparse_lines,
)
from algorithms.learners.trees.growers.stops import Stops
from algorithms.learners.trees.pruning import bottom_up as prune
from algorithms.learners.trees.pruning import pessimistic
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.held_back import set_aside
from algorithms.numerics.presorted import presort

Method = Literal["pessimistic", "none", "reduced_error", "backed_up", "significance", "mdl"]
Pruning = Annotated[Method, Option("How the tree is pruned after it is grown.")]
Alpha = Annotated[
    float,
    Option(
        "Significance pruning keeps a test if its p-value is at most this.",
        above=0,
        high=1,
        advanced=True,
        only_for=("pruning", "significance"),
    ),
]
Laplace = Annotated[
    bool, Option("Laplace correction: add 1 to each class count when a leaf's probabilities are calculated.")
]

_RULES = {
    Choosing.C45: "The highest gain ratio wins, among the tests whose gain is at least the average ({average}).",
    Choosing.GAIN: "The highest gain wins.",
    Choosing.RATIO: "The highest gain ratio wins.",
    Choosing.GINI: "The highest Gini gain wins.",
}


@dataclass(frozen=True, kw_only=True)
class Multiway:
    """One training run."""

    name: str
    choosing: Choosing
    min_leaf: float
    stops: Stops
    pruning: Method
    confidence: float = 0.25
    raising: bool = True
    alpha: float = 0.05
    laplace: bool = False
    ordinal: frozenset[int] = frozenset()
    bins: Mapping[int, Floats] = field(default_factory=dict)  # the cuts of numbers that are read as labels
    footer: str = ""
    parts: int = 3  # reduced-error pruning sets one of them aside

    def growth(self, data: Dataset, run: Run) -> Growth:
        aside = set_aside(data, run, self.parts) if self.pruning == "reduced_error" else np.zeros(len(data), np.bool_)
        rows, schema = data.take(~aside), data.schema
        table, *roots = presort(rows, run.part(0.1), self.ordinal, self.bins)
        settings = MultiwaySettings(
            int(self.choosing),
            self.min_leaf,
            float(self.stops.min_split),
            self.stops.depth_limit,
            averaged_inputs(rows),
            sparse_lines(table, roots[0]),
        )
        draft, merits = grow(table, roots, settings, run.part(0.7))
        title = f"{self.name} {'unpruned' if self.pruning == 'none' else 'pruned'} tree"
        full = TreeModel(schema, freeze(draft, table, schema), title, self.laplace, footer=self.footer)
        stopped = self.stops.apply(full, merits[:, 0])

        crowding = table.crowding

        def contest(node_rows: Dataset, part: Run) -> Contest:
            return self._contest(node_rows, rows, crowding, settings, part)

        growth = Growth.unpruned_tree(stopped.model, rows, contest, stopped.why_leaf)
        match self.pruning:
            case "none":
                return pessimistic.collapse(growth) if self.choosing == Choosing.C45 else growth
            case "pessimistic":
                draft = draft.take(stopped.nodes, stopped.model.tree.branches)
                collapsed = pessimistic.collapse(growth)
                return pessimistic.prune(collapsed, draft, table, self.confidence, self.raising, run.part(0.2))
            case "reduced_error":
                return prune.reduced_error(growth, data.take(aside), run.part(0.2))
            case "backed_up":
                return prune.backed_up(growth)
            case "significance":
                return prune.significance(growth, self.alpha)
            case "mdl":
                return prune.description_length(growth, merits[stopped.nodes, 1])

    def _contest(
        self, rows: Dataset, everything: Dataset, crowding: Ints, settings: MultiwaySettings, run: Run
    ) -> Contest:
        from algorithms.learners.trees.growers import multiway_kernels

        table, cases = presort(rows, run, self.ordinal, self.bins)
        table = table._replace(crowding=crowding)  # judged on all the rows, as it was while growing
        schema, scores, counts = rows.schema, InputScores.blank(table), np.zeros(table.classes)
        any_size = settings._replace(min_split=0.0)
        winner = multiway_kernels.score_node(table, cases, any_size, counts, scores, ScoringSpace.blank(table))
        places, splits = np.flatnonzero(scores.valid), []
        for place in places.tolist():
            index, values = schema.inputs[place], table.distinct[table.starts[place] : table.starts[place + 1]]
            if scores.cut[place] >= 0:
                low, high = values[scores.cut[place] : scores.cut[place] + 2]
                column = everything.numbers(index)
                splits.append(
                    NodeTest.cut(schema, index, column[(column <= low / 2 + high / 2) & (column < high)].max())
                )
            else:
                splits.append(
                    NodeTest(index, len(values), values) if index in self.bins else NodeTest.by_label(schema, index)
                )
        gain, split_info = scores.gain[places], scores.split_info[places]
        ratio = np.divide(gain, split_info, out=np.zeros(len(places)), where=split_info > 0)
        averaged = gain[settings.averaged[places]]
        is_gini, by_ratio = self.choosing == Choosing.GINI, self.choosing in (Choosing.C45, Choosing.RATIO)
        reduced = (
            "H(S) minus the entropy after the split. With missing values, it is calculated on the other rows and "
            "multiplied by their share. For a number, C45 subtracts log2(candidate cuts) / rows."
        )
        columns = [Column("Gini gain", gain, "number")] if is_gini else [Column("Gain", gain, "number", reduced)]
        if not is_gini:
            columns += [
                Column(
                    "SplitInfo",
                    split_info,
                    "number",
                    "The entropy of the branch sizes. Missing values count as one more branch.",
                ),
                Column("Ratio", ratio, "number", "The gain ratio: Gain divided by SplitInfo."),
            ]
        return Contest(
            splits,
            ratio if by_ratio else gain,
            columns,
            None if winner == LEAF else schema.inputs[winner],
            _RULES[self.choosing].format(average=wording.number(averaged.mean() if len(averaged) else None, 3)),
            "gini" if is_gini else "entropy",
            schema.inputs,
            self.ordinal,
        )


def averaged_inputs(data: Dataset) -> Bools:
    """Attributes with a label for nearly every row would raise the average gain that a split must reach."""
    labels = np.array([len(data.schema[index].values) for index in data.schema.inputs])
    ordinary: Bools = labels < 0.3 * len(data) - 1e-6
    return ordinary if ordinary.any() else ~ordinary
