"""Whether a learner or filter suits the open data, and how it starts out in the chooser."""

from contextlib import suppress
from dataclasses import replace

from algorithms import registry, weka
from algorithms.core import KauriError, Learner, OptionError
from algorithms.core.kinds import choose_task
from algorithms.core.options import Configurable
from algorithms.weka.names import STARTS
from workbench.state.document import Document


def objection(entry: type[Configurable], document: Document | None) -> str:
    """Why no setting of this learner suits the target; empty if one does."""
    if document is None or not issubclass(entry, Learner) or entry.accepts.target == "both":
        return ""
    if not document.data.schema.has_target:  # the tab says so once, for all learners
        return ""
    try:
        choose_task(document.data, [entry.accepts.target], "It")
    except KauriError as error:
        return str(error)
    return ""


def starting_value(entry: type[Configurable], document: Document | None, name: str = "") -> Configurable:
    """With its defaults, or with Weka's if `name` is Weka's. Where it needs more, its example, fitted to the data."""
    if name in entry.aliases and (scheme := STARTS.get(name, name)):
        with suppress(OptionError):
            return registry.parse(weka.translate(scheme), entry)
    try:
        return entry()
    except (TypeError, OptionError):
        example = registry.parse(entry.example, entry)
    if document is None:
        return example
    schema, changes = document.shown.schema, dict[str, object]()
    is_unsuited = isinstance(example, Learner) and schema.has_target and schema.task not in example.tasks()
    first = schema[schema.inputs[0] if schema.inputs else 0].name
    for spec in example.options():
        if spec.option.names_attributes and (value := getattr(example, spec.name)):
            changes[spec.name] = first if isinstance(value, str) else [first]
        elif spec.nested is Learner and is_unsuited:
            base = registry.first_choice(document.data)
            changes[spec.name] = [base] if isinstance(getattr(example, spec.name), tuple) else base
    try:
        return replace(example, **changes)
    except OptionError:
        return example
