"""For start.py: fetch into .venv what a Debian or Ubuntu lacks. It needs no root and changes no system file."""

import ctypes
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from workbench.gui.libraries import missing_libraries

FONT_PACKAGE = "fonts-dejavu-core"
SYSTEM_FONTS = Path("/usr/share/fonts")
SYSTEM_FONT_SETTINGS = Path("/etc/fonts/fonts.conf")
FONT_SETTINGS = """<fontconfig>
  <include ignore_missing="yes">{system_settings}</include>
  <dir>{system_fonts}</dir>
  <dir>{folder}</dir>
  <cachedir>{folder}/cache</cachedir>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
  <match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
</fontconfig>
"""


class FetchError(Exception):
    pass


def can_fetch() -> bool:
    return sys.platform == "linux" and all(map(shutil.which, ("apt-get", "dpkg-deb")))


def add_pip(python: Path) -> None:
    """Debian's Python comes without the part that puts pip into a new environment."""
    with _unpacked(["python3-pip-whl"], python.parent) as files:
        wheel = next(files.rglob("pip-*.whl"), None) or next(Path("/usr/share/python-wheels").glob("pip-*.whl"))
        subprocess.run([python, wheel / "pip", "install", "--quiet", "--no-index", wheel], check=True)


def add_qt_libraries(environment: Path) -> None:
    """Every Python that starts in the environment then loads them, so .venv/bin/kauri and the tests find them too."""
    folder = environment / "qt-libraries"
    hook = Path(sysconfig.get_path("purelib", "venv", {"base": environment})) / "kauri_qt_libraries.pth"
    libraries = missing_libraries()
    packages = set(libraries.values())
    lacks_fonts = not (SYSTEM_FONT_SETTINGS.exists() and any(SYSTEM_FONTS.rglob("*.[ot]t[fc]")))
    if lacks_fonts:
        packages.add(FONT_PACKAGE)
    if not packages or (hook.exists() and all((folder / library).exists() for library in libraries)):
        return
    with _unpacked(sorted(packages), environment) as files:
        hook.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        in_order = [file for library in libraries for file in _load(library, files)]
        kept = [Path(shutil.copy(file, folder)).name for file in in_order]
        # Python runs a line of a .pth file that begins with "import".
        lines = [f"import ctypes, sys; ctypes.CDLL(sys.prefix + '/{folder.name}/{name}')" for name in kept]
        if lacks_fonts:
            settings = _keep_fonts(files, folder)
            lines.append(f"import os; os.environ.setdefault('FONTCONFIG_FILE', {str(settings)!a})")
    hook.write_text("\n".join(lines) + "\n", "ascii")


def _load(library: str, files: Path) -> list[Path]:
    """Gives the unpacked files that the library needs, in an order in which they load. The system's own come first."""
    with suppress(OSError):
        ctypes.CDLL(library)
        return []
    file = next(files.rglob(library), None)
    if file is None:
        raise FetchError(f"No package holds {library}.")
    loaded: list[Path] = []
    while True:
        try:
            ctypes.CDLL(str(file))
        except OSError as error:
            lacking = str(error).partition(":")[0]
            needs = [] if "/" in lacking else _load(lacking, files)
            if not needs:
                raise FetchError(str(error)) from None
            loaded += needs
        else:
            return [*loaded, file]


def _keep_fonts(files: Path, folder: Path) -> Path:
    for font in files.rglob("*.ttf"):
        shutil.copy(font, folder)
    text = FONT_SETTINGS.format(
        system_settings=SYSTEM_FONT_SETTINGS, system_fonts=SYSTEM_FONTS, folder=escape(str(folder))
    )
    settings = folder / "fonts.conf"
    settings.write_text(text, "utf-8")
    return settings


@contextmanager
def _unpacked(packages: Iterable[str], beside: Path) -> Iterator[Path]:
    """The files of the packages, and of all that they need and the system lacks. Apt checks their signatures."""
    print(f"Fetching what this system lacks into .venv: {' '.join(packages)}", file=sys.stderr, flush=True)
    with TemporaryDirectory(dir=beside) as name:  # a library cannot be loaded from every system's /tmp
        work = Path(name)
        for part in ("lists/partial", "archives/partial", "files"):
            (work / part).mkdir(parents=True)
        settings = [f"Dir::State::Lists={work}/lists", f"Dir::Cache={work}", "Debug::NoLocking=1"]
        apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in [*settings, "Acquire::Languages=none"])]
        # One source that fails need not be the one that holds the packages.
        update = subprocess.run([*apt, "update"], capture_output=True, text=True, errors="replace")
        download = [*apt, "install", "--download-only", "--no-install-recommends", "--yes", *packages]
        done = subprocess.run(download, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise FetchError((update.stderr + done.stderr).strip())
        for package in work.glob("archives/*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, work / "files"], check=True)
        yield work / "files"
