"""Typed formulas and the whole catalogue, beside scipy's cdist and R's philentropy."""
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from harness import CORES, Bench, Row, Session, best_of
from peers import vote
from problems import DATASETS, Problem, arrays, files

RSCRIPT = os.environ.get("PHILENTROPY_RSCRIPT", "Rscript")
K = 5
CHECKED_QUERIES = 20
PART = 5  # the peers are timed on one in so many queries, since their work is the same for each

# The search knows these formulas and screens rows for them.
TYPED = {"cityblock": "sum(abs(x - y))",
         "euclidean": "sqrt(sum((x - y)^2))",
         "chebyshev": "max(abs(x - y))",
         "braycurtis": "sum(abs(x - y)) / sum(abs(x + y))",
         "cosine": "1 - sum(x * y) / sqrt(sum(x^2) * sum(y^2))",
         "canberra": "sum(abs(x - y) / (abs(x) + abs(y)))"}
# Of these it knows only the last. The formula scan screens the first three by their products, and
# measures every pair for the next two.
TYPED_OTHERWISE = [("correlation", "1 - sum((x - mean(x)) * (y - mean(y))) / "
                                   "sqrt(sum((x - mean(x))^2) * sum((y - mean(y))^2))"),
                   ("cosine", "1 - mean(x * y) / sqrt(mean(x^2) * mean(y^2))"),
                   ("sqeuclidean", "sum(x^2 - 2 * x * y + y^2)"),
                   ("cityblock", "mean(abs(x - y))"),
                   ("braycurtis", "mean(abs(x - y)) / mean(abs(x + y))"),
                   ("canberra", "sum(abs(x - y) / (abs(x) + abs(y) + 1e-300))")]
IN_SCIPY = {"manhattan": "cityblock", "sqeuclidean": "sqeuclidean"} | {name: name for name in """
    euclidean chebyshev minkowski cosine correlation hamming jaccard canberra braycurtis
    mahalanobis seuclidean jensenshannon dice rogerstanimoto russellrao sokalsneath yule""".split()}
