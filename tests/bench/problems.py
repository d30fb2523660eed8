"""The seeded data that the search is timed on."""
import csv
import gzip
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from harness import FASHION, Bench

DATASETS = Path(__file__).parents[2] / "datasets"
MLBENCH = Path("/usr/lib/R/site-library/mlbench/data")
MLBENCH_LABELS = {"Shuttle": "Class", "LetterRecognition": "lettr"}
CLASSES = 5


@dataclass(frozen=True)
class Problem:
    kind: str
    rows: int
    columns: int
    queries: int
    categories: int = 0  # so many of the last columns

    def __str__(self) -> str:
        return f"{self.kind} {self.rows:,} x {self.columns}, {self.queries:,}"


def read_idx(name: str, header: int) -> np.ndarray:
    return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, offset=header)


def fashion(count: int) -> tuple[np.ndarray, np.ndarray]:
    parts = ["train", "t10k"]
    images = np.concatenate([read_idx(f"{part}-images-idx3-ubyte.gz", 16) for part in parts])
    labels = np.concatenate([read_idx(f"{part}-labels-idx1-ubyte.gz", 8) for part in parts])
    return images.reshape(-1, 784)[:count].astype(float), labels[:count].astype(int)


def bundled(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A dataset whose label is its last column or is called class; text becomes codes."""
    header, *lines = csv.reader((DATASETS / f"{name}.csv").read_text().splitlines())
    columns = [np.array(column) for column in zip(*lines)]
    labels = columns.pop(header.index("class") if "class" in header else -1)
    values = [column.astype(float) if column[0][:1].isdigit()
              else np.unique(column, return_inverse=True)[1] for column in columns]
    return np.column_stack(values).astype(float), np.unique(labels, return_inverse=True)[1]


def mlbench(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A dataset of R's mlbench package, in its own order."""
    script = f'load("{MLBENCH / name}.rda"); write.csv(data.matrix({name}), row.names=FALSE)'
    header, *lines = csv.reader(
        subprocess.check_output(["Rscript", "-e", script], text=True).splitlines())
    table, label = np.array(lines, float), header.index(MLBENCH_LABELS[name])
    return np.delete(table, label, axis=1), table[:, label].astype(int) - 1


def synthetic(kind: str, shape: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    if kind == "skewed":
        return random.lognormal(0, 1.5, shape)
    if kind == "shares":  # of a million, so that six decimals sum to 1
        shares = random.dirichlet([2] * shape[1], shape[0])
        return (1 + random.multinomial(10 ** 6 - shape[1], shares)) / 10 ** 6
    if kind == "binary":
        return random.integers(2, size=shape).astype(float)
    if kind == "clustered":
        centres = random.normal(0, 10, (50, shape[1]))
        return centres[random.integers(50, size=shape[0])] + random.normal(0, 0.3, shape)
    if kind == "duplicates":
        return random.poisson(0.7, shape).astype(float)
    if kind == "counts":
        return random.poisson(random.uniform(0.3, 3, shape[1]), shape).astype(float)
    return random.normal(size=shape)


@lru_cache(maxsize=1)
def arrays(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Values and labels: the training rows, then the queries."""
    count = problem.rows + problem.queries
    random = np.random.default_rng(1)
    if problem.kind == "Fashion-MNIST":
        return fashion(count)
    if problem.kind in MLBENCH_LABELS:
        return mlbench(problem.kind)
    if (DATASETS / f"{problem.kind}.csv").exists():
        values, labels = bundled(problem.kind)
        order = random.permutation(len(labels))[:count]
        return values[order], labels[order]
    values = synthetic(problem.kind, (count, problem.columns), random).round(6)
    for place in range(problem.categories):
        values[:, -1 - place] = random.integers(2 + place % 7, size=count)
    # Random labels make a prediction depend on exactly which rows are the neighbors.
    return values, random.integers(CLASSES, size=count)


def write_csv(path: Path, problem: Problem, rows: slice) -> None:
    values, labels = arrays(problem)
    numbers = problem.columns - problem.categories
    whole = np.array_equal(values, values.round())
    formats = ["%d" if whole else "%.6f"] * numbers + ["v%d"] * problem.categories + ["c%d"]
    header = ",".join([f"x{column}" for column in range(problem.columns)] + ["class"])
    np.savetxt(path, np.column_stack([values[rows], labels[rows]]), formats, ",", header=header,
               comments="")


def files(bench: Bench, problem: Problem) -> tuple[Path, Path]:
    """The training file and the test file."""
    stem = f"{problem.kind}-{problem.rows}x{problem.columns}"
    return (bench.file(f"{stem}-{problem.queries}-train.csv",
                       lambda path: write_csv(path, problem, slice(problem.rows))),
            bench.file(f"{stem}-{problem.queries}-test.csv",
                       lambda path: write_csv(path, problem, slice(problem.rows, None))))
