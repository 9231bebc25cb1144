"""Bytes in and out: reads within the limits, and writes that never leave half a file."""

import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from algorithms.core import FileError, KauriError, Run
from algorithms.core.errors import MismatchError
from kauri_io.limits import GrowingFile, require_bytes

PathLike = str | os.PathLike[str]

_GZIP_MARK = b"\x1f\x8b"
_CHUNK = 2**18  # stays in the cache, and lets the window's thread run in between
_LONGEST_READ = 2**27  # many short reads take the GIL back so often that the window's thread starves


@contextmanager
def blaming(file: PathLike) -> Iterator[None]:
    """Put the file's name on whatever goes wrong with it."""
    name = os.fspath(file)
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        raise FileError(f"{cause[:1].lower()}{cause[1:]}.", name) from None
    except FileError as error:
        raise FileError(error.cause, error.file or name, error.line, error.remedies) from None
    except MismatchError as error:
        raise MismatchError(f"{name}, {error.message}", error.columns, error.remedies) from None
    except KauriError as error:
        raise FileError(error.message, name, remedies=error.remedies) from None


def read_bytes(path: Path, run: Run) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    size = path.stat().st_size
    require_bytes(size)
    step = min(max(size, _CHUNK), _LONGEST_READ)
    pieces: list[bytes] = []
    limit = GrowingFile()
    with path.open("rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
        try:
            while piece := source.read(step):
                run.check()
                limit.add(piece)
                pieces.append(piece)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise FileError("the compressed file is damaged or cut off.") from None
    return b"".join(pieces)


@contextmanager
def replacing(file: PathLike) -> Iterator[BinaryIO]:
    """Write beside the file and rename at the end, so that a failure keeps the old one whole."""
    with blaming(file):
        if Path(file).exists() and not Path(file).is_file():  # a pipe or a device cannot be replaced
            with Path(file).open("wb") as stream:
                yield stream
            return
        path = Path(file).resolve()
        if path.exists() and not os.access(path, os.W_OK):
            raise FileError("the file is read-only.")
        if not path.parent.is_dir():
            raise FileError("its folder does not exist.")
        draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            try:
                draft.replace(path)
            except PermissionError:  # Windows does not replace a file that Excel has open
                raise FileError("it cannot be replaced. If it is open in another program, close it there.") from None
        finally:
            draft.unlink(missing_ok=True)


def write_text(file: PathLike, text: str) -> None:
    with replacing(file) as stream:
        stream.write(text.encode(errors="replace"))
