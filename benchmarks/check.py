"""The check of the data, beside reading the same CSV file."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import generated, in_turn, quiet, report

from algorithms.checks.check import check_data
from algorithms.core import Attribute, Dataset
from kauri_io import read, write


def with_traps(data: Dataset) -> Dataset:
    """Copies, a repeated identifier, a date and a leak, so that no detector can stop early."""
    half = len(data) // 2
    rows = np.tile(np.arange(half), 2)
    data = data.take(rows)
    traps = [
        (Attribute("patient_id"), rows // 5),
        (Attribute("date", "date"), rows // (1 + half // 1000) * 86_400_000.0),
        (replace(data.schema.target, name="answer"), data.target),
    ]
    return data.with_fields(dict(enumerate(traps)))


def compare(title: str, data: Dataset, file: Path) -> None:
    write(data, file, quiet())
    opened = read(file, quiet())
    reading, checking = in_turn(lambda: read(file, quiet()), lambda: check_data(opened, quiet()), rounds=3)
    report(f"Check {title}", checking)
    report("  against reading the file", checking / reading, "x", "under 1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "data.csv"
        long = generated(1_000_000, 19, nominal=5, nulls=0.02)
        compare("1,000,000 x 20", long, file)
        compare("1,000,000 x 20 with four traps", with_traps(long), file)
        compare("100 x 20,000", generated(100, 19_999), file)
