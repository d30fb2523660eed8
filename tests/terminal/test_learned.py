#!/usr/bin/env python3
"""Projections, weights, noise and the rival models: against scikit-learn, and by hand."""
import csv
import json
import math
import random
import shutil
from pathlib import Path

from harness import ROOT, answer, answers, knnlab, prompt, refusal, run_tests, workbench

FIXTURES = json.loads((ROOT / "tests/fixtures/learned.json").read_text())


def agrees(got, want):
    if isinstance(want, dict):
        return all(agrees(got[key], want[key]) for key in want)
    if isinstance(want, list):
        return len(got) == len(want) and all(map(agrees, got, want))
    return got == want or math.isclose(got, want, rel_tol=1e-7)


def write(rows):
    header = [f"x{column}" for column in range(len(rows[0]) - 1)] + ["class"]
    Path("t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))
    return "load t.csv"


def noise_rows(count, columns):
    draw = random.Random(1)
    return [[round(draw.random(), 4) for _ in range(columns)] + ["ab"[row % 2]]
            for row in range(count)]


def plotted(commands):
    answers(f"{commands}; export out.csv force")
    return list(csv.reader(Path("out.csv").read_text().splitlines()))[1:]


def test_numbers_agree_with_scikit_learn():
    shutil.copy(ROOT / "tests/fixtures/mixed.csv", ".")
    for commands, want in FIXTURES["exact"].items():
        got = answer(commands)
        assert agrees(got, want), (commands, got, want)


def test_nca_is_about_as_good_as_scikit_learns():
    for commands, want in FIXTURES["rough"].items():
        got = answer(commands)["accuracy"]
        assert got > want["accuracy"] - 0.02, (commands, got, want)


def test_nca_finds_the_one_feature_that_tells_and_sees_no_test_label():
    rows = noise_rows(200, 8)
    assert answer(f"{write(noise_rows(100, 60))}; cv project nca")["accuracy"] < 0.68
    for row in rows:
        row[-1] = "ab"[row[3] > 0.5]
    plain, learned, plot = answers(f"{write(rows)}; cv; cv project nca; plot data project nca")[1:]
    assert learned["accuracy"] > max(plain["accuracy"], 0.95)
    assert max(plot["leans_on"], key=plot["leans_on"].get) == "x3"
    assert math.isclose(sum(plot["leans_on"].values()), 1)
    assert [axis["name"] for axis in plot["axes"]] == ["nca1", "nca2"]


def test_all_principal_components_keep_euclidean_distances():
    for load in ("load sonar", "load penguins encode onehot", write(noise_rows(20, 150))):
        plain, turned = answers(f"{load}; distance 1 9; distance 1 9 project pca")[1:]
        assert math.isclose(plain["distance"], turned["distance"]) and "parts" not in turned


def test_no_answer_depends_on_the_cores():
    commands = "load digits; head 2 scaled project nca components 3 features r4c2..r4c7"
    outputs = {knnlab("--json", "--threads", cores, "-c", commands).stdout for cores in "13"}
    assert len(outputs) == 1 and "nca3" in outputs.pop()


def test_awkward_rows_give_an_answer():
    for rows in ([[1, 1, "a"], [1, 1, "b"]] * 3, [[1, 2, "a"], [3, 5, "b"], [4, 1, "c"]],
                 [[1e300, 1, "a"], [-1e300, 2, "b"], [5e299, 4, "a"], [0, 3, "b"]]):
        for settings in ("project pca", "project nca", "project nca components 1", "model linear",
                         "model centroid", "label-noise 100%", "feature-noise 100%"):
            answers(f"{write(rows)}; k 1; {settings}; eval split loo; plot data; plot boundary")


def test_weights_multiply_scaled_features():
    movies = "load movies; normalize none; predict 18 90 k 1"
    assert answer(f"{movies} weigh kisses=0")["neighbors"][0]["distance"] == 15
    plain, same, dropped, ignored = answers(
        "load penguins; distance 1 200; distance 1 200 weigh island=1; "
        "distance 1 200 weigh island=0; distance 1 200 ignore island")[1:]
    assert plain["distance"] == same["distance"]
    assert math.isclose(dropped["distance"], ignored["distance"])
    assert "no feature" in str(answer("eval weigh species=2")["notes"])


def test_the_settings_are_saved_and_undone():
    load = write(noise_rows(40, 3))
    Path("t.csv").write_text(Path("t.csv").read_text().replace("x0", '"a, b=c"'))
    first = answers(f'{load}; weigh "a, b=c=3",x1=0; project pca; components 2; label-noise 10%; '
                    "feature-noise 5%; model linear; undo; save s.knn; predict 1 1 1")[-1]
    assert answer("run s.knn; predict 1 1 1")["neighbors"] == first["neighbors"]
    assert answer("weigh 1=2; components 3; load wine; eval") == answer("load wine; eval")


def test_label_noise_changes_its_share_of_training_rows():
    def changed(settings):
        rows = plotted(f"plot train 1 2 test-size 50 {settings}")
        return {tuple(row) for row in rows} - clean

    clean = {tuple(row) for row in plotted("plot data 1 2")}
    assert len(changed("label-noise 30%")) == 30 and len(changed("label-noise 100%")) == 100
    assert changed("label-noise 10%") < changed("label-noise 30%")
    confusion = answer("eval label-noise 100% test-size 30")["confusion"]
    assert [sum(row.values()) for row in confusion.values()] == [10, 10, 10]


def test_feature_noise_changes_its_share_of_each_column_within_its_range():
    clean, noisy = (plotted(f"plot train 1 3 test-size 50 feature-noise {share}")
                    for share in ("0", "20%"))
    for column in (1, 2):
        before, after = ([float(row[column]) for row in rows] for rows in (clean, noisy))
        assert sum(map(float.__ne__, before, after)) == 20
        assert min(before) <= min(after) and max(after) <= max(before)


def test_neighbors_are_shown_with_the_noise_that_they_were_measured_with():
    query, *neighbors = plotted("predict 6 3 5 2 normalize none feature-noise 50%")
    for row in neighbors:
        assert math.isclose(math.dist(map(float, row[1:5]), map(float, query[1:5])), float(row[6]))


def test_a_sweep_of_noise_draws_a_curve_for_each_k():
    commands = "load digits; sweep label-noise 0..40%:10 k 1,15"
    points = answer(commands)["points"]
    one, many = ([point["accuracy"] for point in points if point["k"] == k] for k in (1, 15))
    assert one == sorted(one, reverse=True) and one[-1] < 0.7 < 0.9 < many[-1]
    assert "label-noise (%)" in knnlab("-c", commands).stdout


def test_vote_settings_do_not_multiply_the_rivals():
    points = answer("sweep model all k 1,5 weights all metric euclidean,manhattan")["points"]
    models = [point["model"] for point in points]
    assert [models.count(name) for name in ("knn", "centroid", "linear")] == [24, 2, 1]
    assert points[models.index("linear")]["k"] is None
    assert "linear" in knnlab("-c", "compare model all").stdout
    assert len(answer("load cars; sweep model all k 5")["points"]) == 2
    answers("load movies; k 100; model centroid; eval split loo; predict 1 1; plot boundary")


def test_a_boundary_gives_both_scores():
    for axes, settings in (("1 2", "features 1,2"), ("pc1 pc2", "project pca components 2"),
                           ("nca1 nca2", "project nca components 2")):
        plot, narrow, full = answers(f"load wine; plot boundary {axes}; eval {settings}; eval")[1:]
        assert plot["axes_model"]["accuracy"] == narrow["accuracy"], axes
        assert plot["full_model"]["accuracy"] == full["accuracy"], axes


def test_what_cannot_be_done_is_refused_with_its_cause():
    for commands, cause in {
            "explain 1 split loo model linear": "no neighbors",
            "plot neighbors model centroid": "no neighbors",
            "load cars; eval model centroid": "needs classes",
            "load cars; eval project nca": "needs classes",
            "load cars; eval label-noise 5%": "needs classes",
            "eval project pca components 5": "from 1 to 4",
            "generate moons rows 20000; eval project nca": "at most 10000",
            "label-noise 0.2": "write 20%", "feature-noise 101%": "0% to 100%",
            "weigh 1": "COLUMN=NUMBER", "weigh 1=-2": "0 or more", "weigh 1=2,1=3": "two weights",
            "load penguins; eval weigh island=2": "encode onehot",
            "plot data pc1 nca2": "same map"}.items():
        assert cause in refusal(commands), commands


def test_ctrl_c_stops_a_fit():
    with prompt() as terminal:
        terminal.enter("generate gaussians rows 14000 dims 200; eval project nca")
        terminal.wait_for("Ctrl-C cancels")
        terminal.press("C-c")
        terminal.wait_for("cancelled")


def test_the_workbench_names_the_model_and_its_steps():
    with workbench() as terminal:
        terminal.enter(":model linear; project pca")
        header = terminal.wait_for("model linear  project pca").splitlines()[0]
        assert "k 5" not in header and "euclidean" not in header


run_tests(globals())
