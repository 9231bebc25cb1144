"""Churn and Prices: from a raw file to a decision, within the budgets of clicks."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox

from algorithms import MLP, LinearRegression, Logistic, ZeroR
from algorithms.evaluation.protocols import Protocol
from algorithms.meta.auto import learner as auto
from tests.gui.test_explaining import retype
from tests.gui.test_report import words
from workbench.state import results


def begin(user, monkeypatch, file, *portfolio):
    monkeypatch.setattr(auto, "portfolio", lambda *_: [ZeroR(), *portfolio])
    monkeypatch.setattr(results, "rehearse", lambda *_: None)
    user.context.set_testing(results.Testing(Protocol("cv", 2)))
    user.open(user.folder / file)
    user.clicks = 0


def choose_target(user, name):
    box = next(each for each in user.window.findChildren(QComboBox) if each.accessibleName() == "Target")
    user.click(box)
    box.hidePopup()
    box.setCurrentText(name)
    box.activated.emit(box.currentIndex())
    user.clicks += 1
    user.wait()


def customers(rows, seed):
    random = np.random.default_rng(seed)
    is_monthly, tenure = random.random(rows) < 0.4, random.integers(1, 72, rows)
    leaves = 4 * is_monthly - tenure / 20 + random.logistic(size=rows) > 1.5
    return pd.DataFrame(
        {
            "customerID": [f"C{seed}-{row}" for row in range(rows)],
            "churn": np.where(leaves, "Yes", "No"),
            "contract": np.where(is_monthly, "monthly", "yearly"),
            "tenure": tenure,
            "charges": random.uniform(20, 120, rows).round(2),
        }
    )


def test_churn(user, monkeypatch):
    customers(400, 0).to_excel(user.folder / "churn.xlsx", index=False)
    customers(300, 1).drop(columns="churn").to_excel(user.folder / "next.xlsx", index=False)
    begin(user, monkeypatch, "churn.xlsx", Logistic(), MLP(epochs=3))
    assert user.sees('"customerID" has the name of an identifier')
    choose_target(user, "churn")
    user.go("Classify/Regress")
    user.click("Find the best")

    user.click("Model")
    assert user.column("Drivers", "Attribute") == ["contract", "tenure", "charges"]
    assert user.column("Drivers", "Verdict")[:2] == ["matters", "matters"]
    user.click("Dependence")
    curve = user.exhibit("How the prediction changes with contract").exhibit.table()
    assert np.ptp(curve.columns[1].values) > 0.3

    user.click("Decide")
    user.click("Best rows")
    user.type(user.window.focusWidget(), "200")
    user.press("Return")
    with user.naming("next.xlsx"):
        user.click("Score a file")
    with user.naming("calls"):
        user.click("Save the list")
    with user.naming("report.html"):
        user.menu("File", "Report")
    assert user.clicks <= 20

    header, *rows = openpyxl.load_workbook(user.folder / "calls.xlsx").active.values
    calls = pd.DataFrame(rows, columns=header)
    assert list(calls["chosen"]) == ["yes"] * 200 + ["no"] * 100 and calls["p(Yes)"].is_monotonic_decreasing
    assert calls["reason 1"][0] == "contract = monthly" and calls["customerID"].is_unique
    report = words(user.folder / "report.html")
    assert "not been tested" not in report and "Choosing the best 200 rows" in report
    assert "The model relies on" in report and "It scored 300 rows" in report
    assert f"expects about {calls['p(Yes)'][:200].sum():.0f} of them" in report


def test_prices(user, monkeypatch):
    random = np.random.default_rng(0)
    built, sold, area = (random.integers(low, high, 200) for low, high in ((1900, 2000), (2005, 2010), (60, 250)))
    price = 150_000 + 1000 * area - 800 * (sold - built) + random.normal(0, 5000, 200).round()
    houses = pd.DataFrame({"built": built, "sold": sold, "area": area, "price": price})
    houses.to_csv(user.folder / "houses.csv", index=False)
    begin(user, monkeypatch, "houses.csv", LinearRegression())
    user.click("Formula")
    user.type(user.tab.formula.name, "age")
    user.type(user.tab.formula.expression, "sold - built")
    user.click("Apply")
    user.go("Classify/Regress")
    user.click("Find the best")
    user.click("Add ranges")
    assert user.sees("inside the 90% range")

    user.click("Predictions")
    user.click_item(user.exhibit("Predictions").view, 0)
    before = user.exhibit("Reasons").exhibit
    assert before.base == pytest.approx(price.mean(), rel=0.03)
    assert before.base + sum(before.amounts) == pytest.approx(user.context.result.predictions.decisions[0])
    assert user.sees(f"to {user.column('Predictions', 'High')[0]})")
    retype(user, user.tab.pane.pages.page.case.form, "area", str(area[0] + 10))
    assert user.exhibit("Reasons").exhibit.prediction - before.prediction == pytest.approx(10_000, rel=0.05)
    assert user.sees("The range of this prediction goes from") and user.clicks <= 12
