#!/usr/bin/env python3
"""Runs the benchmark groups, which are the group_*.py files here, and prints a table for each."""
import argparse
import importlib
import os
import re
import sys
from pathlib import Path

from harness import Bench, Row, two_digits

HERE = Path(__file__).parent
GROUPS = sorted(path.stem.removeprefix("group_") for path in HERE.glob("group_*.py"))
HEADING = ("| case | knnlab | fastest peer | ratio | other peers | notes |\n"
           "| --- | ---: | --- | ---: | --- | --- |")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def table_line(row: Row) -> str:
    ranked = sorted(row.peers.items(), key=lambda peer: peer[1])
    peers = [f"{name} {duration(seconds)}" for name, seconds in ranked]
    notes = [row.note, f"WRONG: {row.wrong}" if row.wrong else ""]
    cells = [row.case, duration(row.seconds), "".join(peers[:1]),
             f"{two_digits(ranked[0][1] / row.seconds)}x" if ranked else "", ", ".join(peers[1:]),
             "; ".join(filter(None, notes))]
    return "| " + " | ".join(cells) + " |"


def record(group: str, lines: list[str]) -> None:
    """Replaces the table between the group's markers in README.md."""
    readme = HERE / "README.md"
    table = "\n".join([f"<!-- {group} -->", HEADING, *lines, "<!-- end -->"])
    text, found = re.subn(f"<!-- {group} -->.*?<!-- end -->", lambda _: table,
                          readme.read_text(), flags=re.DOTALL)
    readme.write_text(text if found else f"{text}\n## {group}\n\n{table}\n")


def run_group(group: str, bench: Bench, recording: bool) -> bool:
    """Returns whether every answer was right."""
    print(f"\n## {group}\n", flush=True)
    try:
        module = importlib.import_module(f"group_{group}")
    except ModuleNotFoundError as missing:
        print(f"skipped: {missing.name} is not installed")
        return True
    print(HEADING)
    rows = []
    for row in module.run(bench):
        print(table_line(row), flush=True)
        rows.append(row)
    right = not any(row.wrong for row in rows)
    if recording and right and rows:
        record(group, [table_line(row) for row in rows])
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--cache", type=Path, default="build/bench", help="for generated data")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--match", default="", help="only cases that match this expression")
    choice.add_argument("--record", action="store_true", help="write the tables into README.md")
    options = parser.parse_args()
    for group in set(options.groups) - set(GROUPS):
        parser.error(f"no group '{group}': there are {', '.join(GROUPS)}")
    options.cache.mkdir(parents=True, exist_ok=True)
    bench = Bench(os.environ.get("KNNLAB", "build/knnlab"), options.cache.resolve(), options.match)
    right = [run_group(group, bench, options.record) for group in options.groups or GROUPS]
    if bench.skipped:
        print(f"\nskipped, not installed: {', '.join(sorted(bench.skipped))}")
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
