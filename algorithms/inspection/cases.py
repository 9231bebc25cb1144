"""One case whose values the user sets, and the smallest change that gives it another decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core import MISSING, Array, Attribute, Dataset, Floats, KauriError, Model, Run, wording
from algorithms.core.errors import nearest
from algorithms.core.matching import label_places
from algorithms.filters.edits.cells import number_for
from algorithms.inspection.answers import with_values

MISSING_MARKS = "", "?"
MOST_CHANGES = 3
MOST_INPUTS_TRIED = 30
MOST_LABELS_TRIED = 200
STEPS = 50  # at least, across an input's range


class Options(NamedTuple):
    """The other values of one input."""

    values: Floats
    sizes: Floats  # of the change to each


@dataclass(frozen=True, eq=False)
class Turn:
    """New values that give the case another decision."""

    changes: dict[int, float]  # by the attribute's place in the schema
    decision: str
    text: str


def input_index(model: Model, name: str) -> int:
    schema = model.schema
    index = schema.index(name)
    if index not in schema.inputs and index not in model.uses():
        raise KauriError(f"{wording.quoted(schema[index].name)} is not an input of the model.")
    return index


def with_typed(case: Dataset, texts: dict[int, str]) -> Dataset:
    """With typed values, by the attribute's place in the schema."""
    for index, text in texts.items():
        attribute = case.schema[index]
        if attribute.kind == "string":  # which a formula reads
            attribute = replace(attribute, values=() if text.strip() in MISSING_MARKS else (text,))
        case = case.with_fields({index: (attribute, np.array([_typed_value(attribute, text)]))})
    return case


def _typed_value(attribute: Attribute, text: str) -> float:
    """A number, or a label's code. An empty text or a question mark is a missing value."""
    is_missing = text.strip() in MISSING_MARKS and text not in attribute.values
    if not attribute.is_coded:
        amount = wording.read_amount(text) if attribute.kind == "numeric" else math.nan
        return amount if is_missing or math.isfinite(amount) else number_for(attribute, text)
    (code,) = [MISSING] if is_missing else label_places([text], attribute.values)
    if code == MISSING and not is_missing:
        hint = nearest(text, attribute.values) or f" Its values are {wording.listing(attribute.values, 8)}."
        raise KauriError(f"{wording.quoted(attribute.name)} has no value {wording.quoted(text)}.{hint}")
    return code


def changed(case: Dataset, values: dict[int, float]) -> Dataset:
    return with_values(case, {index: np.array([value]) for index, value in values.items()})


def typical_case(background: Dataset) -> Dataset:
    """Each input has its commonest label or its median."""
    values: dict[int, float] = {}
    for index in background.schema.inputs:
        known = np.sort(background.columns[index][background.known(index)])
        if len(known):
            is_coded = background.schema[index].is_coded
            values[index] = float(np.bincount(known).argmax() if is_coded else known[len(known) // 2])
    return changed(background.take(slice(1)), values)


def smallest_turn(
    model: Model, case: Dataset, background: Dataset, inputs: Sequence[int], run: Run, wanted: int | None = None
) -> Turn | None:
    """Towards the `wanted` class, or else any other. `inputs` has the most promising first.

    Fewer changes come first. Then a number counts by the share of its range that it moves, and a label as a whole one.
    If no single change turns the decision, the one that helps most is kept and the search goes on.
    """
    if not model.schema.classes:
        return None
    present = int(model.decide(case, run.part(0))[0])
    goal = None if wanted == present else wanted
    tried = [index for index in inputs if index in model.schema.inputs][:MOST_INPUTS_TRIED]
    options = {index: _options(model, case, background, index) for index in tried}
    changes: dict[int, float] = {}
    while len(changes) < MOST_CHANGES:
        free = [index for index in options if index not in changes and len(options[index].values)]
        if not free:
            break
        owners = np.repeat(free, [len(options[index].values) for index in free])
        values = np.concatenate([options[index].values for index in free])
        sizes = np.concatenate([options[index].sizes for index in free])
        trials = changed(case, changes).take(np.zeros(len(values), np.int64))
        trials = with_values(trials, {i: np.where(owners == i, values, trials.columns[i]) for i in free})
        scores, decisions = model.answer(trials, run.part(0, quiet=True))
        run.check()
        progress = (1 - scores[:, present] if goal is None else scores[:, goal]).round(9)
        turns = (decisions != present) & (decisions >= 0) if goal is None else decisions == goal
        best = np.lexsort((-progress, sizes, ~turns) if turns.any() else (sizes, -progress))[0]
        changes[int(owners[best])] = float(values[best])
        if turns.any():
            decision = int(decisions[best])
            return _turn(model, case, _trimmed(model, case, changes, options, decision, run), decision)
    return None


def _trimmed(
    model: Model, case: Dataset, changes: dict[int, float], options: dict[int, Options], decision: int, run: Run
) -> dict[int, float]:
    """The earlier changes went as far as they could. The last one lets them be smaller, or needless."""
    for index in list(changes)[:-1]:
        values, sizes = options[index]
        values = np.append(case.columns[index][0], values[np.argsort(sizes, kind="stable")])
        trials = with_values(changed(case, changes).take(np.zeros(len(values), np.int64)), {index: values})
        first = int(np.argmax(model.decide(trials, run.part(0, quiet=True)) == decision))
        changes = changes | {index: float(values[first])}
        if first == 0:
            del changes[index]
    return changes


def _turn(model: Model, case: Dataset, changes: dict[int, float], decision: int) -> Turn:
    schema, label = model.schema, model.schema.classes[decision]
    parts = [
        f"{schema[index].name} were {schema[index].text(value)} "
        f"instead of {schema[index].short_text(case.columns[index][0], 'missing')}"
        for index, value in changes.items()
    ]
    return Turn(changes, label, f"The decision would be {wording.quoted(label)} if {' and '.join(parts)}.")


def _options(model: Model, case: Dataset, background: Dataset, index: int) -> Options:
    attribute, own = model.schema[index], case.numbers(index)[0]
    seen = np.unique(background.numbers(index)[background.known(index)])
    if attribute.is_coded:
        codes = np.union1d(seen, np.arange(len(attribute.values))[:MOST_LABELS_TRIED])
        return Options(codes[codes != own], np.ones(np.count_nonzero(codes != own)))
    low, high = model.origin.ranges.get(attribute.name, (seen.min(initial=math.inf), seen.max(initial=-math.inf)))
    if not 0 < high - low < math.inf:
        return Options(np.empty(0), np.empty(0))
    values = np.union1d(np.append(seen, [low, high]), _round_values(attribute, low, high, seen))
    values = values[values != own]
    return Options(values, np.nan_to_num(np.abs(values - own) / (high - low), nan=1.0))


def _round_values(attribute: Attribute, low: float, high: float, seen: Array) -> Floats:
    """Whole numbers stay whole, and so do days."""
    unit = wording.MILLISECONDS_PER_DAY if attribute.kind == "date" else 1.0
    longest = (high - low) / unit / STEPS
    power = math.floor(math.log10(longest))
    step = max((factor for factor in (2, 5) if factor * 10.0**power <= longest), default=1) * 10.0**power
    if not (seen % unit).any():
        step = max(step, 1.0)
    multiples = np.arange(math.ceil(low / unit / step), math.floor(high / unit / step) + 1, dtype=np.float64)
    return np.array([float(f"{value:.15g}") * unit for value in (multiples * step).tolist()])
