"""Turn bytes into text, and say which code page was taken, since bytes alone cannot settle that."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator

from algorithms.core import FileError, Remedy, Run, wording
from kauri_io.signatures import refuse_zero_bytes

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WESTERN = "cp1252"
# The other Latin code pages are only offered: as candidates, they win over much Western text.
DETECTED = [WESTERN, "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs"]
OFFERED = [WESTERN, "cp1250", "cp1254", "mac_roman", "cp850", "cp1257", *DETECTED[1:]]
MOST_OFFERS = 5
SAMPLE = 2**20  # bytes; the window cannot answer while they are scanned

_CHUNK = 2**18  # stays in the cache, and lets the window's thread run in between
_TWO_BYTE = {"cp932", "cp949", "gb18030", "big5hkscs"}
_WORD = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f]){0,12}")
_PLAIN = re.compile(rb"[ -~\t\r\n]+")
_WORDS_TRIED = 200
_NAME_IT = Remedy("name the file's encoding", "encoding")


def as_utf8(raw: bytes, encoding: str | None, run: Run) -> tuple[bytes, str]:
    """The text as UTF-8 with every line end as \\n, and the encoding that it had.

    It stays bytes because pyarrow reads those, and because making one huge string would hold up the window.
    """
    if raw.endswith((b"\n\x1a", b"\r\x1a")):  # the end mark of DOS programs and of `copy a+b`
        raw = raw[:-1]
    if encoding:
        return _recoded(raw, encoding), codecs.lookup(encoding).name
    sample = _sample(raw)
    encoding = _detected(sample)
    if encoding is None:
        refuse_zero_bytes(raw)
        raise FileError("it is not text in a known encoding.", remedies=[_NAME_IT])
    text = _recoded(raw, encoding)
    if encoding not in UNICODE:
        _offer_other_code_pages(sample, encoding, run)
    return text, encoding


def encoding_title(encoding: str) -> str:
    return encoding.upper().replace("CP125", "Windows-125").removesuffix("-SIG").removesuffix("HKSCS")


def _sample(raw: bytes) -> bytes:
    """Plain ASCII fits every code page, so the sample starts where that ends."""
    starts = range(0, len(raw), _CHUNK)
    start = next((start for start in starts if not raw[start : start + _CHUNK].isascii()), 0)
    return raw[start : start + 2 * SAMPLE]


def _detected(sample: bytes) -> str | None:
    if _PLAIN.fullmatch(sample):  # which spares importing chardet
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=[*UNICODE, *DETECTED], max_bytes=SAMPLE)["encoding"]
    if found is None:
        return None
    encoding = codecs.lookup(found).name
    # A stray control character makes chardet name a code page for text that has no letter of one.
    is_plain = sample.isascii() and not encoding.startswith("utf-16")
    return "utf-8" if is_plain else encoding


def _recoded(raw: bytes, encoding: str) -> bytes:
    source, text = io.BytesIO(raw), io.BytesIO()
    try:
        reader = io.TextIOWrapper(source, encoding)
        text.writelines(piece.encode() for piece in iter(lambda: reader.read(_CHUNK), ""))
    except LookupError:
        raise FileError(f"{wording.quoted(encoding)} is not a known encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        unread = len(error.object) - error.start if isinstance(error, UnicodeDecodeError) else source.tell()
        line = raw.count(b"\n", 0, source.tell() - unread) + 1
        raise FileError(f"this is not valid {encoding_title(encoding)}.", line=line, remedies=[_NAME_IT]) from None
    return text.getvalue().removeprefix(codecs.BOM_UTF8)


def _offer_other_code_pages(sample: bytes, taken: str, run: Run) -> None:
    others = [page for page in OFFERED if page != taken and _fits(sample, page)]
    word = max(_words(sample, taken), key=lambda word: _telling(word, taken, others), default=b"")
    shown = word.decode(taken)
    readings = {page: word.decode(page, "replace") for page in others}

    def unlikeliness(page: str) -> tuple[bool, bool, bool]:
        return page != WESTERN, not _could_be_word(readings[page]), (page in _TWO_BYTE) != (taken in _TWO_BYTE)

    pages: dict[str, str] = {}
    for page in sorted(others, key=unlikeliness):
        if readings[page] != shown and readings[page].isprintable() and len(pages) < MOST_OFFERS:
            pages.setdefault(wording.quoted(readings[page]), page)
    run.warn(
        f"The file is not Unicode. It was read as {encoding_title(taken)}, which gives {wording.quoted(shown)}.",
        Remedy("read it in another encoding", "encoding", choices=pages),
    )


def _could_be_word(text: str) -> bool:
    """A word in Latin letters has some plain ones, and a word in another script has none."""
    is_latin = all(unicodedata.name(letter, "").startswith("LATIN") for letter in text)
    return text.isalpha() and is_latin == any(map(str.isascii, text))


def _fits(sample: bytes, page: str) -> bool:
    try:
        codecs.getincrementaldecoder(page)().decode(sample)  # the sample may end inside a letter
    except UnicodeError:
        return False
    return True


def _words(sample: bytes, taken: str) -> Iterator[bytes]:
    """The first distinct words that are not plain ASCII."""
    lines = (line for line in sample.splitlines() if not line.isascii())
    seen: set[str] = set()
    for _, line in zip(range(10 * _WORDS_TRIED), lines, strict=False):
        for word in _WORD.findall(line.decode(taken, "ignore")):
            if word not in seen and len(seen) < _WORDS_TRIED:
                seen.add(word)
                yield word.encode(taken)


def _telling(word: bytes, taken: str, others: list[str]) -> tuple[int, int]:
    """The word to show is one that most code pages read in a way of their own."""
    readings = {word.decode(page, "replace") for page in [taken, *others]}
    return len(readings), len({byte for byte in word if byte > 127})
