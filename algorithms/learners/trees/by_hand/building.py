"""Carry out the instructions of a hand-made tree on some rows."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Run, Schema, shares, stats, wording
from algorithms.core.conditions import Condition
from algorithms.learners.trees.by_hand.questions import branches_of, condition_of, question_of, split_of
from algorithms.learners.trees.by_hand.writing import Action, Instruction, Path, Question, path_text
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.reshape import NodeTest, assemble
from algorithms.learners.trees.structure.tree import LEAF, Tree

TITLE = "Hand-made tree"
MOST_WRITTEN_SPLITS = 500

Place = tuple[Condition, ...]  # a path, however it was written


@dataclass(frozen=True, eq=False)
class BuiltTree:
    """The model, with what was done at each of its nodes. An edit gives the instructions for the next tree."""

    model: AnyTree
    rows: Dataset
    paths: Sequence[Path]
    questions: Sequence[Question | None]  # None at a leaf
    finishers: dict[int, TreeLearner]  # by the node at which each took over

    def rows_in(self, node: int) -> Dataset:
        weights = self.model.tree.reach(self.rows, node) * self.rows.weights
        return self.rows.with_weights(weights).take(weights > 0)

    def finisher_of(self, node: int) -> TreeLearner | None:
        """The learner that grew the branch in which the node lies."""
        return next((self.finishers[at] for at in self.model.tree.path_to(node) if at in self.finishers), None)

    def edited(self, node: int, action: Action | None) -> list[Instruction]:
        """With this in place of all that is at and below the node; None prunes.

        An edit inside a learner's branch writes out the other splits of that branch, so that they stay as they are.
        """
        tree, instructions, waiting = self.model.tree, [], [0]
        above = tree.path_to(node)[:-1]
        while waiting:
            at = waiting.pop()
            if at == node:
                done = action
            elif at in self.finishers and at not in above:
                done = self.finishers[at]
            else:
                done = self.questions[at]
                waiting += reversed(tree.children(at))
            if done is not None:
                instructions.append(Instruction(self.paths[at], done))
        if len(instructions) > MOST_WRITTEN_SPLITS:
            raise KauriError(
                f"This change would write out {len(instructions):,} splits, and the limit is {MOST_WRITTEN_SPLITS}. "
                "Prune or split the node at which the learner began, or one above it."
            )
        return instructions


@dataclass(frozen=True, eq=False)
class _Arrival:
    """A node that is still to be made."""

    path: Path
    place: Place
    members: Ints  # among all the rows
    weights: Floats  # by member; a row with a missing value arrives only in part
    guide: tuple[Tree, int] | None = None  # in a learner's branch: its own tree, and this node there

    def rows(self, data: Dataset) -> Dataset:
        return data.take(self.members).with_weights(self.weights)


def build(instructions: Sequence[Instruction], data: Dataset, run: Run) -> BuiltTree:
    """A node without rows stays a leaf, as can happen in a fold."""
    schema, plan = data.schema, _plan(instructions, data.schema, run)
    paths, questions, splits = list[Path](), list[Question | None](), list[NodeTest | None]()
    finishers, counts, moments = dict[int, TreeLearner](), list[Floats](), list[tuple[float, float]]()
    waiting = deque([_Arrival((), (), np.arange(len(data)), data.weights)])
    while waiting:
        run.check()
        arrival = waiting.popleft()
        rows, guide = arrival.rows(data), arrival.guide
        action = plan.get(arrival.place) if len(rows) else None
        if isinstance(action, TreeLearner):
            finishers[len(paths)] = action
            guide = action.growth(rows, run.part(0, quiet=True)).model.tree, 0
        question = action if isinstance(action, Question) else _guided_question(guide, rows)
        split = None if question is None else split_of(question, schema)
        if question is not None and split is not None:
            waiting.extend(_children(arrival, rows, question, split, guide, run))
        paths.append(arrival.path)
        questions.append(question)
        splits.append(split)
        counts.append(rows.class_counts() if schema.classes else np.array([rows.weights.sum()]))
        has_mean = len(rows) and not schema.classes
        moments.append(stats.mean_and_deviation(rows.target, rows.weights) if has_mean else (0.0, 0.0))
    tree = assemble(splits, np.array(counts, np.float64))
    return BuiltTree(_model(schema.for_model, tree, np.array(moments)), data, paths, questions, finishers)


def _plan(instructions: Sequence[Instruction], schema: Schema, run: Run) -> dict[Place, Action]:
    plan: dict[Place, Action] = {}
    for instruction in sorted(instructions, key=lambda each: len(each.path)):
        run.check()
        path, action = instruction.path, instruction.action
        place = tuple(condition_of(branch, schema) for branch in path)
        if place in plan and not path:
            raise KauriError(
                f"HandTree has two splits for the root. Put a branch before the second, as in a <= 1: {action}."
            )
        if place in plan:
            raise KauriError(f"HandTree has two splits for the branch {wording.quoted(path_text(path))}.")
        if path:
            above = plan.get(place[:-1])
            there = branches_of(above, schema) if isinstance(above, Question) else []
            if not any(condition_of(branch, schema) == place[-1] for branch in there):
                hint = (
                    f"The branches there are {wording.listing(map(str, there))}."
                    if there
                    else "No split creates this branch."
                )
                raise KauriError(f"HandTree has no branch {wording.quoted(path_text(path))}. {hint}")
        if isinstance(action, Question):
            split_of(action, schema)  # so that a mistake shows even where no row arrives
        plan[place] = action
    return plan


def _guided_question(guide: tuple[Tree, int] | None, rows: Dataset) -> Question | None:
    if guide is None or not len(rows):
        return None
    tree, node = guide
    return None if tree.attribute[node] == LEAF else question_of(NodeTest.at(tree, rows.schema, node), rows)


def _children(
    parent: _Arrival, rows: Dataset, question: Question, split: NodeTest, guide: tuple[Tree, int] | None, run: Run
) -> Iterator[_Arrival]:
    """As in C4.5, a row without a value goes down every branch, in the shares of the rows that have one."""
    schema, taken = rows.schema, split.taken(rows)
    known = np.bincount(taken + 1, rows.weights, split.branches + 1)[1:]
    portions = shares(known) if known.any() else np.full(split.branches, 1 / split.branches)
    for number, branch in enumerate(branches_of(question, schema)):
        run.check()
        weights = rows.weights * np.where(taken < 0, portions[number], taken == number)
        condition, arrives = condition_of(branch, schema), weights > 0
        yield _Arrival(
            (*parent.path, branch),
            (*parent.place, condition),
            parent.members[arrives],
            weights[arrives],
            None if guide is None else _guide_below(guide, number, condition, schema),
        )


def _guide_below(guide: tuple[Tree, int], number: int, condition: Condition, schema: Schema) -> tuple[Tree, int]:
    """The learner may have its groups of labels in another order."""
    tree, node = guide
    own_branches = NodeTest.at(tree, schema, node).label_branch
    if own_branches is not None:
        number = int(own_branches[list(condition.labels or ())].max())
    return tree, tree.children(node)[number]


def _model(schema: Schema, tree: Tree, moments: Floats) -> AnyTree:
    if schema.classes:
        return TreeModel(schema, tree, TITLE)
    moments = moments[np.where(tree.weight > 0, np.arange(len(tree)), tree.parent)]
    return NumberTree(schema, tree, TITLE, moments[:, :1].copy(), moments[:, 1:].copy())
