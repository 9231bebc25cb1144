"""KMeans on a million rows beside scikit-learn's, in CPU time on one thread."""

import time

import numpy as np
from common import peak_gigabytes, quiet, report

from algorithms import KMeans
from algorithms.core import Attribute, Dataset

ROWS, COLUMNS, CLUSTERS, STARTS = 1_000_000, 20, 8, 10


def overlapping_groups() -> Dataset:
    """Each column runs from 0 to 1, so that both programs measure the same distances."""
    random = np.random.default_rng(0)
    groups, fields = random.integers(CLUSTERS, size=ROWS), []
    for index in range(COLUMNS):
        values = random.normal(size=CLUSTERS)[groups] + random.normal(size=ROWS)
        fields.append((Attribute(f"x{index}"), (values - values.min()) / np.ptp(values)))
    return Dataset.of(fields).with_target(None)


def cluster_all() -> None:
    KMeans(k=CLUSTERS, starts=STARTS).fit(overlapping_groups(), quiet())


def main() -> None:
    from sklearn.cluster import KMeans as PeerKMeans
    from threadpoolctl import threadpool_limits

    data, method = overlapping_groups(), KMeans(k=CLUSTERS, starts=STARTS)
    method.fit(data.take(slice(100)), quiet())
    matrix = data.matrix()
    with threadpool_limits(1):
        started = time.process_time()
        error = method.fit(data, quiet(jobs=1)).figures["sse"]
        between = time.process_time()
        peer = PeerKMeans(CLUSTERS, n_init=STARTS, random_state=0).fit(matrix)
        ended = time.process_time()
    report(f"{method}, {ROWS:,} x {COLUMNS}, with profiles and stability", between - started)
    report("  scikit-learn takes longer by", (ended - between) / (between - started), "x", "at least 1")
    report("  its squared error is higher by", 100 * (peer.inertia_ / error - 1), "%", "about 0")
    report("  peak memory", peak_gigabytes(cluster_all), "GB", "under 1.5")


if __name__ == "__main__":
    main()
