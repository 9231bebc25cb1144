"""What is copied runs as it is pasted, and gives the same figures."""

import json
import runpy
import shlex

import numpy as np
import pytest

from algorithms import Bagging, Discretize, DropRows, Impute, KauriError, NaiveBayes, Rename, SetCell
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.protocols import Protocol
from kauri_io import save_model
from kauri_io.reading import ReadOptions
from tests.support import mixed, quiet
from workbench.state import producing
from workbench.state.document import Document
from workbench.state.repeat import as_command, as_python
from workbench.state.results import NewFile, Testing


@pytest.fixture
def made(tmp_path, monkeypatch):
    """By name, results of every kind, from an awkward file with edits, steps and a target of whole numbers."""
    monkeypatch.chdir(tmp_path)
    frame = mixed().to_frame()
    frame.insert(0, 'it\'s "y"', frame.pop("outcome").cat.codes)
    frame.to_csv(tmp_path / "my data.csv", sep=";", index=False)
    frame.rename(columns={'it\'s "y"': "-grade", "size": "Größe"}).drop(columns="noise")[:30].to_csv(
        tmp_path / "new.csv", index=False
    )
    document = Document.open("my data.csv", ReadOptions(separator=";"), quiet()).with_target(
        'it\'s "y"', quiet(), "class"
    )
    edits = [
        SetCell(row=2, attribute="size", value=9),
        DropRows(rows="5-9"),
        Rename(attribute='it\'s "y"', to="-grade"),
    ]
    document = document.with_edits(edits, quiet()).with_filters([Impute(), Discretize(method="binary")], quiet())
    new = NewFile(str(tmp_path / "new.csv"), {"Größe": "size"}, ("noise",))

    def train(protocol):
        return producing.train(document, Bagging(base=NaiveBayes(), members=3), Testing(protocol, new, 7), quiet(7))

    def loaded():
        save_model(train(Protocol("training", 0)).model, "saved.kauri")
        return producing.load("saved.kauri")

    return {
        "folds": lambda: train(Protocol("cv", 4)),
        "leaky split": lambda: train(Protocol("split", 70, filters_on_all=True)),
        "test file": lambda: train(Protocol("test", 0)),
        "scored": lambda: producing.score(train(Protocol("training", 0)), new, quiet()),
        "loaded and scored": lambda: producing.score(loaded(), new, quiet()),
        "loaded and tested": lambda: producing.re_evaluate(loaded(), new, quiet()),
    }


@pytest.mark.parametrize(
    "kind", ["folds", "leaky split", "test file", "scored", "loaded and scored", "loaded and tested"]
)
def test_python_and_commands_repeat_a_result(made, kind, tmp_path, kauri):
    result = made[kind]()
    (tmp_path / "pasted.py").write_text(as_python(result))
    names = runpy.run_path(str(tmp_path / "pasted.py"))
    again = names["result"].predictions if result.evaluation else names["predictions"]
    assert np.array_equal(again.scores, result.predictions.scores)
    *before, last = (shlex.split(part)[1:] for part in as_command(result).split(" && "))
    assert all(kauri(*words)[0] == 0 for words in before) and kauri("learners")[0] == 0
    status, output, messages = kauri(*last, *["--json"] * bool(result.evaluation))
    assert status == 0, messages
    if result.evaluation:
        assert json.loads(output)["rmse"] == result.evaluation.measures.rmse
    else:
        assert [float(line.rpartition(",")[2]) for line in output.splitlines()[1:]] == again.scores[:, -1].tolist()


def test_a_pasted_table_cannot_be_repeated():
    document = Document.open("", ReadOptions(), quiet(), "x,y\n1,a\n2,b\n")
    with pytest.raises(KauriError, match="pasted table"):
        as_python(producing.train(document, NaiveBayes(), Testing(Protocol("training", 0)), quiet()))


@pytest.mark.parametrize("write", [as_python, as_command])
def test_new_costs_on_a_loaded_model_are_not_passed_off_as_its_file(made, write):
    result = made["loaded and tested"]()
    costs = 1 - np.eye(len(result.model.schema.classes))
    with pytest.raises(KauriError, match="Save it"):
        write(producing.redecide(result, Policy(costs, 0, 0.1), quiet()))


def test_copied_python_prints_the_cost_that_the_list_shows(made, capsys, tmp_path):
    result = made["folds"]()
    classes = len(result.model.schema.classes)
    costly = producing.redecide(result, Policy(7 * (1 - np.eye(classes))), quiet())
    (tmp_path / "copied.py").write_text(as_python(costly), "utf-8")
    runpy.run_path("copied.py")
    mistakes = (confusion := costly.evaluation.measures.confusion).sum() - np.trace(confusion)
    assert capsys.readouterr().out.splitlines()[-1] == costly.score() == f"cost {7 * mistakes:g}"
