#!/usr/bin/env python3
"""Time series: their files, dtw against a plain recursion, their scalings and their pictures."""
import gzip
import math
import random
import statistics
from functools import cache
from pathlib import Path

from harness import answer, answers, knnlab, refusal, run_tests

HEADER = "# made up\n@problemName toy\n@univariate true\n@classLabel true a b\n@data\n"


def dtw(x, y, window):
    @cache
    def least(i, j):
        if i < 0 or j < 0 or abs(i - j) > window:
            return 0 if i == j else math.inf
        return (x[i] - y[j]) ** 2 + min(least(i - 1, j - 1), least(i - 1, j), least(i, j - 1))
    return math.sqrt(least(len(x) - 1, len(y) - 1))


def walks(count, length, seed=1):
    draw = random.Random(seed)
    rows = [[draw.gauss(0, 1)] for _ in range(count)]
    for row in rows:
        while len(row) < length:
            row.append(row[-1] + draw.gauss(0, 1))
    return rows


def write_ts(name, rows):
    Path(name).write_text(HEADER + "".join(
        f"{','.join(map(repr, row))}:{'ab'[i % 2]}\n" for i, row in enumerate(rows)))


def test_dtw_by_hand():
    assert answer("distance 0,1,2,2 0,0,1,2 metric dtw")["distance"] == 0
    got = answer("distance 0,3,0,0 0,0,0,4 metric dtw window 1")
    assert got["distance"] == 5
    for exponent in (-200, 200):
        got = answer(f"distance 0,3e{exponent},0,0 0,0,0,4e{exponent} metric dtw window 1")
        assert math.isclose(got["distance"], 5 * 10.0 ** exponent)
    shown = knnlab("-c", "distance 0,5,0,0 0,0,4,0 metric dtw").stdout
    assert "sqrt(0^2 + 0^2 + 1^2 + 0^2 + 0^2) = 1" in shown


def test_a_percentage_is_rounded_up_and_the_path_is_the_distance():
    x, y = rows = walks(2, 50)
    write_ts("two.ts", rows)
    for window, steps in [("off", 50), ("0", 0), ("0%", 0), ("3", 3), ("1%", 1), ("7%", 4),
                          ("14%", 7), ("100%", 50), ("900", 50)]:
        got = answer(f"load two.ts; distance 1 2 metric dtw window {window}")
        assert math.isclose(got["distance"], dtw(x, y, steps)), window
        path = [(step["a"], step["b"]) for step in got["path"]]
        assert (path[0], path[-1]) == ((1, 1), (50, 50))
        assert all(abs(a - b) <= steps for a, b in path)
        assert {(c - a, d - b) for (a, b), (c, d) in zip(path, path[1:])} <= {
            (0, 1), (1, 0), (1, 1)}
        assert math.isclose(math.hypot(*(x[a - 1] - y[b - 1] for a, b in path)), got["distance"])
    for window in ("-1", "1.5", "101%", "wide", "%"):
        assert "window must be" in refusal(f"window {window}")


def test_the_search_finds_the_neighbors_that_the_recursion_does():
    train, test = walks(40, 37), walks(6, 37, seed=2)
    write_ts("train.ts", train)
    write_ts("test.ts", test)
    load = "load train.ts test test.ts metric dtw k 3"
    for window in (2, 9, 37):
        got = answers(f"{load} window {window};" + ";".join(f"explain {n + 1}" for n in range(6)))
        for x, result in zip(test, got[1:]):
            want = sorted(range(40), key=lambda row: dtw(x, train[row], window))[:3]
            assert [neighbor["row"] - 1 for neighbor in result["neighbors"]] == want
    points = answer(f"{load}; sweep k 1 window 0,7%,100%,off")["points"]
    assert [point["window"] for point in points] == [0, "7%", "100%", "off"]
    assert points[0]["errors"] == answer(f"{load}; eval k 1 metric euclidean")["errors"]
    assert answer(f"{load}; eval")["search"] == "warping scan"


def test_under_dtw_all_columns_share_one_scale():
    rows = walks(9, 20)
    write_ts("walks.ts", rows)
    values = [value for row in rows for value in row]
    low, _, high = statistics.quantiles(values, method="inclusive")
    for scaling, unit in [("minmax", max(values) - min(values)), ("robust", high - low),
                          ("zscore", statistics.pstdev(values)),
                          ("decimal", 10 ** math.ceil(math.log10(max(map(abs, values)))))]:
        got = answer(f"load walks.ts; distance 1 2 metric dtw normalize {scaling}")
        assert math.isclose(got["distance"], dtw(rows[0], rows[1], 20) / unit), scaling


def test_normalize_rows_leaves_only_the_shape():
    x, y = walks(2, 12)
    write_ts("shapes.ts", [x, y, [1e6 + 50 * value for value in x], [7.0] * 12])
    to_other, to_copy, to_flat = (result["distance"] for result in answers(
        "load shapes.ts normalize rows; distance 1 2; distance 1 3; distance 1 4")[1:])
    assert math.isclose(to_other, math.sqrt(2 * 12 * (1 - statistics.correlation(x, y))))
    assert to_copy < 1e-9 and math.isclose(to_flat, math.sqrt(12))
    for load, listed in [("load iris", False), ("generate cbf rows 30", True)]:
        scalings = answer(f"{load}; sweep k 1 normalize all")["points"]
        assert ("rows" in [point["normalize"] for point in scalings]) == listed


