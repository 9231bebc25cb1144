"""Test rows that are copies of training rows."""

import math

import numpy as np

from algorithms.checks.finding import Finding
from algorithms.core import Bools, Dataset, Ints, Run, wording
from algorithms.core.blocking import row_hashes
from algorithms.core.matching import actual_values, conform, places_in
from algorithms.core.ranges import kept_numbers

DEVIATIONS = 3  # more matches than chance would give


def seen_in_training(training: Dataset, test: Dataset, run: Run) -> Bools:
    """The test rows that are copies. There are none where rows agree no more often than they would by chance."""
    schema, none = training.schema.for_model, np.zeros(len(test), np.bool_)
    training = training.take(training.labelled())
    found = places_in(test, schema.attributes)
    places = [found[index] for index in schema.inputs]
    shared = tuple(index for index, place in zip(schema.inputs, places, strict=True) if place is not None)
    if not shared or not len(test):
        return none
    quiet = run.part(0, quiet=True)
    matched = conform(test, schema, shared, quiet, allow_absent=schema.names)
    matched = matched.with_fields({schema.require_target(): actual_values(test, schema, quiet)})
    compared = (*shared, schema.require_target())
    known, new = row_hashes(training, compared), row_hashes(matched, compared)
    seen: Bools = np.isin(new, known)
    if len(new) == len(known) and np.array_equal(np.sort(new), np.sort(known)):
        return seen
    chance = _chance_of_a_match(training, shared, known)
    expected = chance * len(test)
    return seen if seen.sum() > 1 + expected + DEVIATIONS * math.sqrt(expected * (1 - chance)) else none


def overlap_finding(test: Dataset, seen: Bools, left_out: bool) -> Finding:
    if seen.all():
        return Finding("overlap", "", "Every test row also occurs in the training data, so the score is optimistic.")
    fact = f"{int(seen.sum()):,} of the {wording.count(len(test), 'test row')} also occur in the training data."
    outcome = (
        "They are left out of the test."
        if left_out
        else "The model has already learnt from them, so the score is optimistic."
    )
    return Finding("overlap", "", f"{fact} {outcome}", heeded=left_out, rows=kept_numbers(test.row_numbers[seen]))


def _chance_of_a_match(training: Dataset, columns: tuple[int, ...], hashes: Ints) -> float:
    """A new row finds a twin as often as a training row does, unless a finely measured number rules that out."""
    _, first, copies = np.unique(hashes, return_index=True, return_counts=True)
    numbers = (training.columns[index][first] for index in columns if not training.schema[index].is_nominal)
    is_fine = any(2 * len(np.unique(values)) > len(first) for values in numbers)
    twins = 0 if is_fine else int(copies[copies > 1].sum())
    return (twins + 1) / (len(training) + 2)
