"""How soon Ctrl-C is answered, and how much memory a search takes when every row ties."""
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

from contest import can_run, load_command
from harness import Bench, Row
from peers import Task
from problems import Problem

FASHION = Problem("Fashion-MNIST", 60_000, 784, 2_000)
INTERRUPTED = [Task(FASHION, "euclidean"), Task(FASHION, "mahalanobis"),
               Task(Problem("normal", 500_000, 3, 100_000), "euclidean", 500)]
MOMENTS = [0.02, 0.1, 0.25]  # seconds into the command
LARGE = "generate blobs rows 5000000"
# The command before, and the one to interrupt.
ON_LARGE = [("", "head 600000"), ("", "predict 0 0 k 1000000"), ("", "eval split loo"),
            ("", "write rows.csv force"),
            *[("predict 0 0 k 1000000", f"export out.{kind} force") for kind in ("csv", "json")]]
TIED_ROWS, TIED_QUERIES = 1_000_000, 20


def interrupt(bench: Bench, task: Task, moment: float) -> float:
    with bench.session() as session:
        session.run(load_command(bench, task))
        session.commands.write("eval\n" * 9)
        session.commands.close()
        time.sleep(moment)
        sent = time.perf_counter()
        os.kill(session.pid, signal.SIGINT)
        next((line for line in session.results if '"error"' in line), None)
        return time.perf_counter() - sent


def interrupt_large(bench: Bench, before: str, command: str, moment: float) -> float:
    """With the ordinary output. The error of a batch ends it, so this includes the exit."""
    with tempfile.TemporaryDirectory() as folder:
        ready = Path(folder, "ready.knn")
        script = "; ".join([LARGE, before, f"save {ready.name}", *[command] * 9])
        with subprocess.Popen([bench.binary, "-c", script], cwd=folder, stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while not ready.exists() and process.poll() is None:
                time.sleep(0.002)
            time.sleep(moment)
            sent = time.perf_counter()
            process.send_signal(signal.SIGINT)
            process.wait()
            return time.perf_counter() - sent


def write_ties(path: Path) -> None:
    """Equal training rows, then queries that differ, since equal ones are searched only once."""
    rows = ["1,1,a", "1,1,b"] * (TIED_ROWS // 2) + [f"{x},0,a" for x in range(TIED_QUERIES)]
    path.write_text("\n".join(["x,y,class", *rows, ""]))


def memory_row(bench: Bench, case: str) -> Row:
    path, rows = bench.file("ties.csv", write_ties), TIED_ROWS + TIED_QUERIES
    with bench.session() as session:
        session.run(f'load "{path}" normalize none test-rows {TIED_ROWS + 1}..{rows}')
        seconds, peak = session.time("eval"), session.peak_bytes() / 1e6
    return Row(case, seconds, note=f"peak memory {peak:.0f} MB")


def run(bench: Bench) -> Iterator[Row]:
    for task in INTERRUPTED:
        case = f"Ctrl-C in {task}"
        if bench.wants(case) and can_run(bench, task):
            yield Row(case, max(interrupt(bench, task, moment) for moment in MOMENTS))
    for before, command in ON_LARGE:
        case = f"Ctrl-C on 5,000,000 x 2 in `{command.removesuffix(' force')}`"
        if bench.wants(case):
            yield Row(case, max(interrupt_large(bench, before, command, moment)
                                for moment in MOMENTS))
    case = f"{TIED_ROWS:,} tied rows x 2, {TIED_QUERIES}"
    if bench.wants(case):
        yield memory_row(bench, case)
