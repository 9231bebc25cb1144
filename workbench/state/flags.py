"""Python's keywords, and the remedies that name them, as flags of the command line."""

import re
from collections.abc import Mapping

from algorithms.core.remedies import Remedy, as_option, as_step, sentence

_FLAGS = {"types": "--type", "ids": "--id"}  # the others are the Python keyword with hyphens
_PLAIN = re.compile(r"[\w=:.,+/@%-]+")


def flag_of(keyword: str) -> str:
    return _FLAGS.get(keyword, "--" + keyword.replace("_", "-"))


def as_flag(remedy: Remedy) -> str:
    if remedy.learner:
        return as_option(remedy)
    if remedy.option == "step":
        return as_step(remedy)
    flag = flag_of(remedy.option)

    def spell(value: object) -> str:
        if value is True:
            return flag
        return " ".join(f"{flag} {_quoted(argument)}" for argument in arguments_of(value))

    return sentence(remedy, "add", spell)


def arguments_of(value: object) -> list[str]:
    if value is None:
        return ["..."]
    if isinstance(value, Mapping):
        return [f"{name}={argument}" for name, given in value.items() for argument in arguments_of(given)]
    if isinstance(value, tuple | list):
        return [str(item) for item in value]
    return [str(value)]


def _quoted(argument: str) -> str:
    """Double quotes work in every shell, unless the text holds something that a shell would expand in them."""
    if _PLAIN.fullmatch(argument):
        return argument
    if not re.search(r'["$`\\!]', argument):
        return f'"{argument}"'
    return "'" + argument.replace("'", "'\\''") + "'"
