"""Fill missing values."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from algorithms.core import Dataset, Learner, Option, OptionError, Run, Task
from algorithms.core.filter import Filter
from algorithms.learners.trees.c45 import C45
from algorithms.learners.trees.cart import CART
from algorithms.numerics.filling import Filling
from algorithms.numerics.value_models import ValueModel


@dataclass(frozen=True, kw_only=True)
class Impute(Filter):
    """Fill in missing values with the mode or mean, by class, by a model, or with a new label.

    Only training rows are filled by their class. Test rows and new rows get the mode or mean of all training rows,
    because using their class would reveal the target to the model.
    """

    aliases = ("ReplaceMissingValues",)

    method: Annotated[
        Literal["global", "class", "model", "category"],
        Option(
            'How to fill. "global" uses the mode or mean of all rows, and "class" that of the row\'s class. '
            '"model" predicts the value from the other inputs. "category" adds the label "missing", and gives '
            "numbers the mean."
        ),
    ] = "global"
    learner: Annotated[
        Learner | None,
        Option(
            'For "model": the learner. If none is given or it is not suitable, C45 predicts labels and CART numbers.',
            advanced=True,
        ),
    ] = None
    donor: Annotated[
        bool,
        Option(
            'For "model": take a random value from the row\'s leaf, so that the values keep their spread.',
            advanced=True,
        ),
    ] = False

    def _check_options(self) -> None:
        if self.method != "model" and (self.learner or self.donor):
            option = "learner" if self.learner else "donor"
            raise OptionError(f'Impute: {option} can only be used with method="model".', option)

    @property
    def supervised(self) -> bool:
        return self.method == "class"

    def tasks(self) -> frozenset[Task]:
        return frozenset(["class"]) if self.supervised else super().tasks()

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> Filling:
        filling = Filling.typical(data, indices, run, by_class=self.supervised, new_label=self.method == "category")
        if self.method != "model":
            return filling

        def value_model(index: int, part: Run) -> ValueModel | None:
            usual = C45() if data.schema[index].is_nominal else CART()
            return ValueModel.fit(data, index, self.learner or usual, usual, self.donor, part)

        return replace(filling, models=tuple(run.map(value_model, indices)))
