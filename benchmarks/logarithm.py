"""What the kernels' own logarithm earns over the library's: python benchmarks/logarithm.py"""

import time

import numba
import numpy as np

from algorithms.core import Floats
from algorithms.numerics.log_kernels import xlog2x


def own(weights: Floats, terms: Floats) -> None:
    for at in range(len(weights)):
        terms[at] = xlog2x(weights[at])


def library(weights: Floats, terms: Floats) -> None:
    for at in range(len(weights)):
        terms[at] = weights[at] * np.log2(weights[at]) if weights[at] > 0 else 0.0


def main() -> None:
    weights, terms, repeats = np.random.default_rng(0).random(2048) * 100, np.empty(2048), 5000
    for function in (own, library):
        compiled = numba.njit(error_model="numpy")(function)
        compiled(weights, terms)
        start = time.process_time()
        for _ in range(repeats):
            compiled(weights, terms)
        print(f"{function.__name__}: {(time.process_time() - start) / repeats / len(weights) * 1e9:.1f} ns a term")


if __name__ == "__main__":
    main()
