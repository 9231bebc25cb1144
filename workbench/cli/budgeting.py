"""The flags that give a model a budget."""

import argparse

from algorithms.core import KauriError
from algorithms.core.budget import Budget


def add_budget(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a budget: choose only the best rows")
    group.add_argument("--top", type=int, metavar="N", help="how many rows can be chosen")
    add_class(group)
    group.add_argument("--gain", type=float, metavar="X", help="what a chosen row of that class gains (default: 1)")
    group.add_argument("--cost", type=float, metavar="X", help="what each chosen row costs (default: 0)")
    group.add_argument("--value", metavar="NAME", help="multiply the gain by each row's number in this column")


def add_class(parser: argparse._ActionsContainer) -> None:
    looked_for = "with --top: the class to look for (default: the rarest)"
    parser.add_argument("--class", dest="positive", metavar="LABEL", help=looked_for)


def budget_of(options: argparse.Namespace) -> Budget | None:
    names = ("positive", "gain", "cost", "value")
    given = {name: getattr(options, name) for name in names if getattr(options, name) is not None}
    if options.top is not None:
        return Budget(options.top, **given)
    if given:
        raise KauriError("--class, --gain, --cost and --value need --top N, the number of rows to choose.")
    return None
