#!/usr/bin/env python3
"""Counts the groups, ordered samples and doubts that knnlab finds in tables without a leak.

usage: false_alarms.py KNNLAB [TABLES OF EACH KIND]
"""
import datetime
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

KINDS = ["noise", "classes", "sorted classes", "ratings", "amounts", "dated"]
CHECKS = {"repeating_id", "copies", "target_copy", "record_number", "time_order", "giveaway",
          "order", "twins"}


def table(kind: str, seed: int) -> str:
    draw = random.Random(f"{kind} {seed}")
    count, width = draw.choice([40, 80, 200, 500]), draw.randint(2, 8)
    lines = [",".join(f"x{column}" for column in range(width)) + ",label"]
    for row in range(count):
        label = 2 * row // count if kind == "sorted classes" else draw.randrange(2)
        values = [round(draw.gauss(0 if kind == "noise" else label, 1), 2) for _ in range(width)]
        cells = [str(round(value) if kind == "ratings" else value) for value in values]
        if kind == "dated":
            cells[0] = str(datetime.date(2020, 1, 1) + datetime.timedelta(row))
        target = f"{sum(values) + draw.gauss(0, 1):.2f}" if kind == "amounts" else "AB"[label]
        lines.append(",".join([*cells, target]))
    return "\n".join(lines) + "\n"


def main() -> None:
    tables = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            script = ""
            for seed in range(tables):
                Path(folder, f"{seed}.csv").write_text(table(kind, seed))
                script += f'load "{folder}/{seed}.csv"; audit\n'
            output = subprocess.run([sys.argv[1], "--json"], input=script, text=True, check=True,
                                    capture_output=True).stdout
            alarms = [check["check"] for line in output.splitlines()[1::2]
                      for check in json.loads(line)["checks"]
                      if check["found"] and check["check"] in CHECKS]
            print(f"{kind}: {len(alarms)} in {tables} tables", *sorted(set(alarms)))


if __name__ == "__main__":
    main()
