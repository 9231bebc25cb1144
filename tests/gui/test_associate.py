"""The tab Associate, by clicks."""

from tests.unsupervised.test_associations import order_lines
from workbench.gui.widgets.basic import Combo


def pick(user, name, text):
    (box,) = (each for each in user.tab.findChildren(Combo) if each.isVisible() and each.accessibleName() == name)
    assert box.findText(text) >= 0
    box.setCurrentIndex(box.findText(text))
    user.wait()


def test_a_basket_job_from_order_lines(user):
    order_lines().to_csv(user.folder / "orders.csv", index=False)
    user.open(user.folder / "orders.csv")
    user.go("Associate")
    user.type(user.tab.chooser.edit, "Apriori(min_support=0.6, min_confidence=0.7)")
    pick(user, "Basket", "order")
    pick(user, "Item", "product")
    user.click("Start")
    assert user.sees("8 rules in 5 baskets")
    pick(user, "If has", "nappies")
    assert sorted(user.column("Rules", "Then")) == ["beer", "bread", "milk"]
    user.click("Hide rules that add nothing")
    assert (user.column("Rules", "Then"), user.column("Rules", "Conviction")) == (["beer"], ["1.6"])
    user.click_item(user.exhibit("Rules").view, 0)
    assert user.context.selection.row_numbers.tolist() == [4, 5, 8, 9, 13, 14]
    user.click("Plot")
    assert user.exhibit("Support, confidence and lift").exhibit.series[0].shades.tolist() == [0.9375, 1.25, 1.25]
    user.click("Frequent sets")
    pick(user, "Size", "2")
    assert user.column("Frequent sets", "Baskets") == ["3"] * 4


def test_other_data_drops_the_basket_and_a_rule_selects_its_rows(user):
    user.open("sample:vote")
    user.go("Associate")
    pick(user, "Basket", "crime")
    user.open("sample:tennis")
    user.go("Associate")
    user.click("Start")
    user.click_item(user.exhibit("Rules").view, 0)
    assert len(user.context.selection.row_numbers) == int(user.column("Rules", "Count")[0]) == 4
