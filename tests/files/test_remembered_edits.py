"""A model that learnt from renamed and retyped columns scores the next raw file."""

import pytest

from algorithms import C45, Rename, Retype
from kauri_io import load_model, read, save_model, write
from tests.support import quiet, table


def test_the_next_raw_file_needs_no_mapping(tmp_path):
    file = tmp_path / "month.csv"
    lines = [f"{'pending' if i % 2 == 0 else i % 20},{i % 3},{'hi' if i % 20 > 10 else 'lo'}\n" for i in range(60)]
    file.write_text("amt,zip,res\n" + "".join(lines))
    data = read(file, quiet())
    edits = [Retype(attribute="amt", type="numeric"), Retype(attribute="zip"), Rename(attribute="amt", to="sum")]
    for edit in [*edits, Rename(attribute="sum", to="amount"), Rename(attribute="res", to="result")]:
        data = edit.apply(data, quiet())
    save_model(C45().fit(data, quiet()), tmp_path / "m.kauri")
    model = load_model(tmp_path / "m.kauri")
    for header in ("amt,zip,res", "amount,zip,result", "amt,zip,result"):
        file.write_text(f"{header}\n19,1,hi\n1,2,lo\npending,0,lo\n")
        predictions = model.predict(read(file, quiet(), like=model), quiet())
        assert predictions.predicted[:2] == ["hi", "lo"] and predictions.labelled().all()


@pytest.mark.parametrize(
    ("low", "high", "kind"),
    [
        ("$1200.50", "$2400.00", "nominal"),
        ("13/03/2024", "31/03/2024", "nominal"),
        ("13/03/2024", "31/03/2024", "numeric"),
    ],
)
def test_a_retyped_column_is_read_as_the_raw_file_writes_it(tmp_path, low, high, kind):
    file = tmp_path / "month.csv"
    file.write_text("x,y\n" + f"{low},lo\n{high},hi\n" * 5)
    edited = Retype(attribute="x", type=kind).apply(read(file, quiet()), quiet())
    model = C45().fit(edited, quiet())
    write(edited, tmp_path / "edited.csv")
    for each in (file, tmp_path / "edited.csv"):
        assert model.predict(read(each, quiet(), like=model), quiet()).predicted == ["lo", "hi"] * 5


@pytest.mark.parametrize("renames", [[("a", "old"), ("b", "a")], [("a", "t"), ("b", "a"), ("t", "b")]])
def test_a_name_that_passed_to_another_column_is_not_confused(renames):
    raw = edited = table(a=[1, 2] * 10, b=[0] * 10 + [9] * 10, y=["no"] * 10 + ["yes"] * 10)
    for old, new in renames:
        edited = Rename(attribute=old, to=new).apply(edited, quiet())
    model = C45().fit(edited, quiet())
    for data in (raw, edited, edited.without([2])):
        assert model.predict(data, quiet()).predicted == ["no"] * 10 + ["yes"] * 10
