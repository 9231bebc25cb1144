"""How every learner's training time grows from its usual size to ten times that."""

import sys

from common import generated, quiet, report, seconds

from algorithms import Learner, registry
from algorithms.core.rehearsal import rehearse

USUAL_ROWS = 10_000
FEWER_ROWS = {"AQ": 2_000, "CN2": 2_000, "SequentialCovering": 2_000}

if __name__ == "__main__":
    for kind in registry.entries(Learner):
        if kind.example or (sys.argv[1:] and kind.__name__ not in sys.argv[1:]):
            continue
        learner, task = kind(), min(kind().tasks())
        rehearse(learner, task)
        rows = FEWER_ROWS.get(kind.__name__, USUAL_ROWS)
        small, large = (generated(size, classes=2 * (task == "class"), nominal=5) for size in (rows, 10 * rows))
        usual = seconds(lambda: learner.fit(small, quiet()), runs=2)  # noqa: B023
        tenfold = seconds(lambda: learner.fit(large, quiet()), runs=1)  # noqa: B023
        report(f"{kind.__name__}: {usual:.3f} s on {rows:,} x 20; ten times the rows cost", tenfold / usual, "x")
