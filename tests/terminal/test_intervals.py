#!/usr/bin/env python3
"""Intervals, verdicts, and what sweeps say about chance. `make calibrate` measures their rates."""
import math
import random
import re
from pathlib import Path

from harness import answer, answers, knnlab, run_tests

Z = 1.959964


def shown(commands):
    done = knnlab("-c", commands)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def wilson(p, rows):
    half = Z * math.sqrt(p * (1 - p) / rows + Z * Z / 4 / rows ** 2)
    return [(p + Z * Z / 2 / rows + side * half) / (1 + Z * Z / rows) for side in (-1, 1)]


def width(interval):
    return interval[1] - interval[0]


def write(name, header, rows):
    Path(name).write_text(header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))


def test_rows_that_train_for_each_other_count_for_two_thirds():
    for command, rows in (("eval k 3", 45), ("cv", 100), ("eval split loo", 100)):
        got = answer(command)
        for end, expected in zip(got["interval"], wilson(got["accuracy"], rows)):
            assert math.isclose(end, expected, rel_tol=1e-6), command


def test_repeats_hardly_narrow_the_interval():
    once, often = answers("load sonar; cv; cv repeats 20")[1:]
    assert .8 < width(often["interval"]) / width(once["interval"]) < 1.05


def test_every_score_has_an_interval_around_it():
    for load, scores in (("load cancer", "auc error mcc ap"), ("generate sine", "rmse")):
        for score in scores.split():
            for split in ("holdout", "cv", "loo"):
                got = answer(f"{load}; eval score {score} split {split}")
                assert len(got["intervals"]) == (5 if "cancer" in load else 3)
                for name, (low, high) in got["intervals"].items():
                    assert low < got[name] < high, (score, split, name)


def test_an_interval_does_not_depend_on_the_units_of_the_target():
    draw = random.Random(1)
    rows = [(draw.random(), draw.gauss(0, 1)) for _ in range(60)]
    found = []
    for unit in (1, 1e200, 1e-200):
        write("t.csv", "x,y", [(x, y * unit) for x, y in rows])
        last = answer("load t.csv; compare k 1,5,20 split cv")["ranking"][-1]
        found.append([end / unit for end in last["interval"] + last["difference_interval"]])
    assert all(math.isclose(a, b, rel_tol=1e-4) for other in found for a, b in zip(found[0], other))


def test_leaving_out_among_tied_rows_is_not_taken_for_a_bad_model():
    # Sex says nothing, so the truth is 50%. Beside rows that are always right, it is 75%.
    tied = [(sex, label) for sex in "fm" for label in "ab"] * 25
    for rows, truth in ((tied, .5), (tied + [("x", "a"), ("y", "b")] * 50, .75)):
        write("t.csv", "sex,class", rows)
        got = answer("load t.csv; eval split loo")
        assert got["accuracy"] == 2 * truth - 1
        assert got["interval"][0] < truth < got["interval"][1]
        assert any("tips them" in note for note in got["notes"])
    got = answer("generate gaussians rows 100 noise 1000; compare metric l2,hamming split loo")
    assert (got["ranking"][1]["accuracy"], got["ranking"][1]["verdict"]) == (0, "undecided")


def test_the_verdict_the_interval_and_p_agree():
    draw = random.Random(2)
    write("wild.csv", "x,y", [(x, math.sin(x) + draw.gauss(0, .3) + 30 * (draw.random() < .02))
                              for x in [draw.uniform(0, 9) for _ in range(200)]])
    verdicts = set()
    for load, scores in (("wild.csv", "rmse mae r2"), ("sonar", "accuracy error auc")):
        for score in scores.split():
            for split in ("holdout", "holdout repeats 3", "cv folds 50", "loo"):
                got = answer(f"load {load}; compare k 1,2,5,40,90 split {split} score {score}")
                key = "error_rate" if score == "error" else score
                for entry in got["ranking"][1:]:
                    low, high = entry["difference_interval"]
                    assert math.isclose(entry["difference"], entry[key] - got["best"][key])
                    assert low <= entry["difference"] <= high
                    worse = entry["verdict"] == "worse"
                    assert worse == (entry["p_adjusted"] < .05) == (not low <= 0 <= high)
                    verdicts.add(entry["verdict"])
    assert {"worse", "undecided"} <= verdicts


def test_equal_predictions_are_the_same_over_repeats_too():
    assert answer("compare metric l2,minkowski p 2 repeats 3")["ranking"][1]["verdict"] == "same"


def test_a_sweep_gives_the_verdicts_of_compare():
    swept, compared = answers("load sonar; split cv; sweep k 1..20; compare k 1..20")[2:]
    verdicts = {point["k"]: point["verdict"] for point in swept["points"]}
    assert verdicts == {entry["k"]: entry["verdict"] for entry in compared["ranking"]}
    assert verdicts[19] == "worse"


def test_every_k_curve_shows_what_is_within_chance():
    for command in ("sweep", "plot k", "tune k 3..15"):
        assert "any other k could be as good" in shown(command), command
    for command in ("sweep", "plot k", "plot heat k 1,5,100 metric l1,l2"):
        text = shown(f"load sonar; split cv; {command}; export slide.svg")
        assert "! clearly worse" in text and text.count("!") > 2, command
        assert re.search("best: .* (could be as good|clearly worse)", text), command
        assert "clearly worse" in Path("slide.svg").read_text()
        Path("slide.svg").unlink()


def test_entries_on_different_rows_have_no_best():
    for lists in ("seed 1..5", "k 5 seed 1..5", "sample stratified,balanced", "split holdout,cv"):
        assert answer(f"sweep {lists}")["best"] is None
        assert "best:" not in shown(f"sweep {lists}")
    assert answer("plot heat k 1,3 seed 1,2")["best"] is None
    assert answer("sweep split train,cv")["best"]["split"] == "cv"


def test_tune_shows_the_baseline_and_counts_the_rows_that_it_tests():
    assert math.isclose(answer("tune")["baseline"]["accuracy"], 1 / 3)
    draw = random.Random(3)
    write("t.csv", "x,z,y", [(i % 2 + draw.random(), draw.random() if i % 3 else "", "AB"[i % 2])
                             for i in range(90)])
    for lists in ("missing all", "missing drop,impute"):
        command = f"load t.csv; tune {lists}"
        assert f" {answer(command)['test_rows']} test," in shown(command)


def test_common_neighbors_come_from_all_folds():
    # Leave-one-out and one fold for each row use the same training rows.
    by_folds, by_rows = answers("load wine; normalize none; compare metric l1,l2 split cv "
                                "folds 178; compare metric l1,l2 split loo")[2:]
    common = by_rows["ranking"][1]["common_neighbors"]
    assert common < 1 and math.isclose(by_folds["ranking"][1]["common_neighbors"], common)


def test_common_neighbors_under_leave_one_out_come_from_each_rows_own_fit():
    for table, rows in (("wine", 178), ("iris", 150)):  # iris has equal rows
        command = f"load {table}; compare metric l1,cosine,clark,seuclidean"
        by_folds, by_rows = (
            {entry["metric"]: entry["common_neighbors"] for entry in answer(line)["ranking"]}
            for line in (f"{command} split cv folds {rows}", f"{command} split loo"))
        assert all(math.isclose(by_folds[name], by_rows[name]) for name in by_rows), table


run_tests(globals())
