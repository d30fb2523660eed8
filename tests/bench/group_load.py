"""Reading CSV files, beside pyarrow and pandas."""
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import numpy as np

from harness import CORES, FASHION, Bench, Row, best_of
from problems import DATASETS, fashion


def write_numbers(path: Path, values: np.ndarray, labels: np.ndarray, form: str) -> None:
    with path.open("w") as file:
        print(*(f"x{i + 1}" for i in range(values.shape[1])), "label", sep=",", file=file)
        line = ",".join([form] * values.shape[1]) + ",%d\n"
        for row, label in zip(values, labels):
            file.write(line % (*row.tolist(), label))


def write_fashion(path: Path) -> None:
    write_numbers(path, *fashion(60_000), "%d")


def write_normal(rows: int, columns: int, form: str, path: Path) -> None:
    random = np.random.default_rng(1)
    write_numbers(path, random.normal(size=(rows, columns)), random.integers(10, size=rows), form)


def write_repeated(dataset: str, times: int, path: Path) -> None:
    header, rows = (DATASETS / f"{dataset}.csv").read_text().split("\n", 1)
    path.write_text(f"{header}\n{rows * times}")


CASES: list[tuple[str, str, Callable[[Path], None]]] = [
    ("Fashion-MNIST, 60,000 x 785", "fashion", write_fashion),
    ("6 decimals, 20,000 x 256", "short", partial(write_normal, 20_000, 256, "%.6f")),
    ("17 digits, 20,000 x 256", "long", partial(write_normal, 20_000, 256, "%r")),
    ("6 decimals, 1,000,000 x 4", "narrow", partial(write_normal, 1_000_000, 4, "%.6f")),
    ("mushroom 25 times, 203,100 x 23 words", "words", partial(write_repeated, "mushroom", 25)),
]


def compare(bench: Bench, case: str, path: Path) -> Row:
    """Each reader first counts the rows, untimed, since a slow case gets few timed runs."""
    with bench.session() as session:
        rows = session.run(f'load "{path}"')["rows"]
        row = Row(case, session.time(f'load "{path}"'))
    counts = []
    if bench.has("pyarrow"):
        import pyarrow
        import pyarrow.csv
        pyarrow.set_cpu_count(CORES)
        counts.append(pyarrow.csv.read_csv(path).num_rows)
        row.peers["pyarrow"], _ = best_of(lambda: pyarrow.csv.read_csv(path).num_rows)
    if bench.has("pandas"):
        import pandas
        counts.append(len(pandas.read_csv(path)))
        row.peers["pandas"], _ = best_of(lambda: len(pandas.read_csv(path)))
    if any(count != rows for count in counts):
        row.wrong = f"{rows} rows, and the peers read {counts}"
    return row


def run(bench: Bench) -> Iterator[Row]:
    for case, name, write in CASES:
        if bench.wants(case) and (name != "fashion" or
                                  bench.found("dataset-fashion-mnist", FASHION.exists())):
            yield compare(bench, case, bench.file(f"load-{name}.csv", write))
