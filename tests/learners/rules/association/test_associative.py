import numpy as np
import pytest

from algorithms import C45, CAREN, CBA, CMAR, RBA, AprioriC, PostBagging, evaluate
from algorithms.core import Attribute, Dataset, KauriError, OptionError, shares, stats
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import explanation_exhibits
from workbench.views.rules.table import model_table


def listing(model):
    return [
        f"{text} → {model.schema.classes[c]}"
        for text, c in zip(model.rules.sentences(model.schema), model.rules.classes, strict=True)
    ]


def test_cba_on_tennis():
    model = CBA().fit(sample("tennis"))
    assert listing(model) == [
        "outlook = overcast → yes",
        "humidity = normal and wind = false → yes",
        "outlook = sunny and humidity = high → no",
        "outlook = rain and wind = false → yes",
        "outlook = rain and wind = true → no",
    ]
    assert "OTHERWISE play = yes" in model.describe()
    assert [left for _, left in model.stages][-2:] == [6, 5]


def test_numbers_are_binned_inside_the_learner():
    model = CBA().fit(sample("iris"))
    assert "petallength: 2.45, 4.75" in model.describe() and listing(model)[0] == "petallength <= 2.45 → Iris-setosa"


def test_coverage_agrees_with_a_plain_version():
    data = sample("vote")
    every = CMAR(coverage=10**6).fit(data).rules
    times, expected = np.zeros(len(data)), []
    for rule, rows in enumerate(every.matches(data, quiet())):
        rows = rows & (times <= 3)
        if (data.target[rows] == every.classes[rule]).any():
            expected.append(every.antecedent(rule))
            times[rows] += 1
    kept = CMAR().fit(data).rules
    assert [kept.antecedent(rule) for rule in range(len(kept))] == expected and len(kept) < len(every)


def test_cmar_votes_by_weighted_chi_square():
    data = sample("vote")
    model, totals = CMAR().fit(data), data.class_counts()
    sums = np.zeros((len(data), 2))
    for rows, label in zip(model.rules.matches(data, quiet()), model.rules.classes, strict=True):
        cover, own = rows.sum(), totals[label]
        joints = (data.target[rows] == label).sum(), min(cover, own)
        seen, most = stats.chi_square(
            np.array([[[n, cover - n], [own - n, len(data) - own - cover + n]] for n in joints])
        )
        sums[rows, label] += seen**2 / most
    met = sums.any(axis=1)
    assert model.predict(data).scores[met] == pytest.approx(shares(sums[met]))


def test_apriori_c_takes_the_best_rule_on_the_rows_that_remain():
    model = AprioriC(rules_per_class=2, min_confidence=0.6).fit(sample("tennis"))
    assert listing(model) == [
        "outlook = overcast → yes",
        "outlook = rain and wind = true → no",
        "temp = hot and wind = true → no",
        "humidity = normal → yes",  # 4 of 5 once the overcast days are gone
    ]
    two_items = AprioriC(max_items=2).fit(sample("tennis"))  # χ² 3.11 and 2.8
    assert listing(two_items) == ["outlook = overcast → yes", "humidity = high → no"]


@pytest.mark.parametrize("metric", ["confidence", "lift", "conviction", "chi2", "laplace"])
def test_carens_strategies_and_metrics(metric):
    data = mixed(rows=200, nulls=0)
    model = CAREN(metric=metric).fit(data)
    matches, labels = model.rules.matches(data, quiet()), model.rules.classes
    counts, totals = matches @ data.class_weights(), data.class_counts()
    hits, cover, own = counts[np.arange(len(labels)), labels], counts.sum(axis=1), totals[labels]
    laplace, square = (hits + 1) / (cover + 3), [[hits, cover - hits], [own - hits, 200 - own - cover + hits]]
    worth = {
        "confidence": hits / cover,
        "lift": hits / cover / (own / 200),
        "conviction": (1 - own / 200) / (1 - laplace),
        "chi2": stats.chi_square(np.moveaxis(square, 2, 0)),
        "laplace": laplace,
    }[metric]
    assert matches.any(axis=0).all() and (np.diff(worth) < 1e-9).all()
    assert np.array_equal(model.predict(data).decisions, labels[matches.argmax(axis=0)])
    for options, amounts in [
        ({"strategy": "voting"}, np.eye(3)[labels] * worth[:, None]),
        ({"strategy": "voting", "weighted": False}, np.eye(3)[labels]),
        ({"strategy": "class_distribution"}, shares(counts)),
    ]:
        assert CAREN(metric=metric, **options).fit(data).predict(data).scores == pytest.approx(
            shares(matches.T @ amounts)
        )


def test_caren_fills_nulls_and_cba_does_not():
    data = table(x=["u", "u", "u", "v", "v", None], y=list("aaabba"))
    assert CAREN().fit(data).rules.cover.tolist() == [4, 2]
    assert model_table(CAREN().fit(data)).pick(0)(data).tolist() == [True, True, True, False, False, True]
    assert CBA().fit(data).rules.cover.max() < 4


