"""What a learner's file imports."""

from algorithms.core import stats, wording
from algorithms.core.arrays import (
    MISSING,
    Array,
    Bools,
    Codes,
    Floats,
    Ints,
    cross_table,
    first_highest,
    one_hot,
    recode,
    shares,
    softmax,
)
from algorithms.core.dataset import Dataset, Field
from algorithms.core.errors import Cancelled, FileError, KauriError, OptionError, UnsuitableError
from algorithms.core.explanation import Explanation, Term
from algorithms.core.learner import Accepts, Learner
from algorithms.core.model import Model
from algorithms.core.options import Option
from algorithms.core.predictions import Predictions
from algorithms.core.remedies import Remedy
from algorithms.core.run import Run
from algorithms.core.schema import Attribute, Schema, Task
from algorithms.core.stored import Stored, require, require_amounts, require_shape
from algorithms.core.tables import Column, Exhibit, Lazy, Note, Table

__all__ = [
    "MISSING", "Accepts", "Array", "Attribute", "Bools", "Cancelled", "Codes", "Column",
    "Dataset", "Exhibit", "Explanation", "Field", "FileError", "Floats", "Ints", "KauriError", "Lazy",
    "Learner", "Model", "Note", "Option", "OptionError", "Predictions", "Remedy", "Run", "Schema", "Stored",
    "Table", "Task", "Term", "UnsuitableError", "cross_table", "first_highest", "one_hot",
    "recode", "require", "require_amounts", "require_shape", "shares", "softmax", "stats", "wording",
]  # fmt: skip
