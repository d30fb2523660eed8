#!/usr/bin/env python3
"""Every claim that a lesson makes about a result, and how lessons play."""
import math
from pathlib import Path

from harness import Terminal, answer, answers, refusal, run_tests


def score(result, **settings):
    point, = [p for p in result["points"] if settings.items() <= p.items()]
    return point.get("accuracy", point.get("rmse"))


def labels(result):
    return [neighbor["label"] for neighbor in result["neighbors"]]


def prices(result):
    return [row[1] for row in result["rows"]]


def entry(result, metric):
    return next(e for e in result["ranking"] if e["metric"] == metric)


def agreement(result, *metrics):
    return next(p["agreement"] for p in result["pairs"] if (p["first"], p["second"]) == metrics)


def leak_moves(result):
    return [score(result, seed=seed, **{"scale-on": "all"})
            - score(result, seed=seed, **{"scale-on": "train"}) for seed in range(1, 21)]


def gaps_between_distances(dims):
    """How much farther the 150th neighbor of the first row is than its nearest."""
    found = answer(f"generate circles dims {dims}; explain 1 k 150 split loo")["neighbors"]
    return found[-1]["distance"] / found[0]["distance"]


def ring_is_closed():
    around = [(math.cos(step / 5), math.sin(step / 5)) for step in range(32)]
    queries = ";".join(f"predict {r * x} {r * y}" for r in (0.3, 1.1) for x, y in around)
    got = answers(f"generate circles rows 210 noise .12 factor .4; normalize; k 1; {queries}")[3:]
    return [g["prediction"] for g in got] == ["inner"] * 32 + ["outer"] * 32


MOONS = "generate moons noise 0.3"
SINE = "generate sine rows 60; normalize none"

