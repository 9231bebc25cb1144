import numpy as np
import pytest

from algorithms import (
    CART,
    KNN,
    Balance,
    CostSensitive,
    Filtered,
    Indicators,
    MergeRare,
    NaiveBayes,
    Normalize,
    NumericToNominal,
    Remove,
    Resample,
    SelectBest,
    Standardize,
    evaluate,
)
from kauri_io.reading import ReadOptions
from tests.support import cells, quiet, sample, table
from workbench.state.document import Document
from workbench.views.catalog import inner_viewer
from workbench.views.results.viewing import viewer_of

DATA = table(n=[2, 4, 10, None], c=["u", "v", "w", None], two=["p", "q", "q", "p"], y=list("aaab"))


def test_scales_come_from_the_training_rows():
    assert cells(Normalize().apply(DATA), "n") == [0, 0.25, 1, None]
    assert (
        cells(
            Normalize().fit(DATA, quiet()).apply(DATA.with_fields({0: (DATA.schema[0], np.full(4, 18))}), quiet()), "n"
        )[0]
        == 2
    )
    known = np.array([2, 4, 10])
    assert cells(Standardize().apply(DATA), "n")[:3] == pytest.approx((known - known.mean()) / known.std(ddof=1))


def test_numbers_become_labels_and_an_unseen_one_is_missing():
    fitted = NumericToNominal().fit(DATA.take(slice(2)), quiet())
    assert cells(fitted.apply(DATA, quiet()), "n") == ["2", "4", None, None]


def test_labels_become_indicators():
    result = Indicators().apply(DATA)
    assert result.schema.names == ("n", "c=u", "c=v", "c=w", "two=q", "y")
    assert cells(result, "c=v") == [0, 1, 0, None] and result.schema.target.name == "y"


def test_rare_labels_merge_under_a_name_of_their_own():
    data = table(c=["other", "other", "x", "z", None], y=list("aaaab"))
    assert cells(MergeRare(min_count=2).apply(data), "c") == ["other", "other", "other_2", "other_2", None]


def test_a_removed_attribute_is_not_needed_later_and_the_last_column_can_go():
    model = Filtered(filters=[Remove(attributes=["n", "c"])], base=NaiveBayes()).fit(DATA)
    assert model.predict(table(two=["q"])).predicted == ["a"]
    assert Remove(attributes=["y"]).apply(DATA).schema.names == ("n", "c", "two")


def test_the_best_attributes_stay():
    assert SelectBest(k=2).apply(sample("iris"), quiet()).schema.names == ("petallength", "petalwidth", "class")


@pytest.mark.parametrize(("method", "counts"), [("weights", [500, 500]), ("under", [300, 300]), ("over", [700, 700])])
def test_balancing_touches_training_rows_only(method, counts):
    data, step = sample("credit-g"), Balance(method=method)
    assert step.apply(data, quiet()).class_counts() == pytest.approx(counts)
    tested = evaluate(Filtered(filters=[step], base=NaiveBayes()), data, quiet(), cv=2).predictions
    assert tested.row_numbers.tolist() == list(range(1, 1001)) and (tested.weights == 1).all()


def test_resampling_follows_the_seed():
    first, again, other = (
        Resample(percent=40, replacement=False).apply(sample("iris"), seed=s).row_numbers for s in (1, 1, 2)
    )
    assert len(set(first)) == 60 and np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_file_with_repeated_rows_comes_with_a_warning():
    for replacement in (True, False):
        Resample(percent=50, replacement=replacement).apply(sample("iris"), run := quiet())
        assert ["optimistic" in line for line in run.warnings] == [True] * replacement


@pytest.mark.parametrize(
    "step", [Resample(), Resample(percent=50, replacement=False), Balance(method="under")], ids=str
)
def test_views_get_the_sample_that_the_model_learnt_from_though_some_rows_are_unusable(step):
    data = table(weights=[0, 1, 1, 1] * 10, x=list(range(40)), y=["a", "b", "a", None, "a"] * 8)
    learner = Filtered(filters=[step], base=KNN())
    learnt, model = learner.fit_filters(data, quiet())[1], learner.fit(data, quiet())
    shown = inner_viewer(model, viewer_of(model, quiet(), data, None, {})).training()
    assert cells(shown, "x") == cells(learnt.take(learnt.usable()), "x")
    assert len(learnt) == model.stages[0].fitted.after


def test_the_window_shows_the_sample_that_a_run_trains_on():
    steps = [Resample(percent=50), Resample(percent=50)]
    document = Document.open("sample:iris", ReadOptions(), quiet()).with_filters(steps, quiet())
    trained_on = document.wrap(NaiveBayes()).fit_filters(document.data, quiet())[1]
    assert np.array_equal(document.shown.row_numbers, trained_on.row_numbers)


@pytest.mark.parametrize("learner", [Filtered(filters=[Normalize()], base=CART()), CostSensitive(base=CART())], ids=str)
def test_a_column_that_only_stands_in_for_others_may_be_absent_behind_a_wrapper_too(learner):
    iris, run = sample("iris"), quiet()
    model = learner.fit(iris, quiet())
    assert model.predict(iris.without([0]), run).predicted == model.predict(iris, quiet()).predicted
    assert "is not in the data" in run.warnings[0]
