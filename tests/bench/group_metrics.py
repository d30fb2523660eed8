"""Each of the twelve metrics beside scikit-learn, in many dimensions and in few."""
from typing import Iterator

from contest import contest
from harness import Bench, Row
from peers import Task
from problems import Problem

METRICS = ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "hamming",
           "jaccard", "canberra", "braycurtis", "mahalanobis", "gower"]


def run(bench: Bench) -> Iterator[Row]:
    for rows, columns in [(10_000, 32), (20_000, 4)]:
        for metric in METRICS:
            # Between measurements, these two find every row equally far.
            kind = "counts" if metric in ("hamming", "jaccard") else "skewed"
            task = Task(Problem(kind, rows, columns, 1_200), metric, 5)
            if bench.wants(str(task)):
                yield contest(bench, task, [("scikit-learn", "auto")])
