import json
import multiprocessing
import os
import signal
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import C45, Discretize, DropRows, Identify, Impute, KauriError, LinearRegression, ZeroR
from algorithms.checks.finding import Finding
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.experiment import Experiment, Subject
from algorithms.experiments.running import run_experiment
from kauri_io.reading import ReadOptions
from tests.files.test_damage import rewrite
from tests.support import DATA, contents, quiet
from workbench.state import producing
from workbench.state.checkpoint import load_cells, save_cells
from workbench.state.document import Document
from workbench.state.results import NewFile, Testing
from workbench.state.workspace import SavedDocument, Workspace, load_workspace, save_workspace

FORMAT_1 = DATA / "workspaces" / "v1.kauriws"


def worked_on():
    document = Document.open("sample:labor", ReadOptions(types={"duration": "nominal"}), quiet())
    document = document.with_edits([DropRows(rows="3"), Identify(attribute="vacation")], quiet())
    numbers = producing.train(
        document.with_target("working-hours", quiet()), LinearRegression(), Testing(Protocol("split", 66)), quiet()
    )
    document = document.with_filters([Impute(), Discretize()], quiet())
    tree = producing.train(document, C45(), Testing(Protocol("cv", 3)), quiet())
    made = [numbers, replace(tree, given_name="my tree"), producing.score(tree, NewFile("sample:labor"), quiet())]
    listed = tuple(replace(result, number=number) for number, result in enumerate(made, 1))
    design = Experiment((Subject.of("labor", document.edited, document.filters),), (C45(min_leaf=3), ZeroR()), 3, 2)
    testing = Testing(Protocol("bootstrap", 5), seed=3)
    return document, Workspace(SavedDocument.of(document), listed, testing, run_experiment(design, quiet(jobs=1)))


def test_a_workspace_opens_as_it_was_saved(tmp_path):
    document, workspace = worked_on()
    save_workspace(workspace, tmp_path / "w.kauriws", quiet())
    again = load_workspace(tmp_path / "w.kauriws")
    restored = again.document.restore(quiet())
    assert (restored.recipe, restored.filters, again.testing) == (document.recipe, document.filters, workspace.testing)
    assert contents(restored.shown) == contents(document.shown)
    for old, new in zip(workspace.results, again.results, strict=True):
        assert (new.title, new.details(), new.buffer()) == (old.title, old.details(), old.buffer())
        assert new.predictions.to_frame().equals(old.predictions.to_frame())


def test_a_workspace_of_format_1_opens_whole():
    if not FORMAT_1.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_workspace(worked_on()[1], FORMAT_1, quiet())
        FORMAT_1.with_suffix(".json").write_text(
            json.dumps([[r.title, r.score()] for r in worked_on()[1].results]) + "\n"
        )
    workspace = load_workspace(FORMAT_1)
    document = workspace.document.restore(quiet())
    assert (len(document.shown), document.filters, len(document.recipe.edits)) == (56, (Impute(), Discretize()), 2)
    assert [[result.title, result.score()] for result in workspace.results] == json.loads(
        FORMAT_1.with_suffix(".json").read_text()
    )
    for result in workspace.results:
        explanation = result.explain_row(result.scorer(0, quiet()), result.predictions.row_numbers[0], quiet())
        assert result.buffer() and explanation.scores() == pytest.approx(result.predictions.scores[0])


def test_a_workspace_of_format_1_keeps_its_groups_and_findings():
    file = FORMAT_1.with_name("v1-groups.kauriws")
    if not file.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        document = Document.open("sample:labor", ReadOptions(), quiet())
        document = document.with_edits([Identify(attribute="vacation")], quiet())
        testing = Testing(Protocol("cv", 3, group="duration"))
        result = producing.train(document, ZeroR(), testing, quiet())
        finding = Finding("leak", "pension", "It may give the answer away.")
        result = replace(result, number=1, evaluation=replace(result.evaluation, findings=(finding,)))
        save_workspace(Workspace(SavedDocument.of(document), (result,), testing), file, quiet())
    evaluation = load_workspace(file).results[0].evaluation
    assert (evaluation.data.blocks.kind, len(evaluation.data.blocks.keys)) == ("group", 57)
    assert [(finding.kind, finding.column) for finding in evaluation.findings] == [("leak", "pension")]


