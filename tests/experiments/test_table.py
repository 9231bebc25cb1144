import csv
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from algorithms import C45, KNN, Discretize, Filtered, NaiveBayes, OneR, RandomTree, ZeroR, evaluate
from algorithms.experiments.experiment import Cell, Experiment, Subject
from algorithms.experiments.running import run_experiment
from tests.experiments.plans import plan
from tests.support import quiet, sample, table
from workbench.state import experiments
from workbench.views.results.experiment import Standings

SMALL = ("--cv", 3, "--repeats", 2, "--jobs", 1)


def finished(experiment):
    return run_experiment(experiment, quiet(jobs=1))


def with_scores(scores, measure="accuracy"):
    """Standings of given folds: data sets by learners, with None for a failed cell."""
    subjects = tuple(Subject.of(f"d{row}", table(x=[row], y=["a"])) for row in range(len(scores)))
    bare = Experiment(subjects, tuple(KNN(k=k + 1) for k in range(len(scores[0]))), 2, 2, measure=measure)
    cells = [
        Cell(key, failure="No.") if folds is None else Cell(key, (measure,), np.array(folds, float)[:, None])
        for keys, row in zip(bare.keys, scores, strict=True)
        for key, folds in zip(keys, row, strict=True)
    ]
    return Standings(bare.with_cells(cells))


@pytest.mark.parametrize(("name", "learner"), [("labor", RandomTree()), ("cpu", KNN())])
def test_each_repeat_has_the_folds_and_seeds_of_evaluate(name, learner):
    cell = finished(plan([name], [learner], folds=4, repeats=2, seed=7)).cell(0, 0)
    expected = [evaluate(learner, sample(name), quiet(seed), cv=4).fold_scores for seed in (7, 8)]
    assert cell.scores("accuracy" if name == "labor" else "rmse") == pytest.approx(np.concatenate(expected))


@pytest.mark.parametrize("name", ["iris", "cpu"])
def test_the_measures_of_a_fold(name):
    data, cell = sample(name), finished(plan([name], [KNN(k=3)], folds=3, repeats=1)).cell(0, 0)
    fold = evaluate(KNN(k=3), data, quiet(), cv=3).folds[1]
    alone = evaluate(KNN(k=3), data.take(fold.training), quiet(), test=data.take(fold.test))
    expected = {key: getattr(alone, key) for key in ("relative_absolute_error", "root_relative_squared_error")}
    if name == "iris":
        answers = alone.predictions.actual, alone.predictions.decisions
        figures = metrics.precision_recall_fscore_support(*answers, average="weighted")
        expected |= dict(zip(["precision", "recall", "f1"], figures, strict=False))
        expected["kappa"] = metrics.cohen_kappa_score(*answers)
    assert {key: cell.scores(key)[1] for key in expected} == pytest.approx(expected)


def test_the_json_has_the_corrected_t_test_by_formula(kauri, tmp_path):
    learners = "--learner", "OneR", "--learner", "NaiveBayes"
    status, output, _ = kauri("compare", "sample:labor", *learners, *SMALL, "--scores", tmp_path / "all.csv", "--json")
    folds = list(csv.DictReader((tmp_path / "all.csv").read_text().splitlines()))
    first, second = np.array([float(fold["accuracy"]) for fold in folds]).reshape(2, 6)
    t = (second - first).mean() / math.sqrt((1 / 6 + 1 / 2) * (second - first).var(ddof=1))
    baseline, other = json.loads(output)["results"]
    assert (status, baseline["p_value"], other["data"], other["learner"]) == (0, None, "sample:labor", "NaiveBayes()")
    expected = second.mean(), second.std(ddof=1), 2 * stats.t.sf(abs(t), 5)
    assert (other["mean"], other["std"], other["p_value"]) == pytest.approx(expected)
    assert [(fold["repeat"], fold["fold"]) for fold in folds[2:4]] == [("1", "3"), ("2", "1")]


def test_wins_and_ranks_follow_the_direction_of_the_measure_and_the_baseline():
    low, high, noisy = [0.5, 0.51, 0.5, 0.52], [0.9, 0.9, 0.91, 0.9], [0.3, 0.9, 0.4, 0.8]
    scores = [[low, high, noisy, None], [high, low, high, None], [low, None, high, None]]
    standings = with_scores(scores)
    assert [standings.record(column) for column in range(4)] == [None, (1, 0, 1), (1, 2, 0), None]
    assert standings.totals()[1] == ["2.25", "2.00", "1.75", ""]
    errors = with_scores(scores, "rmse")
    assert errors.record(2) == (0, 2, 1) and errors.totals()[1] == ["1.75", "2.00", "2.25", ""]
    assert Standings(replace(standings.experiment, baseline=2)).record(0) == (0, 2, 1)


