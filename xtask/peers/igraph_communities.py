"""Maximises modularity with igraph, for `cargo xtask compare`.

Usage: igraph_communities.py EDGES leiden|exact RUNS

It prints the seconds and the modularity of each run. Leiden's method runs until nothing changes.
"""

import json
import random
import sys
import time

import igraph


def main(path: str, method: str, runs: int) -> None:
    graph, fits = igraph.Graph.Read_Edgelist(path, directed=False), []
    for seed in range(runs):
        random.seed(seed)
        started = time.perf_counter()
        if method == "exact":
            found = graph.community_optimal_modularity()
        else:
            found = graph.community_leiden("modularity", n_iterations=-1)
        fits.append({"seconds": time.perf_counter() - started, "value": found.modularity})
    print(json.dumps(fits))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
