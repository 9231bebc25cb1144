"""Set Kauri up in .venv beside this file, on the first run, and start it. Needs only Python 3.11 or later.

python3 start.py [ARGUMENTS]             as `kauri [ARGUMENTS]`
python3 start.py --test [ARGUMENTS]      run the tests
python3 start.py --tool EXTRA COMMAND    run a tool of one of pyproject.toml's extras
"""

import compileall
import hashlib
import os
import signal
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Kauri needs Python 3.11 or later, but this is {sys.version.split()[0]}.")

from scripts import debian_packages

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def installed(program: str) -> Path:
    return PROGRAMS / (f"{program}.exe" if os.name == "nt" else program)


def set_up(extra: str) -> None:
    """Install again only when pyproject.toml has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    receipts = [ENVIRONMENT / f"installed-{name}" for name in ("kauri", *filter(None, extra.split(",")))]
    if all(receipt.exists() and receipt.read_text() == wanted for receipt in receipts):
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        make_environment()
    # The newest release of a library may have no wheel for this system, and building one needs compilers.
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary", "--editable"]
    if subprocess.call([installed("python"), *install, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed. The message from pip is above.")
    for folder in ("algorithms", "io", "workbench"):  # or else the first start would do it
        compileall.compile_dir(ROOT / folder, quiet=2)
    for receipt in receipts:
        receipt.write_text(wanted)


def make_environment() -> None:
    fetches_pip = find_spec("ensurepip") is None and debian_packages.can_fetch()
    try:
        venv.create(ENVIRONMENT, with_pip=not fetches_pip, symlinks=os.name != "nt")
        if fetches_pip:
            debian_packages.add_pip(installed("python"))
    except OSError as error:
        sys.exit(f"The set-up cannot write {ENVIRONMENT}: {error.strerror}.")
    except (debian_packages.FetchError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\nPython cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")


def prepare_qt() -> None:
    """If this fails, Kauri itself says what to install."""
    try:
        debian_packages.add_qt_libraries(ENVIRONMENT)
    except (debian_packages.FetchError, subprocess.CalledProcessError, OSError) as error:
        print(f"{error}\nThe libraries that Qt needs could not be fetched.", file=sys.stderr)


def needs_qt(arguments: list[str]) -> bool:
    """The window, the tests and reports do. Other commands do not."""
    if not arguments or arguments[0] == "--tool" or any(word.startswith("--report") for word in arguments):
        return True
    commands = [file.stem.replace("_", "-") for file in (ROOT / "workbench" / "cli" / "commands").glob("*.py")]
    return arguments[0] not in commands and not arguments[0].startswith("-")


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--test"]:
        arguments = ["--tool", "test", "pytest", "--quiet", "--numprocesses=auto", *arguments[1:]]
    is_tool = arguments[:1] == ["--tool"] and len(arguments) > 2
    extra, program, *rest = arguments[1:] if is_tool else ["", "kauri", *arguments]
    set_up(extra)
    if needs_qt(arguments) and debian_packages.can_fetch():
        prepare_qt()
    if is_tool:
        os.environ.setdefault("PYTHONUTF8", "1")  # tests read files as UTF-8, which is not the default on Windows
    signal.signal(signal.SIGINT, lambda *_: None)  # the program gets Ctrl-C too, and needs time to keep its work
    return subprocess.call([installed(program), *rest], cwd=ROOT if is_tool else None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
