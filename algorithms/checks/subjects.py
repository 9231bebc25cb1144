"""An input that seems to name subjects, such as patients or rats, with several rows each."""

import re
from collections.abc import Mapping
from itertools import islice

import numpy as np

from algorithms.checks.association import rank_correlation
from algorithms.checks.finding import Finding
from algorithms.checks.grouping import RowGrouping
from algorithms.core import Dataset, Ints, Run, wording
from algorithms.core.column_names import hint_of

MOST_EXAMINED = 6
WORTH_A_LOOK = 0.25  # agreement of neighbours
ALIKE_IF_NAMED = 0.15
ALIKE_IF_UNNAMED = 0.4
FEWEST_UNNAMED = 10  # subjects

_CODE = re.compile(r"[A-Za-z]{0,10}[ _-]?\d+")


def subjects(data: Dataset, rows: Ints, telling: Mapping[int, float], run: Run) -> list[Finding]:
    """At most one finding, for the column whose rows are most alike."""
    schema = data.schema
    named = [index for index in telling if hint_of(schema[index].name) in ("subject", "identifier")]
    others = [index for index, agreement in telling.items() if agreement >= WORTH_A_LOOK and index not in named]
    found = []
    for index in islice((i for i in [*named, *others, *schema.identifiers] if _holds_codes(data, i)), MOST_EXAMINED):
        run.check()
        grouping = RowGrouping.of(data, index, rows)
        if not grouping.repeats(len(rows)) or grouping.sizes.mean() < 2:
            continue
        if index in named:
            fits, least = _fits_its_name(data, index, grouping), ALIKE_IF_NAMED
        else:
            fits, least = _is_laid_out_as_subjects(data, index, grouping), ALIKE_IF_UNNAMED
        if fits and (likeness := grouping.likeness(data)) >= least:
            found.append((index in named, likeness, len(grouping.sizes), grouping.name))
    if not found:
        return []
    *_, count, name = max(found)
    text = (
        f"The attribute {wording.quoted(name)} seems to identify {count:,} subjects, and the rows of each subject are "
        "similar. If the model will be used for new subjects, test it on subjects that it has not seen."
    )
    return [Finding("subject", name, text)]


def _holds_codes(data: Dataset, index: int) -> bool:
    attribute = data.schema[index]
    if attribute.kind == "date" or attribute.is_aside or hint_of(attribute.name) == "measure":
        return False
    some = data.columns[index][:200]
    return attribute.is_coded or not ((some % 1 > 0) | (some < 0)).any()


def _fits_its_name(data: Dataset, index: int, grouping: RowGrouping) -> bool:
    """A number called "family" may be the family's size."""
    return data.schema[index].is_coded or grouping.is_in_runs() or grouping.is_even() or len(grouping.sizes) > 30


def _is_laid_out_as_subjects(data: Dataset, index: int, grouping: RowGrouping) -> bool:
    attribute = data.schema[index]
    if len(grouping.sizes) < FEWEST_UNNAMED:
        return False
    if attribute.is_coded:
        are_codes = all(map(_CODE.fullmatch, attribute.values[:100]))
        return sum((are_codes, grouping.is_even(), grouping.is_in_runs())) >= 2
    if not (grouping.is_even() and (grouping.is_in_runs() or np.ptp(grouping.sizes) == 0)):
        return False
    # The target follows the levels of an experiment smoothly, but jumps from one subject to the next.
    means = np.bincount(grouping.groups, data.target[grouping.rows]) / grouping.sizes
    return rank_correlation(means[:-1], means[1:]) < 0.7
