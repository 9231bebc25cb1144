"""Reports and exports, from the window and from the command line."""

import base64
import html
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from algorithms.export import to_dot, to_sql
from kauri_io import write
from tests.support import table

MARKUP = ["<script>alert(1)</script>", '"><img src=x>']


def words(file):
    return html.unescape(re.sub(r"<[^>]*>", " ", file.read_text("utf-8")))


def trained(user, data="sample:iris"):
    user.open(data)
    user.go("Classify/Regress")
    user.click("Start")


@pytest.fixture
def marked_up(tmp_path):
    write(table(**{"<b>x</b>": MARKUP[::-1] * 20, "</title><script>": MARKUP * 20}), tmp_path / "marked.csv")
    return tmp_path / "marked.csv"


def test_a_report_takes_three_clicks(user):
    trained(user)
    before = user.clicks
    with user.naming("iris.html"):
        user.menu("File", "Report")
    assert user.clicks - before == 3
    assert "correctly for 96.0% of the rows" in words(user.folder / "iris.html")
    sources = re.findall(r'src="data:image/png;base64,([^"]*)"', (user.folder / "iris.html").read_text("utf-8"))
    assert [QImage.fromData(base64.b64decode(source)).width() for source in sources] == [1344] * 6


def test_the_shortcut_reports_on_all_chosen_results(user):
    trained(user)
    user.choose("ZeroR")
    user.click("Start")
    user.context.choose(user.context.results)
    with user.naming("both.html"):
        user.press("Ctrl+R")
    assert 'Of 2 models for "class", C45 does best' in words(user.folder / "both.html")


def test_stopping_a_report_keeps_the_old_file(user, monkeypatch):
    from workbench.gui.report import writing

    def stop_soon(exhibit, draw=writing.drawing_of):
        QTimer.singleShot(0, user.context.jobs.stop)
        return draw(exhibit)

    trained(user)
    with user.naming("iris.pdf"):
        user.menu("File", "Report")
    (user.folder / "iris.pdf").rename(user.folder / "whole.pdf")
    monkeypatch.setattr(writing, "drawing_of", stop_soon)
    with user.naming("iris.pdf"):
        user.menu("File", "Report")
    assert [file.name for file in user.folder.glob("*.pdf*")] == ["whole.pdf"]
    assert (user.folder / "whole.pdf").read_bytes().rstrip().endswith(b"%%EOF")


def test_sql_and_graphviz_from_the_menu(user):
    trained(user)
    model = user.context.result.model
    for entry, file, text in (("SQL", "a.sql", to_sql(model)), ("Graphviz", "a.dot", to_dot(model))):
        with user.naming(file):
            user.menu("File", f"Export as {entry}")
        assert (user.folder / file).read_text("utf-8") == text
    user.choose("KNN")
    user.click("Start")
    user.menu("File", "Export as SQL")
    assert user.sees("KNN cannot be written as SQL")


def test_markup_stays_text_in_html(qapp, kauri, marked_up, tmp_path):
    assert kauri("evaluate", marked_up, "--learner", "C45", "--report", tmp_path / "a.html")[0] == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert not {"script", "b", "a", "link"} & set(re.findall(r"<(\w+)", page))
    assert page.count("<img") == page.count('src="data:') == 5
    assert "http:" not in page and "https:" not in page
    assert all(label in words(tmp_path / "a.html") for label in MARKUP)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler to read the PDF")
def test_markup_stays_text_in_a_pdf(qapp, kauri, marked_up, tmp_path):
    assert kauri("evaluate", marked_up, "--learner", "C45", "--report", tmp_path / "a.pdf")[0] == 0
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert all(label in text for label in [*MARKUP, "<b>x</b>", 'Predicting "</title><script>"'])


def test_the_reports_command_repeats_it(qapp, kauri, tmp_path):
    flags = ["--learner", "M5", "--split", "70", "--seed", "4", "--edit", "DropRows(rows=7)"]
    assert kauri("evaluate", "sample:cpu", *flags, "--report", tmp_path / "a.html")[0] == 0
    command = re.search(r" kauri (evaluate .*?)  ", words(tmp_path / "a.html"))[1]
    assert kauri(*shlex.split(command), "--report", tmp_path / "b.html")[0] == 0
    assert words(tmp_path / "a.html") == words(tmp_path / "b.html")


def test_a_saved_model(qapp, kauri, tmp_path):
    model = tmp_path / "iris.kauri"
    kauri("train", "sample:iris", "--learner", "C45", "--output", model)
    assert kauri("show", model, "--report", tmp_path / "a.html")[0] == 0
    assert "has not been tested" in words(tmp_path / "a.html")
    assert kauri("evaluate", "sample:iris", "--model", model, "--report", tmp_path / "b.html")[0] == 0
    assert "correctly for 98.0%" in words(tmp_path / "b.html")


def test_another_ending_is_refused_before_the_work(kauri, tmp_path):
    status, _, message = kauri("evaluate", "absent.csv", "--learner", "C45", "--report", tmp_path / "a.doc")
    assert status == 2
    assert ".html or .pdf" in message


def test_the_command_says_when_qt_cannot_start(kauri, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    status, _, message = kauri("evaluate", "sample:iris", "--learner", "C45", "--report", tmp_path / "a.pdf")
    assert status == 2
    assert "Qt cannot start" in message and "without --report" in message


def test_the_command_needs_no_screen(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_QPA" not in name}
    command = ["evaluate", "sample:tennis", "--learner", "ZeroR", "--report", tmp_path / "a.pdf"]
    subprocess.run([sys.executable, Path(__file__).parents[2] / "main.py", *command], env=bare, check=True)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
