"""How nominal attributes enter the equations."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Lazy, Schema, Table
from algorithms.learners.trees.model_trees.equations import Terms
from workbench.views.base.viewer import View, Viewer


def indicator_views(in_use: Sequence[Terms], schema: Schema) -> list[View]:
    encoding = in_use[0].encoding
    nominal = [index for index in schema.nominal_inputs if encoding.ranks[index].max(initial=0) > 0]

    def build(viewer: Viewer) -> list[Exhibit]:
        index = nominal[viewer.choice("Attribute", [schema[index].name for index in nominal])]
        ranks, name = encoding.ranks[index], schema[index].name
        codes = np.argsort(ranks, kind="stable")[np.count_nonzero(ranks < 0) :]
        used = np.unique(np.concatenate([terms.steps[terms.attributes == index] for terms in in_use])) + 1

        def indicator(row: int) -> str:
            rank = ranks[codes[row]]
            starts_one = rank and rank != ranks[codes[row - 1]]
            return encoding.indicator_name(schema, index, rank - 1) if starts_one else ""

        def rows_with(row: int, data: Dataset) -> Bools:
            return np.asarray(encoding.filled_column(data, index) == codes[row])

        columns = [Column("Label", codes, labels=schema[index].values), Column("Rank", ranks[codes] + 1, "whole")]
        if viewer.has_training:
            data = viewer.training()
            filled = encoding.filled_column(data, index)
            weights = np.bincount(filled, data.weights, len(ranks))
            means = np.bincount(filled, data.weights / weights[filled] * data.target, len(ranks))
            columns += [Column("Rows", weights[codes], "weight"), Column("Mean", means[codes], "number")]
        columns.append(
            Column("Indicator", Lazy(len(codes), indicator), help="It is 1 for this label and all later ones.")
        )
        note = f"The labels are sorted by their mean {schema.target.name}."
        note += f" A missing value counts as {encoding.fill_text(schema, index)}."
        if len(used):
            note += " The indicators in use are marked."
        marked = np.searchsorted(ranks[codes], used).tolist()
        return [Table(f"The indicators of {name}", columns, note, marked, lambda row: partial(rows_with, row))]

    return [View("Indicators", build)] if nominal else []
