"""An experiment as text, JSON, CSV, Markdown or LaTeX."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from algorithms.core import Column, FileError, Run, Table, wording
from algorithms.experiments.experiment import Experiment
from kauri_io.files import write_text
from kauri_io.writing import write_table
from workbench.state.latex import NO_MARK, latex_table
from workbench.state.records import finding_records
from workbench.views.results.experiment import Standings

FORMATS = {"CSV": [".csv"], "Excel workbook": [".xlsx"], "Markdown": [".md"], "LaTeX": [".tex"]}


def result_records(standings: Standings) -> list[dict[str, Any]]:
    """One for each cell, row after row."""
    notations = [str(learner) for learner in standings.experiment.learners] * len(standings.entries)
    return [
        {
            "data": data,
            "learner": notation,
            **entry.record(),
        }
        for (data, _, entry), notation in zip(standings.listed(), notations, strict=True)
    ]


def learner_records(standings: Standings) -> list[dict[str, Any]]:
    return [
        {
            "learner": str(learner),
            **dict(zip(("wins", "ties", "losses"), standings.record(column) or [None] * 3, strict=True)),
            "mean_rank": float(standings.mean_ranks[column]),
        }
        for column, learner in enumerate(standings.experiment.learners)
    ]


def design_records(experiment: Experiment) -> list[dict[str, Any]]:
    """How each data set is tested, and what its check found."""
    return [
        {
            "data": subject.name,
            "test": design.protocol.text(),
            "folds": design.folds,
            "repeats": design.repeats,
            "optimistic": subject.is_flattered,
            "findings": finding_records(subject.findings),
        }
        for subject, design in zip(experiment.subjects, experiment.designs, strict=True)
    ]


def as_text(standings: Standings) -> str:
    """Long notations go below the table, which then has numbers for them."""
    rows = _grid(standings, unmarked="  ")
    rows[0][1:], key = _short_headings(standings, 32)
    rows = [rows[0], *([wording.shorten(name, 200), *cells] for name, *cells in rows[1:])]
    for row in (rows[0], *rows[len(standings.entries) + 1 :]):  # in line with the figures, before their marks
        row[1:] = [f"{text}  " for text in row[1:]]
    return "\n".join([standings.caption(), "", wording.aligned(rows), "", *key, *_notes(standings), ""])


def as_markdown(standings: Standings) -> str:
    heading, *rows = ([_markdown(text) for text in row] for row in _grid(standings))
    lines = [f"| {' | '.join(row)} |" for row in (heading, [":--", *["--:"] * (len(heading) - 1)], *rows)]
    return "\n\n".join([_markdown(standings.caption()), "\n".join(lines), *map(_markdown, _notes(standings))]) + "\n"


def as_latex(standings: Standings) -> str:
    heading, *rows = _grid(standings, unmarked=f" {NO_MARK}")
    heading[1:], key = _short_headings(standings, 21)
    caption = " ".join([standings.caption(), *(f"{line}." for line in key), *_notes(standings)])
    return latex_table(heading, rows[: len(standings.entries)], rows[len(standings.entries) :], caption)


def as_table(standings: Standings) -> Table:
    """For CSV: a row for each cell, with its figures in full and its learner's totals."""
    totals = learner_records(standings) * len(standings.entries)
    records = [cell | total for cell, total in zip(result_records(standings), totals, strict=True)]
    texts = ("data", "learner", "measure", "verdict", "error")
    columns = [
        Column(key, [each[key] or "" for each in records])
        if key in texts
        else Column(key, [each[key] for each in records], "number")
        for key in records[0]
    ]
    return Table("Experiment", columns)


def exporter(file: str) -> Callable[[Standings, Run], None]:
    """What writes that file, by its suffix."""
    suffix = Path(file).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx"):
        return lambda standings, run: write_table(as_table(standings), file, run)
    if suffix not in (".md", ".tex"):
        raise FileError("an experiment is exported as .csv, .xlsx, .md (Markdown) or .tex (LaTeX).", file)
    return lambda standings, _: write_text(file, (as_markdown if suffix == ".md" else as_latex)(standings))


def _grid(standings: Standings, unmarked: str = "") -> list[list[str]]:
    rows = [["Data", *standings.headings]]
    for name, entries in zip(standings.row_names, standings.entries, strict=True):
        rows.append([name, *(entry.figure() + (f" {entry.mark}" if entry.mark else unmarked) for entry in entries)])
    if len(standings.learners) > 1:
        rows += [[name, *cells] for name, cells in zip(standings.total_names, standings.totals(), strict=True)]
    return rows


def _short_headings(standings: Standings, most: int) -> tuple[list[str], list[str]]:
    """A long heading gets a number, and a line of the key that gives it in full."""
    headings, key = [], []
    for column, (heading, learner) in enumerate(zip(standings.headings, standings.experiment.learners, strict=True), 1):
        if len(heading) > most:
            key.append(f"({column}) {heading}")
            heading = f"({column}) {learner.name}"
        headings.append(heading)
    return headings, key


def _notes(standings: Standings) -> list[str]:
    legend = [standings.legend()] if len(standings.learners) > 1 else []
    return legend + standings.experiment.design_notes() + standings.failures()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=//)", r"\\\g<0>", " ".join(text.split()))
