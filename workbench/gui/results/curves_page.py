"""ROC and the other curves of the chosen results, overlaid."""

from collections.abc import Sequence
from functools import partial

from algorithms.core import Attribute
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.results.page import Page
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import boxed, button, column, label, row
from workbench.state.calibrating import calibrated, objection_to_calibrating
from workbench.state.comparing import Group
from workbench.state.results import Result
from workbench.views.base.viewer import Viewer
from workbench.views.curves.views import curve_views


class CurvesPage(Page):
    title = "Curves"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.left_out, self.views = Banner(closable=False), ViewPanel(context, (4, 3), shared_settings=True)
        self._target: Attribute | None = None
        self._result: Result | None = None
        self._calibrate = button("Calibrate", self._add_calibrated, help="Add a result with corrected probabilities")
        self._advice = label(role="muted")
        self._offer = boxed(row(self._calibrate, (self._advice, 1)))
        self._offer.hide()
        self.views.turned.connect(lambda name: self._offer.setVisible(name == "Calibration"))
        self.setLayout(column(self.left_out, (self.views, 1), self._offer))

    @staticmethod
    def suits(result: Result) -> bool:
        return result.evaluation is not None

    def show_results(self, results: Sequence[Result]) -> None:
        self.loading.ask(lambda _: Group.of(results), self._show)

    def _show(self, group: Group) -> None:
        target = group.evaluations[group.lead].predictions.target
        self._result = group.members[group.lead]
        objection = objection_to_calibrating(self._result)
        self._calibrate.setEnabled(not objection)
        self._advice.setText(objection or "Train again with corrected probabilities, and test in the same way.")
        self.left_out.say(group.left_out)
        self.views.show_views(
            curve_views(group.evaluations),
            lambda run, settings: Viewer(run, settings=settings),
            Scope.of_predictions(self.context, group.members[group.lead]),
            keep_settings=target == self._target,
        )
        self._target = target

    def _add_calibrated(self) -> None:
        before = self._result
        assert before is not None and before.evaluation is not None

        def overlay() -> None:
            if before in self.context.results:
                self.context.choose([*self.context.chosen, before])

        title, seed = f"Calibrating {before.name}", before.evaluation.seed
        self.context.produce(title, partial(calibrated, before), seed=seed, then=overlay)
