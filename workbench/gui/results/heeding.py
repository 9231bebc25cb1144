"""Carry out the remedy of a finding."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms import registry
from algorithms.core import Remedy, Run
from algorithms.core.filter import Edit, Filter
from algorithms.evaluation.protocols import Protocol
from workbench.gui.context import Context
from workbench.state.document import Document
from workbench.state.results import Result

TEST_OPTIONS = ("group", "time", "duplicates", "cv", "split")


def heed(context: Context, remedy: Remedy, protocol: Protocol, then: Callable[[], object] | None = None) -> None:
    """Make the edit, add the step, or set the test options to `protocol` as the remedy changes it."""
    if remedy.option == "edit":
        edit = registry.parse(str(remedy.value), Edit)
        context.change(edit.name, lambda document, run: document.with_edits([edit], run))
    elif remedy.option == "step":
        step = registry.parse(str(remedy.value), Filter)

        def with_step(document: Document, run: Run) -> Document:
            """It comes first, so that the other steps work on what it makes."""
            others = [each for each in document.filters if each != step]
            return document.with_filters([step, *others], run, strict=0)

        context.change(step.type_name, with_step)
    else:
        before, after = context.testing.protocol, protocol.mended(remedy)
        if after != before:
            context.undoably("Change the test", partial(_test_by, context, after), partial(_test_by, context, before))
    if then:
        context.when_settled(then)


def _test_by(context: Context, protocol: Protocol) -> None:
    context.set_testing(replace(context.testing, protocol=protocol))


def show_rows(context: Context, result: Result, remedy: Remedy) -> None:
    context.place_wanted.emit("", "Predictions")
    context.select(np.asarray(remedy.value), result.tested_source)
