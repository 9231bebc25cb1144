"""The histograms of all the attributes, small and side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Floats, Run, Table
from workbench.views.data.histogram import Bars, class_counts

MOST_BARS = 20


@dataclass(frozen=True, eq=False)
class SmallHistogram:
    name: str
    bars: Sequence[str]
    counts: Floats  # groups by bars
    ends: tuple[str, str] | None  # of a number: its lowest and highest value


@dataclass(frozen=True, eq=False)
class AllHistograms(Exhibit):
    title: str
    histograms: Sequence[SmallHistogram]
    classes: Sequence[str]  # those that the bars are stacked by; one more group has the rows without a class
    note: str = ""

    @staticmethod
    def of(data: Dataset, run: Run) -> "AllHistograms":
        histograms, classes = [], list[str]()
        for index, attribute in enumerate(data.schema.attributes):
            run.check()
            if attribute.kind == "string":
                continue
            bars, ends = Bars.of(data, index, most=MOST_BARS), None
            classes, counts = class_counts(data, bars)
            if not attribute.is_coded:
                known = data.columns[index][data.known(index)]
                ends = (bars.axis.text(known.min()), bars.axis.text(known.max())) if len(known) else ("", "")
            histograms.append(SmallHistogram(attribute.name, list(bars.names), counts, ends))
        return AllHistograms("All histograms", histograms, classes)

    def table(self) -> Table:
        parts = self.histograms
        counts = np.hstack([np.empty((len(self.classes) + 1, 0)), *(part.counts for part in parts)])
        columns = [
            Column("Attribute", [part.name for part in parts for _ in part.bars]),
            Column("Values", [bar for part in parts for bar in part.bars]),
            Column("Rows", counts.sum(axis=0), "weight"),
            *(Column(name, line, "weight") for name, line in zip(self.classes, counts, strict=False)),
        ]
        return Table(self.title, columns)
