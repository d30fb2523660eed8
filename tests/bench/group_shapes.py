"""A whole `eval` on other shapes of data and with other settings."""
from typing import Iterator

from contest import can_run, contest, entrants_for
from harness import Bench, Row
from peers import Task
from problems import Problem

BOTH = ["euclidean", "manhattan"]
NORMAL = Problem("normal", 50_000, 32, 2_000)
SHAPES = [Problem("normal", 100_000, 5, 10_000), Problem("normal", 50_000, 10, 2_000),
          Problem("normal", 50_000, 20, 2_000), Problem("skewed", 50_000, 16, 2_000),
          Problem("skewed", 20_000, 100, 1_000), Problem("clustered", 100_000, 12, 3_000),
          Problem("duplicates", 100_000, 6, 3_000),
          Problem("categories", 50_000, 12, 2_000, categories=12),
          Problem("normal", 200_000, 32, 1)]
DEFAULTS = [Problem("mixed", 50_000, 12, 2_000, categories=6), Problem("iris", 105, 4, 45),
            Problem("digits", 1_257, 64, 540), Problem("mushroom", 5_686, 22, 2_438, categories=22)]
TASKS = [*(Task(problem, metric) for problem in SHAPES for metric in BOTH),
         *(Task(NORMAL, metric, k) for k in (1, 500) for metric in BOTH),
         *(Task(problem, metric, 5, "minmax") for problem in DEFAULTS for metric in BOTH),
         Task(Problem("Fashion-MNIST", 60_000, 784, 2_000), "euclidean", 5, "minmax")]


def run(bench: Bench) -> Iterator[Row]:
    for task in TASKS:
        if bench.wants(str(task)) and can_run(bench, task):
            yield contest(bench, task, entrants_for(task))
