#!/usr/bin/env python3
"""Every claim that a built-in lesson makes about a result, on as many seeds as asked."""
import math
import os
from collections import Counter

from harness import answer, answers, run_tests

SEEDS = range(1, int(os.environ.get("LESSON_SEEDS", "1")) + 1)  # .ci/run asks for 20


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


class Results(list):
    """Those of a lesson so far."""

    def __init__(self, seed):
        super().__init__()
        self.seed = seed

    def also(self, commands):
        return answer(f"seed {self.seed}; {commands}")


def gaps_between_distances(r, dims):
    """How much farther the 150th neighbor of the first row is than its nearest."""
    found = r.also(f"generate circles dims {dims}; explain 1 k 150 split loo")["neighbors"]
    return found[-1]["distance"] / found[0]["distance"]


def ring_is_closed(r):
    around = [(math.cos(step / 5), math.sin(step / 5)) for step in range(32)]
    queries = ";".join(f"predict {r * x} {r * y}" for r in (0.3, 1.1) for x, y in around)
    got = answers(f"seed {r.seed}; generate circles rows 210 noise .12 factor .4; normalize none; "
                  f"k 1; {queries}")[4:]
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
        "Here are 208": lambda r: r.also("load sonar")["rows"] == 208,
        "Chebyshev picks only": lambda r: entry(r[-1], "chebyshev")["common_neighbors"] < .7,
    },
    "choosing-k": {
        "Every stray point has an island": lambda r: (
            r.also(f"{MOONS}; eval k 1 split train")["errors"] == 0),
        "The strays are outvoted": lambda r: (
            r.also(f"{MOONS}; eval k 15 split train")["errors"] > 9),
        "Naming the largest leaves the fewest": lambda r: (
            r[-1]["votes"][r[-1]["prediction"]] > .5),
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
        "become 0, 0.25 and 1": lambda r: prices(r[-1]) == [0, .25, .25, .375, 1],
        "500 becomes 0": lambda r: abs(prices(r[-1])[3]) < 1e-12 and max(prices(r[-1])[:3]) < -.1,
        "By 10000": lambda r: r[-1]["scaling"][0]["divisor"] == 10000,
        "over 99% of this distance": lambda r: r[-1]["parts"]["proline"] > .99,
        "from changing nothing but the units": lambda r: (
            r[-1]["accuracy"] > r[-2]["accuracy"] + .15),
    },
    "mushroom": {
        "no noise to outvote": lambda r: score(r[-1], k=1) >= score(r[-1], k=20) > .99,
        "nothing beyond 20 beats": lambda r: r[-2]["best"]["k"] <= 20,
        "Row 1 smells pungent": lambda r: (
            [row[6] for row in answer("load mushroom; head 5")["rows"] if row[0] in (1, 2, 5)]
            == ["pungent", "almond", "none"]),
        "1 against 3": lambda r: (r[-2]["distance"], r[-1]["distance"]) == (1, 3),
        "It helps: at k = 30": lambda r: (
            score(r[-1], k=30, encode="overlap") > score(r[-1], k=30, encode="ordinal")),
    },
    "circles": {
        "No line can": lambda r: r[-1]["rows"] == 147 and ring_is_closed(r),
        "Such a good test": lambda r: r[-1]["rows"] == 63 and r[-1]["errors"] <= 2,
        "The interval reaches down": lambda r: .8 < r[-1]["interval"][0] < .95,
        "A closed ring": lambda r: ring_is_closed(r),
        "The accuracy falls from": lambda r: r[-1]["accuracy"] < r[-5]["accuracy"],
    },
    "regression": {
        "Their mean": lambda r: math.isclose(
            sum(n["value"] for n in r[-1]["neighbors"]) / 3, r[-1]["prediction"]),
        "through every point": lambda r: r.also(f"{SINE}; eval k 1 split train")["rmse"] == 0,
        "Thirty flatten it": lambda r: (
            r.also(f"{SINE}; predict 1.57 k 5")["prediction"]
            > r.also(f"{SINE}; predict 1.57 k 30")["prediction"] + .05),
        "The RMSE is": lambda r: score(r[-1], k=1) > score(r[-1], k=5) < score(r[-1], k=30),
        "They miss by about 3": lambda r: (
            round(r[-1]["rmse"]) == 3 and 7.5 < r[-1]["baseline"]["rmse"] < 8),
        "At k = 30 it helps clearly": lambda r: (
            score(r[-1], k=1, weights="uniform") == score(r[-1], k=1, weights="distance")
            and score(r[-1], k=30, weights="uniform")
            > score(r[-1], k=30, weights="distance") + .2),
    },
    "bayes": {
        "Here it is 15.9%": lambda r: round(r[0]["bayes_error"], 3) == .159,
        "It settles near": lambda r: all(
            abs(p["accuracy"] - .775) < .02 for p in r[-1]["points"] if p["train-size"] >= 1000),
        "within about a point": lambda r: (
            abs(score(r[-1], k=100, **{"train-size": 10000}) - .841) < .012),
        "more than twice as often": lambda r: (
            r[-2]["bayes_error"] == r[0]["bayes_error"]
            and 1 - score(r[-1], **{"train-size": 10}) > 2 * r[0]["bayes_error"]),
        "Even 10000 give only": lambda r: score(r[-1], **{"train-size": 10000}) < .75,
    },
    "curse": {
        "They get": lambda r: r[-1]["accuracy"] > .97,
        "exactly as they are": lambda r: (
            r.also("generate circles dims 10; cv features 1,2")["errors"] == r[-1]["errors"]),
        "It falls to": lambda r: r[-1]["accuracy"] < .88,
        "not far from a coin toss": lambda r: r[-1]["accuracy"] < .65,
        "Some pairs are very near": lambda r: gaps_between_distances(r, 2) > 5,
        "They have all become alike": lambda r: (
            gaps_between_distances(r, 200) < 1.25
            and math.isclose(*r[-1]["means"].values(), rel_tol=.01)),
        "is back at": lambda r: (
            sorted(r[-1]["features"][:2]) == ["x1", "x2"] and r[-1]["accuracy"] > .9),
    },
    "leakage": {
        "It is perfect, and it is worthless": lambda r: r[-1]["accuracy"] == 1,
        "No better than guessing": lambda r: r[-1]["accuracy"] <= .5,
        "A perfect score": lambda r: r[-1]["accuracy"] == 1,
        "Now each patient": lambda r: r[-1]["group"] == "copies" and r[-1]["accuracy"] < .88,
        "by recognizing the patient": lambda r: r[-1]["accuracy"] > .98,
        "does that unasked": lambda r: r.also("generate visits; cv")["group"] == "patient",
        "Six sensors": lambda r: r[-1]["group"] == "patient" and r[-1]["accuracy"] < .88,
        "copying the weather": lambda r: r[-1]["accuracy"] > .9,
        "about what a coin gets": lambda r: abs(r[-1]["accuracy"] - .5) < .1,
        "all from nothing": lambda r: (
            r[-2]["bayes_error"] > .49 and len(r[-1]["points"]) == 60
            and r[-1]["best"]["accuracy"] > .5),
        "up on some splits and down on others": lambda r: (
            -.04 < min(leak_moves(r[-1])) < 0 < max(leak_moves(r[-1])) < .04),
        "looks very good": lambda r: r.also("generate drift rows 1000 dims 8; cv")["accuracy"] > .9,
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
    "rare-classes": {
        "The doctor gets 95%": lambda r: (
            r[-1]["baseline"]["accuracy"] == .95 and r[0]["classes"]["ill"] == 200),
        "It misses most of the ill": lambda r: r[-1]["recall"]["ill"] < .5,
        "another trade": lambda r: (
            r[-1]["recall"]["ill"] > r[-2]["recall"]["ill"]
            and r[-1]["precision"]["ill"] < r[-2]["precision"]["ill"]),
        "below the lazy doctor": lambda r: r[-1]["accuracy"] < .95 and r[-1]["recall"]["ill"] > .7,
        "Every way of rebalancing beats none": lambda r: (
            r[-1]["ranking"][-1]["rebalance"] == "none"),
    },
    "search": {
        "The point 7,2 is the root": lambda r: (
            r[-1]["cuts"] == [{"row": 6, "feature": "x", "value": 7}]),
        "y = 4 and the right at y = 6": lambda r: [c["value"] for c in r[-1]["cuts"]] == [7, 4, 6],
        "a distance of 2.69": lambda r: r[-1]["steps"][0]["distance"] == math.hypot(1, 2.5),
        "shrinks to 2.06": lambda r: r[-1]["steps"][1]["radius"] == math.hypot(2, .5),
        "2,3, at 1.8": lambda r: r[-1]["steps"][2]["radius"] == math.hypot(1, 1.5),
        "4 distances instead of 6": lambda r: (r[-1]["distances"], r[-1]["nearest"]) == (4, 1),
        "where a scan takes 1999": lambda r: r[-1]["mean_distances"] < 20,
        "next to nothing is saved": lambda r: r[-1]["mean_distances_on_all"] > 1900,
    },
    "study": {
        "It cannot: the gap could be chance": lambda r: not r[-1]["ranking"][1]["significant"],
        "it takes at least 8 data sets": lambda r: (
            r[-1]["datasets_needed"] == 8 and not any(e["significant"] for e in r[-1]["ranking"])),
        "No bar joins hamming to the best": lambda r: (
            len(r[-1]["datasets"]) == 11 and entry(r[-1], "hamming")["significant"]),
        "a bar joins euclidean and manhattan": lambda r: not any(
            entry(r[-1], metric)["significant"] for metric in ("euclidean", "manhattan")),
    },
}


def false_claims(name, seed):
    """It also fails if a question has no answer, or a solution misses its goal."""
    results, unseen, text, questions = Results(seed), dict(CLAIMS[name]), [], []
    for result in answers(f"lesson {name} seed {seed}"):
        if result["command"] != "lesson":
            results.append(result)
            continue
        text += result["text"]
        if "question" in result:
            questions.append(result["text"][-1])
        for words in [words for words in unseen if words in " ".join(result["text"])]:
            if not unseen.pop(words)(results):
                yield name, words
    assert not unseen, f"{name} no longer says {list(unseen)}"
    assert len(questions) >= 5 and [q[:2] for q in questions[-2:]] == ["1.", "2."], name
    assert "Exercises" in text and "{{" not in "".join(text), name


def test_every_claim_holds_for_the_usual_seed_and_fails_for_at_most_one_other():
    assert [lesson["name"] for lesson in answer("lesson")["lessons"]] == list(CLAIMS)
    assert not [claim for name in CLAIMS for claim in false_claims(name, SEEDS[0])]
    failures = Counter(claim for name in CLAIMS for seed in SEEDS[1:]
                       for claim in false_claims(name, seed))
    assert max(failures.values(), default=0) <= 1, failures


run_tests(globals())
