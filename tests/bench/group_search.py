"""The headline rows: a whole `eval k 20 normalize none` beside every peer."""
from typing import Iterator

from contest import can_run, contest, entrants_for, load_command
from harness import RUNS, Bench, Row
from peers import Task
from problems import Problem

PROBLEMS = [Problem("Fashion-MNIST", 60_000, 784, 2_000), Problem("normal", 50_000, 32, 5_000),
            Problem("normal", 20_000, 256, 2_000), Problem("normal", 500_000, 3, 100_000)]


def sweep_row(bench: Bench, task: Task, case: str) -> Row:
    _, *runs = bench.knnlab(load_command(bench, task), *["eval k 50", "sweep k 1..50"] * RUNS)
    one, all_fifty = (min(run["seconds"] for run in runs[start::2]) for start in (0, 1))
    same = runs[0]["errors"] == runs[1]["points"][-1]["errors"]
    return Row(case, all_fifty, limit=1.5 * one, note=f"{all_fifty / one:.2f} times `eval k 50`",
               wrong="" if same else "the sweep and eval differ at k 50")


def run(bench: Bench) -> Iterator[Row]:
    for problem in PROBLEMS:
        for metric in ["euclidean", "manhattan"]:
            task = Task(problem, metric)
            if bench.wants(str(task)) and can_run(bench, task):
                yield contest(bench, task, entrants_for(task))
    for problem in PROBLEMS[1::2]:
        case = f"{problem}, `sweep k 1..50`"
        if bench.wants(case):
            yield sweep_row(bench, Task(problem, "euclidean"), case)
