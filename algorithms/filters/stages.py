"""The fitted steps that a model keeps, and through which it sends new rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, OptionError, Run, Schema, Stored, require
from algorithms.core.dataset import blank_column
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.notation import parse_as


@dataclass(frozen=True, eq=False)
class Stage(Stored, tag="filter-stage"):
    notation: str  # empty where it is no step of the user's
    fitted: FittedFilter

    @property
    def leak(self) -> str:
        """Why the rows that it gives are unfit for testing on; empty if they are fit."""
        try:
            step = parse_as(self.notation, Filter)
        except OptionError:
            return ""
        return f"the step {step.type_name} {step.leak}" if step.leak else ""


def stages_text(stages: Sequence[Stage]) -> str:
    lines = []
    for stage in stages:
        lines.append(f"{stage.notation}: {stage.fitted.summary()}")
        lines += [f"    {line}" for line in stage.fitted.describe().splitlines()]
    return "\n".join(lines)


def first_leak(stages: Sequence[Stage]) -> str:
    """Empty if the rows that the stages give are fit for testing on."""
    return next((stage.leak for stage in stages if stage.leak), "")


def source_names(stages: Sequence[Stage], names: set[str]) -> set[str]:
    """The attributes before the stages from which these are made."""
    for stage in reversed(stages):
        names = stage.fitted.sources(names)
    return names


def checked_schema_after(stages: Sequence[Stage], schema: Schema) -> Schema:
    """Each stage must be given the columns that it was fitted to, which a trial on no rows shows."""
    columns = tuple(blank_column(attribute, 0) for attribute in schema.attributes)
    data = Dataset(schema, columns, np.ones(0), np.ones(0, np.int64))
    for stage in stages:
        require(data.schema.for_model == stage.fitted.schema, "the order of the filters")
        data = stage.fitted.apply(data, Run(on_warning=None))
    return data.schema.for_model
