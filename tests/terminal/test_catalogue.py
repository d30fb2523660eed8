#!/usr/bin/env python3
"""Each metric against the peers' values, which tests/fixtures/make_catalogue.py stored."""
import json
import math
from pathlib import Path

from harness import answer, answers, run_tests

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


def test_the_formula_that_help_shows_is_the_one_that_runs():
    names = [metric["name"] for family in ("overlap", "roots", "chisquare", "entropy", "binary")
             for metric in answer(f"metrics {family}")["metrics"]]
    helps = answers("; ".join(f"help {name}" for name in names))
    measure = "distance 1,2,0,5,0 4,6,0,3,1 metric"
    for name, shown in zip(names, helps):
        _, copy, own = answers(
            f'define copy "{shown["formula"]}"; {measure} copy; {measure} {name}')
        assert copy["distance"] == own["distance"], name


run_tests(globals())
