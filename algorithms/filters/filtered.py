"""A learner behind filters that are fitted to its training rows alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from algorithms.core import Array, Dataset, Explanation, Floats, Learner, Model, Option, Run, Schema, Task, require
from algorithms.core.filter import Filter
from algorithms.core.kinds import choose_task
from algorithms.core.matching import conform
from algorithms.core.model import WrapperModel
from algorithms.filters.aside import Aside
from algorithms.filters.stages import Stage, checked_schema_after, first_leak, source_names, stages_text
from algorithms.numerics.out_of_bag import without_bag_errors


@dataclass(frozen=True, kw_only=True)
class Filtering(Learner):
    """What an evaluation needs of the learner Filtered, which adds the training: its steps and its base."""

    filters: Annotated[Sequence[Filter], Option("The steps, in order.")] = ()
    base: Annotated[Learner, Option("The learner that gets the filtered rows.")]

    def tasks(self) -> frozenset[Task]:
        return self.base.tasks().intersection(*(step.tasks() for step in self.filters))

    def settle(self, data: Dataset, run: Run) -> Dataset:
        # Each part is asked first, so that a refusal names the one that does not suit.
        choose_task(data, self.base.tasks(), self.base.limited_by)
        for step in self.filters:
            choose_task(data, step.tasks(), step.notation())
        return super().settle(data, run)

    def fit_filters(self, data: Dataset, run: Run) -> tuple[tuple[Stage, ...], Dataset]:
        stages, further = [], self._further_target_names(data.schema)

        def turn_further_targets(data: Dataset) -> Dataset:
            if not further:
                return data
            stages.append(Stage("", Aside.of(data.schema, further)))
            return stages[-1].fitted.apply(data, run)

        data = turn_further_targets(data)
        for place, step in enumerate(self.filters):
            fitted, data = step.fit_settled(data, run.item(place, 1 / len(self.filters)))
            stages.append(Stage(step.notation(), fitted))
        data = turn_further_targets(data)
        return tuple(stages), data

    def _further_target_names(self, schema: Schema) -> list[str]:
        learners = [part for part in self.base.walk() if isinstance(part, Learner)]
        named = {schema.find(name) for part in learners for name in part.further_targets}
        return [schema[index].name for index in schema.numeric_inputs if index in named]


@dataclass(frozen=True, eq=False)
class FilteredModel(WrapperModel, tag="filtered"):
    stages: tuple[Stage, ...]
    base: Model

    def check(self) -> None:
        require(checked_schema_after(self.stages, self.schema) == self.base.schema, "the filtered model")
        require(self.schema.target == self.base.schema.target, "the filtered target")

    @property
    def steps(self) -> list[Stage]:
        """The stages that the user asked for."""
        return [stage for stage in self.stages if stage.notation]

    @cached_property
    def shown_base(self) -> Model:
        """The base, without the out-of-bag errors that a step has made optimistic."""
        leak = first_leak(self.steps)
        return without_bag_errors(self.base, leak) if leak else self.base

    @property
    def inner(self) -> Model:
        return self.shown_base.inner

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.base.outputs

    @property
    def keeps_rows(self) -> bool:
        return self.base.keeps_rows or any(stage.fitted.keeps_rows for stage in self.stages)

    def uses(self) -> Collection[int]:
        return self._uses

    def spares(self) -> Collection[int]:
        return {*self._uses} - {*self.sources({*self.base.uses()} - {*self.base.spares()})}

    @cached_property
    def _uses(self) -> tuple[int, ...]:
        return self.sources(self.base.uses())

    def sources(self, indices: Collection[int]) -> tuple[int, ...]:
        """The raw attributes that these of the base's are made from."""
        names = source_names(self.stages, {self.base.schema[index].name for index in indices})
        return tuple(index for index, name in enumerate(self.schema.names) if name in names)

    def filtered(self, data: Dataset, run: Run) -> Dataset:
        for stage in self.stages:
            data = stage.fitted.apply(data, run.part(0))
            data.check()
        return data

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        rows = self.filtered(data, run)
        return self.base.answer(conform(rows, self.base.schema, self.base.uses(), run), run)

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats] | None:
        if not isinstance(self.base, WrapperModel):  # which spares most models a second filtering
            return None
        rows = conform(self.filtered(data, run), self.base.schema, self.base.uses(), run)
        return self.base.range_ends(rows, predicted, run)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.base.score(self.filtered(data, run), run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return self.base.explain(self.filtered(case, run), 0, run)

    def describe(self) -> str:
        return "\n\n".join(filter(None, [self.stages_text(), self.shown_base.describe()]))

    def facts(self) -> dict[str, Any]:
        return self.shown_base.facts()

    def stages_text(self) -> str:
        return stages_text(self.steps)
