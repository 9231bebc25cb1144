"""The splits that competed for a node, side by side."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.core import Column, Dataset, Schema, Table, stats, wording
from algorithms.learners.trees.growers.contest import Contest, textbook_measures
from algorithms.learners.trees.structure.reshape import NodeTest

MOST_BRANCHES_NAMED = 6


def contest_table(contest: Contest, rows: Dataset, chosen: int, note: str) -> Table:
    schema, order = rows.schema, contest.ranking()
    splits = [contest.splits[place] for place in order]
    own = [
        replace(c, values=[c.values[i] for i in order], sort_keys=None if c.sort_keys is None else c.sort_keys[order])
        for c in contest.columns
    ]
    usual = _class_columns(splits, rows) if schema.classes else []
    titles = {column.title for column in own}
    if "Gain" in titles:  # the entropy that is left stands beside the gain that follows from it
        own, usual = [*usual[:1], *own], usual[1:]
    columns = [
        Column("Attribute", [schema[split.attribute].name for split in splits]),
        *own,
        *(column for column in usual if column.title not in titles),
        Column("Branches", [branches_text(split, schema) for split in splits]),
    ]
    idle = [schema[index].name for index in sorted({*contest.inputs} - {split.attribute for split in splits})]
    notes = [_before_text(rows) if schema.classes else "", contest.rule, note]
    if idle:
        notes.append(f"No split is allowed for {wording.listing(idle)}.")
    highlight = [row for row, split in enumerate(splits) if split.attribute == chosen]
    return Table("Competing splits", columns, " ".join(filter(None, notes)), highlight)


def branches_text(split: NodeTest, schema: Schema) -> str:
    texts = [wording.shorten(text, 50) for text in split.texts(schema, MOST_BRANCHES_NAMED)]
    return " | ".join(texts + ([f"{split.branches - len(texts):,} more"] if split.branches > len(texts) else []))


def _before_text(rows: Dataset) -> str:
    counts = rows.class_counts()
    return (
        f"Before the split, the entropy H(S) is {stats.entropy(counts):.3f} and the Gini is {stats.gini(counts):.3f}."
    )


def _class_columns(splits: Sequence[NodeTest], rows: Dataset) -> list[Column]:
    """The textbook's measures side by side, whichever of them the learner goes by. The entropy comes first."""
    meanings = {
        "Gain": "H(S) minus the entropy after the split, in bits. Missing values reduce it.",
        "SplitInfo": "The entropy of the branch sizes.",
        "Ratio": "The gain ratio: Gain divided by SplitInfo.",
        "Entropy after": "The mean entropy of the branches, weighted by their sizes.",
        "Gini after": "The mean Gini impurity of the branches, weighted by their sizes.",
        "Gini gain": "The Gini impurity that the split removes.",
        "χ²": "The chi-square statistic of the table of branches by classes.",
    }
    lines = textbook_measures(splits, rows).round(12) + 0.0
    columns = [Column(title, line, "number", text) for (title, text), line in zip(meanings.items(), lines, strict=True)]
    return sorted(columns, key=lambda column: column.title != "Entropy after")
