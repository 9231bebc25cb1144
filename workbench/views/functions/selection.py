"""The steps by which a linear regression dropped attributes."""

import numpy as np

from algorithms.core import Column, Schema, Table
from algorithms.learners.functions.akaike import AkaikeSteps


def selection_table(steps: AkaikeSteps, schema: Schema) -> Table:
    dropped, criteria = set(steps.dropped), np.array(steps.criteria)
    tries = [f"Without {schema[index].name}" for index in steps.tried]
    verdicts = ["dropped" if index in dropped else "kept" for index in steps.tried]
    meaning = "The squared error divided by the full equation's error variance, plus 2 a term. Lower is better."
    columns = [
        Column("Step", ["All attributes", *tries]),
        Column("Akaike's criterion", criteria, "number", meaning),
        Column("Change", np.diff(criteria, prepend=np.nan), "number"),
        Column("Decision", ["", *verdicts]),
    ]
    note = "Each step tries to drop the attribute with the smallest effect. It is dropped if the criterion falls."
    return Table("Dropping attributes", columns, note)
