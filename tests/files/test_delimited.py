"""CSV and Excel, as people save them."""

import csv
import gzip
import io
import unicodedata
import zipfile
from datetime import date

import openpyxl
import pytest

from algorithms import C45, KauriError, NaiveBayes
from kauri_io import limits, read
from kauri_io.formats import read_pasted
from kauri_io.reading import ReadOptions
from tests.support import cells, contents, quiet

ROWS = [
    ["city", "joined", "amount", "outcome"],
    ["São Paulo", "2024-01-15", "1234.5", "stay"],
    ["Porto, north", "2024-02-03", "", "leave"],
    ["Évora", "2023-11-30", "-7.25", "stay"],
    ["São Paulo", "2024-04-13", "15000", "leave"],
]


def saved(rows=ROWS, separator=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return text.getvalue()


def with_column(place, *values):
    return [ROWS[0], *([*row[:place], value, *row[place + 1 :]] for row, value in zip(ROWS[1:], values, strict=True))]


@pytest.fixture
def opened(tmp_path):
    def read_text(text, run=None, **options):
        (tmp_path / "data.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(tmp_path / "data.csv", run or quiet(), **options)

    return read_text


def test_the_clean_file(opened):
    data = opened(saved())
    assert [attribute.kind for attribute in data.schema.attributes] == ["nominal", "date", "numeric", "nominal"]
    assert cells(data, "amount") == [1234.5, None, -7.25, 15000]
    assert cells(data, "city") == [row[0] for row in ROWS[1:]]
    assert data.schema[1].text(data.columns[1][1]) == "2024-02-03"


VARIANTS = {
    "semicolons": saved(separator=";"),
    "a title as wide as the table": "Exported by,Ana,on,3 May\n\n" + saved(),
    "comments as wide as the table": "# site: A, B, C, D\n# a, b, c, d\n" + saved(),
    "an empty line under the header": saved().replace("\n", "\n\n", 1),
    "an end mark": saved(end="\r\n") + "\x1a",
    "an error in Italian": saved(with_column(2, "1234.5", "#VALORE!", "-7.25", "15000")),
    "tabs": saved(separator="\t"),
    "bars": saved(separator="|"),
    "windows": saved(end="\r\n").encode("cp1252"),
    "old mac": saved(end="\r"),
    "byte order mark": saved().encode("utf-8-sig"),
    "utf-16": saved(separator="\t").encode("utf-16"),
    "decomposed accents": unicodedata.normalize("NFD", saved()),
    "no-break spaces": saved().replace("o P", "o\u00a0P", 1),
    "wide digits": saved().replace("1234.5", "１２３４．５"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "declared separator": "sep=;\n" + saved(separator=";"),
    "title": "Members, spring export\n\n" + saved(),
    "padded title": saved([["Members", "", "", ""], ["", "", "", ""], *ROWS]),
    "empty rows": saved([*ROWS[:2], [], ["", "", "", ""], *ROWS[2:], []]),
    "empty columns": saved([["", *row, ""] for row in ROWS]),
    "blanks": saved([[f" {cell} " for cell in row] for row in ROWS]),
    "no last newline": saved().rstrip(),
    "decimal comma": saved(with_column(2, "1.234,5", "", "-7,25", "15.000"), ";"),
    "thousands": saved(with_column(2, "1,234.5", "N/A", "-7.25", "15,000")),
    "money": saved(with_column(2, "$1,234.50", "#N/A", "($7.25)", "$15,000.00")),
    "day first": saved(with_column(1, "15/01/2024", "03/02/2024", "30/11/2023", "13/04/2024")),
    "month first": saved(with_column(1, "1/15/24", "2/3/24", "11/30/23", "4/13/24")),
    "month names": saved(with_column(1, "15 Jan 2024", "February 3, 2024", "30-Nov-23", "13 April 2024")),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_another_way_of_saving_gives_the_same_data(opened, name):
    assert contents(opened(VARIANTS[name])) == contents(opened(saved()))


def test_a_pasted_table_and_a_workbook_give_the_same_data(opened, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Members")
    for row in [["Members"], [], ROWS[0]]:
        sheet.append(row)
    for city, joined, amount, outcome in ROWS[1:]:
        sheet.append([city, date.fromisoformat(joined), float(amount) if amount else None, outcome])
    book.save(tmp_path / "data.xlsx")
    clean = contents(opened(saved()))
    assert contents(read(tmp_path / "data.xlsx", quiet())) == clean
    assert contents(read(tmp_path / "data.xlsx", quiet(), sheet="members", header_row=3)) == clean
    assert contents(read_pasted(saved(separator="\t"), ReadOptions(), quiet()).data) == clean
    with pytest.raises(KauriError, match='Did you mean "Members"'):
        read(tmp_path / "data.xlsx", sheet="Membres")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["192.168.100.200", "10.120.130.140", "?"], ["192.168.100.200", "10.120.130.140", None]),
        (["007", "12", "007"], ["007", "12", "007"]),
        (["NA", "EU", "None"], ["NA", "EU", "None"]),
        (["1", "NA", "-"], [1, None, None]),
        (["yes", "no", "?"], ["yes", "no", None]),
        (["12%", "50%", "7.5%"], [0.12, 0.5, 0.075]),
        (["1", "inf", "3"], [1, None, 3]),
    ],
)
def test_a_column_is_typed_from_all_its_cells(opened, column, expected):
    assert cells(opened(saved([["x", "y"], *([cell, "a"] for cell in column)])), "x") == expected


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("at,y\n03/04/2024,a\n05/06/2024,b\n", ['"at"', "date:dmy"]),
        ('n,y\n"1,234",a\n"5,678",b\n', ['"n"', "1,234"]),
        ("n,y\n" + "".join(f"{n},a\n" for n in range(30)) + "about 5,b\n", ['"n"', "line 32", '"about 5"']),
        ("c,y\nYes,a\nyes,b\n", ['"c"', "MergeCase"]),
        ("c,y\nyes.,a\nyes,b\n", ['"yes."', "MergeCase"]),
        ("n,y\n1,a\n2,b\nabout 5,a\n3,b\n4,a\n", ['"n"', "line 4"]),
        ("w,h,y\nkg,cm,\n1,2,a\n3,4,b\n5,6,a\n", ["Left out line 2", '"kg"', "keep_rows=True"]),
        ("c,n\na,1\nb,2\nTotal,3\n", ["Left out line 4", '"Total"', "keep_rows=True"]),
        ("x,x,y\n1,2,a\n", ['"x"']),
        ("Report, May\nname,score\nann,3\nbob,4\ncid,5\n", ['"score"', "header_row=2"]),
        ("c,y\na,1\nb,2\nSource: the census,\n", ["Left out line 4 as a note", "keep_rows=True"]),
        ("c,y\nu,a\nc,y\nv,b\n", ["Left out line 3", "header is repeated"]),
        ('"x,y"\n"1,a"\n"2,b"\n', ["one column", "commas"]),
        ("c;y\nМосква;1\nКазань;2\n".encode("cp1251"), ["Windows-1251", '"Москва"', "encoding="]),
        ("região,y\nSão,1\nnão,2\n".encode("mac_roman"), ["encoding='mac_roman' for", '"região"']),
        ("1,2,a\n3,4,b\n5,6,a\n", ["without a header", "header_row=1"]),
    ],
)
def test_a_doubt_gets_a_warning(opened, text, fragments):
    opened(text, run := quiet())
    assert any(all(fragment in warning for fragment in fragments) for warning in run.warnings), run.warnings