def test_an_experiment_of_format_1_shows_its_cells_and_a_later_version_runs_them_again(monkeypatch):
    saved, checkpoint = load_workspace(FORMAT_1).experiment, FORMAT_1.with_suffix(".checkpoint")
    if not checkpoint.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_cells(saved.cells, checkpoint)
    monkeypatch.setattr("algorithms.experiments.experiment.VERSION", "99")
    for experiment in (saved, replace(saved, cells=load_cells(checkpoint))):
        assert experiment.cell(0, 0).scores("accuracy").shape == (6,)
        assert experiment.cell(0, 1).scores("accuracy").mean() == pytest.approx(36 / 56, abs=0.01)
    assert not set(run_experiment(saved, quiet(jobs=1)).cells) & set(saved.cells)


def die_while_saving(file):
    workspace, written, write = load_workspace(file), [], np.lib.format.write_array

    def write_a_few(*arguments, **options):
        written.append(write(*arguments, **options))
        if len(written) == 20:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    np.lib.format.write_array = write_a_few
    save_workspace(replace(workspace, results=workspace.results[:2]), file, quiet())


def test_a_process_killed_during_a_save_leaves_the_previous_file_whole(tmp_path):
    (file := tmp_path / "w.kauriws").write_bytes(FORMAT_1.read_bytes())
    process = multiprocessing.get_context("spawn").Process(target=die_while_saving, args=[file])
    process.start()
    process.join()
    assert process.exitcode not in (0, 1) and file.read_bytes() == FORMAT_1.read_bytes()


def test_a_cut_off_or_newer_file_says_so(tmp_path):
    (file := tmp_path / "w.kauriws").write_bytes(FORMAT_1.read_bytes())
    rewrite(
        file,
        lambda parts: parts.update(
            {"workspace.json": parts["workspace.json"].replace(b'_version": 1', b'_version": 2')}
        ),
    )
    with pytest.raises(KauriError, match="newer Kauri"):
        load_workspace(file)
    file.write_bytes(FORMAT_1.read_bytes()[:5000])
    with pytest.raises(KauriError, match="damaged"):
        load_workspace(file)


@given(place=st.floats(0, 0.999), digit=st.sampled_from(b"0179-"))
def test_a_changed_figure_is_refused_or_harmless(tmp_path, place, digit):
    def change(parts):
        raw = bytearray(parts["workspace.json"])
        digits = [at for at, byte in enumerate(raw) if chr(byte).isdigit()]
        raw[digits[int(place * len(digits))]] = digit
        parts["workspace.json"] = bytes(raw)

    (file := tmp_path / "w.kauriws").write_bytes(FORMAT_1.read_bytes())
    rewrite(file, change)
    with suppress(KauriError):
        workspace = load_workspace(file)
        assert len(workspace.document.restore(quiet()).shown) and all(result.buffer() for result in workspace.results)


def stored_evaluation():
    return load_workspace(FORMAT_1).results[1].evaluation


def reopen_with(evaluation, folder):
    workspace = load_workspace(FORMAT_1)
    result = replace(workspace.results[1], evaluation=evaluation, predictions=evaluation.predictions)
    save_workspace(replace(workspace, results=(result,)), folder / "w.kauriws", quiet())
    return load_workspace(folder / "w.kauriws")


@pytest.mark.parametrize("part", ["protocol", "tested"])
def test_a_result_whose_folds_or_rows_are_not_in_its_data_is_refused(tmp_path, part):
    evaluation = stored_evaluation()
    wrong = {"protocol": Protocol("cv", 10**12), "tested": evaluation.tested.take(slice(5, None))}
    with pytest.raises(KauriError, match="damaged"):
        reopen_with(replace(evaluation, **{part: wrong[part]}), tmp_path)


@pytest.mark.parametrize(
    ("part", "cause"), [("actual", "an evaluation"), ("scores", "a probability"), ("weights", "a weight")]
)
def test_a_result_with_impossible_predictions_is_refused(tmp_path, part, cause):
    evaluation = stored_evaluation()
    values = getattr(evaluation.predictions, part).copy()
    values.flat[0] = -1
    with pytest.raises(KauriError, match=f"damaged.*{cause}"):
        reopen_with(replace(evaluation, predictions=replace(evaluation.predictions, **{part: values})), tmp_path)


def test_a_result_with_an_impossible_confusion_matrix_is_refused(tmp_path):
    evaluation = stored_evaluation()
    measures = replace(evaluation.measures, confusion=np.full((2, 2), np.nan))
    with pytest.raises(KauriError, match="a confusion matrix"):
        reopen_with(replace(evaluation, measures=measures), tmp_path)
