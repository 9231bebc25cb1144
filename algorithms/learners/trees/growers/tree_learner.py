"""What the learners of one tree share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from algorithms.core import Dataset, Floats, Learner, Option, OptionError, Run, Schema
from algorithms.core.learner import Trainer
from algorithms.core.model import Origin
from algorithms.core.wording import quoted
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.numerics.ranks import SharedSort

Ordinal = Annotated[
    Sequence[str],
    Option(
        "The nominal attributes whose labels have an order, such as small, medium, large.",
        names_attributes=True,
        advanced=True,
    ),
]
Ties = Annotated[
    Literal["first", "random"], Option("Which class a leaf predicts when classes are tied.", advanced=True)
]


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Learner):
    """A learner that can show its working."""

    family = "Trees"

    def _fit(self, data: Dataset, run: Run) -> AnyTree:
        return self.growth(data, run).model

    def without_pruning(self) -> str:
        """The setting that turns its pruning off, as it is typed; empty if there is none."""
        off = {"pruning": 'pruning="none"', "pruned": "pruned=false"}
        return next((text for name, text in off.items() if getattr(self, name, "none") not in ("none", False)), "")

    def trainer(self, data: Dataset, run: Run) -> Trainer:
        shared, notation = SharedSort(data, run), self.notation(full=True)

        def train(weights: Floats, member_run: Run) -> AnyTree:
            rows = shared.sample(weights)
            origin = Origin(notation, member_run.seed, rows.name, len(rows))  # enough to show its working
            return replace(self._fit(rows, member_run), origin=origin)

        return train

    def growth(self, data: Dataset, run: Run) -> Growth:
        """Train, and keep what would explain each step. The explaining itself must wait until it is asked for."""
        raise NotImplementedError

    def ordinal_inputs(self, names: Sequence[str], schema: Schema) -> frozenset[int]:
        """The nominal inputs among those named; a number has its order anyway."""
        indices = frozenset(map(schema.index, names))
        for index in indices - {*schema.inputs}:
            raise OptionError(
                f"{self.name}: ordinal names {quoted(schema[index].name)}, which is not an input.", "ordinal"
            )
        return indices & {*schema.nominal_inputs}


def settle_ties(growth: Growth, ties: str, run: Run) -> Growth:
    if ties == "random" and isinstance(growth.model, TreeModel):
        return replace(growth, model=growth.model.with_ties_drawn(run))
    return growth
