import numpy as np
import pytest

from algorithms.core import KauriError
from algorithms.numerics.row_encoder import RowEncoder
from kauri_io.codec import Decoder, Encoder
from tests.support import mixed, quiet, table

DATA = table(x=[0, 1, 8, None], same=[3, 3, 3, 3], c=["a", "b", "b", None], y=list("pqpq"))


@pytest.mark.parametrize(
    ("scaling", "numbers", "indicator"),
    [
        ("none", [0, 1, 8, 3], [0, 1, 1, 1]),
        ("range", [0, 1 / 8, 1, 3 / 8], [0, 1, 1, 1]),
        ("numbers", np.array([-3, -2, 5, 0]) / 9.5**0.5, [-0.75, 0.25, 0.25, 0.25]),
        ("standard", np.array([-3, -2, 5, 0]) / 9.5**0.5, np.array([-3, 1, 1, 1]) / 3**0.5),
    ],
)
def test_rows_are_filled_and_scaled(scaling, numbers, indicator):
    encoder = RowEncoder.of(DATA, quiet(), scaling)
    assert encoder.names(DATA.schema) == ["x", "c = b"]
    assert encoder.matrix(DATA) == pytest.approx(np.column_stack([numbers, indicator]))


def test_a_stored_encoder_gives_the_same_matrix_and_refuses_other_data():
    data, writer = mixed(), Encoder()
    encoder = RowEncoder.of(data, quiet())
    reference = writer.encode(encoder)
    opened = Decoder(writer.objects, writer.arrays.__getitem__).decode(reference, RowEncoder)
    opened.check_against(data.schema)
    assert (opened.matrix(data) == encoder.matrix(data)).all()
    with pytest.raises(KauriError):
        opened.check_against(DATA.schema)
