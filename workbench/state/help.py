"""Help on learners and filters, made from their declarations."""

import inspect
import textwrap

from algorithms import registry
from algorithms.core import Learner, OptionError, wording
from algorithms.core.options import REQUIRED, Configurable, OptionSpec, write_value

TARGETS = {"class": "class", "number": "number", "both": "class or number"}


def short_notation(full: str) -> str:
    """A stored notation without the options that are at their defaults."""
    try:
        return registry.parse(full, Configurable).notation()
    except OptionError:
        return full


def option_help(spec: OptionSpec) -> str:
    default = "required" if spec.default is REQUIRED else f"default {write_value(spec.default)}"
    allowed = spec.allowed_text()
    return f"{spec.option.help} {allowed[0].upper()}{allowed[1:]}; {default}."


def paragraphs_about(entry: type[Configurable]) -> list[str]:
    paragraphs = [" ".join(part.split()) for part in inspect.cleandoc(entry.__doc__ or "").split("\n\n")]
    if issubclass(entry, Learner):
        paragraphs.append(f"Target: {TARGETS[entry.accepts.target]}.")
    if entry.example:
        paragraphs.append(f"Example: {entry.example}")
    if entry.aliases:
        paragraphs.append(f"In Weka: {', '.join(entry.aliases)}.")
    if entry.reference:
        paragraphs.append(f"Reference: {entry.reference.removesuffix('.')}.")
    return paragraphs


def entry_help(entry: type[Configurable]) -> str:
    lines = [entry.__name__, "", *(textwrap.fill(paragraph, 100) for paragraph in paragraphs_about(entry))]
    for spec in entry.options():
        lines += ["", spec.name, textwrap.indent(textwrap.fill(option_help(spec), 96), "    ")]
    return "\n".join(lines)


def by_family() -> dict[str, list[type[Configurable]]]:
    """The learners' families, then the methods without a target, then filters, then edits."""
    families: dict[str, list[type[Configurable]]] = {}
    for entry in registry.entries(Configurable):
        families.setdefault(entry.family, []).append(entry)
    return families


def catalog_help() -> str:
    rows: list[list[str]] = []
    for family, entries in by_family().items():
        rows += [["", "", ""], [family, "", ""]]
        for entry in entries:
            kind = TARGETS[entry.accepts.target] if issubclass(entry, Learner) else entry.noun
            rows.append([f"  {entry.__name__}", kind, entry.summary()])
    return wording.aligned(rows[1:], left=[0, 1, 2])
