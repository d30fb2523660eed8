"""From a key to the last byte of its repaint, on a pseudo-terminal of 200x50."""
import os
import select
import statistics
import subprocess
import termios
import time
from contextlib import contextmanager
from typing import Iterator

from harness import FASHION, Bench, Row

RUNS = 3
SETTLED = 0.11  # seconds of silence; the workbench shows progress more often than that
BURST = 0.004  # a pause this long ends one repaint
LEFT, RIGHT = "\033OD", "\033OC"
KEYS = {"1": ["+", "m", "M"], "2": ["+", "m", "M", "a"], "3": [LEFT, RIGHT, "+"],
        "5": ["+", "m", "M"], "6": ["\033[6~", "+"]}
SMALL = {"iris": "load iris", "moons, 2,000 rows": "generate moons rows 2000",
         "cars": "load cars", "digits": "load digits"}
LARGE = {"100,000 x 20": "generate blobs rows 100000 dims 20",
         "1,000,000 x 2": "generate moons rows 1000000",
         "Fashion-MNIST": f"load {FASHION}/train-images-idx3-ubyte.gz"}


def press(terminal: int, key: str, silence: float, patience: float = 1) -> float:
    """The seconds from the key to the last output before a silence."""
    start = last = time.perf_counter()
    os.write(terminal, key.encode())
    while select.select([terminal], [], [], patience if last == start else silence)[0]:
        os.read(terminal, 1 << 16)
        last = time.perf_counter()
    return last - start


def await_text(terminal: int, text: str) -> None:
    seen = b""
    while text.encode() not in seen:
        seen += os.read(terminal, 1 << 16)


@contextmanager
def workbench(bench: Bench, data: str) -> Iterator[int]:
    terminal, its_end = os.openpty()
    termios.tcsetwinsize(its_end, (50, 200))
    environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen([bench.binary, "-c", f"{data}; tui"], stdin=its_end, stdout=its_end,
                          stderr=its_end, env=environment) as process:
        os.close(its_end)
        try:
            await_text(terminal, "quit")
            yield terminal
        finally:
            process.terminate()
            os.close(terminal)


def measure(bench: Bench, case: str, data: str, finished: bool) -> Row:
    times: dict[str, list[float]] = {}
    with workbench(bench, data) as terminal:
        for _ in range(RUNS):
            for view, keys in KEYS.items():
                for key in [view, *keys]:
                    select.select([], [], [], 0 if finished else 0.03)
                    while select.select([terminal], [], [], 0)[0]:
                        os.read(terminal, 1 << 16)
                    seconds = press(terminal, key, SETTLED if finished else BURST, SETTLED)
                    times.setdefault(f"{key!r} in view {view}", []).append(seconds)
    medians = {key: statistics.median(seconds) for key, seconds in times.items()}
    slowest = max(medians, key=lambda key: medians[key])
    typical = statistics.median(medians.values())
    return Row(case, medians[slowest],
               note=f"{slowest}; the median key takes {1000 * typical:.0f} ms")


def run(bench: Bench) -> Iterator[Row]:
    for name, data in {**SMALL, **LARGE}.items():
        case = f"{name}: {'finished picture' if name in SMALL else 'first repaint'}"
        if bench.wants(case) and (name != "Fashion-MNIST" or bench.found(name, FASHION.exists())):
            yield measure(bench, case, data, finished=name in SMALL)
