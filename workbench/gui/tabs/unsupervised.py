"""What the tabs for methods without a target share. They are laid out like Classify/Regress."""

from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent

from algorithms.core import KauriError, Remedy
from algorithms.core.remedies import remedies_of
from algorithms.unsupervised.method import Unsupervised
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import Context
from workbench.gui.results.run_pane import RunPane, stop_button
from workbench.gui.tabs.tab import Tab
from workbench.gui.widgets.basic import button
from workbench.state.document import Document
from workbench.state.results import Result
from workbench.state.reusing import is_on_other_data
from workbench.state.unsupervised import discover


class UnsupervisedTab(Tab):
    """A subclass may add controls to `chooser.line`. Its pages are the views that its models register."""

    has_results = True

    def __init__(self, context: Context, kind: type[Unsupervised[Any]], first: Unsupervised[Any], prompt: str) -> None:
        super().__init__(context)
        self._kind = kind
        self._set_aside: tuple[Result, ...] = ()
        self.chooser, self.pane = Chooser(context, kind), RunPane(context)
        self.pane.testing.hide()
        self.pane.pages.set_prompt(prompt, with_names=False)
        self.start_button = button(
            "Start", self.start, icon="start", role="primary", help="Run the method (Ctrl+Enter)"
        )
        self.stop_button = stop_button(context)
        self.chooser.line.addWidget(self.start_button)
        self.chooser.line.addWidget(self.stop_button)
        self.chooser.edit.returnPressed.connect(self.start)
        self.chooser.set_value(first)
        self.chooser.keep_in_workspace(first.command)
        self.fill(self.chooser, (self.pane, 1))

    def target(self, document: Document) -> str | None:
        """The target that the steps and the method are given."""
        return document.data.schema.target_name

    def work(self, document: Document, method: Unsupervised[Any]) -> partial[Result]:
        """A function of a Run. The controls are read now, since it runs in a job."""
        return partial(discover, document, method, self.target(document))

    def reuse(self, result: Result) -> None:
        """Put the result's settings into the controls."""
        self.chooser.set_value(result.method)

    def start(self) -> None:
        self.context.when_settled(lambda: self._start(self.chooser.require()))

    def choose(self) -> None:
        self.chooser.choose()

    def open_page(self, title: str) -> None:
        self.pane.pages.open_page(title)

    def showEvent(self, event: QShowEvent) -> None:
        """The tab opens on a result of its own, or else on its prompt."""
        context = self.context
        own = [each for each in context.results if isinstance(each.method, self._kind)]
        if context.result not in own and not event.spontaneous():
            self._set_aside = context.chosen
            context.choose([each for each in own if not is_on_other_data(each, context.document)][-1:])

    def hideEvent(self, event: QHideEvent) -> None:
        """After a mere look at this tab, the other tabs have their results back."""
        context = self.context
        if not context.chosen and not event.spontaneous():
            context.choose([each for each in self._set_aside if each in context.results])

    def _start(self, method: Unsupervised[Any]) -> None:
        document = self.context.document
        if document is None:
            raise KauriError("Open a data file first (File > Open data).")

        def mend(remedy: Remedy) -> None:
            self.chooser.set_value(method.with_option(method.name, remedy.option, remedy.value))
            self.start()

        def failed(error: Exception) -> None:
            is_mendable = any(remedy.learner == method.name for remedy in remedies_of(error))
            if is_mendable:
                self.banner.fail(error, mend=mend)
            else:
                self.banner.fail(error)

        def warn() -> None:
            if result := self.context.result:
                lines = [*result.warnings, *filter(None, [result.weka_note])]
                self.banner.say(lines, "warning" if result.warnings else "info")

        self.banner.hide()
        title, seed = method.notation().removesuffix("()"), self.context.testing.seed
        self.context.produce(title, self.work(document, method), seed=seed, failed=failed, then=warn)
