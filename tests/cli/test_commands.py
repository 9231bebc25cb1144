import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kauri_io import write
from tests.support import sample


def report(kauri, *arguments):
    status, output, messages = kauri(*arguments, "--json")
    assert status == 0, messages
    return json.loads(output)


def test_describe(kauri):
    found = report(kauri, "describe", "sample:labor")
    assert found["instances"] == 57
    assert found["attributes"][7] | {"std": 0} == pytest.approx(
        {"name": "standby-pay", "type": "numeric", "missing": 48, "min": 2, "max": 14, "mean": 67 / 9, "std": 0}
    )
    assert (found["attributes"][-1]["values"], found["attributes"][-1]["counts"]) == (["bad", "good"], [20, 37])
    assert "outlook" in kauri("describe", "sample:tennis", "--view", "ranking")[1].lower()


def test_evaluate_gives_the_textbooks_buffer(kauri):
    status, output, _ = kauri("evaluate", "sample:labor", "--learner", "C45")
    assert status == 0
    assert all(part in output for part in ("(15.27/2.27)", "(10.77/4.77)", "(30.96/1.0)", "73.6842 %", 'Always "good"'))
    titles = [line for line in output.splitlines() if line.startswith("===")]
    assert [title.split()[1].rstrip(":") for title in titles[:5]] == [
        "Run",
        "Model",
        "Summary",
        "Detailed",
        "Confusion",
    ]


def test_evaluate_as_json_with_predictions(kauri, tmp_path):
    found = report(kauri, "evaluate", "sample:labor", "--learner", "C45", "--predictions", tmp_path / "p.csv")
    assert (found["confusion"], found["classes"]) == ([[14, 6], [9, 28]], ["bad", "good"])
    assert (found["model"]["leaves"], found["model"]["size"], found["model"]["root"]) == (
        3,
        5,
        "wage-increase-first-year",
    )
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    assert list(rows[0]) == ["instance", "actual", "predicted", "p(bad)", "p(good)"]
    assert sum(row["actual"] == row["predicted"] for row in rows) == 42


def test_filter_reports_cuts_and_warns_of_the_leak(kauri, tmp_path):
    arguments = [
        "filter",
        "sample:labor",
        "--filter",
        "Impute",
        "--filter",
        "Discretize",
        "--output",
        tmp_path / "o.arff",
    ]
    found = report(kauri, *arguments)
    assert found["cuts"]["wage-increase-first-year"] == [2.65] and found["cuts"]["duration"] == []
    assert found["steps"][0] == "Impute(): 326 values filled" and "optimistic" in found["warnings"][0]
    assert report(kauri, "evaluate", tmp_path / "o.arff", "--learner", "C45")["accuracy"] == pytest.approx(51 / 57)
    assert "2.65" in kauri(*arguments, "--view", "working", "--set", "attribute=wage-increase-first-year")[1]


def test_train_then_predict_a_file_with_other_columns(kauri, tmp_path):
    model, new = tmp_path / "m.kauri", tmp_path / "new.csv"
    assert report(kauri, "train", "sample:iris", "--learner", "C45", "--output", model)["model"]["leaves"] == 5
    new.write_text("tag;width;PetalLength\n007;0,2;1,4\n008;2,3;6\n")
    status, _, message = kauri("predict", model, new)
    assert status == 2 and "--allow-absent petalwidth" in message
    status, output, _ = kauri("predict", model, new, "--map", "petalwidth=width", "--id", "tag")
    assert [row[:4] for row in csv.reader(output.splitlines())][1:] == [
        ["1", "007", "", "Iris-setosa"],
        ["2", "008", "", "Iris-virginica"],
    ]
    assert kauri("predict", model, new, "--allow-absent", "petalwidth")[0] == 0
    assert "petalwidth" in kauri("predict", model, new, "--map", "petalwidth=width", "--explain", "1")[1]
    assert "Iris-setosa (50.0)" in kauri("show", model)[1]


def test_learners_lists_and_explains(kauri):
    assert all(name in kauri("learners")[1] for name in ("C45", "Impute", "KeepRows"))
    assert "confidence" in kauri("learners", "j48")[1]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["evaluate", "nowhere.csv", "--learner", "C45"], "nowhere.csv"),
        (["evaluate", "sample:labour", "--learner", "C45"], '"labor"'),
        (["evaluate", "sample:cpu", "--learner", "C45"], "needs a class"),
        (["evaluate", "sample:iris", "--learner", "C45", "--target", "klass"], '"class"'),
        (["evaluate", "sample:iris", "--learner", "C45(confidence=2)"], "confidence"),
        (["evaluate", "sample:iris"], "--learner"),
        (["evalute", "sample:iris"], '"evaluate"'),
        (["predict", __file__, "sample:iris"], "not a model"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(kauri, arguments, says):
    status, output, message = kauri(*arguments)
    assert (status, output, message.count("\n")) == (2, "", 1) and says in message


def test_the_source_file_is_never_the_output(kauri, tmp_path):
    write(sample("tennis"), file := tmp_path / "tennis.arff")
    before = file.read_bytes()
    assert kauri("filter", file, "--filter", "Impute", "--output", file)[0] == 2
    assert file.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("setting", "says"), [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "absent")])
def test_where_qt_cannot_start_it_says_what_to_do(setting, says):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | setting
    done = subprocess.run([sys.executable, "main.py"], env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and says in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="they have no such menu")
def test_the_launcher_starts_kauri_and_can_be_removed(kauri, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert kauri("install-launcher")[0] == 0
    fields = dict(
        line.split("=", 1) for line in (tmp_path / "applications" / "kauri.desktop").read_text().splitlines()[1:]
    )
    assert subprocess.check_output([*shlex.split(fields["Exec"])[:-1], "--version"], text=True).startswith("kauri ")
    assert list(tmp_path.rglob(f"{fields['Icon']}.svg"))
    kauri("install-launcher", "--remove")
    assert not list(tmp_path.rglob("kauri.*"))


def test_a_row_to_explain_keeps_its_number_when_others_are_dropped(kauri, tmp_path):
    report(kauri, "train", "sample:iris", "--learner", "NaiveBayes", "--output", model := str(tmp_path / "m.kauri"))
    command = "predict", model, "sample:iris", "--explain", "60"
    assert kauri(*command, "--edit", 'DropRows(rows="1-50")') == kauri(*command)
    assert "no row 60" in kauri(*command, "--edit", "DropRows(rows=60)")[2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["describe", "sample:iris"], ["learners"]])
def test_a_full_disk_on_standard_output_gets_a_message(words):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "workbench", *words]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "kauri: The output cannot be written: no space left on device.\n")