def test_the_options_settle_doubts(opened):
    text = "03/04/2024 7 a\n05/06/2024 8 b\n"
    types = {"column_1": "date:mdy", "column_2": "nominal"}
    data = opened(text, separator="space", header_row=0, types=types, ids=["column_3"])
    assert data.schema[0].text(data.columns[0][0]) == "2024-03-04"
    assert (data.schema.target.name, data.schema.classes, data.schema.identifiers) == ("column_2", ("7", "8"), (2,))
    assert cells(opened("x,y\nŁódź,a\n".encode("cp1250"), encoding="cp1250"), "x") == ["Łódź"]


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("x,y\n1,a\n\n2\n3,b\n", ["line 4", "1 value"]),
        ("x,y\n1,a\n2,b\n3,b,c\n", ["line 4", "3 values"]),
        ('x,y\n1,a\n2,"b\n3,c\n', ["line 3", "quote"]),
        ("", ["empty"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ["a picture"]),
        (b"\x1f\x8b\x08\0", ["damaged"]),
        (b"PK\x03\x04 cut off", ["workbook"]),
    ],
)
def test_a_fault_names_the_file_and_the_cause(opened, text, fragments):
    with pytest.raises(KauriError) as caught:
        opened(text)
    assert all(fragment in str(caught.value) for fragment in ["data.csv", *fragments])


