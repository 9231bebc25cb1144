"""Part a learner's error into bias and variance."""

import argparse
from dataclasses import asdict
from typing import Any

from algorithms import registry
from algorithms.checks.check import check_data
from algorithms.checks.finding import DECIDES_FOLDS, Finding
from algorithms.core import Column, Learner, Remedy, Run, Table
from algorithms.evaluation.checked import heeding, report
from algorithms.evaluation.decompose import REPEATS, decompose
from algorithms.evaluation.protocols import Protocol
from workbench.cli import arguments
from workbench.cli.terminal import watched
from workbench.state import records
from workbench.views.results.bias_variance import along

FIGURES = {"error": "Error", "bias_squared": "Bias²", "variance": "Variance"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA")
    parser.add_argument(
        "--learner", required=True, action="append", metavar="EXPR", help="repeat this to compare several learners"
    )
    arguments.add_training(parser)
    parser.add_argument(
        "--repeats", type=int, default=REPEATS, metavar="N", help=f"how many models to train (default: {REPEATS})"
    )
    parser.add_argument("--along", metavar="OPTION", help="try several settings of this option, such as min_leaf")
    ways = arguments.add_blocks(parser)
    ways.add_argument(
        "--shuffle",
        action="store_true",
        help="draw rows at random, even if the check of the data finds groups or a time order",
    )
    arguments.add_json(parser)
    arguments.add_reading(parser)


def execute(options: argparse.Namespace) -> None:
    learners = [registry.parse(text, Learner) for text in options.learner]
    if options.along:
        learners = [variant for learner in learners for variant in along(learner, options.along).values()]
    results: list[dict[str, Any]] = []
    designs = []
    for file in options.data:
        with watched(options, "reading") as run:
            data = arguments.read_data(file, options, run)
            for learner in learners:  # any refusal comes before the first training
                settled = learner.settle(data, run.part(0, quiet=True))
            asked = Protocol(automatic=not options.shuffle).by(options.group, options.time, options.duplicates)
            protocol, findings = heeding(asked, check_data(settled, run.part(0)), data)
            data = protocol.blocked(data)
            _report(findings, run)
        for learner in learners:
            with watched(options, learner.name) as run:
                found = decompose(learner, data, run, options.repeats)
            noted = records.finding_records(findings)
            results.append({"data": file, "learner": str(learner), **asdict(found), "findings": noted})
        designs.append(f"{file}: {found.design()}")
    if options.json:
        print(records.dumps(results[0] | {"results": results}))
        return
    columns = [Column(key.capitalize(), [result[key] for result in results]) for key in ("data", "learner")]
    columns += [Column(title, [result[key] for result in results], "number") for key, title in FIGURES.items()]
    meaning = "Error is the error rate, or for a number the mean squared error. Noise in the target counts as bias."
    print("\n\n".join([Table("", columns).grid(), "\n".join([*designs, meaning])]))


def _report(findings: list[Finding], run: Run) -> None:
    for finding in findings:
        if finding.heeded and finding.kind in DECIDES_FOLDS:  # there are no folds here, and so no --cv to undo it
            run.warn(finding.text, Remedy("shuffle the rows instead", "shuffle", True))
        else:
            report([finding], run)
