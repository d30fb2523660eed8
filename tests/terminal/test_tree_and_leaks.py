#!/usr/bin/env python3
"""`plot tree`, and the generators whose rows belong together."""
import csv
import random
from collections import Counter

from harness import answer, answers, refusal, run_tests


def test_the_tree_finds_what_a_scan_finds():
    draw = random.Random(1)
    for metric in ("euclidean", "manhattan", "chebyshev"):
        queries = [f"{draw.uniform(-4, 4)} {draw.uniform(-4, 4)} k {k}" for k in (1, 3, 9) * 4]
        results = answers(f"generate blobs; metric {metric}; "
                          + "; ".join(f"plot tree {q}; predict {q}" for q in queries))[2:]
        for tree, scan in zip(results[::2], results[1::2]):
            found = sorted(tree["steps"], key=lambda step: step["distance"])
            wanted = [neighbor["row"] for neighbor in scan["neighbors"]]
            assert [step["row"] for step in found[:len(wanted)]] == wanted
            assert tree["distances"] + sum(step["skipped"] for step in found) == 300
            assert tree["distances"] < 150


def test_where_every_row_is_a_neighbor_nothing_is_saved():
    assert answer("generate blobs rows 40; plot tree k 39")["mean_distances"] == 39


def test_the_tree_refuses_what_it_cannot_do():
    for line, cause in {"plot tree metric cosine": "grows with each gap",
                        "plot tree 1": "needs 2 values", "plot tree a 1": "needs a number",
                        "plot tree step 151": "step", "plot tree zoom 2": "no use",
                        "plot neighbors step 2": "no use", "plot tree radius 1": "radius off",
                        "load mushroom; plot tree": "two features that are numbers",
                        "generate sine; plot tree": "two features",
                        "generate blobs rows 20001; plot tree": "at most 20000"}.items():
        assert cause in refusal(line), line
    assert answer("plot tree radius off")["rows"] == 150


def generated(words):
    answer(f"generate {words}; write rows.csv force")
    with open("rows.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_generators():
    assert Counter(row["class"] for row in generated("rare")) == {"well": 285, "ill": 15}
    copies = Counter(tuple(row.values()) for row in generated("visits rows 95 dims 3 noise 0"))
    assert sorted(copies.values()) == [5] + [10] * 9
    walk = [float(row["x1"]) for row in generated("drift")]
    assert max(abs(a - b) for a, b in zip(walk, walk[1:])) < .5 < max(walk) - min(walk)
    assert "from 40" in refusal("generate drift rows 39")


run_tests(globals())
