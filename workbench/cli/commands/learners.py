"""List the learners and filters, or explain one."""

import argparse

from algorithms import registry
from algorithms.core import OptionError
from algorithms.core.notation import unknown_name
from workbench.state.help import catalog_help, entry_help


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the name of a learner or filter, in Kauri or in Weka")


def execute(options: argparse.Namespace) -> None:
    if options.name is None:
        print(catalog_help())
        return
    wanted = options.name.partition("(")[0].casefold()
    entries = registry.ENTRIES.values()
    by_name = {alias.casefold(): e for e in entries for alias in e.aliases} | {
        e.__name__.casefold(): e for e in entries
    }
    if wanted not in by_name:
        raise OptionError(unknown_name(options.name, registry.ENTRIES))
    print(entry_help(by_name[wanted]))
