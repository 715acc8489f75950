"""Solves a problem on a graph as an integer program with HiGHS, for `cargo xtask compare`.

Usage: highs_solve.py EDGES K SECONDS

EDGES is a text file with two vertices in each row. With K = 0 the problem is the largest
independent set, and otherwise the K cliques that cover the most vertices. Both programs have a
row or a column for each maximal clique. It prints HiGHS's own time and its answer.
"""

import json
import sys
import time

import networkx as nx
import recipes


def main(path: str, k: int, seconds: float) -> None:
    graph = nx.convert_node_labels_to_integers(nx.read_edgelist(path))
    cliques, started = list(nx.find_cliques(graph)), time.perf_counter()
    found = recipes.cover(cliques, len(graph), k, time_limit=seconds)
    taken = time.perf_counter() - started
    value = 0 if found.x is None else round(-found.fun)
    print(json.dumps({"seconds": taken, "solved": found.status == 0, "value": value}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
