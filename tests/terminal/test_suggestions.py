#!/usr/bin/env python3
"""Provokes hints and notes, and runs the commands that they suggest, as they are printed."""
import re
from pathlib import Path

from harness import answer, knnlab, run_tests

FILES = {
    "rare.csv": "x,y\n" + "".join(f"{i},{'bad one' if i % 9 == 4 else 'ok'}\n" for i in range(40)),
    "towns.csv": "c,y\n" + "".join(f"town{i // 2},{'AB'[i // 20]}\n" for i in range(40)),
    "gaps.csv": "my x,y\n" + "".join(f"{i},{'AB?'[i % 3]}\n" for i in range(30)),
    "words.csv": "my x,y\n" + "".join(f"{i}.5,{'AB'[i % 2]}\n" for i in range(60)) + "no idea,A\n",
    "numbers.csv": "1,A\n2,B\n",
    "commas.csv": "u;y\n1,5;A\n2,5;B\n3,25;A\n",
    "names.csv": "u,y\n" + "".join(f"{i % 7},name{i}\n" for i in range(2100)),
}

# The last command of each must suggest something.
SESSIONS = [
    "mistakes split loo", "mistakes split cv folds 3 k 1 seed 4", "mistakes target petal_width",
    'load gaps.csv; mistakes features "my x" k 1 test-rows 1..9',
    "test-rows 101..150; explain 1", "explain 1 test-rows 101..150 split holdout k 1",
    "load gaps.csv target y; explain 1 test-rows 10..20", "eval k 105", "load sonar; eval k 2",
    "eval radius 0.3 k 3", "eval p 3", "eval k=3 metric=cosine", "eval k = 3 metric= cosine", "k=3",
    "split 70/30", "sweep 1..5", "sweep split train", "eval threshold 0.3", "threshold 15%",
    "load rare.csv; eval", "load rare.csv; cv k 15 rebalance under",
    "load rare.csv; eval threshold 1", "load rare.csv; eval radius 9",
    "load penguins; positive Gentoo; target island; eval", "load towns.csv; eval encode ordinal",
    "rebalance over; target petal_width; eval", "threshold 0.3; target petal_width; eval",
    "target petal_width; plot pr", "plot pr split cv", "plot roc split cv",
    "plot petal_length petal_width", "plot heat k 3 metric cosine", "distance 1 2",
    "predict 5 3 1 0",
    "load movies; plot heat k 3 metric cosine", "load cancer; plot neighbors",
    "eval; export taken.csv", "load words.csv", "load commas.csv", "header no", "lesson",
]


def said_by_last(commands):
    """The text of the last command, with its lines joined again."""
    earlier = commands.rpartition(";")[0]
    before = knnlab("-c", earlier).stdout if earlier else ""
    done = knnlab("-c", commands)
    return " ".join((done.stdout[len(before):] + done.stderr).split()), done.returncode == 0


def suggestions(text):
    """What stands in backquotes, unless it is a bare name or has a placeholder in capitals."""
    return [quoted for quoted in re.findall(r"`([^`]+)`", text)
            if " " in quoted and not re.search(r"\b[A-Z]+\b|\.\.\.", quoted)]


def write_files():
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("taken.csv").write_text("")


def test_every_suggested_command_runs():
    write_files()
    for session in SESSIONS:
        session = f"load iris; {session}"
        text, succeeded = said_by_last(session)
        earlier, _, last = session.rpartition("; ")
        assert suggestions(text), (session, text)
        for suggested in suggestions(text):
            if suggested.split()[0] in ("header", "decimal", "sep", "na", "categorical", "zoom"):
                command = "load numbers.csv" if last == suggested else last  # an option follows one
                line = f"{earlier}; {command} {suggested}"
            elif last.startswith("load") and not succeeded:
                line = f"{session} {suggested}"
            else:
                line = f"{session if succeeded else earlier}; {suggested}"
            done = knnlab("-c", line)
            assert done.returncode == 0, (line, done.stderr)


def test_the_explain_that_mistakes_suggests_shows_that_mistake():
    for settings in ("split loo", "k 1 metric cosine seed 3", "split cv repeats 2 rebalance smote"):
        first = answer(f"load sonar; mistakes {settings}")["mistakes"][0]
        text, _ = said_by_last(f"load sonar; mistakes {settings}")
        [command] = [each for each in suggestions(text) if each.startswith("explain")]
        got = answer(f"load sonar; {command}")
        assert (got["row"], got["prediction"]) == (first["row"], first["predicted"])
        assert got["votes"][got["prediction"]] == first["share"]


def test_nothing_is_suggested_that_would_be_refused():
    write_files()
    assert "split loo" not in said_by_last("load gaps.csv; explain 3")[0]
    assert "task regression" not in said_by_last("load names.csv target y; eval")[0]


def test_no_suggested_command_is_wrapped():
    for commands in "help", "eval k 105", "load sonar; eval k 1 metric manhattan normalize zscore":
        lines = knnlab("-c", commands).stdout.splitlines()
        assert any("`" in line for line in lines)
        assert all(line.count("`") % 2 == 0 for line in lines), commands


run_tests(globals())
