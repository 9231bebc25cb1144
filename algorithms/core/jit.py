"""The one way to compile a kernel. Importing this loads numba, so only `*_kernels` modules do.

A kernel calls only kernels of its own file: numba's cache would keep the old code of an edited callee. It keeps
imported constants too, so whoever changes one must also edit the kernel files that read it.
It checks no bounds and cannot see a stop, so it gets checked input and returns often.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])

_SEAL = b"crc32 "
_SEAL_LENGTH = len(_SEAL) + 4


def kernel(function: Function) -> Function:
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """For a kernel that neither makes nor returns an array, so that it need not count references.

    Counting costs two atomic operations per array and call, on memory that threads then fight over.
    It is inlined too, since a call copies every field of every array in its arguments.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def _compiled(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError, OSError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _ForgivingCache(function)
    return cast(Function, dispatcher)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a fault in it costs a compilation and nothing else."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(
            self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )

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
