"""Find groups of similar rows. With --target, that attribute is left out, and the clusters are compared with it."""

import argparse
import sys

from algorithms import registry
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.clusters.model import ClusterModel
from kauri_io import model_file, save_model, write
from workbench.cli import arguments, unsupervised
from workbench.cli.terminal import watched


def add_arguments(parser: argparse.ArgumentParser) -> None:
    unsupervised.add_method(parser, "KMeans(k=3)")
    meaning = f"write the rows with their clusters; or the model, if the name ends in {model_file.SUFFIX}"
    parser.add_argument("--output", metavar="FILE", help=meaning)


def execute(options: argparse.Namespace) -> None:
    method = registry.parse(options.method, Clusterer)
    arguments.check_output(options.output, options.data)
    result, seconds = unsupervised.fit(method, options)
    model, rows = result.model, result.rows
    assert isinstance(model, ClusterModel) and rows is not None
    if options.output and options.output.lower().endswith(model_file.SUFFIX):
        save_model(model, options.output)
        print(model_file.saved_message(model, options.output), file=sys.stderr)
    elif options.output:
        with watched(options, "writing") as run:
            write(model.labelled(rows, run.part(0.3)), options.output, run.part(0.7))
    unsupervised.show(result, seconds, options)
