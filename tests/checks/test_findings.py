import numpy as np
import pandas
import pytest

from algorithms import KNN, Identify, NaiveBayes, ZeroR, evaluate
from algorithms.checks.check import check_data
from algorithms.core.frames import as_training_data
from kauri_io import read
from tests.support import DATA, quiet

SAMPLES = sorted((DATA.parents[1] / "resources" / "samples").glob("*.arff"))


def found(data):
    findings = check_data(as_training_data(data, quiet()), quiet())
    return [(each.kind, each.column) for each in findings if each.kind != "aside"]


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    return pandas.DataFrame(random.normal(size=(rows, 3)).round(3), columns=list("abc"))


def coins(rows, seed=1):
    return np.random.default_rng(seed).choice(["no", "yes"], rows)


def wandering(rows, seed):
    return np.random.default_rng(seed).normal(size=rows).cumsum()


def months(rows):
    return pandas.date_range("2000-01-01", periods=rows, freq="MS")


def rats(name, labels=None):
    """Each has a weight and a length of its own, and is weighed 11 times."""
    random = np.random.default_rng(3)
    rat, day = np.repeat(np.arange(16), 11), np.tile(np.arange(11), 16)
    length = random.normal(size=16)[rat] + random.normal(size=len(rat)) / 100
    weight = random.normal(400, 80, 16)[rat] + day + random.normal(size=len(rat))
    column = rat + 1 if labels is None else np.array(labels)[rat]
    return pandas.DataFrame({"Time": day, name: column, "length": length, "weight": weight})


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_no_sample_raises_an_alarm(file):
    assert check_data(read(file, quiet()), quiet()) == ()


@pytest.mark.parametrize("seed", range(10))
def test_noise_raises_no_alarm(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(20, 300))
    frame = noise(rows, seed).assign(day=months(rows), country=random.choice(list("ABCDEFGHIJ"), rows))
    assert found(frame.assign(y=coins(rows, seed + 50))) == []
    assert found(frame.assign(y=random.normal(size=rows))) == []


def test_copies_stay_in_one_fold():
    frame = pandas.concat([noise(100).assign(y=coins(100))] * 3)
    assert found(frame) == [("duplicates", "")]
    honest, named = evaluate(KNN(k=1), frame, quiet()), evaluate(KNN(k=1), frame, quiet(), cv=10)
    assert honest.measures.accuracy < 0.65 < 0.95 < named.measures.accuracy
    assert "300 of the 300 rows have an exact duplicate" in honest.findings[0].text


def test_copies_of_a_rare_class_are_found_and_a_few_copies_are_not():
    frame = noise(200).assign(y=["yes"] * 10 + ["no"] * 190)
    assert found(pandas.concat([frame, *[frame[:10]] * 18])) == [("duplicates", "")]
    assert found(pandas.concat([frame, frame[:10]])) == []


def test_rows_that_agree_by_chance_are_no_copies():
    random = np.random.default_rng(0)
    age = random.integers(18, 80, 1000)
    assert found(pandas.DataFrame({"age": age, "y": age + random.normal(size=1000) * 3 > 50})) == []
    assert found(pandas.DataFrame(random.integers(0, 2, (500, 6))).assign(y=coins(500))) == []


def test_a_repeated_identifier_makes_groups_and_two_namesakes_do_not():
    assert found(rats("rat_id")) == [("group", "rat_id")]
    assert found(noise(60).assign(guest_id=[f"G{row % 58}" for row in range(60)], y=coins(60))) == []


def test_a_column_that_was_only_left_out_makes_no_groups():
    frame = noise(200).assign(reason=list("abcdefgh") * 25, y=["no", "yes"] * 100)
    assert found(frame) == [("leak", "reason")]
    assert found(Identify(attribute="reason").apply(frame)) == []


def test_a_drifting_target_is_tested_by_time():
    jobless = wandering(200, 2) + np.arange(200) / 2
    frame = pandas.DataFrame({"month": months(200), "rate": wandering(200, 1), "jobless": jobless})
    honest, named = evaluate(KNN(), frame, quiet()), evaluate(KNN(), frame, quiet(), cv=10)
    assert [(each.kind, each.heeded) for each in honest.findings] == [("time", True)]
    assert honest.measures.rmse > 2 * named.measures.rmse


@pytest.mark.parametrize(
    ("name", "values", "drifts"),
    [
        ("year", np.repeat(np.arange(2000, 2020), 10), True),
        ("month", np.arange(200) + 1, True),
        ("year_built", np.arange(1800, 2000), False),
        ("birth_date", months(200), False),
        ("month", np.repeat(np.arange(1, 11), 20), False),
    ],
)
def test_only_the_time_of_the_observation_counts(name, values, drifts):
    frame = noise(200).assign(**{name: values}, y=np.arange(200) / 40 + noise(200, 5)["a"])
    assert found(frame) == ([("time", name)] if drifts else [])


def test_a_shared_trend_is_no_leak_but_a_copy_of_the_target_is():
    sales, people = (np.random.default_rng(seed).uniform(1, 2, 200).cumsum() for seed in (1, 2))
    frame = pandas.DataFrame({"date": months(200), "people": people, "gross": sales * 1.2, "sales": sales})
    assert found(frame) == [("leak", "gross"), ("time", "date")]