def test_a_failed_cell_gives_its_reason_and_the_rest_go_on(monkeypatch):
    plain = OneR._fit
    monkeypatch.setattr(OneR, "_fit", lambda self, data, run: 1 / 0 if len(data) == 100 else plain(self, data, run))
    standings = Standings(finished(plan(["iris", "cpu"], [OneR(), ZeroR()], folds=3, repeats=1)))
    faulty, unsuited = standings.failures()
    assert "In fold 1 of repeat 1: This failed because of a fault in Kauri (ZeroDivisionError" in faulty
    assert "OneR failed on cpu. OneR needs a class" in unsuited
    assert standings.entries[0][1].mean == pytest.approx(1 / 3, abs=0.02)
    assert standings.entries[1][1].mean > 100
    monkeypatch.undo()
    assert len(Standings(finished(standings.experiment)).failures()) == 1


def test_whole_numbers_are_one_kind_of_target_for_the_whole_row():
    subject = Subject.of("codes", table(x=list(range(30)), y=[1, 2, 3] * 10))
    assert Experiment((subject,), (ZeroR(),)).tasks == ("number",)
    both = finished(Experiment((subject,), (ZeroR(), NaiveBayes()), 2, 1))
    assert both.cell(0, 0).scores("accuracy") == pytest.approx([1 / 3, 1 / 3])


def test_steps_are_fitted_in_each_fold_and_only_once():
    steps = (Discretize(),)
    wrapped, subject = Filtered(filters=steps, base=NaiveBayes()), Subject.of("iris", sample("iris"), steps)
    done = finished(Experiment((subject,), (NaiveBayes(), wrapped), 3, 1))
    assert done.cell(0, 0) is done.cell(0, 1)
    assert done.cell(0, 0).scores("accuracy") == pytest.approx(evaluate(wrapped, sample("iris"), cv=3).fold_scores)


def test_only_the_same_rows_options_and_design_are_resumed():
    done = finished(plan(["iris"], [OneR()], folds=2, repeats=1))
    renamed, fewer = Subject.of("other", sample("iris")), Subject.of("iris", sample("iris").take(slice(149)))
    assert replace(done, subjects=(renamed,), learners=(ZeroR(), OneR())).cell(0, 1) is done.cell(0, 0)
    changes = [{"seed": 2}, {"folds": 3}, {"repeats": 2}, {"learners": (OneR(min_bucket=2),)}, {"subjects": (fewer,)}]
    assert [replace(done, **change).cell(0, 0) for change in changes] == [None] * 5


def test_an_interrupted_command_resumes_from_its_file(kauri, tmp_path, monkeypatch):
    command = "compare", "sample:iris", "--learner", "ZeroR", "--learner", "OneR", *SMALL
    whole, resume = kauri(*command)[1], ("--resume", tmp_path / "cells")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(OneR, "_fit", interrupt)
    assert kauri(*command, *resume)[0] == 130
    monkeypatch.undo()
    monkeypatch.setattr(ZeroR, "_fit", interrupt)
    assert kauri(*command, *resume)[:2] == (0, whole)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--repeats", 0], "repeats must be from 1 to 1,000"),
        (["--cv", 1], "at least 2"),
        (["--cv", 200], "150 rows with a target, which is too few for 200 folds"),
        (["--measure", "luck"], "accuracy"),
        (["--export", "table.docx"], ".md (Markdown) or .tex"),
        (["--resume", "notes.txt"], "notes.txt: this is not a checkpoint saved by Kauri"),
        (["--resume", "a.csv", "--export", "a.csv"], "a file of their own"),
        (["--scheduler", "http://"], "looks like tcp://HOST:8786"),
    ],
)
def test_bad_input(kauri, flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    status, output, errors = kauri("compare", "sample:iris", "--learner", "ZeroR", *flags)
    assert (status, output, (tmp_path / "notes.txt").read_text()) == (2, "", "mine") and message in errors


def test_names_stay_text_in_every_export(tmp_path):
    name = "=1|<b>_x_ & 5%\n\\input{y}"
    standings = Standings(finished(Experiment((Subject.of(name, sample("iris")),), (ZeroR(), C45()), 2, 2)))
    written = {}
    for suffix in ("csv", "md", "tex"):
        experiments.exporter(str(tmp_path / f"t.{suffix}"))(standings, quiet())
        written[suffix] = (tmp_path / f"t.{suffix}").read_text(encoding="utf-8")
    first, second = csv.DictReader(written["csv"].splitlines(keepends=True))
    assert (first["data"], second["verdict"], second["mean_rank"]) == (f"'{name}", "win", "1")
    assert float(second["mean"]) == standings.entries[0][1].mean
    assert "\n| =1\\|\\<b\\>\\_x\\_ \\& 5% \\\\input{y} | 33.33 ± 0.00 | " in written["md"]
    assert (
        r"=1\textbar{}\textless{}b\textgreater{}\_x\_ \& 5\% \textbackslash{}input\{y\} & 33.33 $\pm$" in written["tex"]
    )
    assert written["tex"].isascii() and "\0" not in written["tex"]
