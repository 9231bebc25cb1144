"""What the check found in the data sets of the experiment, with the remedies."""

from dataclasses import dataclass

from algorithms.core import Remedy
from algorithms.core.remedies import Notice
from algorithms.experiments.experiment import Subject
from workbench.gui.context import Context
from workbench.gui.experiment.testing import mend_subject
from workbench.gui.widgets.banner import Banner


@dataclass(frozen=True, kw_only=True)
class _SubjectRemedy(Remedy):
    subject: Subject
    remedy: Remedy


class FindingsBanner(Banner):
    def __init__(self, context: Context) -> None:
        super().__init__(closable=False)
        self._context = context
        self._subjects: tuple[Subject, ...] = ()

    def show_subjects(self, subjects: tuple[Subject, ...]) -> None:
        if subjects == self._subjects:  # or each finished cell would replace the button under the pointer
            return
        self._subjects = subjects
        found = [(subject, finding) for subject in subjects for finding in subject.findings]
        found.sort(key=lambda pair: pair[1].heeded)
        notices = []
        for subject, finding in found:
            remedies = [
                _SubjectRemedy(each.action, each.option, each.value, subject=subject, remedy=each)
                for each in finding.remedies
                if each.option != "step"  # here, steps belong to the learners
            ]
            notices.append(Notice(f"{subject.name}: {finding.text}", remedies))
        is_calm = all(finding.heeded for _, finding in found)
        self.say(notices, "info" if is_calm else "warning", mend=self._mend)

    def _mend(self, chosen: Remedy) -> None:
        assert isinstance(chosen, _SubjectRemedy)
        mend_subject(self._context, chosen.subject, chosen.remedy)
