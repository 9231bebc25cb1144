"""Kauri's learners and filters, and their evaluation. Only the names in `__all__` are public."""

from algorithms import registry
from algorithms.catalog import *  # noqa: F403
from algorithms.core import Cancelled, Dataset, Explanation, KauriError, Learner, Model, Predictions, Run
from algorithms.core.budget import Budget
from algorithms.core.version import VERSION
from algorithms.evaluation.checked import evaluate
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.returns import budget_outcome
from algorithms.experiments.comparing import compare
from algorithms.inspection.scored_list import scored_list

__version__ = VERSION
__all__ = [
    "Cancelled", "Dataset", "Evaluation", "Explanation", "KauriError", "Learner", "Model", "Predictions", "Run",
    "evaluate",
]  # fmt: skip
__all__ += ["Budget", "budget_outcome", "compare", "scored_list"]
__all__ += registry.ENTRIES
