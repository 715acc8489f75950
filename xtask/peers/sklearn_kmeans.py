"""Fits scikit-learn's KMeans(n_init=10), for `cargo xtask compare`.

Usage: sklearn_kmeans.py POINTS COLUMNS K SEEDS

POINTS holds the table row by row as little-endian doubles. For each seed below
SEEDS it prints the seconds of the fit and the sum of squares of its groups.
"""

import json
import sys
import time

import numpy as np
from sklearn.cluster import KMeans


def main(path: str, columns: int, k: int, seeds: int) -> None:
    points = np.fromfile(path, dtype="<f8").reshape(-1, columns)
    fits = []
    for seed in range(seeds):
        model = KMeans(k, n_init=10, random_state=seed)
        started = time.perf_counter()
        model.fit(points)
        seconds = time.perf_counter() - started
        # The model's own inertia is higher when its centres stop short of the means.
        groups = (points[model.labels_ == label] for label in set(model.labels_))
        value = sum(float(((group - group.mean(0)) ** 2).sum()) for group in groups)
        fits.append({"seconds": seconds, "value": value})
    print(json.dumps(fits))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
