"""What would mend the cause of a message. Python, the command line and the window each offer it in their own way."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Remedy:
    """One setting to change: a keyword in Python, a flag on the command line, a button in the window.

    A mapping or a tuple is added to what the setting holds. With `choices`, the user picks the value by its label.
    With neither a value nor choices, the user must type one.
    """

    action: str  # short enough for a button, and able to follow "To", as in "read -999 as missing"
    option: str
    value: object = None
    choices: Mapping[str, object] = field(default_factory=dict)
    window_only: bool = False  # no keyword or flag does it
    learner: str = ""  # if the setting is an option of a learner, that learner's name


Phrasing = Callable[[Remedy], str]


class Notice(str):
    """A warning's text, with the remedies for a front end that shows them as buttons."""

    remedies: tuple[Remedy, ...]

    def __new__(cls, text: str, remedies: Iterable[Remedy] = ()) -> "Notice":
        notice = super().__new__(cls, text)
        notice.remedies = tuple(remedies)
        return notice


def remedies_of(message: object) -> tuple[Remedy, ...]:
    """Of a warning or an error."""
    return tuple(getattr(message, "remedies", ()))


def phrased(message: str, remedies: Iterable[Remedy], phrasing: Phrasing) -> str:
    offers = [phrasing(remedy) for remedy in remedies if not remedy.window_only]
    return " ".join(filter(None, [message, *offers]))


def sentence(remedy: Remedy, verb: str, spell: Callable[[object], str]) -> str:
    """`spell` writes the remedy's setting with a given value."""
    if not remedy.choices:
        return f"To {remedy.action}, {verb} {spell(remedy.value)}."
    offers = [f"{spell(value)} for {label}" for label, value in remedy.choices.items()]
    return f"To {remedy.action}, {verb} {', or '.join(offers)}."


def as_option(remedy: Remedy) -> str:
    """For a learner's option, which is written alike everywhere."""
    return f"To {remedy.action}, give {remedy.learner} the option {remedy.option}={json.dumps(remedy.value)}."


def as_step(remedy: Remedy) -> str:
    """For a filter, which is written alike everywhere."""
    return f"To {remedy.action}, use the learner Filtered(filters=[{remedy.value}], base=...)."


def as_keyword(remedy: Remedy) -> str:
    if remedy.option == "step":
        return as_step(remedy)
    if remedy.learner:
        return as_option(remedy)
    if remedy.option == "edit":
        return f"To {remedy.action}, use {remedy.value}."

    def spell(value: object) -> str:
        if value is None:
            return f"{remedy.option}=..."
        return f"{remedy.option}={list(value) if isinstance(value, tuple) else value!r}"

    return sentence(remedy, "pass", spell)


def as_button(_: Remedy) -> str:
    """The button says it."""
    return ""
