"""The counterparts of Weka's clusterers."""

from algorithms.weka.counterpart import Counterpart, Options, ignored, one_of, unless_negative, without
from algorithms.weka.filters import attribute_range

# Kauri tries many starts of its own, and keeps the best.
_ABOUT_THE_START = ("-S", "-init", "-max-candidates", "-periodic-pruning", "-min-density", "-t1", "-t2")
_LINKAGES = {"SINGLE": "single", "COMPLETE": "complete", "AVERAGE": "average", "WARD": "ward"}


def _without_ignored(options: Options) -> Options:
    if "ignored" not in options:
        return options
    return without(options, "ignored") | {"attributes": f'["#not {options["ignored"]}"]'}


CLUSTERERS = {
    "SimpleKMeans": Counterpart(
        "KMeans",
        {"-N": "k", "-I": "max_steps", **dict.fromkeys(_ABOUT_THE_START, ignored)},
        switches={"-V": {}, "-O": {}, "-fast": {}},
        nested={"-A": ""},
        start={"k": "2"},
    ),
    "EM": Counterpart(
        "EM",
        {"-N": unless_negative("k"), "-I": "max_steps", "-K": "starts", "-S": ignored},
        switches={"-V": {}, "-O": {}},
        only={"-X": "10", "-max": "-1", "-ll-cv": "1e-6", "-ll-iter": "1e-6", "-M": "1e-6"},
    ),
    "HierarchicalClusterer": Counterpart(
        "Hierarchical",
        {"-N": "k", "-L": one_of("linkage", _LINKAGES)},
        switches={"-P": {}, "-B": {}},
        nested={"-A": ""},
        start={"k": "2", "linkage": '"single"'},
    ),
    "DBSCAN": Counterpart(
        "DBSCAN",
        {"-E": "radius", "-M": "min_rows"},
        nested={"-A": ""},
        start={"radius": "0.9", "min_rows": "6"},
        texts={
            "-I": lambda index: {} if index.endswith(".SequentialDatabase") else None,
            "-D": lambda distance: {} if distance.endswith((".EuclideanDataObject", ".EuclidianDataObject")) else None,
        },
    ),
    "AddCluster": Counterpart(
        "AddCluster",
        nested={"-W": "method"},
        implied={"-W": "SimpleKMeans"},
        texts={"-I": attribute_range("ignored")},
        finish=_without_ignored,
    ),
}
