"""Start Qt, or say what it lacks."""

import gc
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType, TracebackType
from typing import TYPE_CHECKING

from algorithms.core import KauriError, Run
from workbench.gui.libraries import missing_libraries

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from workbench.gui.window import Window
    from workbench.state.report import ReportOptions
    from workbench.state.results import Result

FEDORA_PACKAGES = "mesa-libEGL mesa-libGL fontconfig libxkbcommon-x11 xcb-util-cursor xcb-util-keysyms xcb-util-wm"
LEAST_MEMORY = 4 * 2**30  # libraries reserve much that they never touch
WITHOUT_SCREEN = "Without a window, the commands of kauri --help do the same work."
WITHOUT_REPORT = "A report needs Qt for its pictures; without --report, the command runs without it."


def open_window(file: str | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise KauriError(f"There is no display to open the window on (DISPLAY is not set). {WITHOUT_SCREEN}")
    application = _start_qt([], WITHOUT_SCREEN)
    from PySide6.QtCore import Qt, QTimer

    from workbench.gui.jobs import LOG
    from workbench.gui.settings import Settings
    from workbench.gui.warm_up import WarmUp
    from workbench.gui.window import Window

    window = Window(Settings())

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            LOG.error("A fault in the window", exc_info=error)
            window.context.banner.fail(error)
        else:
            application.exit(130)

    sys.excepthook = report
    application.commitDataRequest.connect(window.leaving.log_out, Qt.ConnectionType.DirectConnection)
    _end_on_signals(application, window)
    share_interpreter()
    limit_memory()
    window.show()
    warm_up = WarmUp(window.context, window.status.say_in_background)
    if file:
        window.open_file(file)
    QTimer.singleShot(300, warm_up.begin)
    status = application.exec()
    warm_up.end()
    window.close_unasked()
    return status


def _end_on_signals(application: "QApplication", window: "Window") -> None:
    """Ctrl-C, kill and a terminal that is closed leave nobody to ask. A second Ctrl-C ends Kauri at once."""
    from PySide6.QtCore import QTimer

    def end(status: int) -> None:
        window.close_unasked()
        application.exit(status)

    def take(number: int, _: FrameType | None) -> None:
        if number == signal.SIGINT:
            signal.signal(number, signal.SIG_DFL)
        QTimer.singleShot(0, lambda: end(128 + number))  # a signal comes in the middle of any other code

    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, take)


def share_interpreter() -> None:
    """Keep workers and the garbage collector from holding up the window."""
    sys.setswitchinterval(0.0005)
    gc.freeze()


def report_writer() -> Callable[[Sequence["Result"], str, Run, "ReportOptions"], None]:
    """Start Qt without a window. Only Linux needs the offscreen platform, which elsewhere may find no fonts."""
    _start_qt(["-platform", "offscreen"] if sys.platform == "linux" else [], WITHOUT_REPORT)
    from PySide6.QtGui import QFontDatabase

    if not QFontDatabase.families():
        raise KauriError("A report needs a font, and none is installed. On Debian: sudo apt install fonts-dejavu-core")
    from workbench.gui.report.writing import write_report

    return write_report


def _start_qt(flags: list[str], advice: str) -> "QApplication":
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise KauriError(f"Qt cannot start: {error}.\n{_what_to_install()}{advice}") from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    qInstallMessageHandler(_StartUpMessages(advice).take)
    application = QApplication(["kauri", *flags])
    qInstallMessageHandler(None)
    application.setApplicationName("Kauri")
    application.setDesktopFileName("kauri")
    return application


def _what_to_install() -> str:
    packages = sorted(set(missing_libraries().values())) if sys.platform == "linux" else []
    if not packages:
        return ""
    return (
        "Some system libraries are missing. On Debian or Ubuntu, install them with:\n\n"
        f"    sudo apt install {' '.join(packages)}\n\nOn Fedora: sudo dnf install {FEDORA_PACKAGES}\n"
    )


def limit_memory() -> None:
    """Linux promises more memory than it has, and then kills the process. With a limit, only the job fails."""
    if sys.platform != "linux":
        return
    import resource

    with suppress(OSError, ValueError):
        sizes = dict(re.findall(r"(\w+): +(\d+) kB", Path("/proc/meminfo").read_text()))
        there = 1024 * sum(int(sizes.get(name, 0)) for name in ("MemTotal", "SwapTotal"))
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (max(there, LEAST_MEMORY), hard))


class _StartUpMessages:
    """Qt aborts the process when it finds no way to draw, so its last words are replaced by advice."""

    def __init__(self, advice: str) -> None:
        self._advice = advice
        self._earlier: list[str] = []

    def take(self, kind: object, _: object, message: str) -> None:
        self._earlier.append(message)
        if getattr(kind, "name", "") != "QtFatalMsg":
            return
        refused = next((line for line in self._earlier if "could not connect to display" in line), "")
        cause = (refused or self._earlier[0]).strip().rstrip(".")
        print(f"kauri: Qt cannot start: {cause}.\n{_what_to_install()}{self._advice}", file=sys.stderr, flush=True)
        os._exit(2)