def test_new_rows_are_read_with_the_models_types(opened):
    model = NaiveBayes().fit(opened("code,at,y\n007,25/03/2024,a\nA1,01/02/2024,b\n"))
    new = opened("AT,code\n01/02/2024,7\n", like=model)
    assert new.schema[0].text(new.columns[0][0]) == "2024-02-01"
    assert model.predict(new, run := quiet()).predicted and not run.warnings


def test_text_where_a_model_needs_a_number_is_refused_with_its_line(opened):
    model = C45(min_leaf=1).fit(opened("n,y\n1,a\n2,a\n8,b\n9,b\n"))
    with pytest.raises(KauriError, match=r'line 3.*"n".*"many"'):
        opened("n,other\n1,u\nmany,v\n", like=model)


@pytest.mark.parametrize(("limit", "size"), [("MOST_BYTES", 200), ("MOST_COLUMNS", 3), ("MOST_CELLS", 100)])
def test_a_file_past_a_limit_is_refused_also_when_it_is_packed(opened, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(KauriError, match="limit"):
        opened(gzip.compress(b"a,b,c,d\n" + b"1,2,3,4\n" * 100))


def test_the_accounting_format_shows_zero_as_a_dash(opened):
    assert cells(opened('v,y\n" $1,234.50 ",a\n $-   ,a\n $(3.20),b\n'), "v") == [1234.5, 0, -3.2]
    assert cells(opened("v;y\n1.234,50 €;a\n -   € ;a\n"), "v") == [1234.5, 0]


def test_codes_that_an_export_wrapped_in_a_formula(opened):
    assert cells(opened('zip,y\n="01234",a\n="04567",b\n'), "zip") == ["01234", "04567"]


def test_blanks_part_the_columns_where_nothing_else_does(opened):
    data = opened("x  y\n1.5  a\n2  b\n")
    assert (cells(data, "x"), cells(data, "y")) == ([1.5, 2], ["a", "b"])


def test_a_zipped_file_must_be_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.csv", saved())
    with pytest.raises(KauriError, match="Unpack"):
        read(tmp_path / "data.zip")


def test_a_longer_sheet_behind_a_short_one_is_mentioned(tmp_path):
    book, run = openpyxl.Workbook(), quiet()
    for sheet, rows in ((book.active, [["Author", "Ana"], ["Date", "May"]]), (book.create_sheet("Data"), ROWS)):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    read(tmp_path / "book.xlsx", run)
    assert "sheet='Data'" in run.warnings[0]


def test_an_empty_last_column_is_not_called_a_number(opened):
    with pytest.raises(KauriError, match='"notes" has no values'):
        C45().fit(opened("x,y,notes\n1,a,\n2,b,\n"))


def test_a_message_tells_long_names_apart(opened):
    run, name = quiet(), "How satisfied were you with the service that you received at our branch, question "
    opened(f"{name}1,{name}2\na,Yes\nb,yes\n".replace(", q", " q"), run)
    assert 'question 2"' in run.warnings[0]


@pytest.mark.parametrize("header", ["name,score\n\n", "# name,score\n"])
def test_a_slip_in_the_first_row_does_not_make_it_the_header(opened, header):
    assert len(opened(f"{header}ann,absent\nbob,3\ncid,5\ndan,6\n")) == 4
