"""Weka's Apriori."""

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number
from algorithms.weka.counterpart import Counterpart, Options, without


def _one_support(options: Options) -> Options:
    """Weka lowers the support from -U to -M. Kauri lowers it from 1, or takes just one."""
    highest = parse_number(options.get("min_support", "1"))
    if highest not in (1, parse_number(options["lowest_support"])):
        raise OptionError("Apriori's -U must be 1, or equal to -M for one fixed support.")
    unused = "min_support" if highest == 1 else "lowest_support"
    return without(options, unused)


def _only_by_confidence(metric: str) -> Options:
    """With another metric, -C is a bound on that metric, so removing -T alone would change the meaning of -C."""
    if metric != "0":
        raise OptionError(
            "Kauri's Apriori finds rules by their confidence. Remove -T and -C from the scheme, and then sort the "
            "rules by Lift, Leverage or Conviction."
        )
    return {}


def _checked(options: Options) -> Options:
    if "class_rules" in options:
        raise OptionError("Remove -A from the scheme. To see the rules for one class, choose it under Then has.")
    return _one_support(options)


ASSOCIATIONS = {
    "Apriori": Counterpart(
        "Apriori",
        {"-N": "best", "-C": "min_confidence", "-M": "lowest_support", "-U": "min_support"},
        switches={"-Z": {"unticked": '"ignore"'}, "-A": {"class_rules": "True"}, "-I": {}, "-V": {}},
        only={"-D": "0.05", "-S": "-1", "-c": "-1"},
        start={"unticked": '"item"', "lowest_support": "0.1"},
        texts={"-T": _only_by_confidence},
        finish=_checked,
    ),
}
