import io
import os
import re
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
import scipy.sparse as sp

X = planted.generate.blobs([20, 20, 20])[0]
PATH = nx.path_graph("cba")

# Nothing proves this graph's optimum, so only Ctrl-C ends the solve. The other thread can press it
# only if the interpreter's lock is free.
ENDLESS = """
import os, signal, sys, threading, time, planted
G = planted.generate.clique(900, 1, 0.9)[0]
started = threading.Event()

class Listener:
    def write(self, text): started.set()
    def flush(self): pass

def press():
    started.wait()
    os.kill(os.getpid(), signal.SIGINT)

def solve():
    started.clear()
    threading.Thread(target=press).start()
    return planted.max_clique(G, time_limit=None, verbose=True)

sys.stderr = Listener()
"""


def test_ctrl_c_keeps_the_best_answer(script):
    code = "r = solve(); [q] = r.groups; print(r.stopped_by, r.status, G[q][:, q].sum() == len(q) * (len(q) - 1) > 0)"
    assert script(ENDLESS + code) == ["interrupt", "bounded", "True"]


def test_a_second_ctrl_c_is_raised(script):
    code = "solve(); planted._watch.DOUBLE_PRESS = 1e9\ntry: solve()\nexcept KeyboardInterrupt: print('raised')"
    assert script(ENDLESS + code) == ["raised"]


def test_a_child_of_fork_solves(script):
    code = """
import multiprocessing, planted
def value(seed): return planted.max_clique(planted.generate.clique(600, 55, seed=seed)[0]).bound
print(value(0), *multiprocessing.get_context("fork").Pool(2).map(value, [1, 2]))
"""
    assert script(code) == ["55"] * 3


def test_threads_get_what_one_does():
    def fit(k):
        return planted.KMeans(k, n_jobs=1 + k % 2).fit(X).inertia_

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit, range(1, 7))) == list(map(fit, range(1, 7)))


