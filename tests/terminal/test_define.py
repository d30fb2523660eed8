#!/usr/bin/env python3
"""Metrics made by `define`, the lists that stand for metrics, and the data that each suits."""
import math
from pathlib import Path

from harness import Terminal, answer, answers, knnlab, refusal, run_tests

CITY = 'define city "sum(abs(x - y))"'


def names(result, entries="ranking"):
    return [entry["metric"] for entry in result[entries]]


def test_a_defined_metric_works_wherever_the_built_in_one_does():
    for command in ["eval split loo", "eval reduce condense", "explain 2", "distance 1 51",
                    "predict 5,3,1.5,0.2", "importance", "mistakes", "plot boundary",
                    "plot distances", "plot neighbors 5 3", "sweep k 1..5", "tune k 1..5"]:
        own, built_in = (knnlab("-c", f"{CITY}; metric {name}; {command}")
                         for name in ("city", "manhattan"))
        assert own.returncode == built_in.returncode == 0, own.stderr + built_in.stderr
    own, built_in = answers(f"{CITY}; load wine; cv metric city; cv metric manhattan")[-2:]
    assert own["confusion"] == built_in["confusion"]
    parts = answer(f"{CITY}; distance 1,2 4,3 metric city")["parts"]
    assert list(parts.values()) == [0.75, 0.25]


def test_it_is_saved_undone_replaced_and_kept():
    measure = "distance 1,2 4,6"
    twice = 'define city "2 * sum(abs(x - y))"'
    assert answer(f"{CITY}; metric city; {twice}; {measure}")["distance"] == 14
    assert answer(f"{CITY}; metric city; {twice}; undo; {measure}")["distance"] == 7
    assert "unknown metric 'city'" in refusal(f"{CITY}; undo; metric city")
    assert answer(f"{CITY}; load wine; reset; {measure} metric city")["distance"] == 7
    answer(f"{CITY}; metric city; save kept.knn")
    assert answer(f"run kept.knn; {measure}")["distance"] == 7
    assert answer(f"{CITY}; help city")["example"] == 7


def test_p_is_the_setting():
    own = 'define own "sum(abs(x - y)^p)"'
    assert answer(f"{own}; distance 1,2 4,6 metric own p 2")["distance"] == 25
    assert names(answer(f"{own}; {CITY}; compare metric own,city p 1,2")).count("own") == 2


def test_a_mistake_gets_a_caret():
    lines = knnlab("-c", 'define bad "sum(x - why)"').stderr.splitlines()
    assert lines[1].index("^") == lines[0].index("why")
    assert "double quotes" in refusal("define bad sum(x - y)")
    for name in ("cosine", "L2", "all", "entropy", "k", "eval"):
        assert "another name" in refusal(f'define {name} "sum(x * y)"')


def test_stray_words_are_named():
    for line in ('define root = "sum(abs(x - y))"', "define root = sum(x - y)"):
        assert "no equals sign" in refusal(line)
    assert "nothing may follow" in refusal('define root "sum(abs(x - y))" k 3')


def test_free_points_get_no_hint_to_scale():
    message = refusal("distance 1,-2 3,4 metric hellinger")
    assert "at least 0" in message and "normalize" not in message


def test_a_value_that_is_no_distance_names_the_two_rows():
    Path("rows.csv").write_text("a,label\n" + "".join(f"{a},A\n" for a in (1, 2, 3, 10, 5, 6)))
    start = "load rows.csv; normalize none; k 1; test-rows 5..6"
    for formula, fault in [("sum(sqrt(x - y))", "undefined"), ("sum(x - y)", "negative: -5")]:
        for command in ("eval", "distance 5 4"):
            assert f"from row 5 to row 4 is {fault}" in refusal(
                f'{start}; define bad "{formula}"; {command} metric bad')
    assert "from the point (0.5) to row 1" in refusal(
        f'{start}; define bad "sum(x - y)"; predict 0.5 metric bad')


