"""Times one task in knnlab and in its peers, and checks that they predict the same."""
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np

from harness import FASHION, Bench, Row
from peers import PEERS, Task, reference, time_peer
from problems import MLBENCH, MLBENCH_LABELS, files

CHECKED_QUERIES = 20
LEAST_AGREEMENT = 0.97  # float32 peers pick a few wrong neighbors
SPIN_SECONDS = 0.25  # a peer's idle threads keep a core busy for up to this long


@cache
def process_of(peer: str) -> ProcessPoolExecutor:
    """Each peer has a process of its own, since their thread libraries get in each other's way."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def load_command(bench: Bench, task: Task) -> str:
    train, test = files(bench, task.problem)
    return (f'load "{train}" test "{test}" k {task.k} metric {task.metric} '
            f"normalize {task.normalize}")


def can_run(bench: Bench, task: Task) -> bool:
    if task.problem.kind in MLBENCH_LABELS:
        return bench.found("r-cran-mlbench", MLBENCH.exists())
    return task.problem.kind != "Fashion-MNIST" or bench.found("Fashion-MNIST", FASHION.exists())


def contest(bench: Bench, task: Task, entrants: list[tuple[str, str]]) -> Row:
    """An entrant is a peer and its algorithm; a peer that is entered twice keeps its best time."""
    check = f'predict from "{files(bench, task.problem)[1]}" ties first tiebreak label'
    with bench.session() as session:
        session.run(load_command(bench, task))
        row = Row(str(task), session.time("eval"), note=session.run("eval")["search"])
        ours = np.array([int(label[1:]) for label in session.run(check)["predictions"]])
    tied = True
    if bench.has("scipy"):
        expected, tied = reference(task, CHECKED_QUERIES)
        if not np.array_equal(ours[:CHECKED_QUERIES], expected):
            row.wrong = "scipy's distances give other predictions"
    agreements = []
    for peer, algorithm in entrants:
        if bench.has(PEERS[peer].module):
            seconds, theirs = process_of(peer).submit(time_peer, peer, task, algorithm).result()
            time.sleep(SPIN_SECONDS)
            row.peers[peer] = min(seconds, row.peers.get(peer, seconds))
            agreements.append(float(np.mean(ours == theirs)))
    if agreements and not tied:  # each peer has its own way with ties
        row.note += f", {min(agreements):.1%} agree"
        if min(agreements) < LEAST_AGREEMENT:
            row.wrong = "a peer gives other predictions"
    return row


def entrants_for(task: Task) -> list[tuple[str, str]]:
    """Leaves out what is known to take many times longer than the fastest peer."""
    problem = task.problem
    pairs = problem.rows * problem.queries
    entrants = []
    if pairs < 2e9:
        entrants += [("intelex", "brute"), ("faiss", "")]
    if problem.columns <= (10 if problem.kind == "normal" else 20) and not problem.categories:
        entrants.append(("cKDTree", ""))
        if task.metric == "euclidean":
            entrants += [("intelex", "kd_tree"), ("pykdtree", "")]
    affordable = pairs * problem.columns < (2e11 if task.metric == "euclidean" else 2e9)
    if problem.columns <= 3 or affordable and pairs < 2e9:
        entrants.append(("scikit-learn", "auto" if problem.columns <= 5 else "brute"))
    return entrants
