"""Reading CSV files, beside pyarrow and pandas."""
import gzip
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator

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


Column = Callable[[np.random.Generator, int], Any]  # gives so many values
LATIN, OTHER_SCRIPTS = "abcdefghijklmnopqrstuvwxyz", "äöüéжщя日本語"


def decimals(form: str = "%.4f", point: str = ".", missing: float = 0) -> Column:
    return lambda random, rows: ["NA" if random.random() < missing else
                                 (form % x).replace(".", point) for x in random.normal(size=rows)]


def words(distinct: int, length: int, letters: str = LATIN) -> Column:
    return lambda random, rows: random.choice(
        ["".join(word) for word in random.choice(list(letters), (distinct, length))], rows)


def ids(random: np.random.Generator, rows: int) -> list[str]:
    return [f"user{number:07}" for number in random.permutation(rows)]


def sentences(random: np.random.Generator, rows: int) -> list[str]:
    return [f'"{" ".join(row)}"' for row in words(3000, 5)(random, 12 * rows).reshape(rows, 12)]


def times(random: np.random.Generator, rows: int) -> Any:
    return random.integers(10 ** 9, size=rows).astype("datetime64[s]").astype(str)


def write_columns(rows: int, columns: list[Column], path: Path, separator: str = ",",
                  line_end: str = "\n") -> None:
    random = np.random.default_rng(1)
    cells = [column(random, rows) for column in [*columns, words(3, 4)]]
    names = [*(f"x{i + 1}" for i in range(len(columns))), "label"]
    text = "".join(separator.join(row) + line_end for row in [names, *zip(*cells)]).encode()
    path.write_bytes(gzip.compress(text, 6) if path.suffix == ".gz" else text)


CASES: list[tuple[str, str, Callable[[Path], None]]] = [
    ("Fashion-MNIST, 60,000 x 785", "fashion.csv", write_fashion),
    ("6 decimals, 20,000 x 256", "short.csv", partial(write_normal, 20_000, 256, "%.6f")),
    ("17 digits, 20,000 x 256", "long.csv", partial(write_normal, 20_000, 256, "%r")),
    ("6 decimals, 1,000,000 x 4", "narrow.csv", partial(write_normal, 1_000_000, 4, "%.6f")),
    ("mushroom 25 times, 203,100 x 23 words", "words.csv", partial(write_repeated, "mushroom", 25)),
    ("a number and a word, 1,000,000 x 2", "two.csv",
     partial(write_columns, 1_000_000, [decimals()])),
    ("semicolons, decimal commas, CRLF and NA, 400,000 x 5", "semicolons.csv",
     partial(write_columns, 400_000, [decimals(point=",", missing=0.2)] * 4, separator=";",
             line_end="\r\n")),
    ("exponents, gzipped, 200,000 x 5", "exponents.csv.gz",
     partial(write_columns, 200_000, [decimals("%.6e")] * 4)),
    ("dates with times, 400,000 x 3", "times.csv",
     partial(write_columns, 400_000, [times, decimals()])),
    ("words in other scripts, 200,000 x 9", "scripts.csv",
     partial(write_columns, 200_000, [words(40, 7, OTHER_SCRIPTS)] * 8)),
    ("an id and numbers, 400,000 x 4", "ids.csv",
     partial(write_columns, 400_000, [ids, decimals(), decimals()])),
    ("quoted sentences and numbers, 200,000 x 4", "sentences.csv",
     partial(write_columns, 200_000, [sentences, decimals(), decimals()])),
    ("50,000 different words a column, 200,000 x 6", "varied.csv",
     partial(write_columns, 200_000, [words(50_000, 8)] * 5)),
]


# Files with many different words. A plain read keeps each cell's text, while knnlab also finds the
# equal ones and numbers them.
MANY_WORDS = {"load-ids.csv", "load-sentences.csv", "load-varied.csv"}


def encoding_note(path: Path) -> str:
    """The quicker of two ways to get one dictionary for each text column."""
    import pyarrow.csv

    def while_reading() -> Any:
        options = pyarrow.csv.ConvertOptions(auto_dict_encode=True,
                                             auto_dict_max_cardinality=2 ** 30)
        return pyarrow.csv.read_csv(path, convert_options=options).unify_dictionaries()

    def afterwards() -> Any:
        texts = [column for column in pyarrow.csv.read_csv(path).columns if column.type == "string"]
        with ThreadPoolExecutor(CORES) as pool:
            return list(pool.map(pyarrow.ChunkedArray.dictionary_encode, texts))

    seconds = min(best_of(way)[0] for way in (while_reading, afterwards))
    return f"pyarrow takes {seconds * 1000:.0f} ms if it too numbers the words"


def compare(bench: Bench, case: str, path: Path) -> Row:
    """Each reader first counts the rows, untimed, since a slow case gets few timed runs."""
    with bench.session() as session:
        rows = session.run(f'load "{path}"')["rows"]
        row = Row(case, session.time(f'load "{path}"'))
    counts = []
    separator, point = (";", ",") if "semicolons" in case else (",", ".")
    if bench.has("pyarrow"):
        import pyarrow
        import pyarrow.csv
        pyarrow.set_cpu_count(CORES)
        arrow = partial(pyarrow.csv.read_csv, path,
                        parse_options=pyarrow.csv.ParseOptions(delimiter=separator),
                        convert_options=pyarrow.csv.ConvertOptions(decimal_point=point))
        counts.append(len(arrow()))
        row.peers["pyarrow"], _ = best_of(lambda: len(arrow()))
        if path.name in MANY_WORDS:
            row.note = encoding_note(path)
    if bench.has("pandas"):
        import pandas
        frame = partial(pandas.read_csv, path, sep=separator, decimal=point)
        counts.append(len(frame()))
        row.peers["pandas"], _ = best_of(lambda: len(frame()))
    if any(count != rows for count in counts):
        row.wrong = f"{rows} rows, and the peers read {counts}"
    return row


def run(bench: Bench) -> Iterator[Row]:
    for case, name, write in CASES:
        if bench.wants(case) and (name != "fashion.csv" or
                                  bench.found("dataset-fashion-mnist", FASHION.exists())):
            yield compare(bench, case, bench.file(f"load-{name}", write))
