#!/usr/bin/env python3
"""The readline prompt, in a real terminal."""
import os
from pathlib import Path

from harness import ROOT, prompt, run_tests


def test_the_default_sweep_fits_one_screen():
    with prompt() as terminal:
        assert "sweep k 1..20 metric manhattan" in terminal.screen()
        terminal.enter("sweep k 1..20 metric manhattan")
        terminal.wait_for("best:")
        screen = terminal.wait_for_line("knnlab>")
        assert "iris: k 1..20, manhattan" in screen and max(map(len, screen.splitlines())) >= 78
        terminal.press("C-d")
        terminal.wait_for_exit()


def test_tab_completes_each_kind_of_word():
    os.mkdir("my files")
    Path("my files/数据.csv").write_text("petal width,y\n1,A\n2,B\n")
    with prompt() as terminal:
        for keys, line in {
            "swe\t": "sweep", "sweep met\tl1,manh\t": "sweep metric l1,manhattan",
            "k 3; load peng\t": "k 3; load penguins", "normalize z\t": "normalize zscore",
            "ignore SEPAL_L\t": "ignore sepal_length", "help mahal\t": "help mahalanobis",
            "load x sep semi\t": "load x sep semicolon", "load my\t\t": 'load "my files/数据.csv"',
        }.items():
            terminal.press("C-u")
            terminal.type(keys)
            terminal.wait_for_line(f"knnlab> {line}")
        terminal.enter("")
        terminal.type("features pe\t")
        terminal.wait_for_line('knnlab> features "petal width"')


def test_a_failure_points_at_the_word_and_changes_nothing():
    Path("half.knn").write_text("k 9\nload wine\nnonsense\n")
    Path("ragged.csv").write_text("a,b,y\n1,2,A\n3,B\n4,5,B\n")
    with prompt() as terminal:
        terminal.enter("k 7 metric manhatan")
        lines = terminal.wait_for("did you mean 'manhattan'").splitlines()
        caret = next(i for i, line in enumerate(lines) if "^" in line)
        assert lines[caret].index("^") == lines[caret - 1].index("manhatan")
        for line in ("run half.knn", "load ragged.csv k 2", "load wine target nothing", "eval"):
            terminal.enter(line)
        terminal.wait_for("iris: k 5, euclidean")


def test_ctrl_c_drops_the_line_or_cancels_the_work():
    with prompt() as terminal:
        terminal.enter("k 7; generate blobs rows 20000 dims 30")
        terminal.wait_for("20000 rows")
        terminal.wait_for_line("knnlab>")
        terminal.type("k 1")
        terminal.wait_for_line("knnlab> k 1")
        terminal.press("C-c")
        terminal.wait_for_line("knnlab>")
        terminal.enter("cv repeats 1000; k 2")
        terminal.wait_for("Ctrl-C cancels")
        terminal.press("C-c")
        assert "Ctrl-C cancels" not in terminal.wait_for("cancelled")
        terminal.enter("explain 1 split train")
        terminal.wait_for("blobs: k 7")


def test_history_outlives_the_session():
    state = os.path.abspath("state")
    with prompt(XDG_STATE_HOME=state) as terminal:
        terminal.enter("metric chebyshev")
        terminal.enter("quit")
        terminal.wait_for_exit()
    assert Path("state/knnlab/history").read_text() == "metric chebyshev\nquit\n"
    with prompt(XDG_STATE_HOME=state) as terminal:
        terminal.press("Up", "Up")
        terminal.wait_for_line("knnlab> metric chebyshev")


def test_the_first_history_format_opens_whole():
    stored = (ROOT / "tests/fixtures/stored/history").read_text()
    history = Path("state/knnlab/history")
    history.parent.mkdir(parents=True)
    history.write_text(stored)
    with prompt(XDG_STATE_HOME=os.path.abspath("state")) as terminal:
        for line in reversed(stored.splitlines()):
            terminal.press("Up")
            terminal.wait_for_line(f"knnlab> {line}")
    assert history.read_text().startswith(stored)


def test_it_runs_without_a_home():
    with prompt(HOME="/proc/nowhere") as terminal:
        terminal.enter("eval")
        terminal.wait_for("accuracy")


def test_it_asks_before_replacing_a_file():
    Path("r.csv").write_text("mine")
    with prompt() as terminal:
        for reply, outcome in (("", "left as it is"), ("y", "wrote r.csv")):
            assert Path("r.csv").read_text() == "mine"
            terminal.enter("eval; export r.csv")
            terminal.wait_for_line("r.csv exists. Replace it? [y/N]")
            terminal.enter(reply)
            terminal.wait_for(outcome)
        assert "setosa" in Path("r.csv").read_text()


def test_colour_honours_the_environment():
    for env, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with prompt(**env) as terminal:
            assert ("\033[" in terminal.screen("-e")) == coloured


run_tests(globals())
