"""Every learner's saved model, with one field changed, is refused or still answers within bounds."""

import importlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import algorithms
from algorithms import KauriError
from algorithms.core import Model
from kauri_io import load_model
from kauri_io.archive import DAMAGE
from kauri_io.codec import Decoder, Encoder
from tests.support import DATA, mixed, quiet

MODELS = DATA / "models" / "v1"
TRIES = 50


@pytest.fixture(autouse=True)
def kernels_in_python(monkeypatch):
    """A compiled kernel reads out of bounds without a sign, where Python raises an IndexError."""
    root = Path(algorithms.__file__).parent
    for file in root.rglob("*_kernels.py"):
        module = importlib.import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
        for name, value in list(vars(module).items()):
            if hasattr(value, "py_func"):
                monkeypatch.setattr(module, name, value.py_func)


def one_of(choices, random):
    return choices[random.integers(len(choices))]


def changed_array(array, random):
    if not array.size or random.random() < 0.3:
        return one_of([array[:-1], array[:0], array[..., :-1], array[..., None], np.repeat(array, 2, axis=0)], random)
    values = [np.nan, np.inf, -1, 0] if array.dtype.kind == "f" else [-2, -1, 0, 1, int(array.max()) + 1, 10**9]
    array = array.copy()
    array.flat[random.integers(array.size)] = np.array(one_of(values, random)).astype(array.dtype)
    return array


def changed(value, encoder, arrays, random):
    """The JSON of a field. A changed array is added to `arrays`, so that fields which shared it now differ."""
    if isinstance(value, list) and value:
        place = random.integers(len(value))
        inside = [*value[:place], changed(value[place], encoder, arrays, random), *value[place + 1 :]]
        return one_of([[], value[:-1], value + value[-1:], value[::-1], inside, inside, inside], random)
    if isinstance(value, dict) and "array" in value:
        arrays.append(changed_array(arrays[value["array"]], random))
        return {"array": len(arrays) - 1}
    if isinstance(value, dict) and "object" in value:
        tag = encoder.objects[value["object"]]["tag"]
        return one_of(
            [None, *({"object": i} for i, entry in enumerate(encoder.objects) if entry["tag"] == tag)], random
        )
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return one_of(["", "numeric", "nominal", "string", "first", "votes", "means"], random)
    return one_of([-9, -1, 0, 1, 2, 5, 10**9, {"float": "nan"}], random)


def damaged(model, random):
    """The copies that load all the same. Every kind of object is as likely to be hit, however many there are."""
    encoder = Encoder()
    whole = encoder.encode(model)
    tags = np.array([entry["tag"] for entry in encoder.objects])
    fields = sorted({(entry["tag"], name) for entry in encoder.objects for name in entry["fields"]})
    for _ in range(max(TRIES * 30 // max(len(tags), 30), 5)):
        objects, arrays, (tag, name) = list(encoder.objects), list(encoder.arrays), one_of(fields, random)
        place = one_of(np.flatnonzero(tags == tag), random)
        before = objects[place]["fields"]
        objects[place] = {"tag": tag, "fields": before | {name: changed(before[name], encoder, arrays, random)}}
        with suppress(*DAMAGE):
            yield f"{tag}.{name}", Decoder(objects, arrays.__getitem__).decode(whole, Model)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", sorted(file.stem for file in MODELS.glob("*-*.kauri")))
def test_a_changed_field_is_refused_or_harmless(name):
    rows = mixed(name.partition("-")[2], rows=6, seed=1, nulls=0.2)
    for field, model in damaged(load_model(MODELS / f"{name}.kauri"), np.random.default_rng(0)):
        with suppress(KauriError):
            assert len(model.predict(rows, quiet(jobs=1))) == len(rows), field
            assert isinstance(model.describe(), str) and model.explain(rows, 0, quiet(jobs=1)).table(), field


@pytest.mark.parametrize(
    ("name", "tag", "change", "says"),
    [
        ("Cubist-number", "cubist", {"members": []}, "the committee"),
        ("ZeroR-number", "attribute", {"kind": "nominal"}, "the target"),
    ],
)
def test_damage_that_few_random_changes_hit_is_refused(name, tag, change, says):
    encoder = Encoder()
    encoder.encode(load_model(MODELS / f"{name}.kauri"))
    [entry for entry in encoder.objects if entry["tag"] == tag][-1]["fields"].update(change)
    with pytest.raises(KauriError, match=says):
        Decoder(encoder.objects, encoder.arrays.__getitem__)


def test_every_array_with_one_more_axis_is_refused():
    tried, accepted = set(), []
    for file in sorted(MODELS.parent.rglob("*.kauri"), key=lambda file: file.stat().st_size):
        encoder = Encoder()
        encoder.encode(load_model(file))
        for entry in encoder.objects:
            for name, value in entry["fields"].items():
                field = f"{entry['tag']}.{name}"
                if field in tried or not (isinstance(value, dict) and "array" in value):
                    continue
                tried.add(field)
                arrays = [*encoder.arrays, encoder.arrays[value["array"]][..., None]]
                entry["fields"][name] = {"array": len(arrays) - 1}
                with suppress(*DAMAGE):
                    Decoder(encoder.objects, arrays.__getitem__)
                    accepted.append(field)
                entry["fields"][name] = value
    assert len(tried) > 100 and accepted == []


@pytest.mark.parametrize(("name", "view"), [("CART-number", "Segments"), ("LinearRegression-number", "Fit")])
def test_a_view_refuses_rows_without_any_target(kauri, tmp_path, name, view):
    mixed("number").to_frame().drop(columns="outcome").to_csv(tmp_path / "new.csv", index=False)
    status, _, message = kauri("show", MODELS / f"{name}.kauri", "--data", tmp_path / "new.csv", "--view", view)
    assert status == 2 and 'a known value of the target "outcome"' in message
