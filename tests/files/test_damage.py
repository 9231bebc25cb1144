"""A damaged file is read or refused with Kauri's own error, and never anything else."""

import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import cache

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import C45, Discretize, Filtered, Impute, KauriError
from algorithms.core import wording
from kauri_io import limits, load_model, read, save_model, write
from tests.support import mixed, quiet

PIECES = [b"", b",", b"'", b'"', b"\n", b"{", b"}", b"%", b"?", b"\0", b"\xff", b"-", b"1e999", b"@data\n", b";", b" "]
CHANGES = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(PIECES)), min_size=1, max_size=4)


def mutated(raw, changes):
    for share, removed, added in changes:
        place = int(share * len(raw))
        raw = raw[:place] + added + raw[place + removed :]
    return raw


@cache
def model():
    return Filtered(filters=[Impute(), Discretize(attributes=["noise"], method="width")], base=C45()).fit(
        mixed(), quiet()
    )


@pytest.mark.parametrize("suffix", ["arff", "csv", "parquet"])
@given(changes=CHANGES)
def test_mutated_data(tmp_path, suffix, changes):
    file = tmp_path / f"data.{suffix}"
    write(mixed(rows=6), file, quiet())
    file.write_bytes(mutated(file.read_bytes(), changes))
    with suppress(KauriError):
        read(file, quiet()).check()


def rewrite(file, change):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    with zipfile.ZipFile(file, "w") as archive:
        for name, raw in parts.items():
            archive.writestr(name, raw)


@given(which=st.floats(0, 0.999), place=st.floats(0, 0.999), byte=st.sampled_from(b"\0\x01\x7f\xff09-"))
def test_a_model_with_a_changed_byte_is_refused_or_still_predicts(tmp_path, which, place, byte):
    def change(parts):
        name = sorted(parts)[int(which * len(parts))]
        raw, start = bytearray(parts[name]), 128 * (name.endswith(".npy") and len(parts[name]) > 128)
        raw[start + int(place * (len(raw) - start))] = byte
        parts[name] = bytes(raw)

    save_model(model(), tmp_path / "m.kauri")
    rewrite(tmp_path / "m.kauri", change)
    with suppress(KauriError, RuntimeWarning):
        assert len(load_model(tmp_path / "m.kauri").predict(mixed(), quiet())) == 90


@pytest.mark.parametrize(("old", "new"), [(b"}", b" "), (b"'<", b"',")])
def test_an_array_with_a_broken_header_is_damage(tmp_path, old, new):
    save_model(model(), file := tmp_path / "m.kauri")
    rewrite(file, lambda parts: parts.update({"arrays/0.npy": parts["arrays/0.npy"].replace(old, new, 1)}))
    with pytest.raises(KauriError, match="damaged"):
        load_model(file)


def test_a_tree_with_rows_below_an_empty_node_is_damage(tmp_path):
    whole = C45(pruning="none").fit(mixed(), quiet())
    counts = whole.tree.counts.copy()
    counts[whole.tree.parent[-1]] = 0
    save_model(replace(whole, tree=replace(whole.tree, counts=counts)), tmp_path / "m.kauri")
    with pytest.raises(KauriError, match="the tree's counts"):
        load_model(tmp_path / "m.kauri")


def test_a_date_predicted_past_any_calendar_is_written_as_a_number():
    assert [wording.iso_date(each) for each in (86_400_000, 1e30)] == ["1970-01-02", "1e+30 ms"]


def test_cut_off_foreign_and_newer_models_get_their_own_message(tmp_path):
    file = tmp_path / "m.kauri"

    def newer(parts):
        parts["model.json"] = json.dumps(json.loads(parts["model.json"]) | {"format_version": 99})

    save_model(model(), file)
    whole = file.read_bytes()
    rewrite(file, newer)
    for raw, says in ((file.read_bytes(), "newer Kauri"), (whole[:-40], "damaged"), (b"a,b\n", "not a model")):
        file.write_bytes(raw)
        with pytest.raises(KauriError, match=rf"m\.kauri.*{says}"):
            load_model(file)


@pytest.mark.parametrize("change", [{"tag": "novel"}, {"fields": {"novel": 1}}], ids=["tag", "field"])
def test_a_part_from_a_newer_kauri_is_named_though_the_format_has_the_same_version(tmp_path, change):
    def newer(parts):
        document = json.loads(parts["model.json"])
        document["objects"][0] |= change
        parts["model.json"] = json.dumps(document)

    save_model(model(), file := tmp_path / "m.kauri")
    rewrite(file, newer)
    with pytest.raises(KauriError, match=r'newer Kauri.*"novel"'):
        load_model(file)


def test_a_far_away_cell_is_named_as_the_cause_and_spoils_no_other_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], [1, "a"], [2, "b"]]:
        book.active.append(row)
    stray = book.create_sheet("stray")
    stray["A1"] = stray["XFD1000000"] = 1
    book.save(file := tmp_path / "far.xlsx")
    assert len(read(file, quiet())) == 2
    with pytest.raises(KauriError, match="stray cells"):
        read(file, quiet(), sheet="stray")


def test_repeated_text_in_parquet_counts_at_its_full_size(tmp_path, monkeypatch):
    pq.write_table(pa.table({"note": ["x" * 100] * 20_000}), file := tmp_path / "small.parquet")
    assert len(read(file, quiet())) == 20_000
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    with pytest.raises(KauriError, match="more than the limit"):
        read(file, quiet())
