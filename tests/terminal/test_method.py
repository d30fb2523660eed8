#!/usr/bin/env python3
"""The method's rules, on tables small enough to work by hand, and against scikit-learn."""
import json
import math
import shutil
from pathlib import Path

from harness import ROOT, answer, answers, knnlab, refusal, run_tests


def near(got, want):
    if isinstance(want, dict):
        return all(near(got[key], value) for key, value in want.items())
    if isinstance(want, list):
        return len(got) == len(want) and all(map(near, got, want))
    return math.isclose(got, want, rel_tol=1e-9) if isinstance(want, float) else got == want


def on(table, commands):
    Path("t.csv").write_text(table.replace(" ", "\n") + "\n")
    return answer(f"load t.csv; {commands}")


def each(result, field):
    return [neighbor[field] for neighbor in result["neighbors"]]


def test_scores_and_tests_agree_with_scikit_learn_and_scipy():
    shutil.copy(ROOT / "tests/fixtures/mixed.csv", ".")
    for commands, want in json.loads((ROOT / "tests/fixtures/methods.json").read_text()).items():
        got = answer(commands)
        assert near(got, want), (commands, got, want)


def test_the_films_example():
    got = answer("load movies; predict 18 90 k 6 normalize none")
    assert each(got, "row") == [2, 3, 1, 4, 5, 6]
    assert [round(d, 2) for d in each(got, "distance")] == [18.87, 19.24, 20.52, 115.28, 117.41,
                                                            118.93]


def test_the_mushroom_exercise_has_its_sizes_and_is_half_poisonous():
    got = answer("load mushroom; encode ordinal; normalize none; sample balanced;"
                 "train-size 4858; test-size 2000; eval")
    assert (got["train_rows"], got["test_rows"]) == (4858, 2000)
    assert [sum(row.values()) for row in got["confusion"].values()] == [1000, 1000]


def test_rows_tied_at_the_kth_distance():
    table = "x,y 1,C 2,A -2,B 2,B -2,B 9,A"
    assert near(each(on(table, "predict 0 k 3"), "share"), [1, .5, .5, .5, .5])
    assert near(on(table, "predict 0 k 3")["votes"], {"A": 1 / 6, "B": .5, "C": 1 / 3})
    assert sorted(each(on(table, "predict 0 k 3 ties first"), "row")) == [1, 2, 3]
    assert each(on(table, "predict 0 k 3 ties all"), "share") == [1] * 5


def test_rounding_does_not_decide_a_tie():
    table = "x,y 0.4,A 0.2,B 7.5,B"
    assert 0.4 - 0.3 != 0.3 - 0.2
    assert each(on(table, "predict 0.3 k 1 normalize none"), "share") == [.5, .5]
    assert on(table, "predict 0.3 k 1 normalize none ties first")["prediction"] == "A"


def test_a_tied_vote_goes_to_the_nearest_then_the_larger_then_the_first():
    assert on("x,y 3,A 1,B 50,A", "predict 0 k 2")["prediction"] == "B"
    assert on("x,y 3,A 1,B 50,A", "predict 0 k 2 tiebreak label")["prediction"] == "A"
    assert on("x,y 1,A -1,B 50,B", "predict 0 k 2")["prediction"] == "B"
    assert on("x,y 1,B -1,A 50,B 60,A", "predict 0 k 2")["prediction"] == "A"
    assert on("x,y 1,10 -1,9 50,10 60,9", "predict 0 k 2 task classification")["prediction"] == "9"


def test_many_tied_votes_are_explained():
    assert "tiebreak" in answer("eval k 105")["notes"][0]
    assert answer("eval k 105")["tied_votes"] == 45


def test_rows_at_distance_zero_vote_alone_under_inverse_weights():
    for weights in ("distance", "squared"):
        assert on("x,y 5,A 5.1,B 4.9,B", f"predict 5 k 3 weights {weights}")["votes"]["A"] == 1


