from dataclasses import replace


def select(user, node):
    canvas = user.tab.editor.canvas
    user.click(canvas, at=canvas.to_screen(canvas.slot(canvas.scene.layout.place_of(node))).center().toPoint())


def test_a_tree_is_grown_pruned_finished_and_tested_by_clicks(user):
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.choose("HandTree")
    editor, chooser = user.tab.editor, user.tab.chooser
    assert user.column("Competing splits", "Gain")[:2] == ["0.918", "0.918"]
    assert not editor.undo_button.isEnabled()

    user.click_item(user.exhibit("Competing splits").view, 1)
    user.click("Split")
    assert chooser.value.splits == ("petalwidth <= 0.8",)
    user.type(editor.pane.line, "petalwidth <= 0.5")
    assert user.sees("down one branch") and not editor.pane.split_button.isEnabled()
    user.type(editor.pane.line, "petalwidth <= 1.75")
    user.press("Return")
    grown = ("petalwidth <= 0.8", "petalwidth > 0.8: petalwidth <= 1.75")
    assert chooser.value.splits == grown
    assert "96.0%" in editor.progress.text()

    user.menu("C45", start=editor.finish_button.menu())
    assert chooser.value.splits[-1] == "petalwidth > 0.8 and petalwidth <= 1.75: C45()"
    assert editor.built.model.tree.leaves == 5
    select(user, 0)
    user.click("Prune")
    assert chooser.value.splits == ()
    user.click("Undo")
    user.press("Ctrl+Z")
    assert chooser.value.splits == grown

    user.click("Start")
    assert not editor.isVisible() and user.sees("test rows were visible")
    assert user.context.result.model.tree.leaves == 3

    user.context.set_experiment(replace(user.context.experiment, split=70.0, level=0.01))
    with user.naming("saved"):
        user.menu("File", "Save workspace")
    user.wait()
    user.restart()
    user.open(next(user.folder.glob("saved.*")))
    user.go("Classify/Regress")
    assert user.tab.chooser.value.splits == grown and user.sees("test rows were visible")
    assert (user.context.experiment.split, user.context.experiment.level) == (70, 0.01)

    user.open("sample:labor")
    user.go("Classify/Regress")
    user.click("Grow by hand")
    assert user.sees("no attribute")
    user.click("Start a new tree")
    assert user.tab.editor.built.model.tree.weight.tolist() == [57]
