"""The public names, as a program would use them."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import algorithms
from algorithms import C45, KauriError, NaiveBayes, ZeroR, evaluate
from tests.support import quiet, sample, table


def loaded_by(modules, then="pass"):
    code = f"import sys, {modules}; {then}; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return set(subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split())


def test_importing_loads_nothing_heavy():
    assert not {"numba", "pandas", "scipy", "pyarrow", "PySide6", "pyqtgraph", "sklearn"} & loaded_by(
        "workbench.cli.main", "workbench.cli.main.main(['no-such-command', 'so all are loaded'])"
    )


def test_evaluating_an_arff_file_loads_no_other_reader_and_no_other_command():
    file = Path(algorithms.__file__).parents[1] / "resources" / "samples" / "iris.arff"
    work = f"assert workbench.cli.main.main(['evaluate', {str(file)!r}, '--learner', 'C45', '--json']) == 0"
    assert not {"pandas", "pyarrow", "scipy.linalg", "workbench.cli.commands.export"} & loaded_by(
        "workbench.cli.main", work
    )


def test_a_large_arff_file_is_read_without_pandas(tmp_path):
    file = tmp_path / "large.arff"
    file.write_text("@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n" + "1.5,a\n?,b\n" * 40_000)
    loaded = loaded_by("kauri_io", f"assert str(kauri_io.read({str(file)!r}).columns[0][-2:]) == '[1.5 nan]'")
    assert "kauri_io.arff_plain" in loaded
    assert "pandas" not in loaded


def test_the_window_appears_without_the_slow_imports():
    assert not {"numba", "pandas", "scipy", "pyarrow", "pyqtgraph"} & loaded_by(
        "workbench.gui.window, workbench.gui.preprocess.tab"
    )


def test_a_data_frame_gives_what_the_file_gives():
    frame = sample("labor").to_frame()
    assert evaluate(C45(), frame).measures.accuracy == pytest.approx(42 / 57)
    predictions = C45().fit(frame).predict(frame.drop(columns="class").iloc[:, ::-1]).to_frame()
    assert list(predictions.columns) == ["instance", "actual", "predicted", "p(bad)", "p(good)"]
    assert np.array_equal(predictions["p(bad)"], C45().fit(sample("labor")).predict(sample("labor")).scores[:, 0])


def test_the_types_of_a_data_frame():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None, 3], dtype="Int64"),
            "flag": [True, False, True],
            "day": pd.to_datetime(["2024-01-02", None, "2024-03-04"]),
            "y": ["b", "a", None],
        }
    )
    schema = ZeroR().fit(frame, quiet()).schema
    assert [(a.kind, a.values) for a in schema.attributes] == [
        ("numeric", ()),
        ("nominal", ("False", "True")),
        ("date", ()),
        ("nominal", ("a", "b")),
    ]


def test_new_rows_match_by_name_and_label_whatever_their_case_and_order():
    model = NaiveBayes().fit(table(colour=["red", "blue", "red"], size=[1, 5, 2], y=["a", "b", "a"]))
    usual = model.predict(table(colour=["red", "blue"], size=[2, 4]))
    assert np.array_equal(
        model.predict(table(SIZE=[4, 2], extra=[0, 0], Colour=["BLUE", "red"])).scores[::-1], usual.scores
    )


def test_an_absent_column_is_refused_by_name_unless_allowed():
    model = NaiveBayes().fit(table(colour=["red", "blue", "red"], size=[1, 5, 2], y=["a", "b", "a"]))
    with pytest.raises(KauriError, match='"size"'):
        model.predict(table(colour=["red"]))
    allowed = model.predict(table(colour=["red"]), quiet(), allow_absent=["size"])
    assert np.array_equal(allowed.scores, model.predict(table(colour=["red"], size=[None])).scores)


@pytest.mark.parametrize(
    ("learner", "target", "classes"),
    [(ZeroR(), [0, 1, 1], ("0", "1")), (ZeroR(), [1, 2, 3], ()), (C45(), [1, 2, 3], ("1", "2", "3"))],
)
def test_a_few_whole_numbers_can_be_classes(learner, target, classes):
    assert learner.fit(table(x=[1, 2, 3], y=target), quiet()).schema.classes == classes


def test_a_classifier_refuses_a_number_by_name():
    with pytest.raises(KauriError, match=r'C45 needs a class.*"price"'):
        C45().fit(table(x=[1, 2], price=[1.5, 2.5]))


@pytest.mark.parametrize("target", ["y", pd.Series(["a", "b"])])
def test_a_target_in_the_second_place_is_told_where_it_goes(target):
    with pytest.raises(KauriError, match="target="):
        ZeroR().fit(pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}), target)
