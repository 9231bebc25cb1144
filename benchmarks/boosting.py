"""Speed and memory of boosting and Auto. With CatBoost installed, it also times that beside Auto."""

from functools import partial
from importlib.util import find_spec

from common import generated, in_turn, peak_gigabytes, quiet, report, seconds

from algorithms import Additive, Auto, GradientBoosting


def boost(rows: int) -> None:
    GradientBoosting().fit(generated(rows), quiet())


def beside_catboost() -> None:
    from catboost import CatBoostClassifier

    data = generated(2500, nominal=8)
    frame = data.to_frame()
    inputs, target = frame.iloc[:, :-1], frame.iloc[:, -1]
    labels = list(inputs.select_dtypes("category"))
    peer = CatBoostClassifier(verbose=0, allow_writing_files=False, cat_features=labels)
    ours, theirs = in_turn(partial(Auto().fit, data, quiet()), partial(peer.fit, inputs, target), rounds=3)
    report("Auto over CatBoost's default fit, 2,500 x 20 with labels", ours / theirs, "x", "at most 1")


def main() -> None:
    Auto().fit(generated(500), quiet())
    for learner in (GradientBoosting(), Additive(), Auto()):
        report(f"{learner}, 10,000 x 20", seconds(partial(learner.fit, generated(10_000), quiet()), 1))
    if find_spec("catboost"):
        beside_catboost()
    report("peak memory, GradientBoosting on 1,000,000 x 20", peak_gigabytes(boost, 1_000_000), "GB", "under 1.5")


if __name__ == "__main__":
    main()
