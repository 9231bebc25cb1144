"""What the benchmarks share: generated data, timing, and peak memory.

Each benchmark is a script that prints a line per figure. Run one as `python benchmarks/NAME.py`.
"""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "io")]
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # offscreen, Qt remarks on every window

import numpy as np  # noqa: E402

from algorithms.core import Attribute, Dataset, Run  # noqa: E402


def generated(rows: int, columns: int = 20, *, classes: int = 2, nominal: int = 0, nulls: float = 0.0) -> Dataset:
    """A noisy target that depends on the first few columns. With `classes=0` it is a number."""
    random = np.random.default_rng(0)
    inputs = random.normal(size=(columns, rows)).round(4)
    a, b, c, d = (inputs[i % columns] for i in range(4))
    signal = a + b * c + np.sin(2 * d) + random.normal(size=rows) / 2
    fields = []
    for index, values in enumerate(inputs):
        missing = random.random(rows) < nulls
        if index >= columns - nominal:
            codes = np.where(missing, -1, np.digitize(values, [-1, -0.3, 0.3, 1]))
            fields.append((Attribute(f"x{index}", "nominal", tuple("abcde")), codes))
        else:
            values[missing] = np.nan
            fields.append((Attribute(f"x{index}"), values))
    if not classes:
        return Dataset.of([*fields, (Attribute("y"), signal)], name="generated")
    labels = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
    target = Attribute("y", "nominal", tuple(f"c{label}" for label in range(classes)))
    return Dataset.of([*fields, (target, labels)], name="generated")


def quiet(jobs: int | None = None) -> Run:
    return Run(jobs=jobs, on_warning=None)


def seconds(work: Callable[[], object], runs: int = 3, clock: Callable[[], float] = time.perf_counter) -> float:
    """The best time of a few runs, by default wall time. Load the kernels first, on a few rows."""
    times = []
    for _ in range(runs):
        started = clock()
        work()
        times.append(clock() - started)
    return min(times)


def in_turn(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The median wall time of each. They take turns, so that a machine whose pace drifts treats them alike."""
    return [
        statistics.median(times)
        for times in zip(*([seconds(work, 1) for work in works] for _ in range(rounds)), strict=True)
    ]


def peak_gigabytes(function: Callable[..., object], *arguments: Any) -> float:
    """The peak memory of a new process that calls this top-level function. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak_after, function, arguments).result()


def _peak_after(function: Callable[..., object], arguments: tuple[Any, ...]) -> float:
    function(*arguments)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e9


def report(what: str, value: float, unit: str = "s", goal: str = "") -> None:
    print(f"{what:<66}{value:>9.3g} {unit:<4}{goal and f'goal: {goal}'}", flush=True)
