"""The `kauri` command: arguments, exit status, and the one way into the window."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from algorithms.core import KauriError, Run
from algorithms.core.errors import nearest
from algorithms.core.version import VERSION
from workbench.cli.arguments import Parser
from workbench.state.flags import as_flag

COMMANDS = [
    "describe",
    "filter",
    "evaluate",
    "train",
    "predict",
    "explain",
    "cluster",
    "show",
    "export",
    "sweep",
    "boundary",
    "associate",
    "decompose",
    "compare",
    "learners",
    "install-launcher",
]
BAD_INPUT, INTERRUPTED = 2, 130
_NO_MEMORY = "There is not enough memory for this. Use fewer rows or attributes."
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def main(arguments: Sequence[str] | None = None) -> int:
    # Results are UTF-8 wherever they go, as the files are.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments is None and sys.argv[1:] and sys.argv[1] in COMMANDS:
        _spare_the_collector()
    try:
        try:
            return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()  # also after --help, which leaves by SystemExit
    except KauriError as error:
        return _refuse(error.phrased(as_flag))
    except MemoryError:
        return _refuse(_NO_MEMORY)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as with `| head`
        _drop_output()
        return 0
    except OSError as error:  # the errors of named files have become KauriErrors
        if error.errno is None or error.errno not in _CANNOT_WRITE:
            raise
        _drop_output()
        return _refuse(f"The output cannot be written: {os.strerror(error.errno).lower()}.")


def _spare_the_collector() -> None:
    """Imports make many lasting objects. Searching them for garbage again and again slows a short command."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _drop_output() -> None:
    """Or else Python would try to write it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(arguments: list[str]) -> int:
    parser = Parser(
        prog="kauri",
        usage="kauri [FILE]            open the window\n       kauri COMMAND ...       work without it",
        description="A workbench for prediction models. DATA and FILE may be a sample, such as sample:labor.",
        epilog="For a command's options: kauri COMMAND --help",
    )
    parser.add_argument("--version", action="version", version=f"kauri {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="kauri", required=True)
    # Importing the commands that are not asked for would only lengthen the start.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        command = import_module(f"workbench.cli.commands.{name.replace('-', '_')}")
        summary = (command.__doc__ or "").strip()
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        command.add_arguments(subparser)
        subparser.set_defaults(execute=command.execute)
    if arguments and (arguments[0] in subparsers.choices or arguments[0].startswith("-")):
        options: argparse.Namespace = parser.parse_args(arguments)
        _execute(options)
        return 0
    if len(arguments) > 1 or (arguments and arguments[0].isalpha() and not os.path.exists(arguments[0])):  # noqa: PTH110
        raise KauriError(f'There is no command "{arguments[0]}".{nearest(arguments[0], subparsers.choices)}')
    from workbench.gui.app import open_window

    return open_window(arguments[0] if arguments else None)


def _execute(options: argparse.Namespace) -> None:
    try:
        options.execute(options)
    except MemoryError:
        if "jobs" in options and Run(jobs=options.jobs).jobs > 1:
            raise KauriError(f"{_NO_MEMORY} It may also help to use one core, with --jobs 1.") from None
        raise


def _refuse(message: str) -> int:
    with suppress(OSError):  # the messages may go to the same full disk
        print(f"kauri: {message}", file=sys.stderr)
    return BAD_INPUT
