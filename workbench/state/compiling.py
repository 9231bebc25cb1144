"""Run as a module, this compiles every learner's kernels into numba's cache, and prints how far it is."""

import hashlib
import os
import sys
from importlib import metadata
from pathlib import Path

import numpy as np

import algorithms
from algorithms import registry
from algorithms.core import Attribute, Dataset, Learner, Run
from algorithms.core.rehearsal import rehearse_type
from workbench.state.first_tree import compiling_beside

FIRST = ("C45", "M5")  # what the chooser starts on


def stamp() -> str:
    """Changes whenever the cached kernels would no longer be used."""
    kernels = sorted(Path(algorithms.__file__).parent.rglob("*_kernels.py"))
    facts = [sys.version, metadata.version("numba"), *((str(file), file.stat().st_mtime) for file in kernels)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def compile_all() -> None:
    with compiling_beside(algorithms.C45(), Run()):
        rehearse_type(algorithms.C45, "class")
    kinds = sorted(registry.entries(Learner), key=lambda kind: kind.__name__ not in FIRST)
    for number, kind in enumerate(kinds, 1):
        print(f"{kind.__name__}, {number} of {len(kinds)}", flush=True)
        for task in ("class", "number"):
            if kind.accepts.target in (task, "both"):
                rehearse_type(kind, task)
    rows = Dataset.of([(Attribute("x"), np.arange(4.0))]).with_target(None)
    algorithms.KMeans(k=2, starts=1).cluster(rows, Run())  # which has the kernels of all clusterers


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    compile_all()
