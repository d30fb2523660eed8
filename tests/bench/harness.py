"""What a benchmark group needs. A group is a file group_NAME.py with run(bench), yielding Rows."""
import importlib.util
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Callable, Iterator, TypeVar

CORES = len(os.sched_getaffinity(0))
FASHION = Path("/usr/share/datasets/fashion-mnist")
RUNS = 9
PATIENCE = 1.0  # seconds after which no further run is started
QUICK = 0.005  # seconds

Answer = TypeVar("Answer")


@dataclass
class Row:
    case: str
    seconds: float
    peers: dict[str, float] = field(default_factory=dict)
    note: str = ""
    wrong: str = ""  # how the answers disagree; it fails the benchmark


def two_digits(ratio: float) -> str:
    """Times vary too much for a third significant digit to mean anything."""
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def best_of(work: Callable[[], Answer], runs: int = RUNS) -> tuple[float, Answer]:
    """The least wall time of several runs, since noise only ever adds; and the last answer."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        if len(times) == runs or sum(times) > PATIENCE * (1 if len(times) >= 3 else 5):
            return min(times), answer


@dataclass
class Session:
    """A running knnlab, so that a command can be timed apart from the load before it."""
    commands: IO[str]
    results: IO[str]
    pid: int

    def send(self, command: str, times: int = 1) -> str:
        """Returns the last line of JSON, once the command has run so many times."""
        self.commands.write(f"{command}\n" * times)
        self.commands.flush()
        lines = [self.results.readline() for _ in range(times)]
        if not lines[-1]:
            raise RuntimeError(f"{command}: {''.join(lines)}")
        return lines[-1]

    def run(self, command: str) -> dict[str, Any]:
        result: dict[str, Any] = json.loads(self.send(command))
        if "error" in result:
            raise RuntimeError(f"{command}: {result['error']}")
        return result

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(status.partition("VmHWM:")[2].split()[0])

    def time(self, command: str) -> float:
        """A quick command runs many times in a row, lest the pipe be what is timed."""
        seconds, _ = best_of(lambda: self.send(command))
        times = int(QUICK / seconds)
        return best_of(lambda: self.send(command, times))[0] / times if times > 1 else seconds


@dataclass
class Bench:
    binary: str
    cache: Path
    match: str = ""
    skipped: set[str] = field(default_factory=set)

    def wants(self, case: str) -> bool:
        return re.search(self.match, case) is not None

    def has(self, module: str) -> bool:
        """Whether a peer is installed; if not, the summary names it."""
        return self.found(module, importlib.util.find_spec(module) is not None)

    def found(self, name: str, present: bool) -> bool:
        if not present:
            self.skipped.add(name)
        return present

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        """A generated file, written on first use and kept for later runs."""
        path = self.cache / name
        if not path.exists():
            unfinished = self.cache / f"unfinished-{name}"
            write(unfinished)
            unfinished.rename(path)
        return path

    def knnlab(self, *commands: str) -> list[dict[str, Any]]:
        """Runs the commands in one process, and returns the JSON object of each."""
        done = subprocess.run([self.binary, "--json", "-c", "; ".join(commands)],
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{'; '.join(commands)}: {done.stdout[-500:]}{done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def session(self) -> Iterator[Session]:
        with subprocess.Popen([self.binary, "--json"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True) as process:
            assert process.stdin and process.stdout
            yield Session(process.stdin, process.stdout, process.pid)

    def launch(self, commands: str, runs: int = RUNS) -> float:
        """The seconds from starting the program to its end, with its ordinary output."""
        return best_of(lambda: subprocess.run([self.binary, "-c", commands], check=True,
                                              stdin=subprocess.DEVNULL, capture_output=True),
                       runs)[0]
