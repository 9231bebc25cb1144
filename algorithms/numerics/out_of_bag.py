"""When a row that a member did not draw is still no fair test of it."""

from dataclasses import replace

import numpy as np

from algorithms.core import Dataset, Model


def flaw_of(data: Dataset) -> str:
    """Why these training rows give no honest out-of-bag error; empty if they do."""
    if data.blocks is not None and data.blocks.kind == "time":
        return "the rows are tested by time, but a member has learnt from rows that are later than the rows it left out"
    if data.blocks is not None and data.blocks.count() < len(data):
        return (
            "some rows belong to one group or are copies, and a member that left out one of them has learnt from the "
            "others"
        )
    if len(np.unique(data.row_numbers)) < len(data):
        return "rows were repeated, and a member that left out a row has learnt from its copies"
    return ""


def without_bag_errors(model: Model, flaw: str) -> Model:
    """The model with no out-of-bag error at any depth; the same object if it had none."""
    changes: dict[str, object] = {}
    base, members = getattr(model, "base", None), getattr(model, "members", ())
    if isinstance(base, Model) and (changed := without_bag_errors(base, flaw)) is not base:
        changes["base"] = changed
    if isinstance(members, tuple) and all(isinstance(member, Model) for member in members):
        changed_members = tuple(without_bag_errors(member, flaw) for member in members)
        if any(new is not old for new, old in zip(changed_members, members, strict=True)):
            changes["members"] = changed_members
    if hasattr(model, "bag_flaw"):
        unknown = np.full(len(members), np.nan)
        changes |= {"member_errors": unknown, "bag_errors": unknown, "bag_flaw": flaw}
    return replace(model, **changes) if changes else model  # type: ignore[arg-type]
