"""Kauri's learners and filters, and their evaluation. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from algorithms.core import Cancelled, Dataset, Explanation, KauriError, Learner, Model, Predictions, Run
from algorithms.core.budget import Budget
from algorithms.core.notation import CATALOG
from algorithms.core.version import VERSION
from algorithms.evaluation.checked import evaluate
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.returns import budget_outcome

__version__ = VERSION
__all__ = [
    "Cancelled", "Dataset", "Evaluation", "Explanation", "KauriError", "Learner", "Model", "Predictions", "Run",
    "evaluate",
]  # fmt: skip
__all__ += ["Budget", "budget_outcome", "compare", "scored_list"]
__all__ += CATALOG

if TYPE_CHECKING:
    from algorithms.catalog import *  # noqa: F403
    from algorithms.experiments.comparing import compare
    from algorithms.inspection.scored_list import scored_list
else:
    _SLOW_TO_IMPORT = {
        "compare": "algorithms.experiments.comparing",
        "scored_list": "algorithms.inspection.scored_list",
    }

    def __getattr__(name: str) -> object:
        """These names are imported when they are first asked for, so that a command starts quickly."""
        if name in CATALOG:
            return CATALOG[name]
        if name in _SLOW_TO_IMPORT:
            return getattr(import_module(_SLOW_TO_IMPORT[name]), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
