"""A test file whose class is `?`."""

import json

import pytest

from algorithms import C45, KauriError, LinearRegression, evaluate
from kauri_io import read
from tests.support import quiet, sample, write_unlabelled_days


def test_python_gets_predictions_but_no_score(tmp_path):
    days = read(write_unlabelled_days(tmp_path), quiet())
    result = evaluate(C45(), sample("weather.nominal"), quiet(), test=days)
    assert result.predictions.predicted == ["no", "yes"]
    assert evaluate(result.model, days, quiet()).predictions.predicted == ["no", "yes"]
    with pytest.raises(KauriError, match="predictions but no score"):
        result.score()


def test_a_numeric_target_can_be_missing_too():
    frame = sample("cpu").to_frame()
    result = evaluate(LinearRegression(), frame, quiet(), test=frame.head(3).assign(**{"class": float("nan")}))
    assert result.predictions.predicted == result.model.predict(frame.head(3), quiet()).predicted


def test_the_command_prints_or_writes_them(kauri, tmp_path):
    command = "evaluate", "sample:weather.nominal", "--learner", "J48", "--test", str(write_unlabelled_days(tmp_path))
    status, output, messages = kauri(*command)
    assert status == 0 and "no score" in messages
    assert [line.split(",")[2] for line in output.splitlines()[-3:]] == ["predicted", "no", "yes"]
    output = kauri(*command, "--json", "--predictions", str(tmp_path / "out.csv"))[1]
    assert json.loads(output)["predicted"] == ["no", "yes"]
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 3