def test_an_explanation_lists_the_rules_that_fired_and_their_votes():
    data = sample("vote")
    model = CAREN(strategy="voting").fit(data)
    explanation, fired = model.explain(data, 5), np.flatnonzero(model.rules.matches(data, quiet())[:, 5])
    assert explanation.terms[0].label.startswith(f"Rule {fired[0] + 1}: ")
    assert explanation.terms[-1].label == f"{len(fired) - 12:,} more rules"
    columns = {column.title: column.values for column in explanation_exhibits(model, explanation, quiet())[1].columns}
    assert columns["Rule"].tolist() == (fired + 1).tolist()
    assert columns["Vote"].sum() == pytest.approx(explanation.total().sum())


def test_rba_votes_by_inverse_variance():
    data = table(x=list("uuuuvvvv"), z=list("pqpqpqpq"), y=[1, 2, 1.5, 4, 10, 20, 12, 21])
    model = RBA(max_length=1).fit(data)
    assert list(model.rules.sentences(data.schema)) == ["x = u", "x = v", "z = p"]
    groups = [data.target[:4], data.target[::2]]
    expected = np.average([group.mean() for group in groups], weights=[1 / group.var() for group in groups])
    assert model.predict(data).decisions[:2] == pytest.approx([expected, groups[0].mean()])


def test_rbas_covering_agrees_with_a_plain_version():
    data = mixed("number", rows=150)
    every, remaining, expected = RBA().fit(data).rules, np.ones(len(data), bool), []
    for rule, rows in enumerate(every.matches(data, quiet())):
        values = data.target[rows & remaining]
        if (
            len(values)
            and np.square(values - every.outcomes[rule]).sum()
            < np.square(values - data.target[remaining].mean()).sum() - 1e-9
        ):
            expected.append(every.antecedent(rule))
            remaining &= ~rows
    model = RBA(strategy="best_rule").fit(data)
    assert [model.rules.antecedent(rule) for rule in range(len(model.rules))] == expected
    assert (np.diff(model.rules.deviations) >= 0).all() and model.rules.cover.min() >= 2
    assert model.default[0] == pytest.approx(data.target[remaining if remaining.any() else ~remaining].mean())


@pytest.mark.parametrize("vote", ["uniform", "metric"])
def test_post_bagging_counts_the_votes_of_samples_of_the_rules(vote):
    data = sample("labor")
    whole, model = CAREN().fit(data), PostBagging(vote=vote).fit(data)
    sums = np.zeros((len(data), 2))
    for member in model.members:
        assert set(listing(member)) <= set(listing(whole)) and len(member.rules) <= round(len(whole.rules) / 10)
        matches = member.rules.matches(whole.prepared(data), quiet())
        first, met = matches.argmax(axis=0), matches.any(axis=0)
        worth = (member.rules.hits / member.rules.cover)[first] if vote == "metric" else 1
        sums[np.arange(len(data)), member.rules.classes[first]] += worth * met
        assert np.array_equal(member.predict(data).decisions < 0, ~met)
    assert len({tuple(listing(member)) for member in model.members}) == 10
    assert model.predict(data).scores == pytest.approx(shares(sums))


def test_post_bagging_may_say_that_it_does_not_know():
    data, options = sample("tennis"), {"members": 1, "fraction": 0.01}
    model = PostBagging(abstain=True, **options).fit(data)
    unmet = ~model.members[0].rules.covers(0, data)
    assert [label is None for label in model.predict(data).predicted] == unmet.tolist()
    assert "don't know" in model.explain(data, int(unmet.argmax())).headline
    assert evaluate(PostBagging(abstain=True, **options), data, training=True).measures.unanswered == pytest.approx(
        unmet.mean()
    )
    assert set(PostBagging(**options).fit(data).predict(data).decisions[unmet]) == {0}


def test_post_bagging_needs_association_rules():
    with pytest.raises(OptionError, match="base must be CAREN"):
        PostBagging(base=C45())


def test_rba_refuses_too_many_conditions_unless_it_does_not_combine_them(monkeypatch):
    monkeypatch.setattr("algorithms.learners.rules.association.rba.MOST_CONDITIONS", 15)
    rising = np.arange(40.0)
    numbers = Dataset.of([(Attribute("a"), rising), (Attribute("b"), -rising), (Attribute("y"), rising)])
    with pytest.raises(KauriError, match=r"on 2 inputs.*SelectBest"):
        RBA().fit(numbers)
    assert len(RBA(max_length=1).fit(numbers).rules) == 20
    flags = Dataset.of([(Attribute("a"), rising // 20), (Attribute("b"), rising % 2), (Attribute("y"), rising)])
    assert len(RBA().fit(flags).rules) >= 2
