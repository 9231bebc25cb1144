"""From a written question to a split of the data, and back."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core import Attribute, Dataset, KauriError, Schema, wording
from algorithms.core.cells.dates import date_parts, moment
from algorithms.core.conditions import Condition
from algorithms.core.errors import nearest
from algorithms.learners.trees.by_hand.writing import Question
from algorithms.learners.trees.structure.reshape import NodeTest


def branches_of(question: Question, schema: Schema) -> list[Question]:
    attribute = schema[_input_of(question, schema)]
    if question.sign == "each":
        return [Question(attribute.name, "in", (label,)) for label in attribute.values]
    if question.sign in ("<=", ">"):
        return [replace(question, sign="<="), replace(question, sign=">")]
    return [replace(question, sign="in"), replace(question, sign="not in")]


def condition_of(branch: Question, schema: Schema) -> Condition:
    """Equal for all the ways in which one branch can be written."""
    index = _input_of(branch, schema)
    attribute = schema[index]
    if attribute.is_nominal:
        codes = {_code_of(label, attribute) for label in branch.values}
        if branch.sign == "not in":
            codes = set(range(len(attribute.values))) - codes
        return Condition(index, tuple(sorted(codes)))
    cut = _number_in(branch.values[0], attribute)
    if not math.isfinite(cut):
        wanted = "a date, such as 2024-03-31" if attribute.kind == "date" else "a number, such as 2.5"
        raise KauriError(f"The cut of {attribute.name} must be {wanted}, not {wording.quoted(branch.values[0])}.")
    return Condition(index, high=cut) if branch.sign == "<=" else Condition(index, low=cut)


def split_of(question: Question, schema: Schema) -> NodeTest:
    """Its branches are in the order of `branches_of`."""
    index = _input_of(question, schema)
    if question.sign == "each":
        return NodeTest.by_label(schema, index)
    first = condition_of(branches_of(question, schema)[0], schema)
    if first.labels is None:
        return NodeTest.cut(schema, index, first.high)
    is_other = ~np.isin(np.arange(len(schema[index].values)), first.labels)
    if not is_other.any():
        raise KauriError(f"{wording.shorten(str(question))} names every label, so its second branch would be empty.")
    return NodeTest(index, 2, label_branch=is_other.astype(np.int32))


def question_of(split: NodeTest, rows: Dataset) -> Question:
    """A learner's split, which is in two or has a branch for each label. It divides these rows in the same way."""
    attribute = rows.schema[split.attribute]
    if split.uppers is not None:
        return Question(attribute.name, "<=", (_cut_text(float(split.uppers[0]), split.attribute, rows),))
    assert split.label_branch is not None
    if np.array_equal(np.sort(split.label_branch), np.arange(len(attribute.values))):
        return Question(attribute.name)
    if split.branches != 2:
        raise KauriError(f"A hand-made tree cannot hold this learner's split of {wording.quoted(attribute.name)}.")
    fewer = min((np.flatnonzero(split.label_branch == side) for side in (0, 1)), key=len)
    return Question(attribute.name, "in", tuple(attribute.values[code] for code in fewer))


def _input_of(question: Question, schema: Schema) -> int:
    index = schema.index(question.name)
    attribute, name = schema[index], wording.quoted(schema[index].name)
    if index not in schema.inputs:
        role = "the target" if index == schema.target_index else "an identifier or free text"
        raise KauriError(f"{name} is {role}, so a tree cannot split on it.")
    is_cut = question.sign in ("<=", ">")
    if attribute.is_nominal and not attribute.values:
        raise KauriError(f"{name} has no labels to split on.")
    if attribute.is_nominal and is_cut:
        example = Question(attribute.name, "in", attribute.values[:1])
        raise KauriError(f"{name} has labels, not numbers. Write its name alone, or a label, as in {example}.")
    if not attribute.is_nominal and not is_cut:
        example = Question(attribute.name, "<=", ("2024-03-31" if attribute.kind == "date" else "10",))
        raise KauriError(f"{name} has no labels, so its split needs a cut, as in {example}.")
    return index


def _code_of(label: str, attribute: Attribute) -> int:
    if label not in attribute.values:
        hint = nearest(label, attribute.values)
        if label.startswith(("≤ ", "> ", "(")):
            hint = " Discretize makes other intervals in each fold. Remove that step, and cut the number itself."
        raise KauriError(f"{wording.quoted(attribute.name)} has no label {wording.quoted(label)}.{hint}")
    return attribute.values.index(label)


def _number_in(text: str, attribute: Attribute) -> float:
    """NaN if there is none. A date such as 03/04/2024 could be two days, and so is none."""
    if attribute.kind == "date":
        parts = date_parts(text)
        return moment(parts) if parts and "first" not in parts else math.nan
    try:
        return float(text)
    except ValueError:
        return math.nan


def _cut_text(cut: float, index: int, rows: Dataset) -> str:
    """As short as the diagram has it, unless a row would then change sides."""
    attribute, column = rows.schema[index], rows.columns[index]
    brief = attribute.brief(cut)
    rounded = _number_in(brief, attribute)
    if math.isfinite(rounded) and np.array_equal(column <= rounded, column <= cut):
        return brief
    return attribute.text(cut)
