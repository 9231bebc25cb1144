"""Words and the multinomial model, against worked figures and scikit-learn."""

import numpy as np
import pandas
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from algorithms import C45, Bagging, Filtered, KauriError, NaiveBayes, Words, evaluate, registry
from algorithms.core import Learner
from algorithms.export import to_sql
from algorithms.filters.words import words_of
from kauri_io import load_model, save_model
from tests.support import cells, quiet, reviews, table
from workbench.views.catalog import offered_views
from workbench.views.results.viewing import evaluation_viewer

BAYES = NaiveBayes(numeric="counts")
LEARNER = Filtered(filters=[Words()], base=BAYES)


def test_words_are_runs_of_letters_and_digits_in_any_script():
    assert words_of("Don’t STOP: café_2, हिन्दी!", True) == ["don't", "stop", "café", "2", "हिन्दी"]


def test_a_rare_class_gets_its_own_words_and_that_is_a_leak():
    data, run = table(text=["a a b b", "a b", "z"], y=list("ppq")), quiet()
    step = Words(attributes=["text"], most=2)
    assert step.apply(data.with_target(None), run).schema.names[:2] == ("text: a", "text: b") and not run.warnings
    assert step.apply(data, run).schema.names[:2] == ("text: a", "text: z") and "optimistic" in run.warnings[0]


def test_the_commonest_words_are_counted():
    data = table(text=["7 7 7 b A", "a c", "c a a", None], y=list("pqpq"))
    counted = Words(attributes=["text"], most=2, by_class=False).apply(data, quiet())
    assert counted.schema.names == ("text: a", "text: c", "y") and cells(counted, "text: a") == [1, 1, 2, 0]
    marked = Words(attributes=["text"], counts=False, lower_case=False).apply(data, quiet())
    assert cells(marked, "text: a") == [0, 1, 1, 0] and cells(marked, "text: A") == [1, 0, 0, 0]


def test_the_example_of_the_manual():
    data = table(text=["good good film", "good fun", "bad film"], y=["yes", "yes", "no"])
    model = Filtered(filters=[Words(attributes=["text"])], base=BAYES).fit(data, quiet())
    yes, no = 3 / 5 * 4 / 9 * 2 / 9, 2 / 5 * 1 / 6 * 2 / 6
    new = table(text=["A good film"], y=["yes"])
    assert model.predict(new, quiet()).scores[0, 0] == pytest.approx(yes / (yes + no))
    assert len(model.explain(new, 0, quiet()).terms) == 3


@pytest.mark.parametrize("copies", [1, 2], ids=["set aside", "nominal"])
def test_new_texts_are_scored_as_by_scikit_learn_and_none_is_stored(copies, tmp_path):
    training, new = pandas.concat([reviews()] * copies), reviews(seed=1)
    save_model(LEARNER.fit(training, quiet()), tmp_path / "m.kauri")
    model, counter = load_model(tmp_path / "m.kauri"), CountVectorizer()
    prior = (training.liked.value_counts().sort_index() + 1) / (len(training) + 2)
    peer = MultinomialNB(class_prior=prior.to_numpy()).fit(counter.fit_transform(training.review), training.liked)
    assert model.predict(new, quiet()).scores == pytest.approx(peer.predict_proba(counter.transform(new.review)))
    assert not model.schema[0].values


def test_a_word_of_the_test_rows_is_not_in_the_vocabulary():
    data = table(text=["one two", "one three", "secret"], y=list("pqp")).take(slice(2))
    assert Words(attributes=["text"]).fit(data, quiet()).words == (("one", "three", "two"),)


def test_a_number_beside_the_words_is_no_count():
    frame = reviews()
    with_year = frame.assign(year=np.tile([1990.0, 1990.0, 2020.0, 2020.0], 15))[["review", "year", "liked"]]
    alone, beside = (LEARNER.fit(each, quiet()).base.densities for each in (frame, with_year))
    assert np.array_equal(beside[0].chances, alone[0].chances) and not hasattr(beside[-1], "chances")


def test_text_that_was_set_aside_is_offered_and_works_inside_an_ensemble():
    run = quiet()
    C45().fit(reviews(), run)
    assert 'Filtered(filters=[Words(attributes=["review"])]' in run.warnings[0]
    assert evaluate(Bagging(base=LEARNER, members=3), reviews(), quiet(), cv=2).score("accuracy") > 0.8
    with pytest.raises(KauriError, match="cannot be written as SQL"):
        to_sql(LEARNER.fit(reviews(), quiet()))


def test_the_telling_words_come_first_and_every_view_can_be_built():
    result = evaluate(LEARNER, reviews(), quiet(), cv=3)
    views = offered_views(result.model, result)
    shown = {view.name: view.build(evaluation_viewer(result, quiet(), {"Class": "yes"}))[0] for view in views}
    assert views[0].name == "Typical words" and not result.findings
    assert set(shown["Typical words"].columns[0].values[:2]) == {"great", "lovely"}
    assert set(shown["Words"].columns[0].values[:4]) == {"great", "lovely", "awful", "dull"}
    assert shown["Drivers"].columns[0].values == ["review"] and "Dependence" not in shown


@pytest.mark.parametrize(
    ("step", "is_advised"), [("Words()", False), ('Words(attributes=["review"])', False), ("Impute()", True)]
)
def test_words_is_advised_only_if_it_is_not_among_the_steps(step, is_advised, kauri, tmp_path):
    learner = f"Filtered(filters=[{step}], base=ZeroR())"
    run = quiet()
    registry.parse(learner, Learner).fit(reviews(), run)
    assert any("Words" in warning for warning in run.warnings) == is_advised
    reviews().to_csv(tmp_path / "reviews.csv", index=False)
    assert ("Words" in kauri("evaluate", tmp_path / "reviews.csv", "--learner", learner, "--cv", 2)[2]) == is_advised
