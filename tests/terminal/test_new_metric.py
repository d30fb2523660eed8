#!/usr/bin/env python3
"""A metric that is one file and one list line works everywhere. See tests/trial."""
import random
from pathlib import Path

import harness
from harness import Terminal, answer, refusal, run_tests

harness.KNNLAB = str(Path(harness.KNNLAB).parent / "tests/trial/knnlab")


def test_distance_uses_the_parameter_and_claims_no_breakdown():
    found = answer("distance 1,2 4,6 metric clipped cap 3.5")
    assert found["distance"] == 3 + 3.5
    for result in found, answer("explain 2 metric clipped"):
        assert "parts" not in result
        assert "clipped distance has no breakdown by feature" in result["notes"]


def test_each_value_of_the_parameter_gets_its_own_search():
    points = answer("sweep k 1 cap 0.01,1 metric clipped")["points"]
    alone = [answer(f"eval k 1 cap {cap} metric clipped")["accuracy"] for cap in (0.01, 1)]
    assert [point["accuracy"] for point in points] == alone
    assert alone[0] != alone[1]


def test_leave_one_out_under_a_cap_that_never_bites_is_manhattans():
    want = answer("load wine; eval metric manhattan split loo")["confusion"]
    assert answer("load wine; eval metric clipped cap 100 split loo")["confusion"] == want


def test_fit_sees_the_labels_but_never_those_of_the_row_left_out():
    draw = random.Random(1)
    rows = [f"{draw.random()},{draw.random()},{draw.choice('AB')}\n" for _ in range(60)]
    Path("noise.csv").write_text("a,b,label\n" + "".join(rows))
    start = "load noise.csv; normalize none; eval"
    assert answer(f"{start} metric cheat split train")["accuracy"] == 1
    honest = answer(f"{start} metric manhattan split loo")["accuracy"]
    assert answer(f"{start} metric cheat split loo")["accuracy"] == honest < 0.8


def test_the_parameter_is_a_setting():
    assert "clipped, cap 0.5" in harness.knnlab("-c", "eval metric clipped").stdout
    assert "cap changes nothing without `metric clipped`" in answer("eval cap 2")["notes"]
    assert "cap must be a number above 0" in refusal("cap -1")
    answer("metric clipped; cap 0.25; save kept.knn")
    assert answer("run kept.knn; distance 1,2 4,6")["distance"] == 0.5


def test_help_and_completion_know_both():
    assert answer("help clipped")["example"] == 0.5 + 0.5
    assert "clipped distance" in answer("help cap")["summary"]
    with Terminal() as terminal:
        terminal.wait_for_line("knnlab>")
        terminal.type("eval metric clip\tca\t")
        terminal.wait_for_line("knnlab> eval metric clipped cap")


run_tests(globals())
