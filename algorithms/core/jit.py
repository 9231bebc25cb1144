"""The one way to compile a kernel. Importing this loads numba, so only `*_kernels` modules do.

A kernel whose name starts with an underscore is a step of others, and is compiled only as a part of them.
From another file a kernel calls only a `shared_kernel`, imported by name: numba's cache would keep the old code of any
other callee. It keeps imported constants too, so whoever changes one must also edit the kernel files that read it.
A kernel checks no bounds and cannot see a stop, so it gets checked input and returns often.
"""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SEAL = b"crc32 "
_SEAL_LENGTH = len(_SEAL) + 4
# `_nrt` is private to numba, whose version pyproject.toml therefore caps.
# Without it, a random forest takes about 1.7 times as long on one thread.
_LEAN = {"_nrt": False, "forceinline": True}

_shared_kernels: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """For a kernel that neither makes nor returns an array, so that it need not count references.

    Counting costs two atomic operations per array and call, on memory that threads then fight over.
    It is inlined too, since a call copies every field of every array in its arguments.
    """
    return _compiled(function, **_LEAN)


def shared_kernel(function: Function) -> Function:
    """A lean step that kernels of other files may call. It calls only steps of its own file."""
    _shared_kernels.append(function)
    return _step(function, **_LEAN)


def _step(function: Function, **options: bool) -> Function:
    """Python calls a step uncompiled, which spares compiling the code that would unpack its arguments."""
    return cast(Function, register_jitable(error_model="numpy", **options)(function))


def _compiled(function: Function, **options: bool) -> Function:
    if function.__name__.startswith("_"):
        return _step(function, **options)
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError, OSError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _ForgivingCache(function)
    return cast(Function, dispatcher)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a fault in it costs a compilation and nothing else."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        for shared in _shared_kernels:
            if function.__globals__.get(shared.__name__) is shared:
                stamp = stamp, zlib.crc32(Path(inspect.getfile(shared)).read_bytes())
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # reading damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # saving reads the index first
            super().save_overload(signature, compiled)


class _SealedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Files end in a checksum, since damaged machine code would load well and then crash or miscalculate."""

    def _dump(self, content: Any) -> bytes:
        body: bytes = super()._dump(content)
        return body + _seal(body)

    def _load_data(self, name: str) -> Any:
        whole = Path(self._data_path(name)).read_bytes()
        body, end = whole[:-_SEAL_LENGTH], whole[-_SEAL_LENGTH:]
        # A file that has lost its end fails to load by itself.
        if end.startswith(_SEAL) and end != _seal(body):
            raise ValueError(f"{name} is damaged")
        return super()._load_data(name)


def _seal(body: bytes) -> bytes:
    return _SEAL + zlib.crc32(body).to_bytes(4)


def _keep_scipy_out() -> None:
    """Numba imports scipy.linalg only to see whether np.correlate can use BLAS, and no kernel calls that."""
    from numba.np import linalg

    def absent() -> None:
        raise ImportError

    probe, linalg.ensure_blas = linalg.ensure_blas, absent
    try:
        import_module("numba.np.arraymath")
    finally:
        linalg.ensure_blas = probe


with suppress(ImportError, AttributeError):  # another version of numba may then just start more slowly
    _keep_scipy_out()
