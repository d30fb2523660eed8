#!/usr/bin/env python3
"""sweep, compare, tune, select, importance, explain and mistakes."""
import math
import random
import statistics
from pathlib import Path

from harness import answer, answers, refusal, run_tests


def on_noise(command, seeds, rows=60):
    """The command's answers on tables whose labels have nothing to do with their features."""
    commands = []
    for seed in range(seeds):
        draw = random.Random(seed)
        lines = [f"{draw.random()},{draw.random()},{draw.random()},{draw.choice('AB')}\n"
                 for _ in range(rows)]
        Path(f"{seed}.csv").write_text("u,v,w,y\n" + "".join(lines))
        commands.append(f"load {seed}.csv; {command}")
    return answers("; ".join(commands))[1::2]


def test_k_varies_fastest_and_then_the_others_as_named():
    points = answer("sweep normalize none,zscore k 1..5:4 metric l1,l2")["points"]
    assert [(p["k"], p["normalize"], p["metric"]) for p in points] == [
        (k, normalize, metric) for metric in ("manhattan", "euclidean")
        for normalize in ("none", "zscore") for k in (1, 5)]


def test_every_entry_equals_eval():
    swept = answer("load penguins; sweep k 2,9 split holdout,cv missing impute,drop seed 1,2")
    points = swept["points"]
    evals = answers("load penguins; " + "; ".join(
        f"eval k {p['k']} split {p['split']} missing {p['missing']} seed {p['seed']}"
        for p in points))
    assert [p["kappa"] for p in points] == [e["kappa"] for e in evals[1:]]


def test_the_best_has_the_smallest_k_and_is_never_a_training_score():
    got = answer("sweep k 20,9,7,3,1 split train,cv")
    tested = [p for p in got["points"] if p["split"] == "cv"]
    assert got["best"] == min(tested, key=lambda p: (p["errors"], p["k"]))
    assert answer("sweep split train")["best"] is None
    lowest = answer("load cars; sweep")
    assert lowest["best"]["rmse"] == min(p["rmse"] for p in lowest["points"])


def test_the_default_range_is_cut_to_fit_and_left_out_under_a_radius():
    got = answer("load movies; sweep")
    assert [p["k"] for p in got["points"]] == [1, 2, 3, 4] and "k stops at 4" in got["notes"][0]
    assert [p["radius"] for p in answer("sweep radius 0.1..0.3:0.1")["points"]] == [.1, .2, .3]


def test_the_largest_k_within_one_standard_error():
    got = answer("load wine; sweep k 1..60 split cv")
    best = got["best"]
    folds = answer(f"load wine; cv k {best['k']}")["fold_scores"]
    error = statistics.stdev(folds) / math.sqrt(10)
    assert math.isclose(best["standard_error"], error)
    assert got["within_one_se"]["k"] == max(p["k"] for p in got["points"]
                                            if p["accuracy"] >= best["accuracy"] - error)


def test_a_setting_multiplies_only_the_entries_that_use_it():
    lists = "metric euclidean,minkowski,cosine p 1,3"
    entries = [("euclidean", None), ("minkowski", 1), ("cosine", None), ("minkowski", 3)]
    assert [(p["metric"], p["p"]) for p in answer(f"sweep k 1 {lists}")["points"]] == entries
    assert len(answer(f"compare {lists}")["ranking"]) == 4
    assert len(answer(f"sweep {lists} train-size 6")["points"]) == 4 * 6
    assert len(answer(f"plot heat {lists}")["points"]) == 4
    assert "nothing to compare" in answer("compare p 1,3")["verdict"]


def test_repeats_average_the_score_and_sum_the_counts():
    got = answer("cv 5 repeats 4")
    assert (got["test_rows"], got["scored"], len(got["fold_scores"])) == (150, 600, 20)
    assert math.isclose(got["accuracy"], 1 - got["errors"] / 600)


def test_compare_adjusts_for_picking_the_best_and_never_says_equal():
    got = answer("load wine; compare normalize minmax,zscore,robust,none split loo")
    worst = got["ranking"][-1]
    assert worst["normalize"] == "none" and worst["verdict"] == "worse"
    assert worst["p_value"] < worst["p_adjusted"] <= 6 * worst["p_value"]  # six pairs
    assert got["ranking"][1]["verdict"] == "undecided"
    assert len(answer("compare metric classic")["ranking"]) == 12
    assert answer("compare k 1,5 split train")["test"] == "none"
    for command in ("compare seed 1,2", "tune split cv,loo", "compare score f1,kappa"):
        assert "one value" in refusal(command)


def test_compare_counts_the_neighbors_in_common():
    # Around the origin Euclidean picks rows 1 and 2, and Manhattan rows 1 and 3.
    Path("t.csv").write_text("u,v,y\n1,0,A\n3,3,A\n5,0,B\n9,9,B\n0,0,A\n")
    got = answer("load t.csv; compare metric l2,l1 k 2 normalize none test-rows 5")
    assert [entry["common_neighbors"] for entry in got["ranking"]] == [1, .5]


def test_compare_rarely_finds_a_difference_in_noise():
    for settings in ("", "split cv", "score f1", "score auc"):
        results = on_noise(f"compare k 1,7 metric l1,l2 {settings}", 100)
        assert sum(any(e["significant"] for e in got["ranking"]) for got in results) <= 8, settings


def test_tune_and_select_score_chance_on_noise_where_sweep_does_not():
    for command in ("tune", "select"):
        scores = [got["accuracy"] for got in on_noise(command, 100)]
        assert abs(statistics.mean(scores) - .5) < .04, command  # three standard errors
    assert statistics.mean(got["best"]["accuracy"] for got in on_noise("sweep", 100)) > .6


def test_tune_adopts_the_winner_and_keeps_the_split():
    tuned, settings, scored = answers("load wine; split cv; tune normalize none,zscore split "
                                      "holdout; settings; holdout")[2:]
    assert [settings["settings"][name] for name in ("k", "normalize", "split")] == [
        tuned["best"]["k"], "zscore", "cv"]
    assert (tuned["test_rows"], tuned["accuracy"]) == (54, scored["accuracy"])


def test_select_and_importance_find_the_features_that_matter():
    data = "generate circles rows 300 noise 0.05 dims 4"
    assert sorted(answer(f"{data}; select")["features"]) == ["x1", "x2"]
    for split in ("holdout", "cv", "loo"):
        ranked = answer(f"{data}; importance split {split}")["features"]
        assert sorted(entry["feature"] for entry in ranked[:2]) == ["x1", "x2"]
        assert ranked[1]["importance"] > .1 > abs(ranked[2]["importance"])


def test_explain_agrees_with_mistakes_and_splits_the_distance():
    for split in ("holdout", "cv", "loo"):
        setup = f"load wine; normalize none; split {split}"
        scored, listed = answers(f"{setup}; eval; mistakes")[-2:]
        assert len(listed["mistakes"]) == scored["errors"] > 0
        told = answers(setup + "".join(f"; explain {m['row']}" for m in listed["mistakes"]))[3:]
        assert [e["prediction"] for e in told] == [m["predicted"] for m in listed["mistakes"]]
    Path("t.csv").write_text("u,v,y\n3,4,A\n50,50,B\n0,0,A\n")
    parts = answer("load t.csv; explain 3 k 1 normalize none test-rows 3")["parts"]
    assert math.isclose(parts["u"], 9 / 25) and math.isclose(parts["v"], 16 / 25)
    assert "not among the test rows" in refusal("load t.csv; explain 1 k 1 test-rows 3")


run_tests(globals())
