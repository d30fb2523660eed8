#!/usr/bin/env python3
"""Each metric against the peers' values, which tests/fixtures/make_catalogue.py stored."""
import json
import math
from pathlib import Path

from harness import answer, answers, knnlab, refusal, run_tests

STORED = json.loads((Path(__file__).resolve().parents[1] / "fixtures/catalogue.json").read_text())
TESTED_ELSEWHERE = {"mahalanobis", "gower", "heom", "hvdm", "dtw"}


def point(values):
    return ",".join(map(repr, values))


def test_each_metric_gives_its_peers_values():
    commands, expected = [], []
    for source, metric, kind, values in STORED["cases"]:
        rows = STORED["rows"][kind]
        for x, y, value in zip(rows[::2], rows[1::2], values):
            commands.append(f"distance {point(x)} {point(y)} metric {metric}")
            expected.append((value, f"{source} on {kind}"))
    Path("all.knn").write_text("\n".join(commands))
    found = [result for result in answers("run all.knn") if "distance" in result]
    wrong = [(command, result["distance"], value, source)
             for command, result, (value, source) in zip(commands, found, expected, strict=True)
             if not math.isclose(result["distance"], value, rel_tol=1e-11, abs_tol=1e-14)]
    assert not wrong, "\n".join(map(str, wrong))


def test_seuclidean_is_scipys_with_the_variances_of_the_table():
    lines = [f"{point(row)},A\n" for row in STORED["rows"]["signed"]]
    Path("signed.csv").write_text("a,b,c,d,e,f,g,label\n" + "".join(lines))
    for row, value in enumerate(STORED["seuclidean"], 2):
        found = answer(f"load signed.csv; distance 1 {row} metric seuclidean")["distance"]
        assert math.isclose(found, value, rel_tol=1e-12)


def test_no_metric_goes_unchecked():
    checked = {case[1] for case in STORED["cases"]} | {"seuclidean"} | TESTED_ELSEWHERE
    assert {metric["name"] for metric in answer("metrics")["metrics"]} <= checked


def test_the_formula_that_help_shows_is_the_metric_or_is_refused():
    in_words = {"seuclidean", "mahalanobis", "gower", "heom", "hvdm", "haversine", "dtw"}
    for metric in answer("metrics")["metrics"]:
        name, copy = metric["name"], f'define copy "{metric["formula"]}"'
        if name in in_words:
            assert refusal(copy)
            continue
        measure = "distance 1,2,0,5,0,7 4,6,0,3,1,7 p 3 metric"
        _, copied, own = answers(f"{copy}; {measure} copy; {measure} {name}")
        assert math.isclose(copied["distance"], own["distance"], rel_tol=1e-12), name


def test_philentropys_spellings_select_the_same_metric():
    for spelling, name in [("kullback-leibler", "kullbackleibler"), ("prob_symm", "probsymm"),
                           ("squared_euclidean", "sqeuclidean"), ("kulczynski_s", "kulczynskid"),
                           ("jensen-shannon", "jensendifference")]:
        assert answer(f"help {spelling}")["formula"] == answer(f"help {name}")["formula"]
        theirs, own = answers(f"distance 1,2 4,6 metric {spelling}; distance 1,2 4,6 metric {name}")
        assert theirs["distance"] == own["distance"]
    own = 'define prob_symm "sum(abs(x - y))"; distance 1,2 4,6 metric prob_symm'
    assert answer(own)["distance"] == 7


def test_help_says_when_two_metrics_rank_alike():
    for name, condition in [("hvdm", "if every feature is a number and no value is missing"),
                            ("heom", "`normalize minmax`"), ("gower", "`normalize minmax`"),
                            ("sqeuclidean", "is a number"), ("soergel", "below 0"),
                            ("matusita", "as hellinger does.")]:
        assert condition in " ".join(knnlab("-c", f"help {name}").stdout.split()), name


def test_a_row_of_zeros_is_said_to_have_no_proportions():
    for command, is_zero in [("load movies; predict 1 2 metric kl k 3", True),
                             ("predict 4 2 1 0.1 metric kdivergence", True),
                             ("predict 4.3 2 1 0.1 metric cosine", True),
                             ("distance 0,0 1,2 metric kl", True),
                             ("load movies; predict 1 2 metric kl k 3 normalize none", False),
                             ("predict 4 2 1 0.1 metric hellinger", False)]:
        assert any("all zeros" in note for note in answer(command)["notes"]) == is_zero, command
    Path("low.csv").write_text("u,v,y\n1,9,A\n2,8,A\n9,1,B\n8,2,B\n0,0,A\n")
    assert answer("load low.csv; eval metric kl k 1 test-rows 5")["test_rows"] == 1


def test_a_part_of_the_distance_is_never_a_riddle():
    found = answer('define f "sum(log(x / y)^2)"; distance 1,2,0 4,6,0 metric f')
    assert list(found["parts"].values()) == [0, 0, 1]
    notes = answer("load penguins; distance 1 200 metric cosine")["notes"]
    assert any("a gap of 0 has a part (sex)" in note for note in notes)


run_tests(globals())
