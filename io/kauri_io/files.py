"""Bytes in and out: limits, decoding, and writes that never leave half a file."""

import codecs
import gzip
import io
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from algorithms.core import FileError, KauriError, Run, wording
from algorithms.core.errors import MismatchError
from kauri_io.limits import require_bytes

PathLike = str | os.PathLike[str]

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
ENCODING_SAMPLE = 10_000_000  # bytes; the window cannot answer while they are scanned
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
    length = 0
    with path.open("rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
        try:
            while piece := source.read(step):
                run.check()
                require_bytes(length := length + len(piece))
                pieces.append(piece)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise FileError("the compressed file is damaged or cut off.") from None
    return b"".join(pieces)


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with every line end as \\n, and the encoding that it had.

    It stays bytes because pyarrow reads those, and because making one huge string would hold up the window.
    """
    import chardet

    if raw.endswith((b"\n\x1a", b"\r\x1a")):  # the end mark of DOS programs and of `copy a+b`
        raw = raw[:-1]
    if not encoding:
        found = chardet.detect(raw, include_encodings=["ascii", *ENCODINGS], max_bytes=ENCODING_SAMPLE)["encoding"]
        encoding = "utf-8" if found == "ascii" else found  # the same text, under the name that surprises nobody
    if encoding is None:
        raise FileError("it is not text in a known encoding. If it is text, name its encoding (--encoding).")
    source, text = io.BytesIO(raw), io.BytesIO()
    try:
        reader = io.TextIOWrapper(source, encoding)
        text.writelines(piece.encode() for piece in iter(lambda: reader.read(_CHUNK), ""))
    except LookupError:
        raise FileError(f"{wording.quoted(encoding)} is no known encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        unread = len(error.object) - error.start if isinstance(error, UnicodeDecodeError) else source.tell()
        line = raw.count(b"\n", 0, source.tell() - unread) + 1
        raise FileError(f"this is not valid {encoding}. Name the file's encoding (--encoding).", line=line) from None
    return text.getvalue().removeprefix(codecs.BOM_UTF8), codecs.lookup(encoding).name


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
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_text(file: PathLike, text: str) -> None:
    with replacing(file) as stream:
        stream.write(text.encode(errors="replace"))
