"""Write a saved model as SQL, or a tree as Graphviz text."""

import argparse

from algorithms.core import KauriError
from algorithms.export import to_dot, to_sql
from algorithms.export.dialects import DEFAULT_DIALECT, DIALECTS
from kauri_io import load_model
from kauri_io.files import write_text
from workbench.cli import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    meaning = "sql: an expression that scores rows in a database (default); dot: a drawing for Graphviz"
    parser.add_argument("--format", choices=["sql", "dot"], help=meaning)
    databases = (
        f"the database that will run the SQL; {DEFAULT_DIALECT} (default) suits {DIALECTS[DEFAULT_DIALECT].title}"
    )
    parser.add_argument("--dialect", choices=list(DIALECTS), help=databases)
    parser.add_argument(
        "--output", metavar="FILE", help="write to this file instead of printing; .dot or .gv implies --format dot"
    )


def execute(options: argparse.Namespace) -> None:
    arguments.check_output(options.output, options.model)
    model = load_model(options.model)
    implied = "dot" if (options.output or "").lower().endswith((".dot", ".gv")) else "sql"
    if (options.format or implied) == "sql":
        text = to_sql(model, dialect=options.dialect or DEFAULT_DIALECT)
    elif options.dialect:
        raise KauriError("--dialect is for SQL. Leave it out for a Graphviz drawing.")
    else:
        text = to_dot(model)
    if options.output:
        write_text(options.output, text)
    else:
        print(text, end="")
