import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from algorithms import C45, NaiveBayes, OneR, RandomTree, ZeroR
from algorithms.core import Cancelled
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments import local as experiment_local
from algorithms.experiments.helper import Helper
from algorithms.experiments.ledger import Ledger
from algorithms.experiments.running import run_experiment
from algorithms.experiments.work import Bench, Outcome
from tests.experiments.plans import findings, plan
from tests.support import quiet


@pytest.fixture
def started(monkeypatch):
    """The helper processes, as they start."""
    processes = []

    def noted(*arguments):
        helper = Helper(*arguments)
        processes.extend(helper.processes)
        return helper

    monkeypatch.setattr(experiment_local, "Helper", noted)
    return processes


def hold_this_thread(monkeypatch, until):
    """Leave the work to the helpers for now."""
    perform = Bench.perform

    def held(self, piece, run):
        deadline = time.monotonic() + 120
        while not until():
            assert time.monotonic() < deadline
            run.check()
            time.sleep(0.01)
        return perform(self, piece, run)

    monkeypatch.setattr(Bench, "perform", held)


def test_processes_give_the_same_cells_even_if_one_dies(monkeypatch, started, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit('a file of the user was imported')")
    monkeypatch.chdir(tmp_path)
    experiment = plan(["labor", "cpu", "iris"], [RandomTree(), NaiveBayes()], folds=4, repeats=3)
    labor, *others = experiment.subjects
    experiment = replace(experiment, subjects=(labor.tested_by(Protocol(group="wage-increase-first-year")), *others))
    alone, run = run_experiment(experiment, quiet(jobs=1)), quiet(jobs=2)
    assert not started
    run.listen(lambda _: run.fraction > 0.7 and started[0].kill())
    hold_this_thread(monkeypatch, lambda: run.warnings)
    assert findings(run_experiment(experiment, run)) == findings(alone)
    assert started[0].exitcode != 1  # it was killed, and did not fail
    assert run.warnings == ("A background process ended early or could not start. The other processes did its work.",)


def test_a_small_experiment_starts_no_process(monkeypatch, started):
    monkeypatch.setattr(experiment_local, "LOOK_EVERY", 30)  # so that a busy machine makes no difference
    assert run_experiment(plan(["iris"], [ZeroR()], folds=2, repeats=2), quiet(jobs=8)).cell(0, 0)
    assert not started


def test_stop_ends_the_processes(monkeypatch, started):
    run = quiet(jobs=3)
    hold_this_thread(monkeypatch, lambda: len(started) == 2 and run.cancel())
    with pytest.raises(Cancelled):
        run_experiment(plan(["iris"], [C45()]), run)
    assert [process.exitcode is not None for process in started] == [True, True]


def test_the_earliest_failure_is_reported_whatever_comes_first():
    ledger = Ledger(plan(["iris"], [OneR()], folds=2, repeats=2), quiet())
    outcomes = {3: Outcome(failure="Late."), 1: Outcome(failure="Early."), 2: Outcome([[0]]), 0: Outcome([[0]])}
    for place, outcome in outcomes.items():
        ledger.enter(ledger.orders[place], outcome)
    assert [cell.failure for cell in ledger.cells] == ["In fold 2 of repeat 1: Early."]


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_process_outlives_the_command(ending, status):
    words = ["compare", "sample:soybean", "--learner", "OneR", "--repeats", "1000", "--jobs", "2"]
    command = psutil.Popen(
        [sys.executable, Path(__file__).parents[2] / "main.py", *words],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    try:
        while not (helpers := [each for each in command.children() if "--multiprocessing-fork" in each.cmdline()]):
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(getattr(signal, ending))
        if ending == "SIGINT":  # a terminal sends it to them all
            helpers[0].send_signal(signal.SIGINT)
        assert "Traceback" not in command.communicate(timeout=30)[1] and command.returncode == status
    finally:
        if command.poll() is None:
            command.kill()
    deadline = time.monotonic() + 30
    while is_alive(helpers[0]):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
