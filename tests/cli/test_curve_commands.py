import csv
import json
import math

import pytest

COSTLY = 'CostSensitive(base=NaiveBayes(), costs={("bad", "good"): 5})'


def test_the_cost_is_in_the_json_and_the_buffer(kauri):
    found = json.loads(kauri("evaluate", "sample:credit-g", "--learner", COSTLY, "--json")[1])
    (_, alarms), (misses, _) = found["confusion"]
    total = alarms + 5 * misses
    assert found["cost"] == {"total": total, "mean": total / 1000, "baseline": {"answer": "bad", "total": 700}}
    dear = COSTLY.replace("})", '}, positive="bad", threshold=0.9)')
    assert "costs more than the best constant prediction" in kauri("evaluate", "sample:credit-g", "--learner", dear)[1]
    assert "always predict bad: 700" in kauri("evaluate", "sample:credit-g", "--learner", COSTLY, "--view", "decide")[1]


def test_rivals_overlay_and_compare(kauri, tmp_path):
    both = ("evaluate", "sample:iris", "--learner", "NaiveBayes", "--against", "ZeroR")
    status, output, _ = kauri(
        *both, "--view", "roc", "--set", "Class=Iris-virginica", "--export", tmp_path / "roc.csv", "--json"
    )
    assert status == 0
    areas = next(each for each in json.loads(output)["exhibits"] if each["title"] == "Areas")["columns"]
    assert areas["Result"] == ["NaiveBayes", "ZeroR"] and areas["AUC"][0] > 0.98 and areas["AUC"][1] == 0.5
    rows = list(csv.DictReader((tmp_path / "roc.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["Result"], row["TP"], row["FP"]) for row in rows[-2:]] == [("ZeroR", "0", "0"), ("ZeroR", "50", "100")]
    assert "▼ worse" in kauri(*both, "--view", "comparison")[1]
    assert kauri(*both)[0] == 2


def test_the_headline_measure_is_chosen_by_name(kauri):
    record = json.loads(kauri("evaluate", "sample:iris", "--learner", "ZeroR", "--measure", "log_loss", "--json")[1])
    assert record["headline"]["measure"] == "log_loss"
    assert record["headline"]["score"] == record["log_loss"] == pytest.approx(math.log(3))
    status, _, said = kauri("evaluate", "sample:iris", "--learner", "ZeroR", "--measure", "r2")
    assert status == 2 and "not a measure for a target that is a class" in said
