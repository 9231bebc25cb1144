"""Fill missing values."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from algorithms.core import (
    Dataset,
    Learner,
    Option,
    OptionError,
    Run,
    Task,
)
from algorithms.core.filter import Filter
from algorithms.learners.trees.c45 import C45
from algorithms.learners.trees.cart import CART
from algorithms.numerics.filling import Filling
from algorithms.numerics.value_models import ValueModel


@dataclass(frozen=True, kw_only=True)
class Impute(Filter):
    """Fill missing values: with the mode or mean, within each class, by a model, or as a label.

    Only training rows are filled by their class. Test rows and new rows get the overall value, even
    when their class is in the file, since using it would give the answer away.
    """

    aliases = ("ReplaceMissingValues",)

    method: Annotated[
        Literal["global", "class", "model", "category"],
        Option(
            "The mode or mean of all rows; the same within the row's class; a model's prediction from the other "
            'inputs; or a new label "missing", while numbers get the mean.'
        ),
    ] = "global"
    learner: Annotated[
        Learner | None,
        Option('For "model". Where it is not given or does not suit: C45 for labels, CART for numbers.', advanced=True),
    ] = None
    donor: Annotated[
        bool, Option('For "model": draw a value from the row\'s leaf, which keeps the spread.', advanced=True)
    ] = False

    def _check_options(self) -> None:
        if self.method != "model" and (self.learner or self.donor):
            option = "learner" if self.learner else "donor"
            raise OptionError(f'Impute: {option} goes with method="model".', option)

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
