"""Keep compiled kernels on disk, and load them again with as little of numba as possible."""

import inspect
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

_SEAL = b"crc32 "
_SEAL_LENGTH = len(_SEAL) + 4


class ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a fault in it costs a compilation and nothing else."""

    def __init__(self, function: Callable[..., Any], shared_kernels: Iterable[Callable[..., Any]]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        for shared in shared_kernels:
            if function.__globals__.get(shared.__name__) is shared:
                stamp = stamp, zlib.crc32(Path(inspect.getfile(shared)).read_bytes())
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)

    def is_empty(self) -> bool:
        with suppress(Exception):
            return not self._cache_file._load_index()
        return True

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports all that it can compile. Finished code needs only the memory functions.
        rtsys.initialize(context)
        try:
            loaded = self._load_overload(signature, context)
        except Exception:  # reading damaged bytes can raise anything
            loaded = None
            with suppress(OSError):
                self.flush()
        if loaded is None:
            with suppress(ImportError, AttributeError):  # another version of numba may then just start more slowly
                _keep_scipy_out()
        return loaded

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


@cache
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
