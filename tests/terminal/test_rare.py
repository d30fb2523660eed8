#!/usr/bin/env python3
"""Rare classes, thresholds and resampling: against scikit-learn, and on tables worked by hand."""
import csv
import json
import math
import shutil
from pathlib import Path

from harness import ROOT, answer, answers, knnlab, refusal, run_tests

RARE = "x,y 0,ok 1,ok 2,ok 3,ok 4,ok 5,ok 6,ok 7,ok 2.4,bad 12,bad"


def near(got, want):
    if isinstance(want, dict):
        return got.keys() == want.keys() and all(near(got[key], want[key]) for key in want)
    return math.isclose(got, want, rel_tol=1e-9)


def load(table):
    Path("t.csv").write_text(table.replace(" ", "\n") + "\n")
    return "load t.csv normalize none"


def notes(commands):
    return " | ".join(answer(commands).get("notes", []))


def exported(commands):
    answers(f"{commands}; export out.csv force")
    return list(csv.DictReader(Path("out.csv").read_text().splitlines()))


def test_scores_thresholds_and_weights_agree_with_scikit_learn():
    shutil.copy(ROOT / "tests/fixtures/mixed.csv", ".")
    for commands, want in json.loads((ROOT / "tests/fixtures/rare.json").read_text()).items():
        got = answer(commands)
        assert all(near(got[key], want[key]) for key in want), (commands, got, want)


def test_a_threshold_is_for_the_rarer_class_and_may_be_met_exactly():
    for settings, want in {"": "ok", "threshold 0.2": "bad", "threshold 0.21": "ok",
                           "threshold 0.81 positive ok": "bad", "threshold 0 k 1": "bad"}.items():
        assert answer(f"{load(RARE)}; predict 2 {settings}")["prediction"] == want, settings
    said = knnlab("-c", f"{load(RARE)}; predict 2 threshold 0.2").stdout
    assert "4 for ok (80%), 1 for bad (20%)" in said and "bad needs 20% of the vote" in said


def test_a_sweep_of_thresholds_equals_each_alone():
    for point in answer("load cancer; sweep k 4..7 threshold off,0.1,0.5,1 split loo")["points"]:
        alone = answer(f"load cancer; eval k {point['k']} threshold {point['threshold']} split loo")
        assert point["errors"] == alone["errors"], point


def test_the_positive_class_is_a_label_of_the_target():
    assert "virginica" in refusal("positive virginika")
    assert "positive virginica" in refusal("eval threshold 0.3")
    assert "regression" in refusal("eval target petal_width threshold 0.3")
    assert "regression" in refusal("eval target petal_width rebalance weights")
    assert list(answer("load penguins; plot pr positive Dream target island")["ap"]) == ["Dream"]
    assert list(answer(f"{load(RARE)}; plot roc split loo")["auc"]) == ["bad"]
    kept = answers("positive setosa; add 1 1 1 1 aaa; positive virginica; undo; save s.knn;"
                   "plot pr")
    assert list(kept[-1]["ap"]) == list(answer("run s.knn; plot pr")["ap"]) == ["setosa"]


def test_the_points_of_a_precision_recall_curve():
    table = "x,y 0,A 10,B 1,A 2,B 3,A 9,B"
    rows = exported(f"{load(table)}; plot pr k 2 weights distance test-rows 3..6")
    got = [[round(float(row[name]), 3) for name in ("threshold", "recall", "precision")]
           for row in rows]
    assert got == [[.9, .5, 1], [.3, .5, .5], [.2, 1, .667], [.1, 1, .5]]


def test_rebalancing_changes_the_training_rows_alone():
    plain = answer("load cancer; eval test-rows 401..569")
    for choice, size in {"under": 173, "over": 227, "smote": 227}.items():
        got = answer(f"load cancer; eval test-rows 401..569 rebalance {choice}")
        assert got["kept_by_class"] == {"benign": size, "malignant": size}
        assert got["baseline"] == plain["baseline"] and got["test_rows"] == 169
        voters = answer(f"load cancer; explain 401 test-rows 401..569 rebalance {choice} k 300")
        for voter in voters["neighbors"]:
            assert all(voter.get(key, 0) <= 400 for key in ("row", "made_from", "made_toward"))


def test_weights_show_in_the_votes():
    got = answer(f"{load(RARE)}; predict 2 k 3 rebalance weights")
    assert [voter["weight"] for voter in got["neighbors"]] == [1, 4, 1, 1]
    assert near(got["votes"], {"bad": 4 / 6, "ok": 2 / 6})


