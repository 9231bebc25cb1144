"""Work that cannot fit is refused before it starts, and the advice suits what the user has already done."""

import pytest

from algorithms import C45, KauriError, Run, ZeroR, evaluate
from algorithms.core import memory
from tests.support import quiet, sample
from workbench.cli.main import main

IRIS_BYTES = 150 * (4 * 8 + 4)


def test_a_tree_is_refused_if_its_sorted_rows_cannot_fit(monkeypatch):
    needed = IRIS_BYTES + 150 * 4 * 12
    monkeypatch.setattr(memory, "total_bytes", lambda: needed)
    assert C45().fit(sample("iris"), quiet()).facts()["leaves"] == 5
    monkeypatch.setattr(memory, "total_bytes", lambda: needed - 1)
    with pytest.raises(KauriError, match="Sorting 150 rows of 4 inputs needs at least"):
        C45().fit(sample("iris"), quiet())


def test_a_test_whose_probabilities_cannot_fit_is_refused_before_any_training(monkeypatch):
    monkeypatch.setattr(memory, "total_bytes", lambda: IRIS_BYTES + 150 * 3 * 8)
    monkeypatch.setattr(ZeroR, "_fit", lambda *_: pytest.fail("It trained."))
    with pytest.raises(KauriError, match="3 classes for 150 tested rows"):
        evaluate(ZeroR(), sample("iris"), run=quiet())


@pytest.mark.parametrize(("copies", "threads"), [(2, 1), (7, 2), (1000, 8)])
def test_only_as_many_folds_train_at_once_as_fit(monkeypatch, copies, threads):
    monkeypatch.setattr(memory, "total_bytes", lambda: copies * IRIS_BYTES)
    assert memory.with_room_to_train(sample("iris"), Run(jobs=8)).jobs == threads


@pytest.mark.parametrize(("jobs", "is_advised"), [("1", False), ("2", True)])
def test_one_core_is_advised_only_to_someone_who_used_more(monkeypatch, capsys, jobs, is_advised):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr(ZeroR, "_fit", run_out)
    assert main(["evaluate", "sample:iris", "--learner", "ZeroR", "--jobs", jobs]) == 2
    message = capsys.readouterr().err
    assert "not enough memory" in message and ("--jobs 1" in message) == is_advised