def test_a_price_gives_its_logarithm_away():
    frame = noise(300)
    price = np.exp(12 + frame["a"] / 2 + noise(300, 1)["a"] / 10).round()
    assert found(frame.assign(price=price, log_price=np.log(price).round(2))) == [("leak", "price")]
    assert found(frame.assign(log_price=np.log(price))) == []


@pytest.mark.parametrize("share", [0.5, 0.002])
@pytest.mark.parametrize("otherwise", [np.nan, 0])
def test_a_column_that_is_filled_in_afterwards_gives_the_class_away(share, otherwise):
    frame = noise(10_000)
    left = np.random.default_rng(1).random(10_000) < share
    assert found(frame.assign(refund=np.where(left, frame["a"] ** 2 + 1, otherwise), y=left)) == [("leak", "refund")]


def test_a_strong_input_is_no_leak():
    """As with the odor of mushrooms, which is wrong in 1.5% of the rows."""
    odor = np.arange(2000) % 8
    poisonous = (odor < 4) ^ (np.arange(2000) < 30)
    assert found(noise(2000).assign(odor=odor.astype(str), y=poisonous)) == []


@pytest.mark.parametrize(("name", "labels"), [("Rat", None), ("Tier", None), ("Tier", [f"R{n}" for n in range(16)])])
def test_a_subject_is_found_by_its_name_or_its_layout(name, labels):
    assert found(rats(name, labels)) == [("subject", name)]


def test_the_score_on_unseen_subjects_stands_beside_the_usual_one():
    (finding,) = evaluate(KNN(k=1), rats("Rat"), quiet()).findings
    assert "On unseen subjects the RMSE is" in finding.text


def test_unseen_subjects_are_judged_by_the_headline_measure():
    result = evaluate(KNN(k=1), rats("Rat"), quiet(), measure="mae")
    by_group = evaluate(KNN(k=1), rats("Rat"), quiet(), group="Rat")
    expected = f"is {by_group.measures.mae:.4g}, compared with {result.measures.mae:.4g} in this test"
    assert expected in result.findings[0].text


def test_dates_that_a_frame_holds_as_text_are_tested_by_time():
    dated = pandas.DataFrame({"date": months(100), "y": wandering(100, 0)})
    dated.loc[7, "date"] = None
    as_text = dated.assign(date=dated["date"].dt.strftime("%Y-%m-%d"))
    result, expected = evaluate(KNN(), as_text, quiet()), evaluate(KNN(), dated, quiet())
    assert result.protocol.time == "date" and result.score() == expected.score()
    assert np.array_equal(result.model.predict(as_text).predicted, expected.model.predict(dated).predicted)


def test_describe_offers_no_flag_that_it_lacks(kauri, tmp_path):
    pandas.DataFrame({"date": months(100), "y": wandering(100, 0)}).to_csv(tmp_path / "months.csv", index=False)
    warnings = kauri("describe", tmp_path / "months.csv")[2]
    assert "close in time" in warnings and "--time" not in warnings


def test_where_a_class_is_rare_unseen_subjects_are_judged_by_auc():
    """Each patient has a risk of their own, but none so high that accuracy would show it."""
    random, patient = np.random.default_rng(0), np.repeat(np.arange(40), 30)
    falls = (patient % 4 == 0) & (random.random(1200) < 0.35)
    frame = pandas.DataFrame({"patient": [f"P{n}" for n in patient], "a": random.normal(size=1200), "falls": falls})
    (finding,) = evaluate(NaiveBayes(), frame, quiet()).findings
    assert "On unseen subjects the AUC is 0." in finding.text
    assert evaluate(ZeroR(), frame, quiet()).findings == ()


def test_groups_of_another_column_help_only_if_they_keep_the_subjects_whole():
    frame = rats("animal_id")
    frame.insert(0, "cage", frame["animal_id"] // 2)
    assert evaluate(ZeroR(), frame, quiet(), cv=4, group="Time").is_flattered
    assert not evaluate(ZeroR(), frame, quiet(), cv=4, group="cage").is_flattered
    assert not evaluate(ZeroR(), frame, quiet(), cv=4, group="animal_id").is_flattered


def test_the_levels_of_an_experiment_are_no_subjects():
    nitrogen = np.repeat(np.arange(12), 8)
    assert found(noise(96).assign(nitrogen=nitrogen, y=nitrogen + noise(96, 1)["a"])) == []


@pytest.mark.parametrize(
    "columns",
    [
        {"y": [1.0] * 40},
        {"a": [np.nan] * 40, "patient": [np.nan] * 40, "year": [np.nan] * 40, "y": coins(40)},
        {"a": [1.0] * 40, "date": months(40), "y": ["same"] * 40},
        {"a": [1e308, -1e308] * 20, "subject": [1e308, -1e308] * 20, "y": np.arange(40) / 7},
    ],
)
def test_degenerate_tables_are_checked_without_a_fault(columns):
    assert evaluate(ZeroR(), pandas.DataFrame(columns), quiet()).findings == ()