FOR_BINARY = {"hamming", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"}
IN_PHILENTROPY = {"sqeuclidean": "squared_euclidean", "intersection": "non-intersection",
                  "hassebrook": "jaccard", "braycurtis": "sorensen"} | {
    name.replace("_", "").replace("-", ""): name for name in """
    euclidean manhattan minkowski chebyshev soergel kulczynski_d canberra lorentzian wavehedges
    motyka inner_product harmonic_mean dice fidelity bhattacharyya hellinger matusita squared_chord
    pearson neyman squared_chi prob_symm divergence clark additive_symm kullback-leibler jeffreys
    k_divergence topsoe jensen_difference taneja kumar-johnson avg""".split()}
SIMILARITIES = {"inner_product", "harmonic_mean", "fidelity"}

# Both print the least of three times, and then what the answers are checked by.
R_START = """library(philentropy); given <- commandArgs(TRUE)
rows <- function(path) {{ m <- read.csv(path); as.matrix(m[, sapply(m, is.numeric)]) }}
least <- function(work) min(replicate(3, system.time(work())[["elapsed"]]))
"""
R_SEARCH = R_START + """train <- rows(given[1]); test <- rows(given[2])
test <- test[1:(nrow(test) / {part}), ]
work <- function(queries = test) dist_many_many(queries, train, given[3], p = as.numeric(given[4]),
                                                testNA = FALSE, num_threads = {cores})
cat({part} * least(work), t(work(test[1:{checked}, ])))"""
R_ALL = R_START + """m <- rows(given[1]); m <- m / rowSums(m)
one <- function(name) distance(m, name, p = 3, test.na = FALSE, mute.message = TRUE,
                               num.threads = {cores})
cat(least(function() for (name in getDistMethods()) one(name)), one("clark"))"""


@cache
def has_philentropy() -> bool:
    return bool(shutil.which(RSCRIPT)) and subprocess.run(
        [RSCRIPT, "-e", "library(philentropy)"], capture_output=True, check=False).returncode == 0


def run_r(program: str, *arguments: object) -> tuple[float, np.ndarray]:
    done = subprocess.run([RSCRIPT, "-", *map(str, arguments)], check=True, capture_output=True,
                          input=program.format(cores=CORES, checked=CHECKED_QUERIES, part=PART),
                          text=True)
    seconds, *values = map(float, done.stdout.split())
    return seconds, np.array(values)


def time_cdist(problem: Problem, name: str, p: float) -> tuple[float, np.ndarray]:
    """On all cores, and for the distances alone; and those of the first queries."""
    values = arrays(problem)[0].astype(bool if name in FOR_BINARY else float)
    train, queries = values[:problem.rows], values[problem.rows:][:problem.queries // PART]
    options: dict[str, Any] = {"p": p} if name == "minkowski" else {}
    if name == "mahalanobis":
        options["VI"] = np.linalg.pinv(np.cov(train.T))
    if name == "seuclidean":
        options["V"] = train.var(axis=0, ddof=1)
    with ThreadPoolExecutor(CORES) as pool:
        seconds, parts = best_of(lambda: list(pool.map(
            lambda part: cdist(part, train, name, **options), np.array_split(queries, CORES))), 3)
    return PART * seconds, np.vstack(parts)[:CHECKED_QUERIES]


def predictions_from(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rounding makes ties exact, and they go to the first row."""
    return vote(labels[np.argsort(distances.astype(np.float32), axis=1, kind="stable")[:, :K]])


def search(bench: Bench, problem: Problem, case: str, setup: str, peers: tuple[str, str],
           p: float = 3) -> Row:
    """`peers` has the metric's name in scipy and in philentropy, or "" where it is absent."""
    train, test = files(bench, problem)
    with bench.session() as session:
        for command in [f'load "{train}" test "{test}" k {K} normalize none', *setup.split("; ")]:
            session.run(command)
        row = Row(f"{problem}, {case}", session.time("eval"), note=session.run("eval")["search"])
        found = session.run(f'predict from "{test}" ties first tiebreak label')["predictions"]
    answers = {}
    if peers[0]:
        row.peers["cdist"], answers["cdist"] = time_cdist(problem, peers[0], p)
    if peers[1] and bench.found("philentropy", has_philentropy()):
        row.peers["philentropy"], values = run_r(R_SEARCH, train, test, peers[1], p)
        answers["philentropy"] = (-values if peers[1] in SIMILARITIES else values).reshape(
            CHECKED_QUERIES, -1)
    for peer, distances in answers.items():
        expected = predictions_from(distances, arrays(problem)[1])
        if [int(label[1:]) for label in found[:CHECKED_QUERIES]] != expected.tolist():
            row.wrong = f"{peer}'s distances give other predictions"
    return row


def clark_errors(session: Session, distances: np.ndarray) -> tuple[int, int]:
    """By leave-one-out on sonar's rows as shares: knnlab's, and from philentropy's matrix."""
    lines = (DATASETS / "sonar.csv").read_text().splitlines()[1:]
    labels = np.unique([line.rpartition(",")[2] for line in lines], return_inverse=True)[1]
    matrix = distances.reshape(len(labels), -1) + np.diag([np.inf] * len(labels))
    session.run('define own "sqrt(sum(((share(x) - share(y)) / (share(x) + share(y)))^2))"')
    ours = session.run("eval metric own split loo normalize none")["errors"]
    return ours, int(np.sum(predictions_from(matrix, labels) != labels))


@cache
def time_all_of_philentropy() -> tuple[float, np.ndarray]:
    return run_r(R_ALL, DATASETS / "sonar.csv")


def compare_all(bench: Bench) -> Iterator[Row]:
    for scaling in ("none", "minmax"):
        command = f"compare metric all split loo normalize {scaling}"
        if not bench.wants(f"sonar, `{command}`"):
            continue
        with bench.session() as session:
            session.run("load sonar")
            row = Row(f"sonar, `{command}`", session.time(command),
                      note=f"{len(session.run(command)['ranking'])} metrics")
            if bench.found("philentropy", has_philentropy()):
                row.peers["philentropy"], distances = time_all_of_philentropy()
                if len(set(clark_errors(session, distances))) > 1:
                    row.wrong = "philentropy's distances give another number of errors"
        yield row


def run(bench: Bench) -> Iterator[Row]:
    large = Problem("normal", 20_000, 40, 1_000)
    for name, formula in [*TYPED.items(), *TYPED_OTHERWISE]:
        if bench.wants(f"{large}, typed `{formula}`"):
            yield search(bench, large, f"typed `{formula}`",
                         f'define own "{formula}"; metric own', (name, ""))
    shares, binary = (Problem(kind, 4_000, 40, 1_000) for kind in ("shares", "binary"))
    if bench.wants(f"{shares}, minkowski p 0.1"):
        yield search(bench, shares, "minkowski p 0.1", "metric minkowski p 0.1",
                     ("minkowski", "minkowski"), 0.1)
    for metric in bench.knnlab("metrics")[0]["metrics"]:
        name = metric["name"]
        problem = binary if name in FOR_BINARY else shares
        peers = IN_SCIPY.get(name, "") * (name != "dice"), IN_PHILENTROPY.get(name, "")
        if metric["family"] not in ("globe", "series") and bench.wants(f"{problem}, {name}"):
            yield search(bench, problem, name, f"metric {name}", peers)
    yield from compare_all(bench)
