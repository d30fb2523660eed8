#!/usr/bin/env python3
"""Commands typed with a Chinese keyboard."""
from pathlib import Path

from harness import Terminal, answer, answers, knnlab, run_tests


def test_wide_characters_mean_the_same():
    for wide, plain in {
        "load movies；predict １８，９０ k 3": "load movies; predict 18,90 k 3",
        "　ｓｗｅｅｐ　ｋ　１．．９：２　＃ a；b": "sweep k 1..9:2",
        "predict 5。1，　3。5，－1，？": "predict 5.1,3.5,-1,?",
        "distance （１，２） （４，６）": "distance 1,2 4,6",
        "sweep k 1。。3 metric l1，l2": "sweep k 1..3 metric l1,l2",
    }.items():
        assert answers(wide) == answers(plain), wide


def test_names_and_quotes_keep_their_characters():
    Path("数据（１）.csv").write_text("身高（cm）,w（kg）,a，b；c,x y,label\n1.5,2,3,4,A\n2.5,3,4,5,B\n")
    loaded = answer('load 数据（１）.csv features 身高（cm），w（kg），"a，b；c"，“x y”')
    assert loaded["features"] == ["身高（cm）", "w（kg）", "a，b；c", "x y"]
    Path("１，２.csv").write_text("u,label\n1.5,A\n2.5,B\n")
    answers('load "１，２.csv"；save s.knn')
    assert answer("run s.knn; info")["name"] == "１，２.csv"


def test_the_caret_stands_under_the_word():
    lines = knnlab("-c", "k ３；eval　ｋ　３　metric　ｘｙ").stderr.splitlines()
    typed, carets = next(pair for pair in zip(lines, lines[1:]) if "^" in pair[1])
    before = typed[:typed.index("ｘｙ")]
    assert carets.index("^") == sum(1 if letter.isascii() else 2 for letter in before)


def test_completion_replaces_only_the_last_part():
    with Terminal() as terminal:
        terminal.wait_for_line("knnlab>")
        terminal.type("k ３；sweep　metric l1，ｍａｎｈ\t")
        terminal.wait_for_line("knnlab> k ３；sweep　metric l1，manhattan")


run_tests(globals())
