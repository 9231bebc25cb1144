"""The leaderboard of Auto, and the model that carries it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Model, Stored, require, wording
from algorithms.core.chosen import ChosenModel
from algorithms.evaluation.criteria import CRITERIA
from algorithms.learners.functions.logistic import LogisticModel
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.meta.ensembles.model import EnsembleModel

Fate = Literal["tested", "dropped", "failed"]


@dataclass(frozen=True)
class AutoCandidate(Stored, tag="auto-candidate"):
    learner: str  # its notation
    fate: Fate
    loss: float = float("nan")  # the log loss or RMSE on the inner folds
    score: float = float("nan")  # by the board's measure
    parts: int = 0
    share: float = 0.0  # of the final model's answer
    is_nearly_best: bool = False
    remark: str = ""


@dataclass(frozen=True)
class Leaderboard(Stored, tag="auto-leaderboard"):
    candidates: tuple[AutoCandidate, ...]  # the best first
    measure: str
    folds: int
    planned: int  # candidates

    def check(self) -> None:
        require(self.measure in CRITERIA, "the leaderboard's measure")
        require(len(self.candidates) > 0 and all(each.parts >= 0 for each in self.candidates), "the leaderboard")

    @property
    def smallest_good(self) -> AutoCandidate | None:
        """The smallest model that is nearly as good as the best."""
        last = max((place for place, each in enumerate(self.candidates) if each.is_nearly_best), default=-1)
        good = self.candidates[: last + 1]  # whatever beats a good model is good too
        return min(good, key=lambda candidate: candidate.parts, default=None)

    def verdict(self, candidate: AutoCandidate) -> str:
        if candidate.fate == "failed":
            return candidate.remark
        if candidate.fate == "dropped":
            return "Dropped, because it was far behind. Its score is from the first folds only."
        sentences = []
        if candidate.share:
            sentences.append(
                "Chosen." if candidate.share == 1 else f"Has a weight of {candidate.share:.0%} in the prediction."
            )
        if candidate is self.smallest_good and candidate.share < 1:
            sentences.append("The smallest model that is nearly as good.")
        return " ".join(sentences)

    def text(self) -> str:
        criterion = CRITERIA[self.measure]
        lines = [["Learner", criterion.title, "Parts", ""]]
        for candidate in self.candidates:
            parts = f"{candidate.parts:,}" if candidate.parts else ""
            lines.append([candidate.learner, criterion.text(candidate.score), parts, self.verdict(candidate)])
        learners, folds = wording.count(len(self.candidates), "learner"), wording.count(self.folds, "inner fold")
        return f"Auto tried {learners} on {folds} of the training rows.\n\n{wording.aligned(lines, [0, 3])}"


@dataclass(frozen=True, eq=False)
class AutoModel(ChosenModel, tag="auto"):
    base: Model  # the winner, or a vote of the best
    board: Leaderboard

    def describe(self) -> str:
        return f"{self.board.text()}\n\n{self.base.describe()}"


def parts_of(model: Model) -> int:
    """What a reader would have to take in: rules, leaves, terms, weights, or else the rows that the model keeps."""
    inner = model.inner
    if isinstance(inner, EnsembleModel):
        return sum(map(parts_of, inner.members))
    if isinstance(inner, LogisticModel):
        return int(np.count_nonzero(inner.form.coefficients)) + len(inner.seen) - 1
    facts = inner.facts()
    counted = sum(facts.get(kind, 0) for kind in ("rules", "leaves", "terms", "curves", "pairs", "weights"))
    if isinstance(inner, ModelTree | CubistModel):  # each leaf or rule holds an equation
        counted *= len(inner.uses()) + 1
    return int(counted or (model.origin.rows if model.keeps_rows else len(model.uses()) + 1))
