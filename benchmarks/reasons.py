"""How fast reasons and What if come. LightGBM is measured beside them if it is installed."""

import time
from functools import partial
from importlib import import_module

from common import generated, quiet, report, seconds

from algorithms import KNN, GradientBoosting, Logistic, RandomForest
from algorithms.core import Dataset
from algorithms.inspection.reasons.rows import Reasoner, background_for, reasons

ROWS = 10_000


cpu_seconds = partial(seconds, clock=time.process_time)


def beside_lightgbm(data: Dataset, trees: int, leaves: int) -> None:
    try:
        lightgbm = import_module("lightgbm")
    except ImportError:
        print("LightGBM is not installed, so it is left out.")
        return
    settings = {"objective": "binary", "num_leaves": leaves, "num_threads": 1, "verbose": -1}
    booster = lightgbm.train(settings, lightgbm.Dataset(data.matrix(), data.target), trees)
    work = partial(booster.predict, data.matrix(), pred_contrib=True, num_threads=1)
    report(f"LightGBM's pred_contrib, {trees} trees of {leaves} leaves", cpu_seconds(work, 1))


def main() -> None:
    data, run = generated(ROWS), quiet(jobs=1)
    boosted = GradientBoosting(rounds=100, leaves=31).fit(data, run)
    reasons(boosted, data.take(slice(2)), run)
    trees = boosted.facts()["trees"]
    leaves = round(boosted.facts()["leaves"] / trees)
    spent = cpu_seconds(partial(reasons, boosted, data, run), 1)
    report(f"reasons of {ROWS:,} rows, {trees} trees of {leaves} leaves", spent, goal="LightGBM's time or less")
    beside_lightgbm(data, trees, leaves)

    fewer = data.take(slice(3000))
    for model in (boosted, *(learner.fit(fewer, run) for learner in (RandomForest(), Logistic(), KNN()))):
        reasoner = Reasoner(model, background_for(model, None), run)
        case = model.conformed(data.take(slice(1)), run, ())
        name = model.origin.learner.partition("(")[0]
        report(
            f"What if, {name}: the answer", 1000 * cpu_seconds(partial(model.answer, case, run), 3), "ms", "under 100"
        )
        report(f"What if, {name}: its reasons", 1000 * cpu_seconds(partial(reasoner.reasons, case, run), 3), "ms")


if __name__ == "__main__":
    main()
