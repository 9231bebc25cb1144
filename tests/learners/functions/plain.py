"""Slow and obvious versions to compare with."""

import numpy as np

from tests.support import quiet
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def indicator_matrix(data):
    """A column of ones, then each number, and an indicator for each label but the first."""
    columns = [np.ones(len(data))]
    for index in data.schema.inputs:
        column, labels = data.columns[index], len(data.schema[index].values)
        columns += [column == code for code in range(1, labels)] if labels else [column]
    return np.array(columns, dtype=float).T


def exhibits(model, name, data=None, **settings):
    (view,) = (view for view in views_of(model) if view.name == name)
    return view.build(viewer_of(model, quiet(), data, None, settings))


def view_columns(model, name, data=None, **settings):
    return {column.title: list(column.values) for column in exhibits(model, name, data, **settings)[0].columns}