# The words of each claim, and its check on the results so far: r[-1] is the latest.
CLAIMS = {
    "basics": {
        "Two triangles and one square": lambda r: (
            sorted(labels(r[-1])) == ["square", "triangle", "triangle"] and r[0]["rows"] == 12),
        "square wins 3 to 2": lambda r: (
            labels(r[-1])[3:] == ["square"] * 2 and r[-1]["votes"]["square"] == .6),
        "The nearest is Goodbye Mr. Loser": lambda r: (
            r[-1]["neighbors"][0]["row"] == 2 and labels(r[-1]) == ["romance"] * 3
            and r[-2]["rows"][1][1:4] == ["Goodbye Mr. Loser", 2, 100]),
        "no rule was learned": lambda r: r[-1]["distance"] == math.hypot(16, 10),
        "turned the answer to action": lambda r: r[-1]["prediction"] == "action",
    },
    "distance": {
        "It is 5": lambda r: r[-1]["distance"] == 5,
        "It drives 7": lambda r: r[-1]["distance"] == 7,
        "The king needs 4": lambda r: r[-1]["distance"] == 4,
        "that turns the vote": lambda r: (
            r[-3]["prediction"] == r[-2]["prediction"] != r[-1]["prediction"]),
        "Manhattan leads": lambda r: (
            r[-1]["best"]["metric"] == "manhattan" and r[-2]["rows"] == 208
            and not any(e["significant"] for e in r[-1]["ranking"])),
        "fewer than half of the same neighbors": lambda r: (
            entry(r[-1], "chebyshev")["common_neighbors"] < .5
            and r[-1]["best"]["accuracy"] - entry(r[-1], "chebyshev")["accuracy"] < .05),
    },
    "choosing-k": {
        "Every stray point has an island": lambda r: (
            answer(f"{MOONS}; eval k 1 split train")["errors"] == 0),
        "The strays are outvoted": lambda r: (
            answer(f"{MOONS}; eval k 15 split train")["errors"] > 9),
        "Naming the largest leaves the fewest": lambda r: (
            .5 < r[-1]["votes"][r[-1]["prediction"]] < 1),
        "It calls every tumour benign": lambda r: (
            r[-2]["classes"] == {"benign": 357, "malignant": 212} and r[-1]["train_rows"] == 398
            and r[-1]["recall"] == {"benign": 1, "malignant": 0}
            and r[-1]["accuracy"] == r[-1]["baseline"]["accuracy"]),
        "k = 1 is perfect": lambda r: score(r[-1], k=1, split="train") == 1,
        "first rises with k and then falls": lambda r: (
            score(r[-1], k=1, split="cv") < r[-1]["best"]["accuracy"]
            > score(r[-1], k=200, split="cv")),
    },
    "scaling": {
        "They become 0, 0.25 and 1": lambda r: prices(r[-1]) == [0, .25, .25, .375, 1],
        "500 becomes 0": lambda r: abs(prices(r[-1])[3]) < 1e-12 and max(prices(r[-1])[:3]) < -.1,
        "By 10000": lambda r: r[-1]["scaling"][0]["divisor"] == 10000,
        "over 99% of this distance": lambda r: r[-1]["parts"]["proline"] > .99,
        "About 75%": lambda r: round(r[-1]["accuracy"], 2) == .75,
        "About 94%": lambda r: round(r[-1]["accuracy"], 2) == .94,
    },
    "mushroom": {
        "One neighbor makes no mistake": lambda r: (
            score(r[-1], k=1) == 1 > score(r[-1], k=20)
            and min(p["accuracy"] for p in r[-1]["points"]) > .995),
        "6 errors against 34": lambda r: (
            [p["errors"] for p in r[-1]["points"] if p["k"] == 50] == [6, 34]),
        "Yes. And does the rule": lambda r: r[-1]["ranking"][1]["significant"],
        "nothing beyond 20 beats": lambda r: r[-2]["best"]["k"] <= 20,
        "Row 1 smells pungent": lambda r: (
            [row[6] for row in answer("load mushroom; head 5")["rows"] if row[0] in (1, 2, 5)]
            == ["pungent", "almond", "none"]),
        "1 against 3": lambda r: (r[-2]["distance"], r[-1]["distance"]) == (1, 3),
        "no error up to k = 30": lambda r: (
            all(score(r[-1], k=k, encode="overlap") == 1 for k in (1, *range(5, 31, 5)))
            and score(r[-1], k=30, encode="ordinal") < 1),
    },
    "circles": {
        "No line can": lambda r: r[-1]["rows"] == 147 and ring_is_closed(),
        "None. A test": lambda r: (r[-1]["rows"], r[-1]["errors"]) == (63, 0),
        "down to about 94%": lambda r: round(r[-1]["interval"][0], 2) == .94,
        "A closed ring": lambda r: ring_is_closed(),
        "falls below 90%": lambda r: r[-1]["accuracy"] < .9,
    },
    "regression": {
        "Their mean, 0.89": lambda r: (
            [round(n["value"], 2) for n in r[-1]["neighbors"]] == [1.02, .61, 1.03]
            and round(r[-1]["prediction"], 2) == .89),
        "through every point": lambda r: answer(f"{SINE}; eval k 1 split train")["rmse"] == 0,
        "thirty flatten it": lambda r: (
            answer(f"{SINE}; predict 1.57 k 5")["prediction"] > .8
            > answer(f"{SINE}; predict 1.57 k 30")["prediction"]),
        "lower than at 1 or at 30": lambda r: (
            score(r[-1], k=1) > score(r[-1], k=5) < score(r[-1], k=30)),
        "Up, towards 1.02": lambda r: .89 < r[-1]["prediction"] < 1.02,
        "They miss by about 3": lambda r: (
            round(r[-1]["rmse"]) == 3 and 7.5 < r[-1]["baseline"]["rmse"] < 8),
        "At k = 30 it helps clearly": lambda r: (
            score(r[-1], k=1, weights="uniform") == score(r[-1], k=1, weights="distance")
            and score(r[-1], k=30, weights="uniform")
            > score(r[-1], k=30, weights="distance") + .2),
    },
    "bayes": {
        "Here it is 15.9%": lambda r: round(r[0]["bayes_error"], 3) == .159,
        "It settles near 78%": lambda r: all(
            abs(p["accuracy"] - .78) < .01 for p in r[-1]["points"] if p["train-size"] >= 1000),
        "within half a point": lambda r: (
            abs(score(r[-1], k=100, **{"train-size": 10000}) - .841) < .005),
        "more than twice as often": lambda r: (
            r[-2]["bayes_error"] == r[0]["bayes_error"]
            and 1 - score(r[-1], **{"train-size": 100}) > 2 * r[0]["bayes_error"]),
        "far off the 78%": lambda r: score(r[-1], **{"train-size": 10000}) < .74,
    },
    "curse": {
        "About 99%": lambda r: round(r[-1]["accuracy"], 2) == .99,
        "exactly as they are": lambda r: (
            answer("generate circles dims 10; cv features 1,2")["errors"] == r[-1]["errors"]),
        "It falls below 80%": lambda r: r[-1]["accuracy"] < .8,
        "Hardly more than a coin toss": lambda r: r[-1]["accuracy"] < .6,
        "Some pairs are very near": lambda r: gaps_between_distances(2) > 5,
        "They have all become alike": lambda r: gaps_between_distances(200) < 1.2 and math.isclose(
            *r[-1]["means"].values(), rel_tol=.01),
        "It picks x1 and x2 first": lambda r: (
            sorted(r[-1]["features"][:2]) == ["x1", "x2"] and r[-1]["accuracy"] > .95),
    },
    "leakage": {
        "Perfectly, and it is worthless": lambda r: r[-1]["accuracy"] == 1,
        "No better than guessing": lambda r: r[-1]["accuracy"] <= .5,
        "Over 70%, from nothing": lambda r: (
            r[-2]["bayes_error"] > .49 and len(r[-1]["points"]) == 60
            and r[-1]["best"]["accuracy"] > .7),
        "Its interval includes 50%": lambda r: r[-1]["interval"][0] < .5 < r[-1]["interval"][1],
        "up on some splits and down on others": lambda r: (
            -.04 < min(leak_moves(r[-1])) < 0 < max(leak_moves(r[-1])) < .04),
    },
    "metrics": {
        "It is 2 + 3 = 5": lambda r: r[-1]["distance"] == 5,
        "A star with thin arms": lambda r: all(
            math.isclose(abs(p["x1"]) ** .5 + abs(p["x2"]) ** .5, 1, rel_tol=1e-8)
            for p in r[-1]["outlines"] if p["metric"] == "root"),
        "It keeps all three": lambda r: (
            (r[-1]["metric"], r[-1]["rows"], r[-1]["counterexamples"]) == ("root", 178, {})),
        "three wines break the triangle": lambda r: list(r[-1]["counterexamples"]) == ["triangle"],
        "the very same ones": lambda r: agreement(r[-1], "euclidean", "square") == 1,
        "under two thirds": lambda r: agreement(r[-1], "euclidean", "root") < 2 / 3,
        "19 errors where euclidean makes 41": lambda r: (
            entry(r[-1], "root")["errors"] == 19 and entry(r[-1], "euclidean")["errors"] == 41
            and entry(r[-1], "euclidean")["significant"]),
        "its lead could be chance": lambda r: (
            r[-1]["ranking"][0]["metric"] == "root"
            and not any(e["significant"] for e in r[-1]["ranking"])),
        "all three score higher": lambda r: (
            max(e["errors"] for e in r[-1]["ranking"]) < entry(r[-2], "root")["errors"]),
    },
}


