"""1-NN under dynamic time warping on OSULeaf of the UCR archive, beside dtwclust and tslearn.

UCR_FOLDER names the folder with OSULeaf_TRAIN.ts and OSULeaf_TEST.ts, and RSCRIPT an Rscript that
has dtwclust.
"""
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Iterator

import numpy as np
from numpy.typing import NDArray

from harness import CORES, Bench, Row

Series = NDArray[np.float64]
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
WINDOW = 30
TSLEARN_STEP = 11  # it is timed on one in so many queries, and its work is the same for each
# Prints the least time, then the nearest training row of each test row.
DTWCLUST = f"""
suppressMessages(library(dtwclust))
RcppParallel::setThreadOptions({CORES})
series <- lapply(commandArgs(TRUE), function(path) as.matrix(read.table(path)))
times <- c()
for (run in 1:5) times[run] <- system.time(nearest <- apply(
    dtw_lb(series[[2]], series[[1]], window.size = {WINDOW}, norm = "L2",
           step.pattern = symmetric1), 1, which.min))[["elapsed"]]
cat(min(times), nearest)
"""


def read_ts(path: Path) -> Series:
    lines = path.read_text().partition("@data")[2].split()
    return np.array([line.partition(":")[0].split(",") for line in lines], float)


def has_dtwclust() -> bool:
    return shutil.which(RSCRIPT) is not None and subprocess.run(
        [RSCRIPT, "-e", "library(dtwclust)"], capture_output=True).returncode == 0


def time_dtwclust(bench: Bench, train: Series, test: Series) -> tuple[float, list[int]]:
    paths = [bench.file("osuleaf-train.txt", lambda path: np.savetxt(path, train)),
             bench.file("osuleaf-test.txt", lambda path: np.savetxt(path, test))]
    seconds, *nearest = subprocess.run([RSCRIPT, "-", *map(str, paths)], input=DTWCLUST,
                                       check=True, capture_output=True, text=True).stdout.split()
    return float(seconds), [int(row) - 1 for row in nearest]


def time_tslearn(train: Series, test: Series) -> tuple[float, list[int]]:
    """One run on a part of the queries, after a short one in which numba compiles."""
    from tslearn.neighbors import KNeighborsTimeSeries

    model = KNeighborsTimeSeries(n_neighbors=1, metric="dtw", n_jobs=CORES)
    model.fit(train[:4]).kneighbors(test[:4])
    part = test[::TSLEARN_STEP]
    start = time.perf_counter()
    nearest = model.fit(train).kneighbors(part, return_distance=False)
    seconds = (time.perf_counter() - start) * len(test) / len(part)
    return seconds, [int(row) for row in nearest[:, 0]]


def run(bench: Bench) -> Iterator[Row]:
    paths = [Path(os.environ.get("UCR_FOLDER", ""), f"OSULeaf_{part}.ts")
             for part in ("TRAIN", "TEST")]
    if not bench.found("OSULeaf (UCR_FOLDER)", all(path.exists() for path in paths)):
        return
    train, test = read_ts(paths[0]), read_ts(paths[1])
    for window, published_errors in [(str(WINDOW), 94), ("off", 99)]:
        case = f"OSULeaf 200 x 427, 242, k 1, dtw, window {window}"
        if not bench.wants(case):
            continue
        with bench.session() as session:
            session.run(f'load "{paths[0]}" test "{paths[1]}" k 1 metric dtw window {window}')
            row = Row(case, session.time("eval"))
            errors = session.run("eval")["errors"]
            ours = [session.run(f"explain {number + 1}")["neighbors"][0]["row"] - 1
                    for number in range(len(test))]
        row.note = f"{errors} errors"
        if errors != published_errors:
            row.wrong = f"the archive has {published_errors} errors"
        theirs = None
        if window == "off" and bench.has("tslearn"):
            row.peers["tslearn"], theirs = time_tslearn(train, test)
            ours = ours[::TSLEARN_STEP]
            row.note += f", the peer timed on {len(ours)} queries"
        if window != "off" and bench.found("dtwclust (RSCRIPT)", has_dtwclust()):
            row.peers["dtwclust"], theirs = time_dtwclust(bench, train, test)
        if theirs == ours:
            row.note += ", the same neighbors"
        elif theirs:
            row.wrong = "the peer finds other neighbors"
        yield row
