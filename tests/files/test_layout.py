"""What stands around a table, and how its values are parted: each form gives the data of the clean file."""

import csv

import numpy as np
import openpyxl
import pytest

from algorithms import C45, KauriError
from algorithms.core.remedies import remedies_of
from kauri_io import read
from tests.support import cells, contents, quiet

HEADER = "shop,staff,sales\n"
NORTH, SOUTH = "a,3,110\nb,5,240\nc,4,170\n", "d,7,330\ne,2,90\nf,6,310\n"
CLEAN = HEADER + NORTH + SOUTH


@pytest.fixture
def opened(tmp_path):
    def read_text(text, run=None, **options):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        return read(tmp_path / "data.csv", run or quiet(), **options)

    return read_text


LEFT_OUT = {
    "a total": (CLEAN + "Total,27,1250\n", "line 8 as a total"),
    "a total without a word": (CLEAN + ",27,1250\n", "line 8 as a total"),
    "a total under another name": (CLEAN + "Company,27,1250\n", "line 8 as a total"),
    "a total of one column": (CLEAN + "Summe,,1250\n", "line 8 as a total"),
    "a total on top": (HEADER + "Total,27,1250\n" + NORTH + SOUTH, "line 2 as a total"),
    "a total and a mean": (CLEAN + "Total,27,1250\nAverage,4.5,208.3\n", "lines 8 and 9 as totals"),
    "statistics": (CLEAN + "Mean,4.5,208.3\nStd. dev.,1.87,101.3\nMin,2,90\nMax,7,330\n", "lines 8, 9, 10 and 11 as"),
    "subtotals": (
        HEADER + NORTH + "North total,12,520\n" + SOUTH + "South total,15,730\nAll shops,27,1250\n",
        "lines 5, 9 and 10 as totals",
    ),
    "subtotals without a word": (HEADER + NORTH + ",12,520\n\n" + SOUTH + ",15,730\n", "lines 5 and 10 as totals"),
    "a short note": (CLEAN + "\nSource: the tills\n", "line 9 as a note"),
    "a note with commas": (CLEAN + "\nSource: tills, north, south, 2024\n", "line 9 as a note"),
    "a note right below": (CLEAN + "* Figures are provisional,,\n", "line 8 as a note"),
    "a count of rows": (CLEAN + "(6 rows)\n", "line 8 as a note"),
    "a key to the marks": (CLEAN + ",,\nSpecial value,,\n:,not available,\n", "lines 9 and 10 as notes"),
    "a date of export": (CLEAN + "\nExported:,2024-05-03,\n", "line 9 as a note"),
    "a total above notes": (CLEAN + "Total,27,1250\n,,\nSource: tills,,\nPrinted 3 May,,\n", "line 8 as a total"),
    "units": (HEADER + ",(people),(EUR)\n" + NORTH + SOUTH, "line 2 as part of the header"),
    "no units": (HEADER + ",-,-\n" + NORTH + SOUTH, "line 2 as part of the header"),
    "a survey's questions": (
        HEADER
        + 'Which shop?,How many work there?,What was sold?\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"\n'
        + NORTH
        + SOUTH,
        "lines 2 and 3 as part of the header",
    ),
    "a second table": (CLEAN + "\nregion,rent,tax\nnorth,5,6\nsouth,7,8\n", "from line 9 on"),
    "a narrower table with a title": (CLEAN + "\nRents\nregion,rent\nnorth,5\nsouth,7\n", "from line 9 on"),
    "a wider table": (CLEAN + ",,\nyear,rent,tax,fee\n2023,5,6,1\n2024,7,8,2\n", "from line 9 on"),
    "a new page": (HEADER + NORTH + "\nPage two,,\n" + HEADER + SOUTH, "lines 6 and 7, where the header is repeated"),
    "the header again": (HEADER + NORTH + HEADER + SOUTH, "line 5, where the header is repeated"),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_rows_that_are_no_data_are_left_out_and_named_and_can_be_kept(opened, name):
    text, named = LEFT_OUT[name]
    run = quiet()
    assert contents(opened(text, run)) == contents(opened(CLEAN))
    (warning,) = [warning for warning in run.warnings if named in warning]
    assert remedies_of(warning)[0].option == "keep_rows"
    filled = sum(bool(line.strip(",")) for line in text.splitlines())
    assert len(opened(text, keep_rows=True)) == filled - 1


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_workbook_follows_the_same_rules(opened, tmp_path, name):

    book = openpyxl.Workbook()
    for row in csv.reader(LEFT_OUT[name][0].splitlines()):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(tmp_path / "data.xlsx")
    assert contents(read(tmp_path / "data.xlsx", quiet())) == contents(opened(CLEAN))


def test_either_of_two_long_tables_can_be_read(opened):
    first = "shop,staff,sales\n" + "".join(f"s{n % 7},{n % 5},{n % 11}\n" for n in range(300))
    second = "region,rent\n" + "".join(f"r{n % 3},{n % 13}\n" for n in range(100))
    run = quiet()
    assert contents(opened(f"{first}\n{second}", run)) == contents(opened(first))
    line = remedies_of(run.warnings[0])[1].value
    assert contents(opened(f"{first}\n{second}", header_row=line)) == contents(opened(second))


def test_a_total_is_found_below_a_long_table(opened):
    values = np.random.default_rng(0).integers(10, 99, (120_000, 2))
    rows = "".join(f"{a},{b}\n" for a, b in [*values, values.sum(axis=0)])
    assert len(opened("a,b\n" + rows)) == 120_000


@pytest.mark.parametrize(
    "text",
    [
        "firm,staff,sales\nShell,30,400\nEni,20,300\nTotal,25,350\nBP,28,380\n",
        "n,doubling\n1,1\n2,1\n3,2\n4,4\n5,8\n",
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n1,1,1\n",
        "grade,mark\npoor,2\naverage,5\ngood,8\naverage,5\n",
        "review,stars\nthe food was very good,5\nwe waited far too long,1\nnot bad for the price,\n",
        "name,age\nAnn Lee,30\nBob Ray,41\nMary Ann Smith,\n",
        "name,a,b\nann,absent,absent\nbob,3,4\ncid,5,6\ndan,6,7\n",
        "name,kg,kind\nann,95 kg,rare\nbob,3,x\ncid,5,x\ndan,6,y\n",
        "a,b,c,d,e\nx,1,,,\ny,2,,,\nz,3,4,5,6\nw,4,5,6,7\n",
        "name,mark\nann,3\nbob,4\n\ncid,absent\ndan,5\neve,6\n",
        "name,a,b\nann,3,1\nbob,4,2\n\ncid,absent,absent\ndan,5,7\neve,6,9\n",
        "a,b\n\nx,p\n\ny,q\n\nz,\n",
    ],
)
def test_good_rows_stay(opened, text):
    assert len(opened(text)) == sum(map(bool, text.splitlines())) - 1


def test_random_small_tables_lose_no_row(opened):
    random = np.random.default_rng(1)
    for _ in range(150):
        values = random.geometric(random.choice([0.5, 0.1, 0.01]), (random.integers(3, 12), random.integers(1, 4)))
        rows = [f"r{i}," + ",".join(map(str, row)) for i, row in enumerate(values)]
        header = "name," + ",".join("abc"[: values.shape[1]])
        assert len(opened("\n".join([header, *rows]))) == len(values), rows


def test_a_last_row_that_only_calls_itself_a_total_is_a_doubt(opened):
    assert len(opened("firm,staff\nBP,28\nShell,30\nTotal,25\n", run := quiet())) == 3
    assert remedies_of(run.warnings[0])[0].value == 'DropRows(rows="3")'


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (",Height,,Mass,\nname,min,max,min,max", ["name", "Height min", "Height max", "Mass min", "Mass max"]),
        (
            "name,Height,Height,Mass,Mass\nname,min,max,min,max",
            ["name", "Height min", "Height max", "Mass min", "Mass max"],
        ),
        ("name,Sales,,Cost,\n,2022,2023,2022,2023", ["name", "Sales 2022", "Sales 2023", "Cost 2022", "Cost 2023"]),
        (",h,h,m,m\n,mean,sd,mean,sd\nname,,,,", ["name", "h mean", "h sd", "m mean", "m sd"]),
    ],
)
def test_a_header_of_several_rows_gives_joined_names(opened, top, names):
    data = opened(top + "\nann,1,2,3,4\nbob,5,6,7,8\ncid,2,4,6,9\n")
    assert list(data.schema.names) == names
    assert cells(data, names[1]) == [1, 5, 2]