def test_every_lesson_is_right_about_its_results_and_ends_with_two_exercises():
    assert [lesson["name"] for lesson in answer("lesson")["lessons"]] == list(CLAIMS)
    wrong = []
    for name, claims in CLAIMS.items():
        results, unseen = [], dict(claims)
        for result in answers(f"lesson {name}"):
            if result["command"] != "lesson":
                results.append(result)
                continue
            page = result["text"]
            for words in [words for words in unseen if words in " ".join(page)]:
                if not unseen.pop(words)(results):
                    wrong.append((name, words))
        assert not unseen, f"{name} no longer says {list(unseen)}"
        assert [text[:2] for text in page[-3:]] == ["Ex", "1.", "2."]
    assert not wrong, wrong


def test_a_teachers_own_lesson_gives_back_the_session():
    Path("own.knn").write_text("## Mine\n#: One\n#: sentence.\n#? Well?\n# no\nload cars; k 2\n")
    _, _, page, _, _, after = answers("load wine; k 9; lesson own.knn; settings")
    assert page["text"] == ["Mine", "One sentence.", "Well?"]
    assert (after["settings"]["k"], after["settings"]["target"]) == (9, "cultivar")
    Path("bad.knn").write_text("#: Hello\nload nothing\n")
    assert "bad.knn, line 2" in refusal("lesson bad.knn")


def test_at_the_prompt_it_waits_takes_commands_and_can_be_left():
    waiting = "[Enter] run it, [q] leave, or type a command>"
    with Terminal("wine") as terminal:
        terminal.wait_for_line("knnlab>")
        terminal.enter("k 9; lesson basics")
        assert "shapes: 12 rows" not in terminal.wait_for_line(waiting)
        terminal.enter("evl")
        terminal.wait_for("did you mean")
        terminal.enter("k 2; eval")
        terminal.wait_for("iris: k 2")
        terminal.enter("")
        terminal.wait_for_line("[Enter] go on, [q] leave, or type a command>")
        terminal.enter("eval")
        terminal.wait_for("shapes: k 5")
        terminal.enter("q")
        terminal.wait_for_line("knnlab>")
        terminal.enter("eval")
        terminal.wait_for("wine: k 9")


run_tests(globals())
