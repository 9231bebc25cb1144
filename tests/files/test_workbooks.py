"""What only a workbook can hold: merged and hidden cells, formulas, typed dates and several sheets."""

import random
import re
import zipfile
from datetime import date, time, timedelta
from pathlib import Path

import openpyxl
import pytest

from algorithms.core import KauriError
from algorithms.core.remedies import remedies_of
from kauri_io import excel, limits, read
from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from kauri_io.sheet_cells import sheet_rows
from kauri_io.workbook import Workbook
from kauri_io.xls_markup import Xls
from tests.support import cells, contents, quiet

TABLE = [["site", "depth", "y"], ["marsh", 1, "a"], ["ridge", 2, "b"], ["marsh", 3, "a"]]
OLD_WORKBOOK = Path(__file__).parents[1] / "data" / "hidden.xls"  # written with xlwt
SHEET = "xl/worksheets/sheet1.xml"


def book_of(rows, top=1, left=1, merges=()):
    book = openpyxl.Workbook()
    for row, values in enumerate(rows, top):
        for column, value in enumerate(values, left):
            book.active.cell(row, column, value)
    for span in merges:
        book.active.merge_cells(span)
    return book


@pytest.fixture
def saved(tmp_path):
    def save(book, change=None):
        book.save(file := tmp_path / "book.xlsx")
        if change:
            with zipfile.ZipFile(file) as archive:
                parts = {name: archive.read(name) for name in archive.namelist()}
            change(parts)
            with zipfile.ZipFile(file, "w") as archive:
                for name, content in parts.items():
                    archive.writestr(name, content)
        return file

    return save


@pytest.fixture
def grid_of(monkeypatch):
    """The grid that the workbook's reader hands on, with its columns as lists."""

    def grid_of(file, run=None, **options):
        seen, read_grid = [], excel.read_grid

        def noting(grid, *rest):
            seen.append((grid, [column.to_pylist() for column in grid.columns]))
            return read_grid(grid, *rest)

        monkeypatch.setattr(excel, "read_grid", noting)
        read(file, run or quiet(), **options)
        return seen[0]

    return grid_of


def test_a_merged_cell_holds_down_and_across(saved):
    rows = [["site", "may", "june", "y"], ["marsh", 1, None, "a"], [None, 2, 3, "b"], [None, 4, 5, "a"]]
    data = read(saved(book_of(rows, top=3, left=2, merges=["B4:B5", "C4:D4"])), quiet())
    expected = [["site", "may", "june", "y"], ["marsh", 1, 1, "a"], ["marsh", 2, 3, "b"], [None, 4, 5, "a"]]
    assert contents(data) == contents(read(saved(book_of(expected)), quiet()))


def test_a_merged_heading_holds_for_its_columns_but_a_title_stays_one_cell(saved):
    rows = [["Survey"], ["site", "depth", None], ["marsh", 1, 2], ["ridge", 3, 4]]
    file = saved(book_of(rows, merges=["A1:C1", "B2:C2"]))
    values = sheet_rows(*Workbook(file.read_bytes()).load(None), quiet()).values
    assert values[:2] == [["Survey", "", ""], ["site", "depth", "depth"]]


def test_cells_merged_only_for_their_size_repeat_no_row_or_column(saved):
    rows = [["site", None, "y"], ["marsh", None, "a"], [], ["ridge", None, "b"]]
    data = read(saved(book_of(rows, merges=["A1:B1", "A2:B3", "C2:C3", "A4:B4"])), quiet())
    assert (data.schema.names, cells(data, "site")) == (("site", "y"), ["marsh", "ridge"])


@pytest.mark.parametrize("prefixed", [False, True])
def test_hidden_columns_are_passed_on_and_hidden_rows_are_read(saved, grid_of, prefixed):
    def with_prefix(parts):
        parts[SHEET] = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", parts[SHEET]).replace(b"xmlns=", b"xmlns:x=")

    book, run = book_of(TABLE, top=2, left=2), quiet()
    book.active.column_dimensions["C"].hidden = True
    book.active.row_dimensions[1].hidden = book.active.row_dimensions[4].hidden = True
    grid, columns = grid_of(saved(book, with_prefix if prefixed else None), run)
    assert (grid.hidden, columns[1], grid.line_of(0)) == ({1}, ["1", "2", "3"], 3)
    assert any("1 row, starting with row 4" in warning for warning in run.warnings)


