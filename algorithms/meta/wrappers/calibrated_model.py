"""A model whose probabilities pass through a calibration."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Array, Dataset, Explanation, Floats, Model, Run, Term, first_highest, require, require_shape
from algorithms.core.matching import conform
from algorithms.core.model import WrapperModel
from algorithms.meta.wrappers.calibration import Calibration

REAL_SHARES = "The probabilities are corrected to match the real class shares."
FAVOURS_RARE = (
    "After balancing, the decisions favour the rare classes, but the probabilities follow the real class shares. "
    "So the predicted class can have a low probability."
)
FAVOURS_COSTLY = (
    "After reweighting, the decisions avoid the costly errors, but the probabilities follow the real class shares. "
    "So the predicted class can have a low probability."
)
STILL_BALANCED = (
    "Unless costs or a threshold decide, the decisions still favour the rare classes, as after balancing. So the "
    "predicted class is not always the most probable one."
)


@dataclass(frozen=True, eq=False)
class CalibratedModel(WrapperModel, tag="calibrated"):
    """It lies inside any filters and costs, so that costs are reckoned with its probabilities."""

    base: Model
    calibration: Calibration
    balanced: bool = False  # the base learnt from balanced classes, and its decisions stand
    by_costs: bool = False  # they were weighted by costs, and not made equal

    def check(self) -> None:
        require(self.schema == self.base.schema and self.schema.task == "class", "the calibrated model")
        require_shape(self.calibration.factors, (len(self.schema.classes),), "the calibration")

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        own, decisions = self.base.answer(conform(data, self.base.schema, self.uses(), run), run)
        scores = self.calibration.apply(own)
        return scores, decisions if self.balanced else first_highest(scores)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.calibration.apply(self.base.score(data, run))

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        explanation, own = self.base.explain(case, 0, run), self.base.score(case, run)[0]
        return replace(
            _leading_to(self.calibration.apply(own), explanation, self.step_name),
            headline=f"Before calibration: {explanation.headline} {self.text()}",
        )

    @property
    def step_name(self) -> str:
        return "Correction to the real class shares" if self.balanced else "Calibration"

    def text(self) -> str:
        if self.by_costs:
            return FAVOURS_COSTLY
        return f"{REAL_SHARES} {STILL_BALANCED}" if self.balanced else "The probabilities are calibrated."

    def caveat(self) -> str:
        """For whatever shows the base's own figures."""
        if self.by_costs:
            return "Counts and probabilities here are those of the weighted rows, not of the real class shares."
        if self.balanced:
            return "Counts and probabilities here are those of the balanced classes, not of the real class shares."
        return "Classes and probabilities here are those before calibration."

    def describe(self) -> str:
        return f"{self.text()}\n{self.caveat()}\n\n{self.base.describe()}"


def _leading_to(scores: Floats, explanation: Explanation, label: str) -> Explanation:
    """With one more term, by which the terms add up to these scores."""
    terms, total = list(explanation.terms), explanation.total()
    if explanation.scale == "logs":
        # A class that the base rules out gets a chance again, which no finite term could give it.
        terms = [replace(term, amounts=np.nan_to_num(term.amounts, neginf=np.log(1e-300))) for term in terms]
        step = np.log(scores) - replace(explanation, terms=terms).total()
        step -= step.mean()
    else:
        step = scores * (total.sum() or 1) - total
    return replace(explanation, terms=[*terms, Term(label, step)])
