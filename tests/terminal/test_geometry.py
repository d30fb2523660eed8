#!/usr/bin/env python3
"""How metrics differ: balls, agreement, hubs and axioms, against plain Python."""
import itertools
import math
import random
import statistics
from pathlib import Path

from harness import answer, answers, knnlab, refusal, run_tests

DISTANCES = {"euclidean": math.dist,
             "manhattan": lambda x, y: sum(abs(a - b) for a, b in zip(x, y)),
             "chebyshev": lambda x, y: max(abs(a - b) for a, b in zip(x, y))}
LOAD = "load points.csv normalize none"


def write_points(rows):
    header = ",".join(f"x{i}" for i in range(len(rows[0])))
    Path("points.csv").write_text(f"{header},class\n" + "".join(
        f"{','.join(map(repr, row))},{'ab'[i % 2]}\n" for i, row in enumerate(rows)))
    return rows


def cloud(count=40, columns=5):
    draw = random.Random(1)
    return write_points([[draw.gauss(0, 1) for _ in range(columns)] for _ in range(count)])


def nearest(rows, distance, k):
    return [set(sorted(set(range(len(rows))) - {own}, key=lambda i: distance(row, rows[i]))[:k])
            for own, row in enumerate(rows)]


def test_every_point_of_a_ball_is_at_its_radius():
    for words, center, radius in [("", (0, 0), 1), ("2 -3 radius 0.5", (2, -3), .5)]:
        points = answer(f"plot ball {words} metric {','.join(DISTANCES)}")["outlines"]
        assert {point["metric"] for point in points} == set(DISTANCES)
        for point in points:
            got = DISTANCES[point["metric"]](center, (point["x1"], point["x2"]))
            assert math.isclose(got, radius, rel_tol=1e-8)
    points = answer("plot ball metric minkowski p 0.1")["outlines"]
    assert math.isclose(max(point["x2"] for point in points), 1)


def test_a_ball_has_no_edge_where_the_distance_jumps_or_ends():
    for words, center, radius in [("", "0,0", 1), ("1 0.25 radius 0.6", "1,0.25", .6)]:
        points = answer(f"plot ball {words} metric hellinger,squaredchi,kl,hamming,canberra")
        drawn = [point for point in points["outlines"] if point["x1"] is not None]
        assert len(drawn) > 60
        Path("all.knn").write_text("\n".join(
            f"distance {center} {at['x1']!r},{at['x2']!r} metric {at['metric']}" for at in drawn))
        found = [result["distance"] for result in answers("run all.knn") if "distance" in result]
        assert len(found) == len(drawn)
        assert all(math.isclose(distance, radius, rel_tol=2e-6) for distance in found)


def test_a_slide_names_every_metric_in_full():
    pairs = answers("plot agreement metric all; export all.svg")[0]["pairs"]
    slide = Path("all.svg").read_text()
    assert len(pairs) > 800 and "…" not in slide
    assert all(slide.count(f">{pair['second']}<") == 2 for pair in pairs)


def test_a_ball_that_cannot_be_drawn_says_why():
    notes = " ".join(answer("plot ball metric euclidean,gower,canberra,cosine")["notes"])
    assert "depends on the data under gower" in notes and "no edge within 8 under" in notes
    assert "depends on the data" in refusal("plot ball metric mahalanobis")
    assert "two numbers" in refusal("plot ball 1")
    assert "k takes one value" in refusal("plot ball k 1,2")


def test_agreement_is_the_share_of_common_neighbors():
    rows = cloud()
    found = {name: nearest(rows, distance, 4) for name, distance in DISTANCES.items()}
    pairs = answer(f"{LOAD}; plot agreement metric {','.join(DISTANCES)} k 4")["pairs"]
    assert len(pairs) == 3
    for pair in pairs:
        shared = sum(len(a & b) for a, b in zip(found[pair["first"]], found[pair["second"]]))
        assert pair["agreement"] == shared / (4 * len(rows))
    assert "at least two" in refusal("plot agreement metric cosine")
    assert "only 39" in refusal(f"{LOAD}; plot agreement k 40")


