"""An experiment as text, JSON, CSV, Markdown or LaTeX."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from algorithms.core import Column, FileError, Run, Table, wording
from algorithms.experiments.experiment import Experiment
from kauri_io.files import write_text
from kauri_io.writing import write_table
from workbench.state.records import finding_records
from workbench.views.results.experiment import LEGEND, Standings

FORMATS = {"CSV": [".csv"], "Excel workbook": [".xlsx"], "Markdown": [".md"], "LaTeX": [".tex"]}

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after the end of a row they would be read as its options
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}",
    "±": r"$\pm$", "×": r"$\times$", "▲": r"$\bigtriangleup$", "▼": r"$\bigtriangledown$",
}  # fmt: skip


def result_records(standings: Standings) -> list[dict[str, Any]]:
    """One for each cell, row after row."""
    notations = [str(learner) for learner in standings.experiment.learners] * len(standings.entries)
    return [
        {
            "data": data,
            "learner": notation,
            "measure": entry.criterion.key,
            "mean": entry.mean,
            "std": entry.deviation,
            "p_value": entry.test.p_value if entry.test else None,
            "verdict": {1: "win", 0: "tie", -1: "loss", None: None}[entry.verdict],
            "error": entry.failure or None,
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
    rows, key = _grid(standings, unmarked="  "), []
    for column, heading in enumerate(standings.headings, 1):
        if len(heading) > 32:
            rows[0][column] = f"({column}) {wording.shorten(heading.partition('(')[0], 24)}"
            key.append(f"({column}) {heading}")
    rows = [rows[0], *([wording.shorten(name, 200), *cells] for name, *cells in rows[1:])]
    for row in (rows[0], *rows[len(standings.entries) + 1 :]):  # in line with the figures, before their marks
        row[1:] = [f"{text}  " for text in row[1:]]
    return "\n".join([standings.caption(), "", wording.aligned(rows), "", *key, *_notes(standings), ""])


def as_markdown(standings: Standings) -> str:
    heading, *rows = ([_markdown(text) for text in row] for row in _grid(standings))
    lines = [f"| {' | '.join(row)} |" for row in (heading, [":--", *["--:"] * (len(heading) - 1)], *rows)]
    return "\n\n".join([_markdown(standings.caption()), "\n".join(lines), *map(_markdown, _notes(standings))]) + "\n"


def as_latex(standings: Standings) -> str:
    """It needs no package."""
    rows = [" & ".join(map(_latex, row)) + r" \\" for row in _grid(standings, unmarked=" \0")]
    heading, body, totals = rows[0], rows[1 : len(standings.entries) + 1], rows[len(standings.entries) + 1 :]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex(' '.join([standings.caption(), *_notes(standings)]))}}}",
        rf"\begin{{tabular}}{{l{'r' * len(standings.learners)}}}",
        *(line for part in ([heading], body, totals) if part for line in (r"\hline", *part)),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines).replace("\0", rf"\phantom{{{_LATEX['▲']}}}") + "\n"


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


def _notes(standings: Standings) -> list[str]:
    legend = [LEGEND] if len(standings.learners) > 1 else []
    return legend + standings.experiment.design_notes() + standings.failures()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=//)", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))
