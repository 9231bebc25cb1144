"""The container of models and workspaces: a zip of one JSON document and its arrays."""

import io
import json
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core import Array, FileError, KauriError, Run, wording
from algorithms.core.version import VERSION
from kauri_io.codec import Decoder, Encoder, UnknownPart
from kauri_io.files import PathLike, blaming, replacing
from kauri_io.limits import require_bytes

# What reading a zip, JSON or an array raises when the bytes are not what was written.
DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError,
    ArithmeticError, OSError, SyntaxError, tokenize.TokenError,
)  # fmt: skip


@dataclass(frozen=True)
class Archive:
    noun: str
    version: int

    def write(self, file: PathLike, content: dict[str, Any], encoder: Encoder, run: Run | None = None) -> None:
        about = {"format": f"kauri-{self.noun}", "format_version": self.version, "kauri_version": VERSION}
        document = json.dumps(about | content | {"objects": encoder.objects}, allow_nan=False).encode()
        with (
            replacing(file) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
        ):
            require_bytes(len(document) + sum(array.nbytes + 128 for array in encoder.arrays))
            with zipped.open(f"{self.noun}.json", "w", force_zip64=True) as entry:
                entry.write(document)
            for index, array in enumerate(encoder.arrays):
                if run:
                    run.progress(index / len(encoder.arrays))
                with zipped.open(f"arrays/{index}.npy", "w", force_zip64=True) as entry:
                    np.lib.format.write_array(entry, array, (1, 0), allow_pickle=False)

    @contextmanager
    def read(self, file: PathLike) -> Iterator[tuple[dict[str, Any], Decoder]]:
        """Whatever goes wrong with the content, also in the caller's block, is reported as damage."""
        with blaming(file), Path(file).open("rb") as stream:
            foreign = FileError(f"this is not a {self.noun} saved by Kauri.")
            if stream.read(2) != b"PK":
                raise foreign
            try:
                with zipfile.ZipFile(stream) as zipped:
                    if f"{self.noun}.json" not in zipped.namelist():
                        raise foreign
                    require_bytes(sum(entry.file_size for entry in zipped.infolist()))
                    document = json.loads(zipped.read(f"{self.noun}.json"))
                    if document.get("format") != f"kauri-{self.noun}":
                        raise foreign
                    if document["format_version"] > self.version:
                        raise UnknownPart(f"format {wording.shorten(str(document['format_version']))}")
                    yield (
                        document,
                        Decoder(document["objects"], lambda i: _array(zipped.read(f"arrays/{i}.npy"))),
                    )
            except FileError:
                raise
            except UnknownPart as error:
                raise FileError(
                    f"this {self.noun} comes from a newer Kauri: version {VERSION} does not know its {error}. "
                    "Update Kauri to open it."
                ) from None
            except DAMAGE as error:
                cause = str(error) if isinstance(error, KauriError) else "it is incomplete or was changed"
                raise FileError(f"this is not a {self.noun} that can be used: the file is damaged ({cause}).") from None


def _array(raw: bytes) -> Array:
    """The header's shape is believed only if the bytes are there."""
    stream = io.BytesIO(raw)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize != len(raw) - stream.tell():
        raise KauriError("an array has the wrong length")
    array: Array = np.load(io.BytesIO(raw), allow_pickle=False)
    return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)
