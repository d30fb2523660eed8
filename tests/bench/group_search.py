"""The headline rows: a whole `eval k 20 normalize none` beside every peer."""
from typing import Iterator

from contest import can_run, contest, entrants_for, load_command
from harness import Bench, Row, two_digits
from peers import Task
from problems import Problem

PROBLEMS = [Problem("Fashion-MNIST", 60_000, 784, 2_000), Problem("normal", 50_000, 32, 5_000),
            Problem("normal", 20_000, 256, 2_000), Problem("normal", 500_000, 3, 100_000),
            Problem("Shuttle", 43_500, 9, 14_500), Problem("LetterRecognition", 16_000, 16, 4_000)]


def sweep_row(bench: Bench, task: Task, case: str) -> Row:
    with bench.session() as session:
        session.run(load_command(bench, task))
        one, all_fifty = session.time("eval k 50"), session.time("sweep k 1..50")
        errors = session.run("eval k 50")["errors"]
        same = errors == session.run("sweep k 1..50")["points"][-1]["errors"]
    return Row(case, all_fifty, note=f"{two_digits(all_fifty / one)} times `eval k 50`",
               wrong="" if same else "the sweep and eval differ at k 50")


def run(bench: Bench) -> Iterator[Row]:
    for problem in PROBLEMS:
        for metric in ["euclidean", "manhattan"]:
            task = Task(problem, metric)
            if bench.wants(str(task)) and can_run(bench, task):
                yield contest(bench, task, entrants_for(task))
    for problem in (PROBLEMS[1], PROBLEMS[3]):
        case = f"{problem}, `sweep k 1..50`"
        if bench.wants(case):
            yield sweep_row(bench, Task(problem, "euclidean"), case)
