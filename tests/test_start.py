"""The set-up, with libraries and packages that the tests make. Nothing is downloaded."""

import shutil
import subprocess
import sys
import venv
from contextlib import nullcontext
from pathlib import Path

import pytest

import start
from algorithms import KauriError
from kauri_io.files import write_text
from scripts import debian_packages
from workbench.gui import app, libraries

needs_compiler = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="builds a Linux library")


@pytest.mark.parametrize(
    ("words", "needs"),
    [
        ("", True),
        ("data.csv", True),
        ("--tool test pytest", True),
        ("evaluate data.csv --report a.pdf", True),
        ("evaluate data.csv", False),
        ("install-launcher", False),
        ("--help", False),
    ],
)
def test_libraries_are_fetched_only_for_work_that_needs_qt(words, needs):
    assert start.needs_qt(words.split()) == needs


@needs_compiler
def test_every_python_of_the_environment_finds_a_fetched_library_and_what_it_needs(tmp_path, monkeypatch):
    def build(name, source, *needs):
        command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", name, "-xc", "-", "-xnone", *needs]
        subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)

    build("libkauri-inner.so.1", "int inner(void) { return 41; }")
    build("libkauri-outer.so.1", "int inner(void); int outer(void) { return inner() + 1; }", "libkauri-inner.so.1")
    environment, asked = tmp_path / "my café", []
    venv.create(environment, symlinks=True)
    monkeypatch.setattr(debian_packages, "missing_libraries", lambda: {"libkauri-outer.so.1": "outer"})
    monkeypatch.setattr(debian_packages, "_unpacked", lambda names, _: asked.append(names) or nullcontext(tmp_path))
    debian_packages.add_qt_libraries(environment)
    debian_packages.add_qt_libraries(environment)
    assert len(asked) == 1 and "outer" in asked[0]
    use = "import ctypes; print(ctypes.CDLL('libkauri-outer.so.1').outer())"
    assert subprocess.check_output([environment / "bin" / "python", "-c", use], text=True) == "42\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have all that Qt needs")
def test_kauri_names_only_the_packages_that_are_missing(monkeypatch):
    monkeypatch.setattr(libraries, "_loads", lambda library: library not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(KauriError, match="apt install libegl1\n"):
        app.report_writer()
    monkeypatch.setenv("DISPLAY", ":0")
    with pytest.raises(KauriError, match="apt install libegl1 libxcb-cursor0\n"):
        app.report_writer()


def test_a_file_that_another_program_holds_stays_whole(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    file = tmp_path / "list.csv"
    write_text(file, "old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(KauriError, match="open in another program"):
        write_text(file, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