def test_series_start_unscaled_and_the_next_table_does_not():
    def scaling(commands):
        return answer(f"{commands}; settings")["settings"]["normalize"]

    assert scaling("normalize zscore; generate cbf") == "none"
    assert scaling("generate cbf; normalize rows; reset") == "none"
    assert scaling("generate cbf; load wine") == "minmax"
    assert scaling("generate cbf; undo") == "minmax"
    assert scaling("normalize zscore; generate cbf; normalize rows; generate cbf; load wine"
                   ) == "zscore"
    assert scaling("generate cbf; load wine normalize robust") == "robust"
    assert scaling("generate cbf; remove 1; new a b") == "minmax"
    before = answer("generate cbf rows 40; metric dtw; window 5%; save mine.knn; eval")
    assert answer("load wine; run mine.knn; eval")["accuracy"] == before["accuracy"]


def test_each_edition_of_the_ucr_archive_reads_alike():
    rows = [(label, *row) for label, row in zip([-1, 30, 7, 1000], walks(4, 5))]
    editions = {"A_TRAIN.tsv": ("", "\t", "{}", "\n"), "B_TRAIN": ("", ",", "{}", "\r\n"),
                "C_TEST.txt": ("   ", "  ", "{:.7e}", "\n")}
    for name, (indent, separator, label, end) in editions.items():
        text = "".join(indent + separator.join([label.format(row[0]), *map(repr, row[1:])]) + end
                       for row in rows)
        Path(name).write_text(text)
    Path("D_TRAIN.tsv.gz").write_bytes(gzip.compress(Path("A_TRAIN.tsv").read_bytes()))
    for name in [*editions, "D_TRAIN.tsv.gz"]:
        loaded, distance, scored = answers(f"load {name} test C_TEST.txt; distance 1 2; eval k 1")
        assert loaded["classes"] == {"-1": 1, "7": 1, "30": 1, "1000": 1}, name
        assert math.isclose(distance["distance"], math.dist(rows[0][1:], rows[1][1:]))
        assert scored["errors"] == 0
    assert "series_length" not in answer("load A_TRAIN.tsv target 6")
    Path("table_TRAIN.txt").write_text("a b kind\n1 2 x\n3 4 y\n")
    assert answer("load table_TRAIN.txt")["target"] == "kind"


def test_ts_files_with_gaps_amounts_or_no_labels():
    Path("gaps.ts").write_text(HEADER + "1,?,3:a\r\n\n2, NaN ,4:b\n# note\n1,2,?:a\n")
    assert answer("load gaps.ts")["classes"] == {"a": 2, "b": 1}
    Path("amounts.ts").write_text("@TARGETLABEL TRUE\n@DATA\n1,2,3:1\n4,5,6:2\n")
    assert answer("load amounts.ts")["task"] == "regression"
    Path("new.ts").write_text("@classLabel false\n@data\n4,5,7\n")
    assert answer("load amounts.ts; predict from new.ts k 1")["predictions"] == [2]
    assert "no labels" in refusal("load new.ts")


def test_what_is_not_supported_is_refused_by_name():
    for name, text, words in [
            ("a.ts", HEADER + "1,2:3,4:a\n", "line 6: this series has 2 channels"),
            ("b.ts", HEADER + "1,2:a\n1,2:3,4:5,6:a\n", "line 7: this series has 3 channels"),
            ("c.ts", HEADER + "1,2,3:a\n1,2:b\n", "line 7: this series has 2 steps, not 3"),
            ("d.ts", HEADER + "1,2:a\n1,2,3:b\n", "unequal length"),
            ("e.ts", "@timeStamps true\n@data\n(1,2):a\n", "time stamps"),
            ("f.ts", HEADER + "1,2:a\n1,2\n", "line 7: the series is not followed by a colon"),
            ("g.ts", HEADER + "1,2:a\n1,x:b\n", "line 7, column t2: 'x' is not a number"),
            ("h.ts", HEADER, "no rows"),
            ("i.ts", "@problemName x\n", "no @data"),
            ("j.ts", HEADER + "1," * 100_000 + "1:a\n", "limit"),
            ("K_TRAIN.tsv", "1\t2\t3\t4\n2\t3\tNaN\tNaN\n", "has 1 step, not 3"),
            ("L_TRAIN", "1,2,3,4\n2,3,4\n", "unequal length")]:
        Path(name).write_text(text)
        assert words in refusal(f"load {name}"), name
    write_ts("short.ts", walks(3, 4))
    write_ts("long.ts", walks(3, 10_001))
    assert "unequal length" in refusal("load short.ts test long.ts")
    assert "dtw measures at most 10000 columns" in refusal("load long.ts; distance 1 2 metric dtw")


def test_cbf_has_its_three_shapes():
    shown = answer("generate cbf rows 30 noise 0; head 30")["rows"]
    assert {row[-1] for row in shown} == {"cylinder", "bell", "funnel"}
    for _, *values, label in shown:
        event = [value for value in values if value != 0]
        slopes = {(b > a) - (b < a) for a, b in zip(event, event[1:])}
        assert slopes == {{"cylinder": 0, "bell": 1, "funnel": -1}[label]}
        assert len(values) == 128 and 32 <= len(event) <= 97 and not any(values[:15])


def test_series_are_drawn():
    for command, words in [("explain 1 split loo metric dtw", "a query over its 5 nearest series"),
                           ("distance 1 2", "two series"),
                           ("distance 1 2 metric dtw window 9", "the warping path")]:
        answer(f"generate cbf rows 30; {command}; export picture.svg force")
        assert words in Path("picture.svg").read_text()


run_tests(globals())