@pytest.mark.parametrize("header", ['"girth"\t"stand"', '""\t"girth"\t"stand"'])
def test_row_names_are_identifiers(opened, header):
    data = opened(header + '\n"1"\t38.1\t"old"\n"2"\t30.9\t"young"\n"5"\t50.2\t"old"\n')
    assert (data.schema.identifiers, data.schema.inputs, data.schema.target.name) == ((0,), (1,), "stand")
    assert cells(data, "girth") == [38.1, 30.9, 50.2]


def test_a_short_header_is_an_error_where_the_first_values_repeat(opened):
    with pytest.raises(KauriError, match="line 2"):
        opened("a,b\n1,2,x\n1,3,y\n1,4,x\n")


@pytest.mark.parametrize("good", [3, 15])
@pytest.mark.parametrize("cell", ["{}", "w{}"])
def test_good_rows_above_narrower_ones_are_no_titles(opened, good, cell):
    rows = [f"{cell.format(n)},{cell.format(2 * n)}{',' * (n < good)}\n" for n in range(60)]
    with pytest.raises(KauriError, match=f"line {good + 2}:"):
        opened("a,b,remark\n" + "".join(rows))


def test_a_row_that_was_cut_off_is_no_note(opened):
    with pytest.raises(KauriError, match="line 8"):
        opened(CLEAN + "g,4\n")