def test_numpy_keeps_its_threads_during_a_solve(script):
    code = """
import numpy, threadpoolctl
before = threadpoolctl.threadpool_info()
import planted, sys
seen = []
class Listener:
    def write(self, text): seen.append(all(pool in threadpoolctl.threadpool_info() for pool in before))
    def flush(self): pass
sys.stderr = Listener()
planted.max_clique(planted.generate.clique(900, 1, 0.9)[0], time_limit=0.5, n_jobs=1, verbose=True)
print(len(before) > 0, set(seen))
"""
    assert script(code) == ["True", "{True}"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF symbols")
def test_the_wheel_forwards_every_routine_that_the_module_calls():
    symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", planted._native.__file__], text=True)
    called = set(re.findall(r" U (?:scipy_)?((?:cblas|openblas)_\w+|[a-z]\w+_)$", symbols, re.MULTILINE))
    forwarded = (Path(__file__).parents[1] / "src/openblas.rs").read_text().split()
    assert "dpotrf_" in called and called <= set(forwarded)


def test_only_numpy_is_needed(script):
    code = """
import pickle, sys
sys.modules.update(dict.fromkeys(["sklearn", "sklearn.base", "scipy", "pandas", "networkx"]))
import planted
model = pickle.loads(pickle.dumps(planted.KMeans(2).fit([[0], [1], [9]])))
print(model.status_, *model.predict([[8], [2]]), planted.max_clique([[0, 1], [1, 0]]).value)
"""
    assert script(code) == ["optimal", "1", "0", "2"]


@pytest.mark.parametrize("order", "CF")
def test_an_array_of_doubles_is_not_copied(order):
    table = np.random.default_rng(0).normal(size=(2000, 200)).copy(order)
    model = planted.KMeans(2, prove=False).fit(table)
    tracemalloc.start()
    model.fit(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < table.nbytes / 4


def test_an_array_that_changes_during_a_call_is_an_error(monkeypatch):
    table = np.random.default_rng(0).normal(size=(3000, 20))

    class Meddler(io.StringIO):
        def write(self, text):
            table[7, 3] += 1

    monkeypatch.setattr(sys, "stderr", Meddler())
    with pytest.raises(RuntimeError, match="changed"):
        planted.KMeans(9, time_limit=1, verbose=True).fit(table)


def test_saving_keeps_a_files_mode_and_writes_into_a_pipe(tmp_path):
    certificate, path, pipe = planted.max_clique(PATH).certificate, tmp_path / "proof", tmp_path / "pipe"
    path.touch(mode=0o600)
    certificate.save(path)
    assert path.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        certificate.save(pipe)
        assert received.result() == path.read_bytes()


def test_the_reader_sets_the_checkers_limits():
    certificate = planted.KMeans(3).fit(X).certificate_
    with pytest.raises(planted.InvalidCertificate, match="max_work"):
        planted.verify(X, certificate, max_work=100)


def test_progress_is_shown_only_when_asked(capsys):
    planted.KMeans(3).fit(X)
    assert capsys.readouterr() == ("", "")
    planted.KMeans(3, verbose=1).fit(X)
    assert "optimal" in capsys.readouterr().err


def test_names_stay_text_in_a_plot(tmp_path):
    frame, name = pd.DataFrame(X, columns=["<b>&", "y"]), "<b>&"
    plots = [
        planted.KMeans(3).fit(frame).plot(frame),
        planted.audit(frame, np.arange(60) % 2).plot(),
        planted.max_clique(nx.Graph([(name, "a")])).plot(),
        planted.max_biclique(frame > 0).plot(),
    ]
    for plot in plots:
        plot.save(tmp_path / "plot.svg")
        assert name in map(str.strip, ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: planted.KMeans(0).fit(X), "n_clusters"),
        (lambda: planted.KMeans(2.5).fit(X), "n_clusters"),
        (lambda: planted.KMeans(61).fit(X), "n_samples=60"),
        (lambda: planted.KMeans(2, gap=1).fit(X), "gap"),
        (lambda: planted.KMeans(2, time_limit=np.nan).fit(X), "time_limit"),
        (lambda: planted.KMeans(2, min_size=-1).fit(X), "min_size"),
        (lambda: planted.KMeans(2, n_jobs=0).fit(X), "n_jobs"),
        (lambda: planted.KMeans(2).fit(X, sample_weight=-np.ones(60)), "sample_weight"),
        (lambda: planted.KMeans(2).fit(X, must_link=[(0, 60)]), "must_link"),
        (lambda: planted.KMeans(2).fit(X, cannot_link=(0, 1)), "list of pairs"),
        (lambda: planted.KMeans(2).fit(np.ma.masked_less(X, 0)), "masked"),
        (lambda: planted.KMeans(2).fit(X * 1e300), r"X\[0"),
        (lambda: planted.KMeans(2).fit(sp.eye_array(10**5)), "TruncatedSVD"),
        (lambda: planted.KMeans(2).fit(X).plot(X[::-1]), "not the data"),
        (lambda: planted.NormalizedCut(2, affinity="near").fit(X), "affinity"),
        (lambda: planted.NormalizedCut(2).fit(nx.path_graph(4)), "precomputed"),
        (lambda: planted.NormalizedCut(2, affinity="precomputed").fit(X), "square"),
        (lambda: planted.NormalizedCut(2, affinity="precomputed").fit([[0, 1], [2, 0]]), "not symmetric"),
        (lambda: planted.NormalizedCut(2, affinity="precomputed").fit([[0, -1], [-1, 0]]), "negative"),
        (
            lambda: planted.MeanWeight(2, affinity="precomputed").fit(PATH, None, ["ba"], ["ab"]),
            "a and b must be apart",
        ),
        (lambda: planted.audit(X, [0, 1]), "one for each row"),
        (lambda: planted.max_clique(nx.DiGraph([(0, 1)])), "to_undirected"),
        (lambda: planted.max_clique(np.roll(np.eye(3), 1, 0)), "not symmetric"),
        (lambda: planted.max_clique(sp.csr_array(np.roll(np.eye(3), 1, 0))), "not symmetric"),
        (lambda: planted.max_clique([[0, np.nan], [1, 0]]), r"G\[0, 1\] is nan"),
        (lambda: planted.max_clique("graph.txt"), "not an array"),
        (lambda: planted.max_clique(None), "2D"),
        (lambda: planted.max_clique(nx.path_graph(2), "price"), "no attribute 'price'"),
        (lambda: planted.max_clique(nx.path_graph(2), {0: 1}), "nothing for the vertex 1"),
        (lambda: planted.max_clique(nx.path_graph(2), [1, -1]), "negative"),
        (lambda: planted.max_biclique(nx.cycle_graph(5)), "not bipartite"),
        (lambda: planted.disjoint_cliques(nx.path_graph(2), 0), "k must"),
        (lambda: planted.audit([[0], [1], [9]], np.array([-1.0, -1, 1])), "two groups"),
        (lambda: planted.verify(X, 3), "Certificate"),
        (lambda: planted.generate.clique(5, 6), "size"),
        (lambda: planted.generate.blobs([10**9]), "limit"),
        (lambda: planted.complete_matrix([[np.inf, 1]]), "inf"),
        (lambda: planted.minimize_nuclear_norm([[1, 1], [1, 1]], [1, 2], (1, 2)), "contradict"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_fit_with_no_limit_ends_once_work_has_stopped_paying():
    X = np.random.default_rng(0).random((200, 30))
    fits = [planted.choose_k(X, [3], n_jobs=jobs).models[3] for jobs in (1, 2)]
    assert [fit.stopped_by_ for fit in fits] == ["stalled"] * 2 and "time limit" in fits[0].notes_[-1]
    assert (fits[0].inertia_, fits[0].bound_) == (fits[1].inertia_, fits[1].bound_)
