"""Classes predicted by a learner of numbers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.core import (
    Accepts,
    Attribute,
    Codes,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Term,
    require,
    shares,
    wording,
)
from algorithms.learners.trees.model_trees.m5 import M5
from algorithms.meta.wrappers.base_task import require_base_task


@dataclass(frozen=True, kw_only=True)
class ByRegression(Learner):
    """Predict a class with a regression learner, using one model for each class.

    Each model learns the number 1 for the rows of its class, and 0 for the others. Their predictions are kept between
    0 and 1, and scaled to add up to 1.
    """

    family = "Wrappers"
    aliases = ("ClassificationViaRegression",)
    reference = "Frank, Wang, Inglis, Holmes and Witten (1998), Using model trees for classification"
    accepts = Accepts("class")

    base: Annotated[Learner, Option("The learner that predicts a number.")] = field(default_factory=M5)

    def _check_options(self) -> None:
        require_base_task("ByRegression", self.base, "number")

    def _fit(self, data: Dataset, run: Run) -> "ByRegressionModel":
        seen = np.unique(data.target).astype(np.int32)
        members = run.map(lambda code, part: self.base.fit(with_membership(data, code), part), seen.tolist())
        return ByRegressionModel(data.schema, seen, tuple(members))


def with_membership(data: Dataset, code: int) -> Dataset:
    """The target becomes 1 for the rows of that class, and 0 for the others."""
    membership = np.where(data.labelled(), data.target == code, np.nan)
    target = Attribute(data.schema.target.name, settled=True)
    return data.with_fields({data.schema.require_target(): (target, membership)})


@dataclass(frozen=True, eq=False)
class ByRegressionModel(Model, tag="by-regression"):
    seen: Codes  # the class of each member; one without training rows has none
    members: tuple[Model, ...]

    def check(self) -> None:
        require(self.seen.shape == (len(self.members),) and len(self.members) > 0, "the list of classes")
        require((self.seen >= 0) & (self.seen < len(self.schema.classes)), "the list of classes")
        for member in self.members:
            require(member.schema.task == "number" and len(member.schema) == len(self.schema), "a class's model")

    @property
    def keeps_rows(self) -> bool:
        return any(member.keeps_rows for member in self.members)

    @property
    def seen_names(self) -> list[str]:
        return [self.schema.classes[code] for code in self.seen]

    def uses(self) -> Collection[int]:
        return sorted({index for member in self.members for index in member.uses()})

    def memberships(self, data: Dataset, run: Run) -> Floats:
        """Rows by members: what each answers, which can lie below 0 or above 1."""
        share = 1 / len(self.members)
        pairs = zip(self.seen.tolist(), self.members, strict=True)
        return np.column_stack([member.score(with_membership(data, c), run.part(share))[:, 0] for c, member in pairs])

    def _predict(self, data: Dataset, run: Run) -> Floats:
        scores = np.zeros((len(data), len(self.outputs)))
        scores[:, self.seen] = _as_probabilities(self.memberships(data, run))
        return scores

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        answers, final = np.zeros(len(self.outputs)), self._predict(case, run)[0]
        answers[self.seen] = self.memberships(case, run)[0]
        terms = [Term("Each class's own model", answers), Term("Kept within 0 to 1, and scaled", final - answers)]
        return Explanation(
            "Each class has a model that learnt 1 for its rows, and 0 for the other rows.", self.outputs, terms
        )

    def describe(self) -> str:
        parts = ["Classification by regression"]
        for name, member in zip(self.seen_names, self.members, strict=True):
            parts += [f"The model that learnt 1 for {wording.quoted(name)}, and 0 for other rows:", member.describe()]
        return "\n\n".join(parts)


def _as_probabilities(answers: Floats) -> Floats:
    """Where no answer is above 0, the classes share equally."""
    return shares(np.clip(answers, 0, 1))
