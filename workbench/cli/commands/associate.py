"""Find the items that occur together, as association rules."""

import argparse
from dataclasses import replace

from algorithms import Apriori, registry
from workbench.cli import unsupervised


def add_arguments(parser: argparse.ArgumentParser) -> None:
    unsupervised.add_method(parser, "Apriori(min_confidence=0.8)")
    lines = parser.add_argument_group("order lines, where each row is one item of a basket")
    lines.add_argument("--basket", metavar="NAME", help="the column that names the basket, such as the order")
    lines.add_argument("--item", metavar="NAME", help="the column that names the item, such as the product")


def execute(options: argparse.Namespace) -> None:
    method = registry.parse(options.method, Apriori)
    method = replace(method, basket=options.basket or method.basket, item=options.item or method.item)
    unsupervised.show(*unsupervised.fit(method, options), options)
