"""Code pages, and files that are no tables at all."""

import gzip
import io
import pickle
import sqlite3
import zipfile

import pandas as pd
import pytest

from algorithms.core import KauriError
from algorithms.core.remedies import remedies_of
from kauri_io import decoding, files, limits, read
from tests.support import cells, quiet

TOWNS = {
    "cp1252": ["São João", "Évora", "Bragança"],
    "cp1251": ["Москва", "Казань", "Самара"],
    "cp1253": ["Αθήνα", "Πάτρα", "Λάρισα"],
    "cp932": ["東京", "大阪", "名古屋", "さいたま", "つくば"],
    "cp949": ["서울", "부산", "대구", "인천", "광주"],
    "cp1250": ["Třebíč", "Plzeň", "Děčín"],
    "cp1254": ["Eskişehir", "Muğla", "Aydın"],
    "mac_roman": ["São João", "Évora", "Guimarães"],
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data.csv"


def table(towns):
    return "town,y\n" + "".join(f"{town},{i}\n" for i, town in enumerate(towns))


@pytest.mark.parametrize("page", ["cp1252", "cp1251", "cp1253", "cp932", "cp949"])
def test_a_code_page_is_found_and_named_with_a_word(file, page):
    file.write_bytes(table(TOWNS[page] * 5).encode(page))
    run = quiet()
    assert cells(read(file, run), "town") == TOWNS[page] * 5
    (warning,) = run.warnings
    assert page[2:] in warning
    assert any(f'gives "{word}"' in warning for town in TOWNS[page] for word in town.split())


@pytest.mark.parametrize("page", ["cp1250", "cp1254", "mac_roman"])
def test_the_right_code_page_is_offered_under_the_right_word(file, page):
    file.write_bytes(table(TOWNS[page] * 5).encode(page))
    read(file, run := quiet())
    choices = remedies_of(run.warnings[0])[0].choices
    (label,) = (label for label, offered in choices.items() if offered == page)
    assert label.strip('"') in " ".join(TOWNS[page]).split()
    assert len(choices) <= 5
    run = quiet()
    assert cells(read(file, run, encoding=page), "town") == TOWNS[page] * 5
    assert not run.warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_late_first_accent_and_the_borders_between_pieces_do_no_harm(file, monkeypatch, encoding):
    monkeypatch.setattr(decoding, "SAMPLE", 1000)
    monkeypatch.setattr(decoding, "_CHUNK", 14)
    towns = ["Porto"] * 500 + ["São João", "Évora"] * 200
    file.write_bytes(table(towns).replace("\n", "\r\n").encode(encoding))
    run = quiet()
    assert cells(read(file, run), "town") == towns
    assert bool(run.warnings) == (encoding == "cp1252")


def test_a_wrong_encoding_is_refused_with_its_line(file):
    file.write_bytes(table(["Porto", "Évora"]).encode("cp1252"))
    with pytest.raises(KauriError, match="line 3") as refusal:
        read(file, quiet(), encoding="utf-8")
    assert remedies_of(refusal.value)[0].option == "encoding"


def stata(version):
    pd.DataFrame({"x": [1.5]}).to_stata(stream := io.BytesIO(), version=version)
    return stream.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (x)")
    content = connection.serialize()
    connection.close()
    return content


def word_document():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("word/document.xml", "")
    return stream.getvalue()


OTHERS = [
    ("SPSS", b"$FL2@(#) SPSS DATA FILE\x02\0\0\0"),
    ("SPSS", b"$FL3@(#) IBM SPSS STATISTICS\x02\0\0\0"),
    ("SPSS", "ASCII SPSS PORT FILE".ljust(40).encode("cp500") + b"ASCII SPSS PORT FILE"),
    ("Stata", stata(114)),
    ("Stata", stata(118)),
    ("SAS", bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")),
    ("SAS", b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!000"),
    ("R data", gzip.compress(b"X\n\0\0\0\x03\0\x04\x03\x01")),
    ("R data", gzip.compress(b"RDX3\nX\n\0\0\0\x03")),
    ("SQLite", database()),
    ("pickle", pickle.dumps({"rows": [1, 2]})),
    ("PDF", b"%PDF-1.7\n"),
    ("Word", word_document()),
    ("HTML", b"\r\n<div>\r\n<table>"),
    ("HTML", "<meta charset=utf-16><TABLE>".encode("utf-16")),
    ("HTML", b"<!-- export -->\n<style>td {}</style>"),
    ("HTML", b"<o:report>\n<tr><td>1</td></tr>"),
    ("HTML", b"<p>one, two</p>\n<p>three</p>\n"),
    ("JSON", b'{"x": 1, "y": 2}\n{"x": 3, "y": 4}\n'),
    ("MHTML", b"From: <Saved by Blink>\r\nSubject: Sales\r\nMIME-Version: 1.0\r\n"),
    ("XML", b'<?xml version="1.0"?>\n<Workbook>'),
    ("JSON", b'[{"x": 1}]'),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "content"), OTHERS, ids=[kind for kind, _ in OTHERS])
def test_another_format_is_named(file, kind, content):
    file.write_bytes(content)
    with pytest.raises(KauriError, match=f"this is .*{kind}"):
        read(file, quiet())


@pytest.mark.parametrize(
    "first", ["<DATE>", "<b>", "<b>x</b>", "<i>x</i> (cm)", "<5 years", "X", "CDF", "BZh", "MIME-Version"]
)
def test_a_table_that_begins_like_another_format_is_read(file, first):
    file.write_text(f"{first},y\n1,a\n2,b\n")
    assert read(file, quiet()).schema.names == (first, "y")


@pytest.mark.parametrize("rows", [1, 500])
def test_a_zero_byte_is_named_with_its_line(file, rows):
    file.write_bytes(b"x,y\n" + b"1,a\n" * rows + b"2,b\0\n3,c\n")
    with pytest.raises(KauriError, match=f"line {rows + 2}: there is a zero byte") as refusal:
        read(file, quiet())
    assert "UTF-16" not in str(refusal.value)
    file.write_bytes("x,y\n1,a\n".encode("utf-16-le"))
    with pytest.raises(KauriError, match="utf-16-le"):
        read(file, quiet(), encoding="utf-8")


def test_too_many_cells_are_refused_before_the_rest_is_unpacked(file, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 1000)
    monkeypatch.setattr(files, "_CHUNK", 500)
    file.write_bytes(gzip.compress(b"x,y\n" + b'"1,2,3",a\n' * 500))
    assert len(read(file, quiet())) == 500
    file.write_bytes(gzip.compress(b"x,y\n" + b"1,a\n" * 5000)[:-8])  # its damaged end is never reached
    with pytest.raises(KauriError, match="limit of 1,000 cells"):
        read(file, quiet())


def test_a_control_character_does_not_make_plain_text_a_code_page(file):
    file.write_text(table(["Children\x19s Hospital", *["Porto", "Faro"] * 50]))
    read(file, run := quiet())
    assert not run.warnings
