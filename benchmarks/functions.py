"""MLP and SVM, and how well SVM foresees its own time."""

from functools import partial

from common import generated, quiet, report, seconds

from algorithms import MLP, SVM
from algorithms.learners.functions.svm.solver import exact_minutes


def main() -> None:
    SVM().fit(generated(100), quiet())
    for learner, rows in ((MLP(), 5_000), (MLP(), 100_000), (SVM(), 4_000), (SVM(), 100_000)):
        report(f"{learner}, {rows:,} rows", seconds(partial(learner.fit, generated(rows, classes=4), quiet()), runs=1))
    data = generated(15_000, classes=4)
    taken = seconds(partial(SVM(kernel="rbf").fit, data, quiet()), runs=1)
    report("SVM with the RBF kernel, 15,000 rows", taken)
    report("  it expected", 2 * 60 * exact_minutes(len(data), len(data.schema.inputs)))


if __name__ == "__main__":
    main()
