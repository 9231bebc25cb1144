"""Look for what would make a score mislead."""

import numpy as np

from algorithms.checks import identifiers
from algorithms.checks.association import FEWEST_ROWS
from algorithms.checks.drift import beyond_the_trend, drift
from algorithms.checks.duplicates import duplicates
from algorithms.checks.finding import Finding, worst_first
from algorithms.checks.leaks import WORTH_A_LOOK, leaks
from algorithms.checks.screening import telling_inputs
from algorithms.checks.subjects import subjects
from algorithms.core import Dataset, Run

GROUPS_MATTER = 0.2  # how alike their rows are


def check_data(data: Dataset, run: Run) -> tuple[Finding, ...]:
    """Each finding states a fact. What a test does about it is added by whoever tests."""
    rows = np.flatnonzero(data.usable())
    aside, naming = identifiers.set_aside(data), identifiers.identifying_inputs(data, run)
    if len(rows) < FEWEST_ROWS or not data.schema.has_target or not data.schema.target.is_learnable:
        return worst_first([*aside, *identifiers.still_inputs(data, naming, {})])

    # Among copies, any fine number would seem to tell the target.
    copies, distinct = duplicates(data, rows, run)
    telling = telling_inputs(data, distinct, run.part(0))
    time = drift(data, distinct, run)
    group, likeness = identifiers.repeated(data, rows, naming, run)
    if time and likeness < GROUPS_MATTER:  # only one of the two can decide the folds
        group = []
    subject = [] if group else subjects(data, distinct, telling, run)
    findings = [*group, *time, *subject]

    # One finding about a column is enough.
    told = {data.schema.index(finding.column) for finding in findings}
    findings += identifiers.still_inputs(data, {i: why for i, why in naming.items() if i not in told}, telling)
    told |= naming.keys()
    suspects = [index for index, agreement in telling.items() if agreement >= WORTH_A_LOOK and index not in told]
    if time:
        suspects = beyond_the_trend(data, time[0].column, distinct, suspects)
    return worst_first([*findings, *leaks(data, distinct, suspects, run), *copies, *aside])
