"""How the CPU time of every learner and clusterer grows with ten times the rows, the inputs and the classes.

A learner trains and then predicts its rows. For a clusterer, the classes are its clusters. Name some to run only those.
"""

import sys
import time

from common import generated, quiet

from algorithms import KauriError, Learner, registry
from algorithms.core.options import Configurable
from algorithms.unsupervised.clusters.clusterer import Clusterer

USUAL = {"rows": 1000, "inputs": 10, "classes": 3}
FEWER_ROWS = {"Auto": 200, "Hierarchical": 500}
SHORT = 0.2  # seconds; a shorter time is measured again, since noise would decide it


def cpu_seconds(method: Configurable, rows: int, inputs: int, classes: int) -> float:
    if isinstance(method, Clusterer):
        data = generated(rows, inputs, nominal=inputs // 4).with_target(None)
        if any(option.name == "k" for option in method.options()):
            method = registry.parse(f"{method.name}(k={classes})", Clusterer)
    else:
        assert isinstance(method, Learner)
        data = generated(rows, inputs, classes=classes if "class" in method.tasks() else 0, nominal=inputs // 4)

    def once() -> float:
        started, run = time.process_time(), quiet(jobs=1)
        model = method.fit(data, run)
        if isinstance(method, Learner):
            model.predict(data, run)
        return time.process_time() - started

    first = once()
    return min(first, once(), once()) if first < SHORT else first


def growth_line(method: Configurable) -> str:
    usual = USUAL | {"rows": FEWER_ROWS.get(method.name, USUAL["rows"])}
    cpu_seconds(method, **usual | {"rows": 600})  # which loads the kernels
    seconds = cpu_seconds(method, **usual)
    line = f"{method.name:<22}{seconds:>10.3f}"
    for size, amount in usual.items():
        try:
            line += f"{cpu_seconds(method, **usual | {size: 10 * amount}) / seconds:>11.1f}x"
        except KauriError:
            line += f"{'refused':>12}"
    return line


if __name__ == "__main__":
    print(f"{'':<22}{'usual, s':>10}" + "".join(f"{f'10x {size}':>12}" for size in USUAL))
    for kind in (*registry.entries(Learner), *registry.entries(Clusterer)):
        if kind.__name__ in (sys.argv[1:] or [kind.__name__]):
            print(growth_line(registry.parse(kind.example or kind.__name__, Configurable)), flush=True)
