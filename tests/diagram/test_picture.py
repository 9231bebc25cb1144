from tests.diagram.shapes import c45, deep
from tests.support import quiet
from workbench.views.trees.picture import TreePicture


def picture(name):
    return TreePicture("", c45(name))


def test_the_command_line_prints_an_outline(kauri):
    status, output, _ = kauri("evaluate", "sample:tennis", "--learner", "C45()", "--view", "Tree")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0 and len(lines) == 2 + 8
    assert lines[2] == "0 All rows 14 9 / 5"
    assert "2 | outlook = overcast yes 4 4 / 0" in lines


def test_a_leaf_gives_its_rows_and_the_share_that_it_gets_right():
    credit = picture("credit-g")
    assert [credit.heading(0), credit.figures(0)] == ["checking_status", "1,000 rows"]
    assert [credit.edge(4), credit.heading(4), credit.figures(4)] == ["no checking", "good", "394 · 88%"]
    assert credit.details(4) == ["39.4% of all rows", "good: 348 (88%)", "bad: 46 (12%)"]


def test_find_takes_attributes_labels_answers_and_whole_conditions():
    tennis = picture("tennis")

    def found(text):
        return [tennis.branch(node) for node in tennis.find(text, quiet())]

    assert found("HUMID") == ["outlook = sunny"]
    assert found("overcast") == found("outlook  = over") == ["outlook = overcast"]
    assert len(found("yes")) == 3
    assert found(" ") == found("snow") == []


def test_the_outline_of_a_deep_tree_stays_narrow():
    lines = TreePicture("", deep(1000)).text().splitlines()
    assert len(lines) == 2002 and max(map(len, lines)) < 200
