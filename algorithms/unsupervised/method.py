"""What the methods without a target share: the steps before them, and the model that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Generic, TypeVar

from algorithms.core import Dataset, KauriError, Model, Run
from algorithms.core.filter import Filter, before_changes
from algorithms.core.frames import Data, as_training_data
from algorithms.core.notation import parse_stored
from algorithms.core.options import Configurable
from algorithms.core.run import resolve
from algorithms.filters.stages import Stage, stages_text


@dataclass(frozen=True, eq=False)
class UnsupervisedModel(Model):
    """Subclasses write `describe` and `headline`. One that has no target in its schema predicts nothing."""

    stages: tuple[Stage, ...] = field(default=(), kw_only=True)  # the steps that the rows went through

    @property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(parse_stored(stage.notation, Filter) for stage in self.stages)

    @property
    def keeps_rows(self) -> bool:
        return any(stage.fitted.keeps_rows for stage in self.stages)

    def headline(self) -> str:
        """For the list of results, as in "3 clusters"."""
        raise NotImplementedError

    def stages_text(self) -> str:
        return stages_text(self.stages)

    def prepared(self, data: Dataset, run: Run) -> Dataset:
        """The rows that it was fitted to, as the steps gave them to the method."""
        for stage in self.stages:
            data = stage.fitted.apply_to_training(data, run.part(0))
        return data


@dataclass(frozen=True)
class Prepared:
    """The data before and after the steps."""

    raw: Dataset
    stages: tuple[Stage, ...]
    rows: Dataset


Found = TypeVar("Found", bound=UnsupervisedModel, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Unsupervised(Configurable, Generic[Found]):
    """A method that needs no target. Subclasses set `family` and `command`, declare options and write `_fit`."""

    noun = "method"
    command: ClassVar[str]  # the `kauri` command that runs it; the window's tab has the same name

    def fit(
        self,
        data: Data,
        run: Run | None = None,
        *,
        target: str | None = None,
        seed: int | None = None,
        filters: Sequence[Filter] = (),
    ) -> Found:
        """Find the patterns in the rows, after the `filters`. A DataFrame has no target unless `target` names one."""
        run = resolve(run, seed)
        raw = rows = as_training_data(data, before_changes(run, *filters), target).without_default_target()
        if not (raw.weights > 0).any():
            raise KauriError(f"{self.name} has nothing to work on: {'all weights are 0' if len(raw) else 'no rows'}.")
        stages = []
        for place, step in enumerate(filters):
            fitted, rows = step.fit_settled(rows, run.item(place, 0.1 / len(filters)))
            stages.append(Stage(step.notation(), fitted))
        model = self._fit(Prepared(raw, tuple(stages), rows), run.part(0.9 if filters else 1))
        run.progress(1)
        outputs = len(model.schema.classes) or 1
        origin = replace(
            model.origin,
            learner=self.notation(full=True),
            seed=run.seed,
            data=raw.name,
            rows=int((raw.weights > 0).sum()),
            prior=model.origin.prior or (1 / outputs,) * outputs,
        )
        return replace(model, schema=model.schema.for_model, stages=tuple(stages), origin=origin)

    def _fit(self, data: Prepared, run: Run) -> Found:
        """`data.rows` may have a target, and rows with a weight of 0. `fit` adds the stages to the model."""
        raise NotImplementedError
