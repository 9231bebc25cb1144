"""The values that Weka's CVParameterSelection and GridSearch try."""

import math
from collections.abc import Mapping

import numpy as np

from algorithms.core import Floats, OptionError, wording
from algorithms.core.kinds import parse_number

MOST_VALUES = 1000

MEASURES = {
    "CC": "correlation",
    "RMSE": "rmse",
    "RRSE": "rmse",
    "MAE": "mae",
    "RAE": "mae",
    "ACC": "accuracy",
    "KAP": "kappa",
    "WAUC": "auc",
}
# GridSearch names an option as Weka's form does. These are the flags that set the same.
_FLAGS = {
    "confidenceFactor": "-C",
    "maxDepth": "-depth",
    "minNumObj": "-M",
    "minNum": "-M",
    "minNumInstances": "-M",
    "minNo": "-N",
    "optimizations": "-O",
    "minBucketSize": "-B",
    "minVarianceProp": "-V",
    "KNN": "-K",
    "KValue": "-K",
    "numFeatures": "-K",
    "numIterations": "-I",
    "numTrees": "-I",
    "bagSizePercent": "-P",
    "ridge": "-R",
    "c": "-C",
    "C": "-C",
    "kernel.gamma": "-G",
    "learningRate": "-L",
    "momentum": "-M",
    "trainingTime": "-N",
}
_AXIS_PARTS = ("property", "min", "max", "step", "base", "expression")
AXIS_FLAGS = tuple(f"-{axis}-{part}" for axis in "xy" for part in _AXIS_PARTS)


def parameter_values(parameter: str) -> tuple[str, list[str]]:
    """The flag and its values, from "C 0.1 0.5 5": the lowest, the highest, and how many. A last R rounds them."""
    words = parameter.split()
    is_rounded = words[4:] == ["R"]
    numbers = [parse_number(word) for word in words[1:4]]
    if len(words) != 4 + is_rounded or not np.isfinite(numbers).all() or not 1 <= numbers[2] <= MOST_VALUES:
        raise OptionError(
            f"Kauri cannot read -P {wording.quoted(parameter)}. Write the flag, its lowest and highest value, and "
            f'the number of values (at most {MOST_VALUES:,}), as in "C 0.1 0.5 5".'
        )
    values = np.linspace(numbers[0], numbers[1], int(numbers[2]))
    return f"-{words[0]}", _texts(np.floor(values + 0.5) if is_rounded else values)


def axis_values(axis: str, flags: Mapping[str, str], learner: str) -> tuple[str, list[str]]:
    """The flag and its values for GridSearch's axis "x" or "y"."""
    given = {part: flags.get(f"-{axis}-{part}") for part in _AXIS_PARTS}
    name = (given["property"] or "").removeprefix("classifier.")
    flag = "-L" if (learner, name) == ("REPTree", "maxDepth") else _FLAGS.get(name)
    if flag is None:
        raise OptionError(f"Kauri has no counterpart of GridSearch's -{axis}-property {wording.quoted(name)}.")
    low, high = (parse_number(given[part] or "?") for part in ("min", "max"))
    step, base = parse_number(given["step"] or "1"), parse_number(given["base"] or "10")
    if not (step > 0 and base > 0 and 0 <= (high - low) / step < MOST_VALUES):
        raise OptionError(f"GridSearch needs -{axis}-min and -{axis}-max, with at most {MOST_VALUES:,} steps between.")
    steps = low + step * np.arange(math.floor((high - low) / step + 1e-9) + 1)
    expression = (given["expression"] or "pow(BASE,I)").replace(" ", "")
    if expression not in ("I", "pow(BASE,I)"):
        raise OptionError(f"Kauri reads only I and pow(BASE,I) as GridSearch's -{axis}-expression.")
    with np.errstate(over="ignore"):
        return flag, _texts(steps if expression == "I" else base**steps)


def _texts(values: Floats) -> list[str]:
    return list(dict.fromkeys(f"{value:.10g}" for value in values.tolist()))