def test_synthetic_rows_are_drawn_and_explained_where_they_are():
    smote = f"{load(RARE)}; rebalance smote"
    places = [float(row["x"]) for row in exported(f"{smote}; plot boundary")
              if row["row"] == "synthetic"]
    assert len(set(places)) == 6 and all(2.4 < x < 12 for x in places)
    voters = answer(f"{smote}; predict 0 radius 99")["neighbors"]
    distances = [voter["distance"] for voter in voters if "made_from" in voter]
    assert near(dict(enumerate(distances)), dict(enumerate(sorted(places))))
    assert len(exported(f"{smote}; plot train split loo")) == 16


def test_smote_never_blends_categories():
    table = "c,y " + "red,ok " * 9 + "green,bad blue,bad pink,bad"
    for settings, apart in {"": 1, "encode onehot": 2}.items():
        got = answer(f"{load(table)}; metric manhattan; rebalance smote;"
                     f"predict green radius 9 {settings}")
        assert {voter["distance"] for voter in got["neighbors"]} == {0, apart}


def test_a_failing_model_names_the_next_step():
    missed = notes(f"{load(RARE)}; eval split loo")
    assert "bad is never predicted" in missed and "`rebalance weights`" in missed
    assert "no better" in notes(f"{load('x,y 1,A 2,B 3,A 4,B 5,A 6,B')}; eval k 1 split loo")
    assert "smaller k" in notes("eval k 105")
    assert "smaller k" in notes("load cancer; eval k 300 rebalance under")
    assert "every row votes" not in notes("load cancer; eval k 398 rebalance over threshold 0")
    # Guessing makes 20 errors, and at k 1 just one of those rows is found.
    rows = [f"{x},ok" for x in range(40)] + ["99,bad"]
    rows += ["99,bad"] + [f"{x},bad" for x in range(19)] + [f"{x},ok" for x in range(40)]
    assert "hardly better" in notes(f"{load('x,y ' + ' '.join(rows))}; eval k 1 test-rows 42..101")
    assert notes("eval") == notes("load cancer; cv") == ""


def test_when_all_rows_vote_alike_every_query_gets_one_answer():
    for settings in ("k 105", "k 105 ties first", "k 105 ties all", "radius 9",
                     "k 105 rebalance weights"):
        got = answer(f"eval {settings}")["confusion"]
        assert [row["setosa"] for row in got.values()] == [15, 15, 15], settings
    assert answer("eval k 105 weights distance")["accuracy"] > 0.8

    def regions(k):
        square = load("u,v,y 0,0,A 1,0,A 0,1,B 1,1,B")
        picture = knnlab("-c", f"{square}; plot boundary k {k}").stdout
        return {mark for line in picture.splitlines() if "│" in line for mark in line} & {".", "/"}
    assert regions(1) == {".", "/"} and regions(4) == {"."}


def test_condensing_serves_the_k_in_use():
    for k in (1, 5, 9):
        got = answer(f"eval reduce condense k {k}")
        assert got["kept_by_class"]["setosa"] > k / 2 and got["recall"]["setosa"] == 1
        assert sum(got["kept_by_class"].values()) == got["kept_rows"] < 50
    for point in answer("load wine; sweep k 1,3,8 reduce condense")["points"]:
        alone = answer(f"load wine; eval k {point['k']} reduce condense")
        assert (point["errors"], point["kept_rows"]) == (alone["errors"], alone["kept_rows"])


def test_ordinal_numbers_leak_in_a_sorted_file_alone():
    rows = [f"town{i // 2},{'AB'[i // 20]}" for i in range(40)]
    assert "leak" in notes(f"{load('c,y ' + ' '.join(rows))}; eval encode ordinal")
    assert "leak" not in notes("load t.csv; eval")
    mixed = [rows[i // 2 + i % 2 * 20] for i in range(40)]
    assert "leak" not in notes(f"{load('c,y ' + ' '.join(mixed))}; eval encode ordinal")


def test_distances_and_scaled_rows_ignore_resampling():
    assert notes("distance 1,2 4,6") == ""
    for command in ("distance 1 51", "head scaled"):
        command += " target petal_width"  # on which resampling would be refused
        assert answer(f"{command} reduce edit rebalance smote") == answer(command)


run_tests(globals())
