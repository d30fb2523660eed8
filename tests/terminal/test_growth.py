#!/usr/bin/env python3
"""The shortcuts that keep long work in proportion give the answers of the plain way."""
import math
import random
from pathlib import Path

from harness import answers, run_tests


def write_wide(seed: int) -> None:
    """Tenths, which tie; a wild value, gaps and categories; and copies of rows."""
    chance = random.Random(seed)
    rows = []
    for _ in range(24):
        label = chance.randrange(3)
        numbers = [(chance.randrange(4) + label * (i < 6)) / 10 for i in range(24)]
        rows.append([*numbers, chance.choice([0, 0, 0, 0.1, 1e9, "?"]), chance.choice("uvw"),
                     chance.random(), "abc"[label]])
    header = [f"x{i}" for i in range(27)] + ["class"]
    lines = [header, *rows, *rows[:3]]
    Path("wide.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))


def test_updated_distances_give_the_importance_of_a_search_for_each_shuffle():
    """`weigh` is a step, and so rules the shortcut out. So slight a weight changes no vote."""
    cases = ["", "metric manhattan ties first", "metric minkowski p 3 weights rank", "split cv",
             "normalize none k 1", "encode onehot score auc", "split loo weights distance",
             "target x26 weights gaussian", "radius 2.2", "k 17 ties all", "split train k 7",
             "metric chebyshev", "metric hamming split loo", "metric jaccard encode onehot",
             "metric cosine weights distance", "metric correlation normalize none split train",
             "metric correlation normalize zscore", "metric canberra radius 9",
             "metric braycurtis normalize none", "metric gower ties first"]
    for seed, case in enumerate(cases):
        write_wide(seed)
        quick, plain = answers(f"load wide.csv; group none; importance {case}; "
                               f"importance {case} weigh x0=1.000000000000001")[2:]
        wanted = {row["feature"]: row["importance"] for row in plain["features"]}
        assert len(wanted) >= 26 and any(wanted.values()), case
        for row in quick["features"]:
            assert math.isclose(row["importance"], wanted[row["feature"]], abs_tol=1e-12), case


def test_leave_one_out_under_reduce_equals_reducing_without_each_row():
    """On a grid, votes tie, and equal classes leave some ties to the class that lacks a row."""
    cases = ["k 1", "k 4", "k 3 ties first", "k 30 weights rank", "radius 0.1", "metric cosine",
             "k 2 tiebreak label metric manhattan", "k 2 normalize none weigh x=2", "k 2 ties all",
             "rebalance weights"]
    cases = [f"reduce edit {case}" for case in cases]
    cases += [f"reduce condense normalize {way} metric {metric} k 3"
              for way in ("zscore", "robust", "minmax") for metric in ("euclidean", "chebyshev")]
    for seed, case in enumerate(cases):
        chance = random.Random(seed)
        rows = [f"{chance.randrange(6) + i % 3},{chance.randrange(3 + seed)},{'abc'[i % 3]}\n"
                for i in range(48)]
        rows[:3] = ["?,1,a\n", "40,?,b\n", "?,0,c\n"] if seed % 2 else rows[:3]
        Path("grid.csv").write_text("x,y,class\n" + "".join(rows))
        alone = "; ".join(f"mistakes test-rows {row}..{row}" for row in range(1, 49))
        quick, *plain = answers(f"load grid.csv; group none; set {case}; mistakes split loo; "
                                f"{alone}")[-49:]
        wanted = {row["row"]: row["predicted"] for each in plain for row in each["mistakes"]}
        found = {row["row"]: row["predicted"] for row in quick["mistakes"]}
        assert wanted and found == wanted, case


def condense(rows: list[tuple[float, float, str]], k: int) -> list[tuple[float, float, str]]:
    """Hart's rule, as it is written."""
    kept, before = rows[:1], 0
    while before < len(kept):
        before = len(kept)
        for row in rows:
            near = sorted(kept, key=lambda other: math.dist(row[:2], other[:2]))[:k]
            if row not in kept and 2 * sum(other[2] == row[2] for other in near) <= k:
                kept.append(row)
    return kept


def test_condensing_keeps_the_rows_that_harts_rule_keeps():
    chance = random.Random(1)
    rows = [(chance.gauss(i % 3, .4), chance.random(), "abc"[i % 3]) for i in range(200)]
    Path("t.csv").write_text("x,y,class\n" + "".join(f"{x},{y},{c}\n" for x, y, c in rows))
    for k in (1, 2, 5):
        got = answers(f"load t.csv normalize none; eval split train reduce condense k {k}")[-1]
        assert got["kept_rows"] == len(condense(rows, k)), k


def test_screening_with_missing_values_finds_the_neighbors_of_a_row_alone():
    """One query is never screened."""
    chance = random.Random(1)
    rows = [[*(chance.choice([chance.random()] * 9 + ["?", chance.gauss(0, 1 + row // 30)])
               for _ in range(3)), chance.choice("?abcdefghijkl"), chance.choice("uv")]
            for row in range(360)]
    Path("t.csv").write_text("p,q,r,kind,class\n" + "".join(
        ",".join(map(str, row)) + "\n" for row in rows[:300]))
    Path("new.csv").write_text("p,q,r,kind\n" + "".join(
        ",".join(map(str, row[:4])) + "\n" for row in rows[300:]))
    alone = "; ".join("predict " + " ".join(map(str, row[:4])) for row in rows[300:])
    for metric in ("heom", "hvdm"):
        screened, together, *each = answers(f"load t.csv metric {metric} k 1; eval; "
                                            f"predict from new.csv; {alone}")[1:]
        assert screened["search"] != "plain"
        assert together["predictions"] == [answer["prediction"] for answer in each], metric


def test_ratios_on_mixed_rows_are_screened_in_bytes_and_stay_exact():
    chance = random.Random(2)
    rows = [[chance.random(), chance.choice([0, 0, 2, 3]) / 3,
             *(float(kind == place) for kind in chance.choices(range(12), k=6)
               for place in range(12))] for _ in range(1400)]
    train, queries = rows[:1200], rows[1200:]
    header = ",".join(f"c{column}" for column in range(len(rows[0])))
    Path("t.csv").write_text(f"{header},y\n" + "".join(
        f"{','.join(map(str, row))},{y}.5\n" for y, row in enumerate(train)))
    Path("new.csv").write_text(f"{header}\n" + "".join(
        ",".join(map(str, row)) + "\n" for row in queries))
    definitions = {
        "canberra": lambda pairs: math.fsum(abs(x - y) / (x + y) for x, y in pairs),
        "braycurtis": lambda pairs: (math.fsum(abs(x - y) for x, y in pairs)
                                     / math.fsum(x + y for x, y in pairs)),
        "jaccard": lambda pairs: sum(x * y == 0 for x, y in pairs) / len(pairs)}
    for metric, distance in definitions.items():
        screened, predicted = answers(f"load t.csv target y metric {metric} k 1 ties first "
                                      "normalize none; eval; predict from new.csv")[1:]
        assert "bit scan" in screened["search"], metric
        for query, prediction in zip(queries[:15], predicted["predictions"]):
            distances = [distance([(x, y) for x, y in zip(query, row) if x or y]) for row in train]
            assert prediction == distances.index(min(distances)) + .5, metric


def test_jaccard_tells_queries_apart_by_their_zeros_alone():
    Path("t.csv").write_text("p,q,class\n1,0,left\n2,0,left\n0,1,right\n0,3,right\n4,4,both\n")
    Path("new.csv").write_text("p,q\n5,0\n7,0\n0,5\n5,5\n0,2\n1,9\n")
    predicted = answers("load t.csv metric jaccard k 1 normalize none; predict from new.csv")[-1]
    assert predicted["predictions"] == ["left", "left", "right", "both", "right", "both"]


def weight(kind: str, k: int, distance: float, distances: list[float]) -> float:
    fraction = distance / distances[k - 1]
    return {"triangular": 1 - fraction * k / (k + 1), "gaussian": math.exp(-2 * fraction ** 2),
            "rank": k - distances.index(distance)}[kind]


def test_many_voters_weigh_what_the_formulas_say():
    chance = random.Random(1)
    rows = [(chance.randrange(1, 60), chance.randrange(100)) for _ in range(150)]
    Path("line.csv").write_text("x,y\n" + "".join(f"{x},{y}.5\n" for x, y in rows) + "0,-1\n")
    rows.sort(key=lambda row: row[0])
    distances = [float(x) for x, _ in rows]
    for kind in ("triangular", "gaussian", "rank"):
        for ties in ("share", "first", "all"):
            sweep = answers("load line.csv normalize none test-rows 151..151 score mae; "
                            f"sweep k 1..150 weights {kind} ties {ties}")[-1]
            for k, point in enumerate(sweep["points"], 1):
                nearer, tied = distances.index(distances[k - 1]), distances.count(distances[k - 1])
                shares = {"share": [(k - nearer) / tied] * tied, "all": [1] * tied,
                          "first": [1] * (k - nearer)}[ties]
                votes = [share * weight(kind, k, distance, distances)
                         for share, distance in zip([1] * nearer + shares, distances)]
                mean = sum(vote * (y + .5) for vote, (_, y) in zip(votes, rows)) / sum(votes)
                assert math.isclose(point["mae"], mean + 1, rel_tol=1e-12), (kind, ties, k)


run_tests(globals())
