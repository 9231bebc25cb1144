"""Add Kauri to the desktop's menu (Linux and other freedesktop.org desktops)."""

import argparse
import os
import re
import sys
from importlib import resources
from pathlib import Path

import workbench
from algorithms.core import KauriError
from kauri_io.files import blaming, write_text

MIME_TYPES = "text/csv;text/tab-separated-values;application/vnd.openxmlformats-officedocument.spreadsheetml.sheet;"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out of the menu again")


def execute(options: argparse.Namespace) -> None:
    if sys.platform in ("win32", "darwin"):
        raise KauriError(f"This system has no freedesktop.org menu. Make a shortcut to {' '.join(_command())} instead.")
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry = home / "applications" / "kauri.desktop"
    icon = home / "icons" / "hicolor" / "scalable" / "apps" / "kauri.svg"
    fields = {
        "Type": "Application",
        "Name": "Kauri",
        "Comment": "A workbench for prediction models",
        "Exec": " ".join([*map(_quoted, _command()), "%f"]),
        "Icon": "kauri",
        "Categories": "Education;Science;DataVisualization;",
        "MimeType": MIME_TYPES,
    }
    texts = {
        entry: "[Desktop Entry]\n" + "".join(f"{name}={value}\n" for name, value in fields.items()),
        icon: (resources.files("resources") / "icons" / "kauri.svg").read_text("utf-8"),
    }
    for file, text in texts.items():
        with blaming(file):
            if options.remove:
                file.unlink(missing_ok=True)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                write_text(file, text)
    print(f"{'Removed' if options.remove else 'Wrote'} {entry}.")


def _command() -> list[str]:
    checkout = Path(workbench.__file__).parent.parent / "main.py"
    return [sys.executable, str(checkout)] if checkout.is_file() else [sys.executable, "-P", "-m", "workbench"]


def _quoted(word: str) -> str:
    """The desktop entry's rules: a shell's escapes, then each backslash doubled, as is %."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%") + '"'
