"""What the ways of explaining share: the rows in a model's columns, and the class that is looked at."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from algorithms.core import Array, Dataset, Model, Run
from algorithms.core.matching import actual_values, conform
from algorithms.evaluation.policy import policy_of


def in_model_columns(model: Model, data: Dataset, run: Run, allow_absent: Collection[str] = ()) -> Dataset:
    """The rows whose target the model knows, with every input that they have."""
    schema = model.schema
    _, actual = actual_values(data, schema, run.part(0, quiet=True))
    inputs = with_all_inputs(model, data, run, allow_absent)
    whole = replace(inputs.with_fields({schema.require_target(): (schema.target, actual)}), schema=inputs.schema)
    familiar = actual < len(schema.classes) if schema.classes else True
    return whole.take(whole.usable() & familiar)


def with_all_inputs(model: Model, data: Dataset, run: Run, allow_absent: Collection[str] = ()) -> Dataset:
    """In the model's own columns, also those that it does not use."""
    schema = model.schema
    optional = [schema[index].name for index in schema.inputs if index not in model.uses() or index in model.spares()]
    return conform(data, schema, {*schema.inputs, *model.uses()}, run.part(0, quiet=True), [*optional, *allow_absent])


def with_values(rows: Dataset, values: Mapping[int, Array]) -> Dataset:
    """With these columns in the place of their own."""
    columns = list(rows.columns)
    for index, column in values.items():
        columns[index] = np.ascontiguousarray(column, columns[index].dtype)
    return replace(rows, columns=tuple(columns))


def output_of_interest(model: Model) -> int:
    """The class that the model has a threshold for, or else the rarest. For a number it is 0."""
    policy = policy_of(model)
    if policy and policy.positive is not None:
        return policy.positive
    return int(np.argmin(model.origin.prior)) if model.schema.classes and model.origin.prior else 0


def cells_per_row(model: Model, rows: Dataset) -> int:
    """For the size of a batch. With many classes, a row's scores take more memory than its values."""
    return max(len(rows.schema), len(model.outputs))
