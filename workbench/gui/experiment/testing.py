"""Choose how the rows of one data set of the experiment are dealt into folds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from algorithms import registry
from algorithms.core import Remedy, Run, wording
from algorithms.core.filter import Edit
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.experiment import Subject
from workbench.gui.context import Context
from workbench.gui.widgets.basic import caption

MOST_COLUMNS_OFFERED = 200


def offer_tests(menu: QMenu, context: Context, subject: Subject) -> None:
    def offer(within: QMenu, text: str, asked: Protocol) -> None:
        action = within.addAction(caption(wording.shorten(text, 60)), partial(_choose, context, subject, asked))
        action.setCheckable(True)
        action.setChecked(replace(subject.asked, amount=asked.amount) == asked)

    offer(menu, "As the data needs", Protocol(automatic=True))
    offer(menu, "Shuffled rows", Protocol())
    offer(menu, "With duplicates together", Protocol(duplicates=True))
    by_group, by_time = menu.addMenu("By group"), menu.addMenu("By time")
    schema = subject.data.schema
    for attribute in [each for each in schema.attributes if each is not schema.target][:MOST_COLUMNS_OFFERED]:
        offer(by_group, attribute.name, Protocol(group=attribute.name))
        offer(by_time, attribute.name, Protocol(time=attribute.name))


def _choose(context: Context, subject: Subject, asked: Protocol) -> None:
    _exchange(context, "Change the test", subject, lambda _: subject.tested_by(asked))


def mend_subject(context: Context, subject: Subject, remedy: Remedy) -> None:
    """Carry out the remedy of a finding on the experiment's own copy of the data."""
    if remedy.option == "edit":
        edit = registry.parse(str(remedy.value), Edit)
        _exchange(context, "Change the data of the experiment", subject, partial(subject.edited, edit))
    else:
        _choose(context, subject, subject.asked.mended(remedy))


def _exchange(context: Context, title: str, subject: Subject, change: Callable[[Run], Subject]) -> None:
    def swap(going: Subject, coming: Subject) -> None:
        subjects = tuple(coming if each is going else each for each in context.experiment.subjects)
        context.set_experiment(replace(context.experiment, subjects=subjects))

    def put(changed: Subject) -> None:
        context.undoably(title, partial(swap, subject, changed), partial(swap, changed, subject))

    context.submit(title, change, put)
