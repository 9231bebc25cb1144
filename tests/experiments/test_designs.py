"""Experiments by group and by time."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from algorithms import KNN, ZeroR, evaluate
from algorithms.checks.finding import Finding
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.experiment import Experiment, Subject, fingerprint_of
from algorithms.experiments.running import run_experiment
from kauri_io import write
from kauri_io.codec import Decoder, Encoder
from tests.support import DATA, quiet, table
from workbench.state.checkpoint import load_cells
from workbench.state.workspace import load_workspace
from workbench.views.results.experiment import Standings

_NOISE = np.random.default_rng(0).normal(size=(2, 60))
ROWS = table(who=np.repeat(range(6), 10).tolist(), day=range(60), x=_NOISE[0], y=np.cumsum(_NOISE[1]))


def subject(asked, *found):
    return replace(Subject.of("rows", ROWS), found=found).tested_by(asked)


def test_each_data_set_has_its_own_test_and_the_folds_of_evaluate():
    drift = Finding("time", "day", "It drifts.")
    subjects = subject(Protocol(automatic=True), drift), subject(Protocol(group="who")), subject(Protocol(), drift)
    done = run_experiment(Experiment(subjects, (KNN(),), folds=4, repeats=2), quiet(jobs=1))
    for row, (way, seeds) in enumerate([({"time": "day"}, [1]), ({"group": "who"}, [1, 2]), ({}, [1, 2])]):
        expected = [evaluate(KNN(), ROWS, quiet(seed), cv=4, **way).fold_scores for seed in seeds]
        assert done.cell(row, 0).scores("rmse") == pytest.approx(np.concatenate(expected))
    standings = Standings(done)
    assert standings.row_names == ["rows by time", "rows by group", "rows (optimistic)"]
    assert standings.every_fold().columns[2].values.tolist() == [1] * 4 + ([1] * 4 + [2] * 4) * 2


@pytest.mark.parametrize(
    ("asked", "folds", "tested_per_trained"), [(Protocol(time="day"), 10, 2 / 11), (Protocol(group="who"), 6, 1 / 5)]
)
def test_repeats_of_the_same_folds_are_no_evidence(asked, folds, tested_per_trained):
    done = run_experiment(Experiment((subject(asked),), (ZeroR(), KNN()), repeats=10), quiet(jobs=1))
    gaps = done.cell(0, 1).scores("rmse") - done.cell(0, 0).scores("rmse")
    t = gaps.mean() / np.sqrt(gaps.var(ddof=1) * (1 / folds + tested_per_trained))
    assert len(gaps) == folds
    assert Standings(done).entries[0][1].test.p_value == pytest.approx(2 * stats.t.sf(abs(t), folds - 1))


def test_the_command_resumes_only_cells_of_the_same_test(kauri, tmp_path):
    file, cells = tmp_path / "rows.csv", tmp_path / "cells"
    write(ROWS, file)
    command = "compare", file, "--learner", "KNN", "--cv", 3, "--repeats", 1, "--resume", cells, "--json", "--jobs", 1
    said = [json.loads(kauri(*command, *flags)[1]) for flags in ([], ["--time", "day"], ["--group", "who"], [])]
    assert len({each["results"][0]["mean"] for each in said}) == len(load_cells(cells)) == 3
    assert said[1]["tests"][0]["test"] == "3-fold cross-validation by time (day)"
    status, _, message = kauri("compare", file, "sample:iris", "--learner", "KNN", "--group", "who")
    assert status == 2 and "sample:iris: " in message and '"who"' in message


def test_a_stored_experiment_keeps_its_tests_and_their_cells():
    subjects = subject(Protocol(automatic=True), Finding("time", "day", "It drifts.")), subject(Protocol(group="who"))
    done, encoder = run_experiment(Experiment(subjects, (ZeroR(),), folds=3, repeats=2), quiet(jobs=1)), Encoder()
    stored = encoder.encode(done)
    again = Decoder(json.loads(json.dumps(encoder.objects)), encoder.arrays.__getitem__).decode(stored, Experiment)
    assert [len(again.cell(row, 0).figures) for row in (0, 1)] == [3, 6]
    assert again.subjects[0].findings[0].heeded


def test_a_checkpoint_of_format_1_resumes_on_data_that_is_added_afresh(monkeypatch):
    saved = load_workspace(next((DATA / "workspaces").glob("v1.kauri*"))).experiment
    cells = load_cells(DATA / "workspaces" / "v1.checkpoint")
    assert [fingerprint_of(each.data) for each in saved.subjects] == [each.fingerprint for each in saved.subjects]
    monkeypatch.setattr("algorithms.experiments.experiment.VERSION", cells[0].version)
    afresh = tuple(Subject.of(each.name, each.data, each.filters) for each in saved.subjects)
    resumed = run_experiment(replace(saved, subjects=afresh, cells=cells), quiet(jobs=1))
    assert resumed.cell(0, 0) in cells and resumed.cell(0, 1) in cells
