"""Identifiers: those that were set aside, those that are still inputs, and those that repeat."""

from collections.abc import Mapping

from algorithms.checks.finding import Finding
from algorithms.checks.grouping import RowGrouping
from algorithms.core import Attribute, Dataset, Ints, Run, wording
from algorithms.core.column_names import hint_of
from algorithms.core.identifiers import aside_text, has_words, identifier_reason, reason_text
from algorithms.core.schema import Aside

MOST_EXAMINED = 10
TELLS_THE_TARGET = 0.3  # agreement of neighbours


def set_aside(data: Dataset) -> list[Finding]:
    attributes = (data.schema[index] for index in data.schema.identifiers)
    return [
        Finding("aside", each.name, aside_text(each), heeded=True, has_words=has_words(each))
        for each in attributes
        if each.is_aside
    ]


def identifying_inputs(data: Dataset, run: Run) -> dict[int, Aside]:
    """Inputs that seem to be identifiers, as an ARFF file may declare them, each with the reason."""
    reasons: dict[int, Aside] = {}
    for index in data.schema.inputs:
        run.check()
        if reason := identifier_reason(data.schema[index], data.columns[index]):
            reasons[index] = reason
    return reasons if len(data.schema.inputs) > 1 else {i: why for i, why in reasons.items() if why != "rows"}


def still_inputs(data: Dataset, reasons: Mapping[int, Aside], telling: Mapping[int, float]) -> list[Finding]:
    """Of one that the user has asked to learn from, only if it can fake a score."""
    findings = []
    for index, reason in reasons.items():
        name = data.schema[index].name
        if data.schema[index].aside != "undone" or telling.get(index, 0) >= TELLS_THE_TARGET:
            text = f"{reason_text(name, reason)}, but it is an input. What a model learns from it may fail on new rows."
            findings.append(Finding("identifier", name, text))
    return findings


def repeated(data: Dataset, rows: Ints, inputs: Mapping[int, Aside], run: Run) -> tuple[list[Finding], float]:
    """The repeated identifier whose rows are most alike, if there is one, and how alike they are."""
    schema = data.schema
    columns = [index for index in schema.identifiers if _names_things(schema[index])]
    columns += [index for index, reason in inputs.items() if reason == "name" and schema[index].aside != "undone"]
    found = []
    for index in columns[:MOST_EXAMINED]:
        run.check()
        grouping = RowGrouping.of(data, index, rows)
        if grouping.repeats(len(rows)):
            found.append((grouping.likeness(data), len(grouping.sizes), grouping.name))
    if not found:
        return [], 0.0
    likeness, groups, name = max(found)
    text = f"The identifier {wording.quoted(name)} repeats: it has {groups:,} values in {len(rows):,} rows."
    return [Finding("group", name, text)], likeness


def _names_things(attribute: Attribute) -> bool:
    """A user also makes a column an identifier just to leave it out, as with a leak."""
    return attribute.aside == "name" or hint_of(attribute.name) in ("identifier", "subject")
