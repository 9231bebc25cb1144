"""Weka's Apriori."""

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number
from algorithms.weka.counterpart import Counterpart, Options


def _one_support(options: Options) -> Options:
    """Weka lowers the support from -U to -M. Kauri lowers it from 1, or takes just one."""
    highest = parse_number(options.get("min_support", "1"))
    if highest not in (1, parse_number(options["lowest_support"])):
        raise OptionError("Apriori's -U must be 1, or equal to -M for one fixed support.")
    unused = "min_support" if highest == 1 else "lowest_support"
    return {name: value for name, value in options.items() if name != unused}


ASSOCIATIONS = {
    "Apriori": Counterpart(
        "Apriori",
        {"-N": "best", "-C": "min_confidence", "-M": "lowest_support", "-U": "min_support"},
        {"-Z": {"unticked": '"ignore"'}, "-I": {}, "-V": {}},
        {"-T": "0", "-D": "0.05", "-S": "-1", "-c": "-1"},
        start={"unticked": '"item"', "lowest_support": "0.1"},
        finish=_one_support,
    ),
}
