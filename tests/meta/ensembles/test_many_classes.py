"""With many classes, the trees of an ensemble keep their counts without the zeros."""

import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from algorithms import C45, AdaBoostM1, Bagging, Filtered, Impute, KauriError, RandomForest
from algorithms.inspection.dependence import dependence_on
from algorithms.inspection.reasons.rows import Reasoner, reasons
from algorithms.learners.trees.structure.model import TreeModel
from kauri_io import load_model, save_model
from tests.support import many_classes, quiet
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import offered_views

DEEP = C45(pruning="none", min_leaf=1)


def with_whole_tables(learner, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(TreeModel, "compact", lambda model: model)
        return learner.fit(many_classes(), quiet())


@pytest.mark.parametrize(
    "learner",
    [
        RandomForest(members=2),
        Bagging(base=DEEP, members=2),
        Bagging(base=Filtered(filters=[Impute()], base=replace(DEEP, laplace=True)), members=2, combine="distribution"),
        AdaBoostM1(base=DEEP, rounds=2),
    ],
    ids=["forest", "bagging", "filtered", "boosting"],
)
def test_a_saved_ensemble_gives_the_same_results_as_with_whole_tables(learner, monkeypatch, tmp_path):
    save_model(learner.fit(many_classes(), quiet()), tmp_path / "m.kauri")
    model, whole = load_model(tmp_path / "m.kauri"), with_whole_tables(learner, monkeypatch)
    assert model.members[0].inner.tree.is_sparse and not whole.members[0].inner.tree.is_sparse
    new = many_classes(rows=40, seed=1)
    assert np.array_equal(model.predict(new, quiet()).scores, whole.predict(new, quiet()).scores)
    found, expected = (reasons(each, new.take(slice(2)), quiet()) for each in (model, whole))
    assert np.array_equal(found.amounts, expected.amounts) and "trees" in found.methods
    assert model.members[0].describe() == whole.members[0].describe()


def test_a_member_has_the_same_views_as_with_a_whole_table(monkeypatch):
    def tables(member):
        viewer = Viewer(quiet(), many_classes)
        shown = [exhibit.table() for view in offered_views(member) for exhibit in view.build(viewer)]
        return [column.cell(0) for table in shown for column in table.columns if len(column.values)]

    forest = RandomForest(members=1)
    found = tables(forest.fit(many_classes(), quiet()).members[0])
    assert found and found == tables(with_whole_tables(forest, monkeypatch).members[0])


def test_a_forest_in_use_holds_far_less_than_a_table_for_each_tree():
    data = many_classes()

    def used(members):
        model = RandomForest(members=members).fit(data, quiet())
        model.predict(data, quiet())
        reasoner = Reasoner(model, data.take(slice(5)), quiet())
        reasoner.reasons(data.take(slice(1)), quiet())
        return reasoner

    used(1)  # loads the kernels
    tracemalloc.start()
    try:
        reasoner = used(5)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < sum(len(member.tree) for member in reasoner.model.members) * 120 * 8 / 2


def test_dependence_never_holds_the_scores_of_all_its_rows_at_once():
    data, grid = many_classes(), np.linspace(-2, 2, 200)
    model = C45().fit(data, quiet())
    model.predict(data, quiet())  # loads the kernels
    tracemalloc.start()
    try:
        dependence_on(model, data, 0, grid, 0, quiet())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(grid) * len(data) * 120 * 8 / 2


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("classes", lambda classes: classes + 1),
        ("starts", lambda starts: starts[1:] - starts[1]),
        ("starts", lambda starts: np.r_[0, starts[-2:0:-1], starts[-1]]),
        ("codes", lambda codes: codes + 120),
        ("codes", lambda codes: codes - 120),
        ("amounts", lambda amounts: amounts[1:]),
        ("amounts", lambda amounts: amounts * np.inf),
    ],
)
def test_damaged_counts_are_refused(name, damage, tmp_path):
    (member,) = RandomForest(members=1).fit(many_classes(), quiet()).members
    counts = replace(member.tree.counts, **{name: damage(getattr(member.tree.counts, name))})
    save_model(replace(member, tree=replace(member.tree, counts=counts)), tmp_path / "m.kauri")
    with pytest.raises(KauriError, match="count"):
        load_model(tmp_path / "m.kauri")
