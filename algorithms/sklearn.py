"""Any Kauri learner as a scikit-learn estimator."""

import numbers
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from algorithms import registry
from algorithms.core import (
    Array,
    Attribute,
    Dataset,
    Field,
    Floats,
    KauriError,
    Learner,
    OptionError,
    Run,
    Task,
    wording,
)
from algorithms.core.errors import UnsuitableError, nearest
from algorithms.core.frames import as_dataset, label_text
from algorithms.core.options import Configurable
from algorithms.core.predictions import Predictions
from algorithms.core.schema import distinct_names

__all__ = ["KauriClassifier", "KauriRegressor"]

_PREFIX = "learner__"


class _Adapter(BaseEstimator):  # type: ignore[misc]
    _task: ClassVar[Task]
    learner: Learner | str
    random_state: Any
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, the learner's options too: `learner__members`, `learner__base__min_leaf`."""
        parameters: dict[str, Any] = super().get_params(deep=False)
        with suppress(KauriError):  # a wrong learner is refused by `fit`, as scikit-learn expects
            parameters |= _options(self._learner(), _PREFIX) if deep else {}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        options = {
            name.removeprefix(_PREFIX): parameters.pop(name) for name in [*parameters] if name.startswith(_PREFIX)
        }
        super().set_params(**parameters)
        if options and (changed := _changed(self._learner(), options)) != self._learner():
            self.learner = changed
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as that many copies of the row."""
        learner, run = self._learner(), self._run(self._seed())
        if self._task not in learner.tasks():
            other = "KauriRegressor" if self._task == "class" else "KauriClassifier"
            raise UnsuitableError(f"{learner.limited_by} cannot predict a {self._task}. Use {other}.")
        if y is None:
            raise KauriError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        inputs = as_dataset(self._frame(X, reset=True), run)
        (name,) = distinct_names([str(getattr(y, "name", None) or "y")], inputs.schema.names)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(inputs.weights, y)
        data = Dataset.of([*inputs.fields(), self._target(name, y)], _weights(sample_weight, len(y)))
        self.model_ = learner.fit(data, run)
        self._columns = list(inputs.schema.names)
        return self

    def _target(self, name: str, y: Array) -> Field:
        raise NotImplementedError

    def _predictions(self, X: Any) -> Predictions:
        check_is_fitted(self, "model_")
        frame = self._frame(X, reset=False).set_axis(self._columns, axis="columns")
        return self.model_.predict(frame, self._run(self.model_.origin.seed))

    def _frame(self, X: Any, *, reset: bool) -> pandas.DataFrame:
        """Labels and dates stay what they are. The columns of an array are named x0, x1, …"""
        if isinstance(X, pandas.DataFrame):
            if not X.size:
                raise KauriError(f"X needs at least one row and one column, but its shape is {X.shape}.")
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X.reset_index(drop=True)  # a named index would become one more column
        kept = object if _holds_text(X) else np.float64
        cells = validate_data(self, X, reset=reset, dtype=kept, ensure_all_finite="allow-nan")
        return pandas.DataFrame(cells, copy=False).add_prefix("x")

    def _learner(self) -> Learner:
        if not isinstance(self.learner, Learner | str):
            raise KauriError(f"learner must be a Kauri learner or its notation, not {type(self.learner).__name__}.")
        return _parsed(self.learner) if isinstance(self.learner, str) else self.learner

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _run(self, seed: int) -> Run:
        jobs = 1 if self.n_jobs is None else self.n_jobs
        return Run(seed=seed, jobs=max(Run().jobs + 1 + jobs, 1) if jobs < 0 else jobs)


class KauriClassifier(ClassifierMixin, _Adapter):  # type: ignore[misc]
    """`learner` is a learner or its notation. After `fit`, `model_` is the Kauri model."""

    _task = "class"

    def __init__(self, learner: Learner | str = "C45", *, random_state: Any = 1, n_jobs: int | None = None) -> None:
        self.learner, self.random_state, self.n_jobs = learner, random_state, n_jobs

    def predict(self, X: Any) -> Array:
        """The model's own decision, which heeds costs. For "don't know" it is the likeliest class."""
        predictions = self._predictions(X)
        decisions = np.where(predictions.decisions >= 0, predictions.decisions, predictions.scores.argmax(axis=1))
        labels: Array = self.classes_[decisions]
        return labels

    def predict_proba(self, X: Any) -> Floats:
        return np.array(self._predictions(X).scores)

    def _target(self, name: str, y: Array) -> Field:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return Attribute(name, "nominal", tuple(distinct_names(map(label_text, self.classes_.tolist())))), codes


