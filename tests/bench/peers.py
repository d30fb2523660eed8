"""The other programs, each as a function that fits and predicts."""
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from harness import CORES, best_of
from problems import Problem, arrays

SCIPY_NAMES = {"manhattan": "cityblock", "gower": "cityblock"}
MINKOWSKI_P = 3


@dataclass(frozen=True)
class Task:
    problem: Problem
    metric: str
    k: int = 20
    normalize: str = "none"

    def __str__(self) -> str:
        extras = [f"k {self.k}"] * (self.k != 20) + [self.normalize] * (self.normalize != "none")
        return ", ".join([str(self.problem), self.metric, *extras])


def encoded(task: Task, dtype: type) -> np.ndarray:
    """The values, with categories as one-hot columns that put unequal ones 1 apart."""
    values, _ = arrays(task.problem)
    numbers = task.problem.columns - task.problem.categories
    height = 0.5 ** 0.5 if task.metric == "euclidean" else 0.5
    hot = [height * (column[:, None] == np.unique(column)) for column in values[:, numbers:].T]
    return np.hstack([values[:, :numbers], *hot]).astype(dtype)


def scaled(task: Task, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The training rows and the queries."""
    rows, numbers = task.problem.rows, task.problem.columns - task.problem.categories
    if numbers and (task.normalize == "minmax" or task.metric == "gower"):
        low, span = values[:rows].min(axis=0), np.ptp(values[:rows], axis=0)
        span[numbers:] = 1
        values = values - low
        values *= np.divide(1, span, out=np.zeros_like(span), where=span > 0)
    return values[:rows], values[rows:]


def vote(labels: np.ndarray) -> np.ndarray:
    classes = labels.max() + 1
    cells = labels + classes * np.arange(len(labels))[:, None]
    counts = np.bincount(cells.ravel(), minlength=classes * len(labels))
    return counts.reshape(-1, classes).argmax(axis=1)


def metric_options(task: Task, train: np.ndarray) -> dict[str, Any]:
    if task.metric == "mahalanobis":
        return {"VI": np.linalg.pinv(np.cov(train.T))}
    return {"p": MINKOWSKI_P} if task.metric == "minkowski" else {}


def estimate(estimator: Any, task: Task, train: np.ndarray, labels: np.ndarray,
             queries: np.ndarray, algorithm: str) -> np.ndarray:
    options = metric_options(task, train)
    if task.metric == "jaccard":
        train, queries = train != 0, queries != 0
    # Threads cost more than a few queries do, and in a Mahalanobis tree they share a buffer.
    alone = len(queries) <= 1000 or task.metric == "mahalanobis" and train.shape[1] <= 15
    model = estimator(task.k, metric="manhattan" if task.metric == "gower" else task.metric,
                      p=options.pop("p", 2), metric_params=options or None, algorithm=algorithm,
                      n_jobs=None if alone else CORES)
    return model.fit(train, labels).predict(queries)


def scikit_learn(*arguments: Any) -> np.ndarray:
    from sklearn.neighbors import KNeighborsClassifier
    return estimate(KNeighborsClassifier, *arguments)


def intelex(*arguments: Any) -> np.ndarray:
    from sklearnex.neighbors import KNeighborsClassifier
    return estimate(KNeighborsClassifier, *arguments)


def faiss(task: Task, train: np.ndarray, labels: np.ndarray, queries: np.ndarray,
          _: str) -> np.ndarray:
    import faiss
    metric = faiss.METRIC_L2 if task.metric == "euclidean" else faiss.METRIC_L1
    index = faiss.IndexFlat(train.shape[1], metric)
    index.add(train)
    return vote(labels[index.search(queries, task.k)[1]])


def ckdtree(task: Task, train: np.ndarray, labels: np.ndarray, queries: np.ndarray,
            _: str) -> np.ndarray:
    from scipy.spatial import cKDTree
    tree = cKDTree(train, balanced_tree=False, compact_nodes=False)
    rows = tree.query(queries, task.k, p=2 if task.metric == "euclidean" else 1, workers=CORES)[1]
    return vote(labels[rows.reshape(len(queries), -1)])


def pykdtree(task: Task, train: np.ndarray, labels: np.ndarray, queries: np.ndarray,
             _: str) -> np.ndarray:
    from pykdtree.kdtree import KDTree
    rows = KDTree(train).query(queries, task.k, sqr_dists=True)[1]
    return vote(labels[rows.reshape(len(queries), -1)])


@dataclass(frozen=True)
class Peer:
    module: str
    dtype: type
    predict: Callable[..., np.ndarray]


PEERS = {"scikit-learn": Peer("sklearn", np.float64, scikit_learn),
         "intelex": Peer("sklearnex", np.float32, intelex),
         "faiss": Peer("faiss", np.float32, faiss),
         "cKDTree": Peer("scipy", np.float64, ckdtree),
         "pykdtree": Peer("pykdtree", np.float32, pykdtree)}


def time_peer(name: str, task: Task, algorithm: str) -> tuple[float, np.ndarray]:
    """Seconds to scale, fit and predict, from arrays of the peer's type; and the predictions."""
    peer = PEERS[name]
    values, labels = encoded(task, peer.dtype), arrays(task.problem)[1][:task.problem.rows]

    def work(step: int = 1) -> np.ndarray:
        train, queries = scaled(task, values)
        return peer.predict(task, train[::step], labels[::step], queries[::step], algorithm)

    work(max(1, task.problem.rows // 2000))  # imports, and starts its threads
    return best_of(work)


def reference(task: Task, count: int) -> tuple[np.ndarray, bool]:
    """The first predictions by scipy's distances, with ties to the first row; and if any tied."""
    from scipy.spatial.distance import cdist
    train, queries = scaled(task, encoded(task, np.float64))
    distances = cdist(queries[:count], train, SCIPY_NAMES.get(task.metric, task.metric),
                      **metric_options(task, train))
    kth = np.partition(distances, task.k - 1)[:, task.k - 1, None]
    tied = np.abs(distances - kth) <= 1e-9 * kth
    nearer = (distances < kth) & ~tied
    voters = nearer | tied & (tied.cumsum(axis=1) <= task.k - nearer.sum(axis=1, keepdims=True))
    labels = arrays(task.problem)[1][voters.nonzero()[1].reshape(-1, task.k)]
    return vote(labels), bool((tied.sum(axis=1) > 1).any())