def test_no_weighting_ends_with_all_weights_zero():
    for weights in ("triangular", "gaussian", "rank"):
        for rule in ("k 1", "k 2", "radius 1"):
            got = on("x,y 1,A -1,A 9,B", f"predict 0 normalize none weights {weights} {rule}")
            assert got["votes"]["A"] == 1 and min(each(got, "weight")) > 0


def test_regression_is_the_weighted_mean():
    table = "x,y 1,10.5 3,20.5 9,99.5"
    assert on(table, "predict 0 k 2")["prediction"] == 15.5
    assert near(on(table, "predict 0 k 2 weights distance")["prediction"], (3 * 10.5 + 20.5) / 4)
    assert near(on(table, "predict 0 k 2 weights squared")["prediction"], (9 * 10.5 + 20.5) / 10)


def test_each_scaling_by_hand():
    for normalize, divisor in {"minmax": 100, "zscore": math.sqrt(13000 / 5 - 36 ** 2),
                               "decimal": 1000, "robust": 40, "none": 1}.items():
        got = on("x,y 0,A 10,A 20,B 50,B 100,B", f"predict -5 k 1 normalize {normalize}")
        assert near(each(got, "distance"), [5 / divisor]), normalize
    small = on("x,y 0.01,A 0.002,B", "predict 0 k 1 normalize decimal")
    assert near(each(small, "distance"), [.02])
    flat = "x,y 1,A 1,A 1,B 1,B 5,B"  # no spread between the quartiles
    assert near(each(on(flat, "predict 6 k 1 normalize robust"), "distance"), [.25])


def test_a_value_at_the_mean_has_a_z_score_of_exactly_zero():
    got = on("x,y 0,A 1,A 2,A 3,B 9,B", "head scaled normalize zscore")
    assert got["rows"][3][1] == 0


def test_a_constant_column_is_zero_even_for_a_query():
    for normalize in ("minmax", "zscore", "robust"):
        got = on("u,v,y 0.1,1.5,A 0.1,2.5,B", f"predict 99 1.5 k 1 normalize {normalize}")
        assert each(got, "distance") == [0]


def test_scaling_survives_extreme_sizes():
    for size in ("e-300", "e-20", "e308"):
        for normalize, want in {"minmax": .5, "zscore": math.sqrt(1.5), "robust": 1.}.items():
            got = on(f"x,y -1{size},A 0,A 1{size},B", f"predict 1{size} k 2 normalize {normalize}")
            assert near(each(got, "distance"), [0, want]), (size, normalize, got)
    offset = on("x,y 5000000007,A 5000000002,B", "predict 5000000000 k 1 normalize none")
    assert each(offset, "distance") == [2]


def test_only_scale_on_all_lets_test_rows_shape_the_scaling():
    table = "u,v,y 0,0,A 1,1,B 1,0.2,B 50,1,B"
    assert on(table, "eval k 1 test-rows 3..4")["errors"] == 0
    leaky = on(table, "eval k 1 test-rows 3..4 scale-on all")
    assert leaky["errors"] == 1 and "leak" in leaky["notes"][0]


def test_the_three_encodings():
    table = "c,y red,A green,A blue,B"
    raw = "k 3 normalize none metric manhattan"
    assert each(on(table, f"predict red {raw}"), "distance") == [0, 1, 1]
    assert each(on(table, f"predict red {raw} encode onehot"), "distance") == [0, 2, 2]
    assert each(on(table, f"predict red {raw} encode ordinal"), "distance") == [0, 1, 2]
    assert each(on(table, f"predict pink {raw} encode onehot"), "distance") == [1, 1, 1]
    assert each(on(table, f"order c blue,red,green; predict green {raw}"), "row") == [2, 1, 3]


def test_gower_is_the_mean_of_ranged_differences():
    table = "u,c,y 0,red,A 10,blue,B"
    for settings in ("", "normalize zscore", "encode onehot"):
        got = on(table, f"predict 2 red k 2 metric gower {settings}")
        assert near(each(got, "distance"), [.1, .9])


