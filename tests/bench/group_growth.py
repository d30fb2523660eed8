"""Commands whose time could grow much faster than their data."""
import time
from typing import Iterator

from harness import Bench, Row, Session
from problems import Problem, files

MIXED = Problem("normal", 100_000, 12, 1, categories=4)
LONG = 0.5  # seconds; a longer command is timed once

# Each case has a name, a command that makes its data, and the command to time.
CASES = [
    *[(f"200 x {dims:,}", f"generate blobs rows 200 dims {dims}", "importance")
      for dims in (100, 1000)],
    *[("200 x 1,000", "generate blobs rows 200 dims 1000", f"importance {words}")
      for words in ("split cv", "metric chebyshev", "metric cosine")],
    *[("5,000 x 2", "generate blobs rows 5000", f"sweep k 1..3000 weights {weights}")
      for weights in ("distance", "rank", "gaussian")],
    *[("digits", "load digits", f"eval split loo reduce {words}")
      for words in ("condense", "condense normalize zscore", "edit")],
    *[("100,000 mixed rows", "", command)
      for command in ("select", "compare metric classic", "eval split loo reduce edit",
                      "eval split loo model linear")],
]


def seconds_of(session: Session, command: str) -> float:
    start = time.perf_counter()
    session.run(command)
    seconds = time.perf_counter() - start
    return seconds if seconds > LONG else session.time(command)


def run(bench: Bench) -> Iterator[Row]:
    for name, data, command in CASES:
        case = f"{name}: `{command}`"
        if bench.wants(case):
            with bench.session() as session:
                session.run(data or f'load "{files(bench, MIXED)[0]}"')
                yield Row(case, seconds_of(session, command))
