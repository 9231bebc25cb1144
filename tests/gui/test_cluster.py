"""The Cluster tab."""

import shlex

from PySide6.QtWidgets import QApplication

from tests.support import sample


def test_a_clustering_is_named_selected_repeated_and_kept_in_a_workspace(user, kauri):
    user.open("sample:iris")
    user.go("Cluster")
    user.tab.compared.setCurrentText("class")
    user.type(user.tab.chooser.edit, 'Hierarchical(k=3, linkage="average")')
    user.click("Start")

    def name(dialog):
        dialog.lines[1].setText("small")
        dialog.accept()

    with user.answering(name):
        user.click("Name the clusters")
    user.click("Classes")
    assert user.column("Classes to clusters", "Cluster") == ["cluster 1", "small", "cluster 3"]
    assert user.column("Classes to clusters", "Iris-setosa") == ["0", "50", "0"]
    user.click("Tree")
    user.click_item(user.exhibit("At this cut").view, 1)
    assert user.context.selection.row_numbers.tolist() == list(range(1, 51))
    user.menu("Edit", "Copy as command")
    assert user.context.result.model.describe() in kauri(*shlex.split(QApplication.clipboard().text())[1:])[1]
    with user.naming("work.kauriws"):
        user.menu("File", "Save workspace")
    user.wait()
    user.restart()
    user.open(user.folder / "work.kauriws")
    user.go("Classify/Regress")  # the list of results is shared
    user.click("Rows")
    assert user.column("Rows", "cluster")[:50] == ["small"] * 50


def test_a_loaded_clustering_assigns_the_rows_of_a_file(user, kauri, tmp_path):
    kauri(
        "cluster",
        "sample:iris",
        "--method",
        "KMeans(k=2, starts=2)",
        "--target",
        "class",
        "--output",
        tmp_path / "m.kauri",
    )
    sample("iris").to_frame().iloc[[0, 149], [3, 2, 1, 0]].to_csv(tmp_path / "new.csv", index=False)
    user.open(tmp_path / "m.kauri")
    with user.naming("new.csv"):
        user.click("Score a file")
    user.wait()
    assert user.column("Predictions", "Predicted") == ["cluster 2", "cluster 1"]
    user.click_item(user.exhibit("Predictions").view, 0)


def test_too_many_clusters_are_mended_by_a_click(user):
    user.open("sample:tennis")
    user.go("Cluster")
    user.type(user.tab.chooser.edit, "KMeans(k=20, starts=1)")
    user.click("Start")
    user.click("Find 14 clusters")
    assert user.context.result.score() == "14 clusters"


def test_the_tab_opens_on_its_prompt_and_gives_the_other_result_back(user):
    user.open("sample:tennis")
    user.go("Classify/Regress")
    user.click("Start")
    tree = user.context.result
    for tab, prompt in (("Cluster", "groups of similar rows"), ("Associate", "items that occur together")):
        user.go(tab)
        assert user.sees(prompt)
    user.go("Classify/Regress")
    assert user.context.chosen == (tree,)
