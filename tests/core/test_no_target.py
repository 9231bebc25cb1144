"""Data without a target, from Python and on the command line."""

import json

import numpy as np
import pandas as pd
import pytest

from algorithms import C45, Discretize, Impute, Indicators, KauriError, Normalize, Remove, Standardize, evaluate
from algorithms.core import Dataset
from algorithms.core.filter import FittedFilter
from algorithms.core.matching import conform
from kauri_io import read
from kauri_io.codec import Decoder, Encoder
from tests.filters.test_contract_of_filters import every_filter
from tests.support import contents, mixed, quiet, sample, table
from workbench.cli.main import main
from workbench.views.data.scatter import informative

PLAIN = pd.DataFrame({"a": [1.0, 2, 6], "b": [5.0, 3, 4], "c": [9.0, 0, 3], "d": [10.0, 30, 20]})
SCALED = ((PLAIN - PLAIN.mean()) / PLAIN.std()).to_numpy()


def test_standardize_scales_every_column_of_a_frame_but_a_named_target():
    assert Standardize().apply(PLAIN).to_frame().to_numpy() == pytest.approx(SCALED)
    assert Standardize().apply(Impute().apply(PLAIN)).to_frame().to_numpy() == pytest.approx(SCALED)
    assert Standardize().apply(PLAIN, target="d").to_frame()["d"].tolist() == [10, 30, 20]


def test_a_last_column_that_the_filters_left_alone_is_still_a_learners_target():
    frame = sample("iris").to_frame()
    assert C45().fit(Normalize().apply(Impute().apply(frame)), quiet()).schema.target.name == "class"
    assert Indicators().apply(Discretize().apply(frame, quiet())).schema.target.name == "class"


@pytest.mark.parametrize("step", [Indicators(), Impute(method="model")], ids=str)
def test_a_last_column_that_went_into_other_columns_does_not_become_the_target(step):
    frame = mixed().to_frame()
    with pytest.raises(KauriError, match="C45 needs a target"):
        evaluate(C45(), step.apply(frame, quiet()), quiet())
    assert evaluate(C45(), step.apply(frame, quiet(), target="outcome"), quiet()).measures.instances == 90


def test_no_filter_may_remove_every_attribute():
    with pytest.raises(KauriError, match="would leave no attribute"):
        Remove(attributes=list(PLAIN)).apply(PLAIN)


@every_filter
def test_a_filter_asks_for_a_target_or_is_stored_and_meets_new_rows_by_name(step):
    data, new = mixed().with_target(None), mixed(seed=1).with_target(None)
    if step.supervised:
        with pytest.raises(KauriError, match="needs a target"):
            step.apply(data, quiet())
        return
    fitted, result = step.fit_whole(data, quiet())
    assert not result.schema.has_target
    encoder = Encoder()
    reference = encoder.encode(fitted)
    loaded = Decoder(encoder.objects, encoder.arrays.__getitem__).decode(reference, FittedFilter)
    matched = conform(Dataset.of(new.fields()[::-1]), loaded.schema, loaded.schema.inputs, quiet())
    assert contents(loaded.apply(matched, quiet())) == contents(fitted.apply(new, quiet()))


def test_the_command_line_spares_the_last_attribute_unless_there_is_no_target(tmp_path, capsys):
    PLAIN.to_csv(tmp_path / "in.csv", index=False)
    command = ["filter", str(tmp_path / "in.csv"), "--filter", "Standardize()", "--output", str(tmp_path / "out.csv")]
    assert main(command) == 0 and "--no-target" in capsys.readouterr().err
    assert pd.read_csv(tmp_path / "out.csv")["d"].tolist() == [10, 30, 20]
    assert main([*command, "--no-target", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["target"] is None
    assert np.allclose(pd.read_csv(tmp_path / "out.csv"), SCALED)


@pytest.mark.parametrize("view", ["Attributes", "Histogram", "Missing", "Matrix", "Scatter"])
def test_the_views_of_data_need_no_target(view, capsys):
    assert main(["describe", "sample:labor", "--no-target", "--view", view]) == 0
    assert "target" not in capsys.readouterr().out


@pytest.mark.parametrize("command", ["evaluate", "decompose", "compare", "boundary", "sweep"])
def test_a_command_that_learns_asks_for_a_target(command, capsys):
    assert main([command, "sample:iris", "--learner", "C45()", "--no-target"]) == 2
    assert "needs a target" in capsys.readouterr().err


def test_a_target_cannot_be_both_named_and_refused():
    with pytest.raises(KauriError, match="not both"):
        read("sample:iris", target="class", no_target=True)


def test_pictures_start_with_the_numbers_that_have_many_values():
    data = table(label=list("abab"), flag=[0, 1, 1, 0], amount=[3, 1, 4, 2]).with_target(None)
    assert informative(data, quiet()) == [2, 1, 0]