@pytest.mark.parametrize("first", ["?,41,soft", "5.4,41,soft", "5.4,,"])
def test_a_file_without_a_header_keeps_its_first_row(opened, first):
    text = first + "\n5.4,44,hard\n3.9,35,soft\n2.2,23,soft\n4.7,36,hard\n"
    assert len(opened(text, header_row=0)) == 5
    if not first.endswith(","):
        assert contents(opened(text)) == contents(opened(text, header_row=0))


def test_numbers_in_their_order_stay_names(opened):
    assert opened("400,410,420\n0.1,0.5,0.2\n0.3,0.2,0.9\n", run := quiet()).schema.names == ("400", "410", "420")
    assert "header_row=0" in run.warnings[0]
    assert opened("land,2022,2023\na,5,6\nb,7,9\n", run := quiet()).schema.names[1] == "2022"
    assert not run.warnings


@pytest.mark.parametrize(
    "text",
    [
        'size  mass\tkind\n 15.1   5\t"day sailer"\n  9.0  12 \tsloop  \n',
        'size mass kind\n15.1 5 "day sailer"\n9.0 12 sloop\n',
        'size\tmass\tkind\n15.1\t\t5\t"day sailer"\n9.0\t12\tsloop\n',
    ],
)
def test_any_run_of_white_space_parts_values(opened, text):
    assert contents(opened(text)) == contents(opened("size,mass,kind\n15.1,5,day sailer\n9,12,sloop\n"))


@pytest.mark.parametrize("text", ["full name\nAnn Lee\nBob Ray\n", "date\n15 Jan 2024\n16 Jan 2024\n17 Jan 2024\n"])
def test_blanks_within_one_column_part_nothing(opened, text):
    assert len(opened(text).schema) == 1


@pytest.mark.parametrize(
    ("row", "value"),
    [
        (r'"12\" pizza"', '12" pizza'),
        (r'"say \"hi\", then go"', 'say "hi", then go'),
        (r"red\, white", "red, white"),
        (r'"a\\b \"c\" d\e"', r'a\b "c" d\e'),
        (r'"C:\data\"', "C:\\data\\"),
        ("C:\\data\\", "C:\\data\\"),
    ],
)
def test_a_backslash_escapes_only_where_the_line_is_sound_in_no_other_way(opened, row, value):
    assert cells(opened(f"item,n\n{row},1\nplain,2\n"), "item") == [value, "plain"]


@pytest.mark.parametrize("label", ["EU", "E\nU"])
def test_a_bare_na_among_quoted_labels_is_missing(opened, label):
    data = opened(f'"land","n"\n"NA",1\nNA,NA\n"{label}",3\n')
    assert cells(data, "land") == ["NA", None, label]
    assert cells(opened('land,n\nNA,1\nEU,2\n"a, b",3\n'), "land") == ["NA", "EU", "a, b"]


def test_a_very_long_header_is_no_open_quote(opened):
    names = [f"gene_{'x' * 150}_{n}" for n in range(1000)]
    assert len(opened(",".join(names) + "\n" + ",".join("1" * 1000) + "\n").schema) == 1000


def test_empty_rows_in_a_file_to_score_are_named_and_can_be_scored(opened):
    model = C45(min_leaf=1).fit(opened("n,bay,y\n1,u,a\n2,v,a\n8,u,b\n9,v,b\n"))
    text = 'n,bay\n1,"u\nv"\n,\n\n9,u\n\n'
    assert cells(opened(text, run := quiet(), like=model), "n") == [1, 9]
    assert "lines 4 and 5" in run.warnings[0]
    assert cells(opened(text, like=model, keep_rows=True), "n") == [1, None, None, 9]


BARS = [line.replace(",", " | ") for line in CLEAN.splitlines()]
BOXED, BORDER = [f"| {line} |" for line in BARS], "+------+-------+-------+"
DRAWN = {
    "psql": [BARS[0], "------+-------+------", *BARS[1:], "(6 rows)"],
    "mysql": [BORDER, BOXED[0], BORDER, *BOXED[1:], BORDER, "6 rows in set (0.00 sec)"],
    "sqlcmd": [HEADER.strip(), "----,-----,-----", *(NORTH + SOUTH).splitlines(), "", "(6 rows affected)"],
    "markdown": [BOXED[0], "|:---|---:|---:|", *BOXED[1:]],
    "sqlite": ["shop  staff  sales", "----  -----  -----", *(NORTH + SOUTH).replace(",", "  ").splitlines()],
}


@pytest.mark.parametrize("name", DRAWN)
def test_a_table_that_a_console_drew_is_read(opened, name):
    assert contents(opened("\n".join(DRAWN[name]) + "\n", run := quiet())) == contents(opened(CLEAN))
    assert "of dashes" in run.warnings[0]


def test_dashes_in_quotes_and_people_named_like_statistics_stay(opened):
    assert cells(opened('note,y\n"a\n--- ---\nb",1\nc,2\n'), "note") == ["a\n--- ---\nb", "c"]
    assert len(opened(CLEAN + "Min,4,120\nMax,7,330\n")) == 8


def test_a_table_in_a_markdown_fence_is_read(opened):
    assert contents(opened(f"```csv\n{CLEAN}```\n")) == contents(opened(CLEAN))