def test_a_value_below_the_training_minimum_counts_as_0():
    Path("signed.csv").write_text("a,b,label\n-4,1,A\n0,3,A\n4,5,B\n")
    found = answer("load signed.csv; distance -9,5 2 metric squaredchord")["distance"]
    assert math.isclose(found, 0.5 + (1 - 0.5 ** 0.5) ** 2)
    assert "squaredchord needs values of at least 0, and a has -4" in refusal(
        "load signed.csv; eval k 1 metric squaredchord normalize none split loo")
    assert "sepal_width has -1" in refusal("predict 5,-1,1,1 metric clark normalize none")


def test_all_skips_what_does_not_suit_and_folds_what_repeats():
    found = answer(f'{CITY}; define bad "sum(x - y)"; load wine; compare metric all')
    assert {"yule", "haversine", "bad"} <= found["skipped_metrics"].keys()
    assert found["folded_metrics"]["sqeuclidean"] == "euclidean"
    assert "city" in names(found)
    every = [metric["name"] for metric in answer("metrics")["metrics"]] + ["city", "bad"]
    assert sorted([*names(found), *found["skipped_metrics"], *found["folded_metrics"]]) == \
        sorted(every)
    for folded, kept in found["folded_metrics"].items():
        pair = answers(f"load wine; cv metric {folded}; cv metric {kept}")[-2:]
        assert pair[0]["confusion"] == pair[1]["confusion"], folded
    assert "clark" in answer("compare metric all normalize minmax,zscore")["skipped_metrics"]
    assert "sqeuclidean" in names(answer("compare metric all weights distance"))
    assert "sqeuclidean" in names(answer("load penguins; compare metric all"))


def test_a_family_is_a_list():
    assert sorted(names(answer("compare metric cosine,angle,l1"))) == [
        "correlation", "cosine", "manhattan", "spearman"]
    assert "0 and 1" in refusal("compare metric binary")
    assert len(answer("load mushroom; compare metric binary test-size 20")["ranking"]) == 4
    assert "`compare metric entropy`" in refusal("metric entropy")


def test_haversine_takes_degrees_in_their_order():
    rows = "48.8566,2.3522,a\n39.9042,116.4074,b\n50,3,a\n41,110,b\n"
    Path("places.csv").write_text("lat,lon,label\n" + rows)
    assert round(answer("load places.csv; distance 1 2 metric haversine")["distance"]) == 8217
    assert "haversine" in names(answer("load places.csv; compare metric all k 1 split loo"))
    assert "latitude first" in refusal(
        "load places.csv; distance 1 2 metric haversine features lon,lat")
    assert "two features" in refusal("eval metric haversine")


def test_heom_and_hvdm_by_hand():
    Path("mixed.csv").write_text("size,color,label\n0,red,A\n0,red,B\n4,blue,B\n4,blue,B\n")
    heom, hvdm = answers("load mixed.csv; distance 1 3 metric heom; distance 1 3 metric hvdm")[-2:]
    assert math.isclose(heom["distance"], (1 + 1) ** 0.5)
    assert math.isclose(hvdm["distance"], ((4 / (4 * 2)) ** 2 + 0.5 ** 2 + 0.5 ** 2) ** 0.5)


def test_heom_and_hvdm_give_a_missing_value_a_gap_of_1():
    Path("gaps.csv").write_text("size,color,label\n0,red,A\n?,red,B\n4,?,B\n2,blue,B\n?,?,A\n")
    unit = 4 * (8 / 3) ** 0.5  # four deviations of 0, 4 and 2
    for pair, heom, hvdm in [("1 2", 1, 1), ("2 5", 2, 2), ("3 4", 0.25 + 1, (2 / unit) ** 2 + 1),
                             ("1 4", 0.25 + 1, (2 / unit) ** 2 + 0.5 ** 2 + 0.5 ** 2)]:
        for metric, squares in [("heom", heom), ("hvdm", hvdm)]:
            found = answer(f"load gaps.csv; distance {pair} metric {metric}")["distance"]
            assert math.isclose(found, squares ** 0.5), (pair, metric)
    for ends in ("1 ?,3.5,1.4,0.2", "?,3.5,1.4,0.2 1"):
        assert answer(f"distance {ends} metric heom")["distance"] == 1
    assert "median" not in knnlab("-c", "predict ?,3.5,1.4,0.2 metric heom").stdout


