from dataclasses import dataclass, field
from typing import Annotated

from algorithms.core import Accepts, Dataset, Learner, Option, OptionError, Run
from algorithms.learners.neighbours.composite_model import CompositeModel
from algorithms.learners.trees.model_trees.m5 import M5
from algorithms.numerics.neighbours import Weighting
from algorithms.numerics.own_labels import without_own_labels


@dataclass(frozen=True, kw_only=True)
class Composite(Learner):
    """Correct a model's prediction by its errors on the nearest training rows."""

    family = "Neighbours"
    reference = "Quinlan (1993), Combining instance-based and model-based learning"
    accepts = Accepts("number")

    base: Annotated[Learner, Option("The learner whose predictions are corrected.")] = field(default_factory=M5)
    k: Annotated[
        int,
        Option(
            "How many neighbours are used. Rows at the same distance as the last one are used too.",
            low=1,
            sweep=(1, 30),
        ),
    ] = 3
    adjust: Annotated[
        bool,
        Option(
            "Correct by the errors on the neighbours. If off, average the prediction with the neighbours' mean target."
        ),
    ] = True
    weighting: Weighting = "uniform"

    def _check_options(self) -> None:
        if "number" not in self.base.tasks():
            raise OptionError(f"Composite: base must predict a number, which {self.base.name} cannot.", "base")

    def _fit(self, data: Dataset, run: Run) -> CompositeModel:
        data = without_own_labels(data, run)
        base = self.base.fit(data, run.part(0.9))
        return CompositeModel.around(
            base, data, self.k, run.part(0.1), adjust=self.adjust, inverse=self.weighting == "inverse"
        )
