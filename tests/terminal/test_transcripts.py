#!/usr/bin/env python3
"""Replays the stored sessions in transcripts/. With RECORD=1 it stores what it sees instead."""
import difflib
import os
import re
import subprocess

from harness import KNNLAB, ROOT, environment, run_tests


def replay(path):
    """Each `$ ` line is one batch run; its output and its errors follow it."""
    fresh = ""
    for commands in re.findall(r"^\$ (.*)$", path.read_text(), re.M):
        done = subprocess.run([KNNLAB, "-c", commands], env=environment(), encoding="utf-8",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        fresh += f"$ {commands}\n{done.stdout}[exit {done.returncode}]\n\n"
    if os.environ.get("RECORD"):
        path.write_text(fresh)
    stored = path.read_text()
    assert fresh and fresh == stored, "\n".join(
        difflib.unified_diff(stored.splitlines(), fresh.splitlines(), lineterm=""))


run_tests({f"test_{path.stem}": lambda path=path: replay(path)
           for path in sorted(ROOT.glob("tests/terminal/transcripts/*.txt"))})
