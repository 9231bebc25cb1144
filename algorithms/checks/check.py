"""Look for what would make a score mislead."""

import numpy as np

from algorithms.checks import identifiers
from algorithms.checks.association import FEWEST_ROWS
from algorithms.checks.drift import drift, follows_the_clock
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
    if len(rows) < FEWEST_ROWS or not data.schema.target.is_learnable:
        return worst_first([*aside, *identifiers.still_inputs(data, naming, {})])

    telling = telling_inputs(data, rows, run.part(0))
    time = drift(data, rows, run)
    group, likeness = identifiers.repeated(data, rows, naming, run)
    if time and likeness < GROUPS_MATTER:  # only one of the two can decide the folds
        group = []
    subject = [] if group else subjects(data, rows, telling, run)
    findings = [*group, *time, *subject]

    # One finding about a column is enough.
    told = {data.schema.index(finding.column) for finding in findings}
    findings += identifiers.still_inputs(data, {i: why for i, why in naming.items() if i not in told}, telling)
    suspects = [
        i for i, agreement in telling.items() if agreement >= WORTH_A_LOOK and i not in told and i not in naming
    ]
    if not (time and data.schema.task == "number" and follows_the_clock(data, time[0].column, rows)):
        findings += leaks(data, rows, suspects, run)
    return worst_first([*findings, *duplicates(data, rows, run), *aside])
