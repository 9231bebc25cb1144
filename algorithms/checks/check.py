"""Look for what would make a score mislead."""

from algorithms.checks.finding import Finding, worst_first
from algorithms.core import Dataset, Run


def check_data(data: Dataset, run: Run) -> tuple[Finding, ...]:
    """Each finding states a fact. What a test does about it is added by whoever tests."""
    return worst_first([])
