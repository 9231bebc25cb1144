from dataclasses import replace

import numba
import numpy as np
import pytest

from algorithms import AID, C45, CART, CHAID, ID3, KauriError
from algorithms.core import Attribute, Dataset
from algorithms.learners.trees import chaid
from algorithms.learners.trees.growers import binary_kernels, chaid_kernels, multiway_kernels
from algorithms.learners.trees.pruning import pessimistic_kernels as prune_kernels
from algorithms.learners.trees.structure import predict_kernels
from algorithms.numerics.log_kernels import xlog2x
from kauri_io import load_model, save_model
from tests.learners.trees.plain import random_data, viewer
from tests.support import quiet, table
from tests.test_contract import degenerate
from workbench.views.catalog import views_of
from workbench.views.trees.working import working as node_working

FOR_CLASSES = [C45(), ID3(), CART(), CHAID()]
EVERY = [(learner, "class") for learner in FOR_CLASSES] + [(kind(), "number") for kind in (CART, CHAID, AID)]


def look_at_everything(model, data):
    shared = viewer(model, data, data)
    exhibits = [exhibit for view in views_of(model) for exhibit in view.build(shared)]
    assert all(exhibit.text(3) for exhibit in [*exhibits, *node_working(model, len(model.tree) - 1, shared)])


@pytest.mark.parametrize(("learner", "task"), EVERY, ids=str)
def test_every_view_copes_with_degenerate_data(learner, task):
    for _, data in degenerate(task):
        look_at_everything(learner.fit(data, quiet()), data)


@pytest.mark.parametrize(("learner", "task"), EVERY, ids=str)
def test_thousands_of_labels(learner, task):
    labels = 1000 if isinstance(learner, CHAID) else 5000  # which tests every pair
    codes = np.arange(8 * labels) % labels
    target = Attribute("y", "nominal", tuple("abc")) if task == "class" else Attribute("y")
    values = codes % 3 if task == "class" else codes % 3 + 0.5
    data = Dataset.of([(Attribute("code", "nominal", tuple(map(str, range(labels)))), codes), (target, values)])
    model = learner.fit(data, quiet())
    assert np.array_equal(model.predict(data, quiet()).decisions, data.target)
    assert node_working(model, 0, viewer(model, data))[0].text()


def test_chaid_leaves_out_what_has_too_many_labels(monkeypatch):
    monkeypatch.setattr(chaid, "MOST_LABELS", 3)
    run = quiet()
    assert 2 not in CHAID().fit(random_data(0, rows=300), run).uses()
    assert 'Left out: "c"' in run.warnings[0]


def test_a_tree_over_a_thousand_levels_deep(tmp_path):
    data = table(x=[*range(1200)], y=list("ab") * 600)
    model = CART(pruning="none", complexity=0, min_split=2, min_leaf=1, max_depth=5000).fit(data, quiet())
    assert model.tree.depth.max() == 1199
    save_model(model, tmp_path / "deep.kauri")
    assert not load_model(tmp_path / "deep.kauri").predict(data, quiet()).wrong().any()
    assert model.describe() and model.explain(data, 1199, quiet()).table().text()
    look_at_everything(model, data)


@pytest.mark.parametrize("pruning", ["pessimistic", "significance"])
def test_c45_prunes_a_tree_over_a_thousand_levels_deep(pruning):
    data = table(x=[*range(33_000)], y=list("a" * 30 + "b" * 30) * 550)
    model = C45(pruning=pruning).fit(data, quiet())
    assert model.tree.depth.max() > 1000
    assert model.predict(data, quiet()).wrong().mean() < 0.01


@pytest.mark.parametrize(
    "damage",
    [
        lambda s: {"node": s.node + 1000},
        lambda s: {"node": s.node[::-1]},
        lambda s: {"attribute": s.attribute * 0 + 4},
        lambda s: {"label_start": s.label_start + 10**6},
        lambda s: {"label_start": s.label_start * 0 - 1},
        lambda s: {"label_branch": s.label_branch + 2},
        lambda s: {"upper": s.upper[1:]},
    ],
)
def test_damaged_surrogates_are_refused(damage):
    model = CART(pruning="none", complexity=0).fit(random_data(0, rows=900), quiet())
    model.check()
    surrogates = replace(model.tree.surrogates, **damage(model.tree.surrogates))
    with pytest.raises(KauriError, match="inconsistent"):
        replace(model, tree=replace(model.tree, surrogates=surrogates)).check()


def test_each_kernel_is_compiled_once():
    for learner, task in EVERY:
        data = random_data(0, 3 * (task == "class"), weighted=True)
        look_at_everything(learner.fit(data, quiet()), data)
    entries = [
        binary_kernels.grow_piece, binary_kernels.score_inputs, binary_kernels.summarise, chaid_kernels.merge_some,
        chaid_kernels.tabulate, predict_kernels.exchange, predict_kernels.follow, prune_kernels.prune_piece,
        multiway_kernels.grow_piece, multiway_kernels.score_node,
    ]  # fmt: skip
    assert [len(getattr(kernel, "signatures", [None])) for kernel in entries] == [1] * len(entries)


def test_the_kernels_logarithm_is_the_librarys():
    compiled = numba.njit(lambda x: xlog2x(x))
    weights = np.append(np.geomspace(2e-6, 1e300, 500), np.linspace(0.5, 2.5, 201))
    assert [*map(compiled, weights)] == pytest.approx(weights * np.log2(weights), rel=1e-13, abs=1e-13)
    assert compiled(0.0) == compiled(-1e-17) == 0
