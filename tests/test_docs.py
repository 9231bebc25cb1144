"""The manual's examples run, its links lead somewhere, and its generated page is current."""

import importlib
import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md"), *(ROOT / "resources" / "help").glob("*.md")])

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@every_page
def test_examples_run(page, kauri, tmp_path, monkeypatch):
    """Those are the `python` blocks, and the lines of `console` blocks that begin with `$ kauri`."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in re.findall(
        r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    ):
        if kind == "python":
            (tmp_path / "example.py").write_text(block, "utf-8")
            names = runpy.run_path("example.py", names)
        for line in re.findall(r"^\$ kauri (.*)", block.replace("\\\n", ""), re.MULTILINE):
            status, _, messages = kauri(*shlex.split(line, comments=True))
            assert status == 0, f"{line}: {messages}"


@every_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_learners_page_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_learners_page.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/write_learners_page.py"


@pytest.mark.parametrize(
    "module", ["algorithms", "algorithms.export", "algorithms.inspection.explain", "algorithms.sklearn", "kauri_io"]
)
def test_every_public_name_is_in_the_manual(module):
    manual = " ".join(
        (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        for page in ("python", "explaining", "scikit-learn", "learners")
    )
    assert set(importlib.import_module(module).__all__) <= set(re.findall(r"\w+", manual))