def test_an_ods_file_has_merged_and_hidden_cells_too(tmp_path, grid_of):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        cell("site") + cell("note") + cell("y"),
        cell("marsh", 'table:number-rows-spanned="2"') + cell("u") + cell("a"),
        "<table:covered-table-cell/>" + cell("v") + cell("b"),
    ]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(file := tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S"><table:table-column/>'
            '<table:table-column table:visibility="collapse"/>'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    grid, columns = grid_of(file)
    assert (grid.hidden, columns[0]) == ({1}, ["marsh", "marsh"])


def test_further_tables_are_named_and_offered(saved):
    book, run = book_of(TABLE), quiet()
    book.create_sheet("About").append(["Made in May"])
    for name in ("June", "July", "Lists"):
        sheet = book.create_sheet(name)
        for row in TABLE[:3]:
            sheet.append(row)
    book["Lists"].sheet_state = "hidden"
    read(file := saved(book), run)
    (warning,) = run.warnings
    assert list(remedies_of(warning)[0].choices.values()) == ["June", "July"]
    data = read(file, run := quiet(), sheet="July")
    assert (len(data), run.warnings) == (2, ())


@pytest.mark.parametrize(
    ("results", "values"), [(("", ""), None), (("0", "0"), None), (("0", "4"), [0, 4])], ids=["none", "zeros", "saved"]
)
def test_formulas_without_a_result_are_missing_and_named(saved, results, values):
    def with_results(parts):
        given = iter(results)
        parts[SHEET] = re.sub(rb"<v ?/>|<v></v>", lambda _: f"<v>{next(given)}</v>".encode(), parts[SHEET])

    book, run = book_of([["x", "twice", "y"], [0, "=2*A2", "a"], [2, "=2*A3", "b"]]), quiet()
    data = read(saved(book, with_results), run)
    assert [value for value in data.columns[1] if value >= 0] == (values or [])
    assert any('"twice"' in warning and "no saved result" in warning for warning in run.warnings) == (not values)


def test_half_converted_dates_are_named_and_can_be_swapped_back(saved):
    file = saved(book_of([["sent", "y"], [date(2024, 2, 3), "a"], ["14/03/2024", "b"], [date(2024, 11, 3), "a"]]))
    read(file, run := quiet())
    (warning,) = (warning for warning in run.warnings if "swapped" in warning)
    data = read_file(file, ReadOptions().mended(remedies_of(warning)[0]), run := quiet()).data
    assert '"sent"' in warning
    assert list(map(data.schema[0].text, data.columns[0])) == ["2024-03-02", "2024-03-14", "2024-03-11"]
    assert not run.warnings
    with pytest.raises(KauriError, match='Did you mean "sent"'):
        read(file, quiet(), swap_dates=["sents"])


def test_a_date_cell_past_the_twelfth_shows_that_nothing_was_swapped(saved):
    rows = [["sent", "y"], [date(2024, 2, 3), "a"], ["14/03/2024", "b"], [date(2024, 3, 20), "a"]]
    read(saved(book_of(rows)), run := quiet())
    assert not run.warnings


def test_times_and_durations_arrive_as_clock_text(saved, grid_of):
    rows = [["at", "took"], [time(9, 5), timedelta(hours=26, seconds=7)], [time(0, 0, 1), timedelta(seconds=1.5)]]
    assert grid_of(saved(book_of(rows)))[1] == [["9:05:00", "0:00:01"], ["26:00:07", "0:00:01.500"]]


def test_parts_with_two_time_stamps_are_read(saved, tmp_path):
    file = saved(book_of(TABLE))
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(stamped := tmp_path / "stamped.xlsx", "w") as archive:
        for entry in source.infolist():
            archive.writestr(entry.filename, source.read(entry))
            archive.getinfo(entry.filename).date_time = (2024, 5, 1, 12, 0, 2)  # only in the archive's directory
    assert contents(read(stamped, quiet())) == contents(read(file, quiet()))


def test_a_stray_cell_is_refused_by_its_place_but_a_stray_format_is_harmless(saved):
    book = book_of(TABLE)
    book.active["CL1048576"].number_format = "0.00"
    assert len(read(saved(book), quiet())) == 3
    book.active["CL1048576"] = 1
    with pytest.raises(KauriError, match="row 1,048,576 and column CL"):
        read(saved(book), quiet())


def test_repeated_text_counts_at_its_full_size(saved, monkeypatch):
    def sharing(parts):
        parts["xl/sharedStrings.xml"] = b"<sst><si><t>" + b"x" * 1000 + b"</t></si></sst>"
        parts[SHEET] = parts[SHEET].replace(b't="n"><v>0<', b't="s"><v>0<')

    file = saved(book_of([["note", "y"], *[[0, 1]] * 50]), sharing)
    monkeypatch.setattr(limits, "MOST_WORKBOOK_TEXT", 60_000)
    assert cells(read(file, quiet()), "note") == ["x" * 1000] * 50
    monkeypatch.setattr(limits, "MOST_WORKBOOK_TEXT", 40_000)
    with pytest.raises(KauriError, match="MB of text"):
        read(file, quiet())


def test_hidden_cells_and_formulas_without_a_result_are_seen_in_xls():
    data = read(OLD_WORKBOOK, run := quiet())
    assert data.schema.identifiers == (2,) and cells(data, "double") == [None] * 3
    assert any("hides or filters out 1 row, starting with row 3" in warning for warning in run.warnings)
    assert any('Formulas in "double" have no saved result' in warning for warning in run.warnings)
    assert read(OLD_WORKBOOK, run := quiet(), sheet="Łąka").schema.identifiers == (1,)
    assert len(run.warnings) == 1


def test_damage_to_an_xls_file_at_worst_hides_its_markup():
    draw, whole = random.Random(1), OLD_WORKBOOK.read_bytes()
    found = set()
    for _ in range(300):
        raw = bytearray(whole)
        for _ in range(20):
            raw[draw.randrange(len(raw))] = draw.randrange(256)
        found.add(bool(Xls(bytes(raw)).markup("Plots").hidden_columns))
    assert found == {True, False}
