from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from algorithms.core import Accepts, Dataset, Learner, Option, OptionError, Run, Task
from algorithms.core.learner import training_rows
from algorithms.learners.trees.by_hand.building import BuiltTree, build
from algorithms.learners.trees.by_hand.writing import Instruction, Question, read_instruction
from algorithms.learners.trees.structure.model import AnyTree


@dataclass(frozen=True, kw_only=True)
class HandTree(Learner):
    """A tree whose splits you choose yourself in the diagram, for a class or a number."""

    family = "Trees"
    aliases = ("UserClassifier",)
    accepts = Accepts("both")

    splits: Annotated[
        Sequence[str],
        Option(
            'The splits. Write each one after the branch that it divides, as in ["outlook", "outlook = sunny: '
            'humidity <= 75"].'
        ),
    ] = ()

    @staticmethod
    def following(instructions: Iterable[Instruction]) -> "HandTree":
        return HandTree(splits=[str(instruction) for instruction in instructions])

    @cached_property
    def instructions(self) -> list[Instruction]:
        return [read_instruction(text) for text in self.splits]

    @property
    def is_shaped_by_hand(self) -> bool:
        return any(isinstance(each.action, Question) for each in self.instructions)

    def tasks(self) -> frozenset[Task]:
        finishers = [each.action for each in self.instructions if isinstance(each.action, Learner)]
        return super().tasks().intersection(*(finisher.tasks() for finisher in finishers))

    def built(self, data: Dataset, run: Run) -> BuiltTree:
        """The tree that `fit` gives, ready to be edited."""
        return build(self.instructions, training_rows(self.settle(data, run), run), run)

    def _check_options(self) -> None:
        try:
            self.instructions  # noqa: B018 (reading them is the check)
        except OptionError as error:
            raise OptionError(f"HandTree: {error}", "splits") from None

    def _fit(self, data: Dataset, run: Run) -> AnyTree:
        return build(self.instructions, data, run).model
