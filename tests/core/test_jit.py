"""A kernel runs whatever has become of its cache."""

import runpy
import sys

import numba
import numpy as np
import pytest

from algorithms.core.jit import lean_kernel

SOURCE = "from algorithms.core.jit import kernel\n\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Defines the kernel anew, as another process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "some_kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda: runpy.run_module("some_kernels", run_name=__name__)["double"]


def flipped(content):
    at = content.find(b"\x7fELF") + 80  # in the machine code, where there is any
    return content[:at] + bytes([content[at] ^ 255]) + content[at + 1 :]


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        ("nbi", lambda content: b""),
        ("nbi", lambda content: content[:60]),
        ("nbc", lambda content: content[: len(content) // 2]),
        ("nbc", flipped),
    ],
)
def test_a_damaged_cache_is_compiled_again_and_mended(fresh, tmp_path, ending, damage):
    fresh()(1)
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    first, second = fresh(), fresh()
    assert first(21) == 42 and not first.stats.cache_hits
    assert second(21) == 42 and second.stats.cache_hits


def test_a_cache_file_that_cannot_be_written_is_done_without(fresh, tmp_path):
    fresh()(1)
    (file,) = tmp_path.rglob("*.nbi")
    file.unlink()
    file.mkdir()
    assert fresh()(21) == 42


def test_no_folder_that_can_be_written_is_done_without(fresh, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    double = fresh()
    assert double(21) == 42 and double.stats.cache_path is None


def test_a_lean_kernel_counts_no_references():
    """Only then does numba refuse to make an array in it. The option that asks for this is private to numba."""

    def makes_an_array():
        return np.empty(1)

    assert len(numba.njit(makes_an_array)()) == 1
    with pytest.raises(numba.errors.NumbaError):
        lean_kernel(makes_an_array)()


def test_an_edit_of_a_shared_kernel_reaches_its_cached_callers(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    caller = "from some_shared import factor\n" + SOURCE.replace("2 * x", "factor() * x")
    (tmp_path / "some_kernels.py").write_text(caller)
    for factor in (2, 3):
        shared = f"from algorithms.core.jit import shared_kernel\n@shared_kernel\ndef factor():\n    return {factor}\n"
        (tmp_path / "some_shared.py").write_text(shared)
        assert fresh()(10) == 10 * factor
        del sys.modules["some_shared"]
