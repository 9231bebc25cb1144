import csv

from workbench.gui.exhibits.export import export_to


def train(user, data, learner):
    user.open(f"sample:{data}")
    user.go("Classify/Regress")
    user.type(user.tab.chooser.edit, learner)
    for button in ("Training set", "Start", "Model"):
        user.click(button)


def test_a_rule_selects_its_rows_and_the_table_exports(user, tmp_path):
    train(user, "tennis", "CBA")
    rules = user.exhibit("Rules")
    user.click_item(rules.view, 2, 1)
    assert user.sees("3 rows selected")
    for name in ("rules.csv", "rules.txt"):
        export_to(rules, str(tmp_path / name))
        user.wait()
    rows = list(csv.DictReader((tmp_path / "rules.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["If"], row["Then"]) for row in rows[2::3]] == [
        ("outlook = sunny and humidity = high", "no"),
        ("otherwise", "yes"),
    ]
    assert "outlook = sunny and humidity = high" in (tmp_path / "rules.txt").read_text(encoding="utf-8")
    user.click("Predictions")
    assert user.column("Predictions", "Row") == ["1", "2", "8"]


def test_long_rules_wrap_and_short_ones_do_not(user):
    heights = []
    for data in ("tennis", "credit-g"):
        train(user, data, "CBA")
        heights.append(user.exhibit("Rules").view.rowHeight(0) // user.window.fontMetrics().height())
    assert heights[0] == 1 < heights[1]
