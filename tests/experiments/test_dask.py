"""Against a real cluster on loopback, started as the docs say."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from algorithms import NaiveBayes, OneR, ZeroR
from algorithms.core import Cancelled, KauriError, Run
from algorithms.experiments import cluster as experiment_dask
from algorithms.experiments.running import run_experiment
from tests.experiments.plans import findings, plan
from tests.support import quiet

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def start(self, folder):
        self.folder, about = folder, folder / "scheduler.json"
        self.scheduler = self.dask("scheduler", "--port", "0", "--scheduler-file", about)
        while not (about.exists() and about.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(about.read_text())["address"]

    def dask(self, *words):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, env=environment))
        self.callback(process.kill)
        return process

    def add_workers(self, count):
        workers = [self.dask("worker", self.address, "--nthreads", "1", "--no-nanny") for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers


def test_a_cluster_from_start_to_end(tmp_path, monkeypatch, kauri):
    experiment = plan(["labor", "cpu", "vote"], [NaiveBayes(), OneR(), ZeroR()], folds=3, repeats=5)
    local = findings(run_experiment(experiment, quiet(jobs=1)))
    with Cluster() as cluster:
        cluster.start(tmp_path)
        waiting = Run(on_warning=lambda _: waiting.cancel())
        with pytest.raises(Cancelled):
            run_experiment(experiment, waiting, cluster.address)
        assert "has no workers" in waiting.warnings[0]

        doomed, _ = cluster.add_workers(2)
        command = "compare", "sample:iris", "--learner", "OneR", "--learner", "NaiveBayes", "--repeats", 1, "--json"
        assert kauri(*command, "--scheduler", cluster.address.removeprefix("tcp://"))[:2] == kauri(*command)[:2]

        run, killed_at = quiet(), []
        run.listen(lambda _: run.fraction > 0 and (doomed.kill(), killed_at.append(run.fraction)))
        assert findings(run_experiment(experiment, run, cluster.address)) == local
        assert doomed.wait(10) and killed_at[0] < 0.5

        with monkeypatch.context() as patch:
            patch.setattr(experiment_dask, "VERSION", "99")
            with pytest.raises(KauriError, match="Install Kauri 99 on every worker"):
                run_experiment(experiment, quiet(), cluster.address)

        run = quiet()
        run.listen(lambda _: cluster.scheduler.kill())
        with pytest.raises(KauriError, match="was lost during the experiment"):
            run_experiment(plan(["soybean"], [OneR()], repeats=50), run, cluster.address)


def test_an_unreachable_scheduler_gets_a_clear_message(kauri):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        status, output, errors = kauri("compare", "sample:iris", "--learner", "ZeroR", "--scheduler", address)
    assert (status, output) == (2, "")
    assert errors.startswith(f'kauri: Cannot reach a Dask scheduler at "{address}": no program is listening')


def test_a_port_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(experiment_dask, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(KauriError, match="is not a scheduler"):
        run_experiment(plan(["iris"], [ZeroR()]), quiet(), f"127.0.0.1:{silent.getsockname()[1]}")
