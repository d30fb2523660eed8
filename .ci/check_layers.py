#!/usr/bin/env python3
"""Holds the source to the rules of src/README.md, and prints each place that breaks one."""
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC, PRIVATE = ROOT / "include/knnlab", ROOT / "src"

# Each layer may include those before it.
LAYERS = ["base", "data", "core/setting", "core/metric", "core/search", "core/prepare",
          "core/model", "core/evaluate", "core/study", "report", "shell", "commands", "ui",
          "main.c"]
ONLY_USES = {"report": {"base", "report"}}

COMMENT_OR_STRING = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.S)
DESCRIPTOR_NAME = r'\.name = ("\w+"),[^;]*?\.family'


def layer_of(path: Path) -> str | None:
    name = path.relative_to(PUBLIC if path.is_relative_to(PUBLIC) else PRIVATE).as_posix()
    return next((layer for layer in LAYERS if f"{name}/".startswith(f"{layer}/")), None)


def code_of(path: Path) -> str:
    """The file without its comments, with every line where it was."""
    return COMMENT_OR_STRING.sub(
        lambda found: "\n" * found[0].count("\n") if found[0][0] == "/" else found[0],
        path.read_text("utf-8"))


def matches(pattern: str, path: Path) -> Iterator[tuple[str, str]]:
    """The place and the first group of each match in the file's code."""
    code = code_of(path)
    for found in re.finditer(pattern, code, re.M):
        line = code.count("\n", 0, found.start()) + 1
        yield f"{path.relative_to(ROOT)}:{line}", found[1]


def include_faults(path: Path) -> Iterator[str]:
    user = layer_of(path)
    if user is None:
        yield f"{path.relative_to(ROOT)}: belongs to no layer"
        return
    for place, name in matches(r'^#include "([^"]+)"', path):
        choices = [folder / name for folder in (path.parent, PUBLIC.parent, PRIVATE)]
        header = next(choice.resolve() for choice in choices if choice.exists())
        used = layer_of(header)
        if used is None:
            continue
        if LAYERS.index(used) > LAYERS.index(user) or used not in ONLY_USES.get(user, LAYERS):
            yield f"{place}: {user} may not use {used}"
        elif header.is_relative_to(PRIVATE) and path.is_relative_to(PUBLIC):
            yield f"{place}: a public header includes the private {name}"
        elif header.is_relative_to(PRIVATE) and used.split("/")[0] != user.split("/")[0]:
            yield f"{place}: {name} is private to {used}"


def metric_faults(paths: list[Path]) -> Iterator[str]:
    """Code can tell one metric from another only by its descriptor's address or by its name."""
    inside = [path for path in paths if layer_of(path) == "core/metric"]
    symbols = {name for path in inside for _, name in matches(r"^const MetricType (\w+) =", path)}
    names = {name for path in inside for _, name in matches(DESCRIPTOR_NAME, path)}
    assert symbols and names, "no metric descriptor was found"
    for path in paths:
        if path not in inside and layer_of(path) not in ("base", "data"):  # they know no metric
            for place, word in matches(r'("\w+"|\w+)', path):
                if word in symbols or word in names:
                    yield f"{place}: names the metric {word}; ask the descriptor instead"


def type_faults(paths: list[Path]) -> Iterator[str]:
    places = defaultdict(list)
    for path in paths:
        for place, name in matches(r"^(?:\}|typedef [^\n]*\}) ([A-Z]\w*);", path):
            places[name].append(place)
    for name, found in places.items():
        if len(found) > 1:
            yield f"{found[0]}: the type {name} is also defined at {', '.join(found[1:])}"


def main() -> int:
    paths = sorted(path for folder in (PUBLIC, PRIVATE) for path in folder.rglob("*.[ch]"))
    faults = [fault for path in paths for fault in include_faults(path)]
    faults += [*metric_faults(paths), *type_faults(paths)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
