"""Train on a few made-up rows, which imports a learner's modules and loads or compiles its kernels."""

from contextlib import suppress

import numpy as np

from algorithms.core import Attribute, Dataset, Field, KauriError, Learner, Run, Task
from algorithms.core.options import REQUIRED, Configurable

ROWS = 60
SCORED_ROWS = 600  # enough for a neighbour search to take its quick way

_rehearsed: set[tuple[type[Learner], Task]] = set()


def learner_types(learner: Configurable) -> list[type[Learner]]:
    return list(dict.fromkeys(type(part) for part in learner.walk() if isinstance(part, Learner)))


def rehearse(learner: Learner, task: Task) -> None:
    for kind in learner_types(learner):
        rehearse_type(kind, task)


def rehearse_type(kind: type[Learner], task: Task) -> None:
    if (kind, task) in _rehearsed or any(spec.default is REQUIRED for spec in kind.options()):
        return
    data, run = made_up(task, ROWS), Run(on_warning=None)
    with suppress(KauriError):
        model = kind().fit(data, run)
        model.predict(made_up(task, SCORED_ROWS), run)
        model.explain(data, 0, run)
    _rehearsed.add((kind, task))


def made_up(task: Task, rows: int) -> Dataset:
    random = np.random.default_rng(0)
    size, colour = random.normal(size=rows), random.integers(-1, 3, rows)
    signal = 3 * np.sign(size) + colour + random.normal(size=rows)
    target: Field = (
        (Attribute("y", "nominal", ("low", "high")), signal > 1) if task == "class" else (Attribute("y"), signal)
    )
    size[::9] = np.nan
    return Dataset.of([(Attribute("size"), size), (Attribute("colour", "nominal", ("a", "b", "c")), colour), target])