def test_all_folds_metrics_that_rank_alike_under_these_settings_only():
    folded = answer("compare metric all")["folded_metrics"]
    assert (folded["gower"], folded["heom"], folded["hvdm"]) == (
        "manhattan", "euclidean", "seuclidean")
    for other in ("normalize zscore", "scale-on all", "normalize rows"):
        assert {"gower", "heom"} <= set(names(answer(f"compare metric all {other}"))), other
    assert {"heom", "hvdm"} <= set(names(answer("load penguins; compare metric all")))


def test_soergel_is_folded_into_braycurtis_where_no_value_is_raised_to_zero():
    folded = answer("compare metric all normalize none")["folded_metrics"]
    assert folded["soergel"] == folded["motyka"] == "braycurtis"
    folded = answer("compare metric all")["folded_metrics"]
    assert "soergel" not in folded and folded["motyka"] == "soergel"


def test_a_power_after_a_spaced_sum_gets_a_note():
    assert "whole sum (x - y);" in answer('define e "sqrt(sum (x - y)^2)"')["notes"][0]
    for formula in ("sum(x - y)^2", "sum ((x - y)^2)"):
        assert not answer(f'define e "{formula}"').get("notes")


def test_an_error_names_points_and_rows_as_they_were_typed():
    signed = 'define f "sum(x - y)"; metric f; distance'
    assert "from the point 1,2 to the point 4,6 is" in refusal(f"{signed} 1,2 4,6")
    assert "from row 143 to the point 9,9,9,9 is" in refusal(f"{signed} 143 9,9,9,9")


def test_other_notations_get_a_hint():
    for formula, hint in [("'sum(abs(x-y))'", "double quotes"), ('"sum(x − y)"', "keyboard's -"),
                          ('"sum((x - y)²)"', "a^b"), ('"sum(pow(x - y, 2))"', "a^b"),
                          ('"sum(x > 0 && y > 0)"', "(a) * (b)"), ('"sum(ln(x / y))"', "natural")]:
        assert hint in refusal(f"define f {formula}"), formula


def test_a_saved_all_means_the_same_in_a_session_with_other_metrics():
    first = answers(f"{CITY}; compare metric all; save all.knn")[1]
    again = answer('define other "max(abs(x - y))"; run all.knn')
    assert names(again) == names(first) and "city" in names(again)
    answers("eval; save plain.knn")
    assert answer(f"{CITY}; run plain.knn; distance 1,2 4,6 metric city")["distance"] == 7
    assert "unknown metric" in refusal(f"{CITY}; reset all; metric city")


def test_the_families_fit_one_screen():
    lines = knnlab("-c", "metrics").stdout.splitlines()
    assert len(lines) <= 22 and max(map(len, lines)) <= 80


def test_completion_knows_a_defined_metric():
    with Terminal() as terminal:
        terminal.wait_for_line("knnlab>")
        terminal.enter(CITY)
        terminal.wait_for("selects it")
        terminal.wait_for_line("knnlab>")
        terminal.type("compare metric cit\t")
        terminal.wait_for_line("knnlab> compare metric city")


def test_m_steps_through_the_familiar_metrics_and_the_picker_finds_the_rest():
    with Terminal("-c", f"{CITY}; metric gower; tui") as terminal:
        terminal.wait_for("q quit")
        for name in ("city", "euclidean"):
            terminal.type("m")
            terminal.wait_until(lambda screen, name=name: name in screen.splitlines()[0], name)
        terminal.type("/chiq")
        terminal.wait_until(lambda screen: "No metric" in "".join(screen.splitlines()[:6]), "none")
        terminal.press("BSpace")
        terminal.wait_for("> squaredchi")
        terminal.press("Enter")
        terminal.wait_until(lambda screen: "squaredchi" in screen.splitlines()[0], "the header")
        terminal.type("4")
        terminal.wait_for("squaredchi ┤")


run_tests(globals())
