"""Every learner can be stopped in mid-work.

Work is counted in calls of functions, so nothing here depends on the clock. A call of a kernel counts as one, however
long it takes, so a kernel that can run for long needs a test of its own.
"""

import sys
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from algorithms import ZeroR
from algorithms.core import Cancelled, Run
from tests.support import mixed
from tests.test_contract import defaults, trained

MOST_CALLS_UNCHECKED = 2_500  # on the 90 rows of `mixed`

NEED_NO_CHECK = {"ZeroR": "It only adds up the target.", "KNN": "It only keeps the rows."}


@dataclass
class Tally:
    stop_at: int | None
    stretches: list[int] = field(default_factory=lambda: [0])  # the calls before each check, and after the last
    is_stopped: bool = False

    @property
    def checks(self):
        return len(self.stretches) - 1

    def count_call(self, frame, event, argument):
        if event in ("call", "c_call"):
            self.stretches[-1] += 1


class CountingRun(Run):
    """It cancels itself at its check number `stop_at`. All its parts share one tally."""

    def __init__(self, stop_at=None):
        super().__init__(jobs=1, on_warning=None)
        self.tally = Tally(stop_at)

    def check(self):
        if not self.tally.is_stopped:  # whatever follows the stop is one stretch
            self.tally.stretches.append(0)
            if self.tally.checks == self.tally.stop_at:
                self.tally.is_stopped = True
                self.cancel()
        super().check()

    def wait_for(self, work):
        """The real one checks by the clock, and a stop does not wait for the work."""
        self.check()
        sys.setprofile(None)
        try:
            return work()
        finally:
            sys.setprofile(self.tally.count_call)


def fit_counted(learner, data, run):
    earlier = sys.getprofile()
    sys.setprofile(run.tally.count_call)
    try:
        learner.fit(data, run.part())
    finally:
        sys.setprofile(earlier)


def assert_stops(learner, task):
    trained(learner, task)  # so that importing and compiling are not counted
    data, whole = mixed(task), CountingRun()
    fit_counted(learner, data, whole)
    own_checks = whole.tally.checks - 1  # `fit` makes the last one for every learner
    assert own_checks or learner.name in NEED_NO_CHECK, "it never checks"
    assert max(whole.tally.stretches) <= MOST_CALLS_UNCHECKED, "it works too long between checks"

    stopped = CountingRun(stop_at=own_checks // 2 + 1)
    with pytest.raises(Cancelled):
        fit_counted(learner, data, stopped)
    assert stopped.tally.stretches[-1] <= MOST_CALLS_UNCHECKED, "it works on after the stop"


@defaults
def test_a_learner_stops_in_mid_work(learner, task):
    assert_stops(learner, task)


@dataclass(frozen=True, kw_only=True)
class Attentive(ZeroR):
    """It measures the distances between all rows, and checks once for each row."""

    def _fit(self, data, run):
        for row in range(len(data)):
            self.listen(row, run)
            for other in list(range(len(data))) * 2:
                abs(row - other)
        return super()._fit(data, run)

    def listen(self, row, run):
        run.check()


class Deaf(Attentive):
    def listen(self, row, run):
        pass


class DeafAfterTheStart(Attentive):
    def listen(self, row, run):
        if row == 0:
            run.check()


class Stubborn(Attentive):
    def listen(self, row, run):
        with suppress(Cancelled):
            run.check()


@pytest.mark.parametrize(
    ("kind", "fault"),
    [(Deaf, "never checks"), (DeafAfterTheStart, "too long between checks"), (Stubborn, "works on after the stop")],
)
def test_a_learner_that_does_not_listen_fails_the_contract(kind, fault):
    assert_stops(Attentive(), "class")
    with pytest.raises(AssertionError, match=fault):
        assert_stops(kind(), "class")