class KauriRegressor(RegressorMixin, _Adapter):  # type: ignore[misc]
    """`learner` is a learner or its notation. After `fit`, `model_` is the Kauri model."""

    _task = "number"

    def __init__(self, learner: Learner | str = "M5", *, random_state: Any = 1, n_jobs: int | None = None) -> None:
        self.learner, self.random_state, self.n_jobs = learner, random_state, n_jobs

    def predict(self, X: Any) -> Floats:
        return np.array(self._predictions(X).decisions, np.float64)

    def _target(self, name: str, y: Array) -> Field:
        values = check_array(y, ensure_2d=False, dtype=np.float64, copy=True, input_name="y")
        return Attribute(name, settled=True), values


@lru_cache
def _parsed(notation: str) -> Learner:
    return registry.parse(notation, Learner)


def _holds_text(X: Any) -> bool:
    cells = np.asarray(X, object) if isinstance(X, list | tuple) else X
    if not isinstance(cells, np.ndarray) or cells.dtype.kind not in "OU":
        return False
    return any(isinstance(cell, str) for cell in cells.flat)


def _weights(given: Any, rows: int) -> Array | None:
    if given is None:
        return None
    weights: Array = check_array(
        np.full(rows, given) if isinstance(given, numbers.Real) else given,
        ensure_2d=False,
        dtype=np.float64,
        copy=True,
        input_name="sample_weight",
    )
    if weights.shape != (rows,) or (weights < 0).any() or not weights.any():
        raise KauriError(f"sample_weight needs {wording.count(rows, 'weight')}, none negative and not all zero.")
    return weights


def _parts(holder: object) -> dict[str, Any]:
    """The options of a learner or filter, or the members of a list of them by their places."""
    if isinstance(holder, Configurable):
        return {spec.name: getattr(holder, spec.name) for spec in holder.options()}
    items = enumerate(holder) if isinstance(holder, tuple | list) else ()
    return {str(place): item for place, item in items if isinstance(item, Configurable)}


def _options(holder: object, prefix: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in _parts(holder).items():
        found |= {prefix + name: value, **_options(value, f"{prefix}{name}__")}
    return found


def _changed(holder: Any, changes: Mapping[str, Any]) -> Any:
    """All the options of one learner change at once, since one alone could contradict another."""
    parts, inner = _parts(holder), dict[str, dict[str, Any]]()
    nesting = {s.name for s in holder.options() if s.nested} if isinstance(holder, Configurable) else set(parts)
    for path, value in changes.items():
        name, _, rest = path.partition("__")
        if name not in parts:
            owner = holder.type_name if isinstance(holder, Configurable) else "The list"
            raise OptionError(f"{owner} has no option {wording.quoted(name)}.{nearest(name, parts)}", name)
        if rest:
            inner.setdefault(name, {})[rest] = value
        else:
            parts[name] = _read(value) if name in nesting else value
    for name, further in inner.items():
        if not _parts(parts[name]):
            raise OptionError(f"{name} is {parts[name]}, which has no options. Set {name} itself first.", name)
        parts[name] = _changed(parts[name], further)
    return replace(holder, **parts) if isinstance(holder, Configurable) else list(parts.values())


def _read(value: Any) -> Any:
    """Where a learner or filter belongs, its notation will do."""
    if isinstance(value, list | tuple):
        return [_read(item) for item in value]
    return registry.parse(value, Configurable) if isinstance(value, str) else value
