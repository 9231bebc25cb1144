"""Compile the kernels in another process on the first run, and load the usual ones before they are wanted."""

import os
import sys
from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment

from algorithms import KNN
from algorithms.core import Run
from algorithms.core.rehearsal import rehearse
from algorithms.registry import first_choice
from workbench.gui.context import Context
from workbench.state import compiling


class WarmUp(QObject):
    def __init__(self, context: Context, say: Callable[[str], object]) -> None:
        super().__init__(context)
        self._context, self._say = context, say
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._progressed)
        self._process.finished.connect(self._compiled)
        self._stamp = ""

    def begin(self) -> None:
        self._stamp = compiling.stamp()
        self._context.document_changed.connect(self._load)
        if self._context.settings.text("compiled") != self._stamp:
            environment = QProcessEnvironment.systemEnvironment()
            environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
            self._process.setProcessEnvironment(environment)
            self._process.start(sys.executable, ["-P", "-m", compiling.__name__])
        self._load()

    def end(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished(1000)

    def _progressed(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data()).decode(errors="replace").strip()
            self._say(f"First run: compiling the learners in the background ({line})")

    def _compiled(self, status: int) -> None:
        self._say("")
        if status == 0 and self._process.exitStatus() == QProcess.ExitStatus.NormalExit:
            self._context.settings.set("compiled", self._stamp)
        self._load()

    def _load(self) -> None:
        document, cached = self._context.document, self._process.state() == QProcess.ProcessState.NotRunning

        def load(_: Run) -> None:
            import_module("workbench.gui.visualize.tab")  # and with it the charts
            if document and document.data.schema.has_target and cached:
                for learner in (first_choice(document.data), KNN()):  # the second draws the first boundary
                    rehearse(learner, document.data.schema.task)

        self._context.jobs.submit("", load, lambda _: None, lambda _: None, "view")