def test_metrics_that_rank_alike_agree_in_spite_of_ties():
    pair, = answer("plot agreement metric manhattan,gower")["pairs"]
    assert pair["agreement"] == 1


def test_hubs_and_contrast():
    rows = cloud()
    found = nearest(rows, math.dist, 3)
    counts = [sum(row in neighbors for neighbors in found) for row in range(len(rows))]
    got = answer(f"{LOAD}; reduce condense; plot hubs k 3")
    assert got["counts"] == counts and got["never"] == counts.count(0)
    assert got["hub"] == counts.index(max(counts)) + 1
    cubes = statistics.mean((count - 3) ** 3 for count in counts)
    assert math.isclose(got["skewness"], cubes / statistics.pstdev(counts) ** 3)
    others = [[math.dist(x, y) for y in rows if y is not x] for x in rows]
    assert math.isclose(got["nearest"], statistics.mean(map(min, others)))
    assert math.isclose(got["farthest"], statistics.mean(map(max, others)))


def test_rows_that_tie_share_their_place_as_a_neighbor():
    write_points([[0.5, 1], [1.5, 1], [2.5, 1]])
    assert answer(f"{LOAD}; plot hubs k 1")["counts"] == [.5, 2, .5]
    write_points([[1.5, 2.5]] * 4)
    assert answer(f"{LOAD}; plot hubs k 1")["counts"] == [1] * 4


def test_axioms_name_the_worst_triangle():
    rows = cloud(15)

    def distance(a, b):
        return sum(math.sqrt(abs(x - y)) for x, y in zip(rows[a - 1], rows[b - 1])) ** 2

    def excess(a, b, c):
        return distance(a, c) - distance(a, b) - distance(b, c)

    got = answer(f"{LOAD}; axioms metric minkowski p 0.5")
    assert (got["symmetric"], got["identity"], got["triangle"]) == (True, True, False)
    a, b, c = got["counterexamples"]["triangle"]["rows"]
    assert math.isclose(excess(a, b, c),
                        max(excess(*three) for three in itertools.permutations(range(1, 16), 3)))
    assert all(map(math.isclose, got["counterexamples"]["triangle"]["distances"],
                   [distance(a, c), distance(a, b), distance(b, c)]))


def test_rounding_and_copies_break_no_axiom():
    for data, metric in itertools.product(["iris", "penguins"], [*DISTANCES, "gower"]):
        assert answer(f"load {data}; axioms metric {metric}")["counterexamples"] == {}
    assert answer("load digits; axioms")["rows"] == 600
    write_points([[1.5, 2], [3, 4], [5.5, 1]])
    got = answer(f"{LOAD}; axioms metric cosine")
    assert got["counterexamples"]["identity"] == {"rows": [1, 2], "distances": [0]}
    assert "three rows" in refusal(f"{LOAD}; remove 1; axioms")


def test_equal_categories_have_no_gap_under_any_metric():
    ranking = answer("load penguins; sweep k 1 metric all")["points"]
    assert len(ranking) >= 12
    for metric in [entry["metric"] for entry in ranking]:
        shown = knnlab("-c", f"load penguins; distance 1 200 metric {metric}").stdout
        sex, = [line.split() for line in shown.splitlines() if line.startswith("sex ")]
        assert sex[1:3] == ["male", "male"], metric
        assert [float(word) for word in sex[3:] if word != "-" and "%" not in word] == [0], metric


def test_each_exports_a_table():
    for command, heading in [("plot ball", "metric,x1,x2"), ("plot hubs", "row,count"),
                             ("plot agreement", "first,second,agreement"),
                             ("axioms", "axiom,result")]:
        answers(f"{command}; export table.csv force")
        assert Path("table.csv").read_text(encoding="utf-8-sig").startswith(heading)


run_tests(globals())
