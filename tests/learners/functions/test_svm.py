import os
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from algorithms import SVM, Bagging, Cancelled, KauriError, Run, evaluate
from algorithms.learners.functions.svm import learner as svm_learner
from algorithms.learners.functions.svm.machine import coupled, leads_of
from kauri_io import load_model, save_model
from tests.support import DATA, mixed, quiet, sample, table
from workbench.state.flags import as_flag
from workbench.views.data.boundary import Boundary, Plane


def standardised(data):
    inputs = data.matrix(data.schema.inputs)
    return (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)


def test_the_worked_example_of_the_manual():
    data = table(x=[1.0, 2, 6, 9], y=list("aabb"))
    model = SVM(cost=1000).fit(data, quiet())
    margins, supports = model.placed(data, quiet())
    assert margins == pytest.approx([1.5, 1, 1, 2.5], abs=1e-5)
    assert supports.tolist() == [False, True, True, False]
    assert model.predict(table(x=[4.0], y=["a"]), quiet()).scores[0] == pytest.approx([0.5, 0.5], abs=1e-4)


@pytest.mark.parametrize(("kernel", "theirs"), [("linear", "linear"), ("rbf", "rbf"), ("polynomial", "poly")])
@pytest.mark.parametrize("first_row", [0, 50], ids=["three classes", "two"])
def test_the_stored_arrays_score_as_scikit_learn_does(kernel, theirs, first_row):
    data = sample("iris").take(slice(first_row, None))
    model, inputs = SVM(kernel=kernel).fit(data, quiet()), standardised(data)
    peer = SVC(kernel=theirs, gamma=1 / 4, degree=2, coef0=1, tol=1e-6, decision_function_shape="ovo")
    expected = peer.fit(inputs, data.target).decision_function(inputs).reshape(len(data), -1)
    assert model.machine.outputs(model.scaled(data)) == pytest.approx(-expected if first_row else expected, abs=1e-3)
    assert np.array_equal(model.predict(data, quiet()).decisions, peer.predict(inputs))
    supports = set(np.flatnonzero(model.placed(data, quiet())[1]))
    assert supports >= set(peer.support_) and len(supports) <= len(peer.support_) + 2


def test_a_number_is_predicted_as_scikit_learn_does():
    data = sample("iris").without([4]).with_target(3)
    inputs, target = standardised(data), data.target
    peer = SVR(gamma=1 / 3, tol=1e-6).fit(inputs, (target - target.mean()) / target.std())
    found = SVM(kernel="rbf").fit(data, quiet()).predict(data, quiet()).decisions
    assert found == pytest.approx(target.mean() + target.std() * peer.predict(inputs), abs=1e-3)


def test_it_gives_the_accuracy_of_wekas_smo_on_iris():
    assert evaluate(SVM(scaling="range"), sample("iris"), quiet(), cv=10).measures.accuracy == pytest.approx(0.96)


def test_coupling_recovers_probabilities_from_their_pairwise_odds():
    outputs = np.log([[0.6 / 0.3, 0.6 / 0.1, 0.3 / 0.1]]) / 2
    assert coupled(leads_of(outputs, 3), 2)[0] == pytest.approx([0.6, 0.3, 0.1])


def test_a_memorising_machine_claims_nothing_on_noise():
    random = np.random.default_rng(0)
    data = table(**{f"x{i}": random.normal(size=150) for i in range(8)}, y=random.choice(["a", "b"], 150).tolist())
    found = SVM(kernel="rbf", cost=100, gamma=0.3).fit(data, quiet()).predict(data, quiet())
    assert not found.wrong().any() and found.scores.max() < 0.75


@pytest.mark.parametrize("task", ["class", "number"])
def test_many_rows_go_to_liblinear_which_agrees_with_the_exact_machine(task, monkeypatch):
    data = mixed(task, rows=300)
    exact = SVM().fit(data, quiet()).predict(data, quiet()).decisions
    monkeypatch.setattr(svm_learner, "MOST_ROWS_EXACT", 100)
    model = SVM().fit(data, quiet(jobs=1))
    quick = model.predict(data, quiet())
    assert "liblinear" in model.describe()
    assert (
        np.mean(quick.decisions == exact) > 0.9 if task == "class" else np.corrcoef(quick.decisions, exact)[0, 1] > 0.99
    )
    assert np.array_equal(SVM().fit(data, quiet(jobs=3)).predict(data, quiet()).scores, quick.scores)


def test_hours_of_work_are_refused_with_the_linear_machine_on_offer():
    data = table(x=np.arange(300_000.0), y=np.arange(300_000.0) % 7.5)
    with pytest.raises(KauriError, match=r'hours to cross-validate.*give SVM the option kernel="linear"') as caught:
        SVM(kernel="rbf").fit(data, quiet())
    (remedy,) = caught.value.remedies
    assert as_flag(remedy).endswith('kernel="linear".')
    nested = Bagging(base=SVM(kernel="rbf", cost=2))
    assert nested.with_option(remedy.learner, remedy.option, remedy.value) == Bagging(base=SVM(cost=2))


def test_a_stop_does_not_wait_for_the_library_and_nor_does_the_exit(monkeypatch):
    run, released, threads = Run(), threading.Event(), []

    def stuck(*_):
        threads.append(threading.current_thread())
        run.cancel()
        released.wait(30)

    monkeypatch.setattr(SVC, "fit", stuck)
    with pytest.raises(Cancelled):
        SVM().fit(mixed(), run)
    assert threads[0].is_alive() and threads[0].daemon
    released.set()


def test_the_boundary_has_the_margins_and_rings_the_support_vectors():
    data, learner = table(x=[1.0, 2, 2, 6, 6, 9], z=[1.0, 0, 2, 0, 2, 1], y=list("aaabbb")), SVM(cost=1000)
    chart = next(Boundary.of(learner, Plane.of(data, 0, 1, learner, quiet()), quiet()).charts(quiet()))
    margins = [series.x[~np.isnan(series.x)] for series in chart.series if series.name == "margin"]
    assert margins[0] == pytest.approx(2, abs=1e-3) and margins[1] == pytest.approx(6, abs=1e-3)
    (rings,) = (series for series in chart.series if series.name == "support vector")
    assert rings.row_numbers.tolist() == [2, 3, 4, 5]


def test_a_stored_kernel_machine_still_predicts_the_same_and_a_damaged_one_is_refused():
    path, new = DATA / "models" / "v1" / "svm-rbf.kauri", mixed(rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(SVM(kernel="rbf").fit(mixed(), quiet()), path)
        np.savetxt(path.with_suffix(".txt"), load_model(path).predict(new, quiet()).scores, "%.10g")
    model = load_model(path)
    assert model.predict(new, quiet()).scores == pytest.approx(np.loadtxt(path.with_suffix(".txt")), abs=1e-8)
    with pytest.raises(KauriError):
        replace(model, machine=replace(model.machine, counts=model.machine.counts + 1)).check()