def test_only_the_scaling_in_effect_is_named():
    def said(settings):
        return knnlab("-c", f"load iris; eval normalize zscore scale-on all {settings}").stdout
    assert "zscore, scale-on all" in said("") and "leak" in said("")
    overridden = said("metric gower")
    assert "k 5, gower;" in overridden and "`normalize` changes nothing" in overridden
    assert "zscore" not in overridden and "leak" not in overridden


def test_the_deviation_of_huge_numbers_is_finite():
    Path("t.csv").write_text("u,y\n1e200,A\n5e200,B\n1e200,A\n5e200,B\n")
    [column] = [c for c in answer("load t.csv; info")["columns"] if c["name"] == "u"]
    assert near(column, {"mean": 3e200, "deviation": 2e200})


def test_missing_values():
    table = "u,c,y 1,red,A 2,?,B 9,red,B ?,blue,A 4,red,?"
    got = on(table, "predict ? ? k 1 normalize none")
    assert (each(got, "row"), each(got, "distance")) == ([2], [0])  # the median of 1, 2 and 9
    assert "1 row with no y" in got["notes"][0]
    assert on(table, "eval k 1 split train missing drop")["train_rows"] == 2
    ordinal = on(table, "predict 2 blue k 4 features u,c encode ordinal normalize none")
    assert near(each(ordinal, "distance"), [0, 1, math.sqrt(5), math.sqrt(53)])


def test_an_empty_radius_gives_the_majority_or_the_mean():
    got = on("x,y 1,A 2,B 3,B", "predict 50 radius 1 normalize none")
    assert (got["prediction"], got["neighbors"]) == ("B", []) and "radius" in got["notes"][0]
    assert near(on("x,y 1,1.5 2,2.5 3,5.0", "predict 50 radius 0.1")["prediction"], 3.)


def test_leave_one_out_keeps_a_rows_duplicates():
    assert on("x,y 1,A 1,A 2,B 2,B", "eval k 1 split loo")["errors"] == 0
    assert on("x,y 1,A 1,B 2,B 2,A", "eval k 1 split loo")["errors"] == 4


def test_sizes():
    for settings, sizes in {"": (105, 45), "test-size 1%": (148, 2), "test-size 14%": (129, 21),
                            "train-size 30": (30, 45), "train-size 90%": (135, 15),
                            "test-rows 1..10": (140, 10), "split cv folds 4": (112, 150),
                            "sample balanced test-size 10": (141, 9)}.items():
        got = answer(f"eval {settings}")
        assert (got["train_rows"], got["test_rows"]) == sizes, settings
    assert "only 150" in refusal("eval train-size 100 test-size 51")
    assert "only 105 training rows" in refusal("eval k 106")
    assert "only 120 training rows" in refusal("sweep k 1..121 split cv folds 5")


def test_a_test_file_is_tested_sampled_and_never_trained_on():
    Path("a.csv").write_text("x,y\n1,A\n2,A\n8,B\n9,B\n")
    Path("b.csv").write_text("y,x\nB,0\nA,3\nB,7\nB,10\n")
    whole, sample, folds, query = answers("load a.csv test b.csv k 1; eval; eval test-size 2;"
                                          "cv 2; predict 0")[1:]
    assert (whole["train_rows"], whole["test_rows"], whole["errors"]) == (4, 4, 1)
    assert (sample["train_rows"], sample["test_rows"], folds["test_rows"]) == (4, 2, 4)
    assert query["prediction"] == "A"


def test_prototypes():
    table = "x,y 0,A 1,A 2.1,A 3.3,B 4.6,A 5.1,A 20,B 21,B 22.1,B 23.3,B"
    assert on(table, "eval k 1 split train reduce edit")["kept_rows"] == 9  # all but the stray B
    assert on("x,y 0,A 1,A 2,A 10,B 11,B", "eval k 1 split train reduce condense")["kept_rows"] == 2
    condensed = answer("load digits; eval k 1 split train reduce condense")
    assert condensed["errors"] == 0 and condensed["kept_rows"] < 1797 / 2


run_tests(globals())
