"""Where values are missing."""

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Note, Run, Table, wording
from workbench.views.base.charts import Axis, Chart, Regions

MOST_BLOCKS = 600  # of rows, across the map
MOST_PATTERNS = 200


def null_exhibits(data: Dataset, run: Run) -> list[Exhibit]:
    gappy = [index for index in range(len(data.schema)) if not data.known(index).all()]
    if not gappy:
        return [Note("Missing values", "No value is missing.")]
    return [null_map(data, run), pattern_table(data, gappy, run)]


def null_map(data: Dataset, run: Run) -> Chart:
    """Rows across and attributes down. With many rows, a cell's shade is the missing share of a block of them."""
    size, names = -(-len(data) // MOST_BLOCKS), data.schema.names[::-1]
    starts = np.arange(0, len(data), size)
    lengths, cells = np.diff(starts, append=len(data)), np.empty((len(names), len(starts)))
    for index in range(len(names)):
        run.progress(index / len(names))
        cells[-1 - index] = np.add.reduceat(~data.known(index), starts, dtype=np.int64) / lengths

    def tip(line: int, block: int) -> str:
        first, last = data.row_numbers[starts[block]], data.row_numbers[starts[block] + lengths[block] - 1]
        if size == 1:
            return f"{names[line]}\nrow {first}: {'missing' if cells[line, block] else 'known'}"
        return f"{names[line]}\nrows {first:,} to {last:,}: {wording.percent(cells[line, block])} missing"

    missing = int(np.dot(cells, lengths).sum().round())
    note = f"{missing:,} of {len(data) * len(names):,} values are missing. They are shaded."
    regions = Regions(cells, (0.5, len(starts) * size + 0.5), (-0.5, len(names) - 0.5), shaded=True, tip=tip)
    blocks = f" A cell stands for {size:,} rows." if size > 1 else ""
    return NullMap(
        "Missing values", Axis("Row", style="whole"), Axis("", names), [], note=note + blocks, regions=regions
    )


class NullMap(Chart):
    def table(self) -> Table:
        assert self.regions is not None and self.y.labels is not None
        cells, step = self.regions.cells[::-1], (self.regions.x_range[1] - 0.5) / self.regions.cells.shape[1]
        columns = [Column(name, shares, "percent") for name, shares in zip(self.y.labels[::-1], cells, strict=True)]
        return Table(
            self.title, [Column("From row", np.arange(cells.shape[1]) * step + 1, "whole"), *columns], self.note
        )


def pattern_table(data: Dataset, gappy: list[int], run: Run) -> Table:
    """The commonest sets of attributes that rows lack together."""
    keys = np.zeros(len(data), np.uint64)
    for index, key in zip(gappy, np.random.default_rng(0).integers(0, 2**63, len(gappy), np.uint64), strict=True):
        run.check()
        keys[~data.known(index)] ^= key
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    commonest = np.lexsort([firsts, -counts])[:MOST_PATTERNS]
    examples = data.take(firsts[commonest])
    lacks = np.array([~examples.known(index) for index in gappy]).T

    def rows_of(pattern: int, rows: Dataset) -> Bools:
        alike: Bools = np.all(
            [rows.known(i) != lacked for i, lacked in zip(gappy, lacks[pattern], strict=True)], axis=0
        )
        return alike

    texts = [
        ", ".join(data.schema[gappy[place]].name for place in np.flatnonzero(row)[:50]) or "nothing" for row in lacks
    ]
    columns = [
        Column("Rows", counts[commonest], "whole"),
        Column("Missing", lacks.sum(axis=1), "whole"),
        Column("Attributes", texts),
    ]
    return Table(
        "Attributes that are missing together", columns, pick=lambda pattern: lambda rows: rows_of(pattern, rows)
    )
