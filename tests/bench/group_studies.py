"""A study of the bundled sets, beside the loop that one would write around scikit-learn."""
import time
import warnings
from pathlib import Path
from typing import Any, Iterator

from harness import CORES, Bench, Row, best_of

STUDY = "study metric classic k 1..20 split cv"
DATASETS = Path(__file__).parents[2] / "datasets"
TIMED_KS = (1, 20)  # of the 20; the whole loop takes hours
TRIAL_QUERIES = 24
SLOW_TRIAL = 0.2  # seconds, beside which the cost of a call is small


def read(name: str) -> tuple[Any, Any]:
    import pandas as pd
    frame = pd.read_csv(DATASETS / f"{name}.csv", na_values="?")
    labels = frame.pop("class" if "class" in frame else frame.columns[-1])
    frame = frame.drop(columns=["name", "speaker_id"], errors="ignore")
    values = pd.get_dummies(frame).astype(float)
    return values.fillna(values.mean()).to_numpy(), labels.to_numpy(str)


def scoring_seconds(model: Any, queries: Any, labels: Any) -> float:
    """Where a few queries are slow already, their time is scaled up."""
    trial, _ = best_of(lambda: model.score(queries[:TRIAL_QUERIES], labels[:TRIAL_QUERIES]), 2)
    if trial > SLOW_TRIAL:
        return trial * max(len(queries) / TRIAL_QUERIES, 1)
    return best_of(lambda: model.score(queries, labels), 1)[0]


def one_fold_seconds(values: Any, labels: Any, metric: str) -> float:
    """The mean time to fit and score one k on one fold."""
    import numpy as np
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import MinMaxScaler
    tested = np.arange(len(labels)) % 10 == 0
    seconds = 0.0
    for k in TIMED_KS:
        start = time.perf_counter()
        scaler = MinMaxScaler().fit(values[~tested])
        train = scaler.transform(values[~tested])
        # scikit-learn has no gower; on scaled numbers it ranks as manhattan does.
        options: dict[str, Any] = {"metric": "manhattan" if metric == "gower" else metric}
        if metric == "minkowski":
            options["p"] = 3
        if metric == "mahalanobis":
            options["metric_params"] = {"VI": np.linalg.pinv(np.cov(train.T))}
        model = KNeighborsClassifier(k, algorithm="brute", n_jobs=CORES, **options)
        model.fit(train, labels[~tested])
        queries = scaler.transform(values[tested])
        seconds += time.perf_counter() - start
        seconds += scoring_seconds(model, queries, labels[tested])
    return seconds / len(TIMED_KS)


def run(bench: Bench) -> Iterator[Row]:
    case = "bundled sets, 12 metrics, k 1..20, 10 folds"
    if not bench.wants(case):
        return
    row = Row(case, bench.launch(STUDY))
    study = bench.knnlab(STUDY)[-1]
    if len(study["ranking"]) != 240 or study["skipped"] or study["unranked_datasets"]:
        row.wrong = "the table has gaps"
    if bench.has("sklearn") and bench.has("pandas"):
        warnings.filterwarnings("ignore", "Data was converted to boolean")  # as knnlab's jaccard is
        metrics = {entry["metric"] for entry in study["ranking"]}
        row.peers["scikit-learn"] = 20 * 10 * sum(
            one_fold_seconds(*read(name), metric)
            for name in study["datasets"] for metric in metrics)
        row.note = "the peer's time is scaled up from a part of the loop"
    yield row
