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
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extra: str) -> None:
    """Install again only when pyproject.toml has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    receipts = [ENVIRONMENT / f"installed-{name}" for name in ("kauri", *filter(None, extra.split(",")))]
    if all(receipt.exists() and receipt.read_text() == wanted for receipt in receipts):
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    try:
        if not any(PROGRAMS.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make an environment here. On Debian or Ubuntu: sudo apt install python3-venv")
    install = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
    ]
    if subprocess.call([PROGRAMS / "python", *install, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed; pip's message is above.")
    for folder in ("algorithms", "io", "workbench"):  # or else the first start would do it
        compileall.compile_dir(ROOT / folder, quiet=2)
    for receipt in receipts:
        receipt.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Kauri needs Python 3.11 or later, but this is {sys.version.split()[0]}.")
    if arguments[:1] == ["--test"]:
        arguments = ["--tool", "test", "pytest", "--quiet", "--numprocesses=auto", *arguments[1:]]
    is_tool = arguments[:1] == ["--tool"] and len(arguments) > 2
    extra, program, *rest = arguments[1:] if is_tool else ["", "kauri", *arguments]
    set_up(extra)
    signal.signal(signal.SIGINT, lambda *_: None)  # the program gets Ctrl-C too, and needs time to keep its work
    return subprocess.call([PROGRAMS / program, *rest], cwd=ROOT if is_tool else None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
