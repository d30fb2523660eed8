#!/usr/bin/env python3
"""The plot command: its numbers against `eval` and arithmetic, and its pictures as text and SVG."""
import csv
import math
import re
from pathlib import Path
from xml.etree import ElementTree

from harness import answer, answers, knnlab, refusal, run_tests

KINDS = ["k", "heat", "data", "train", "test", "boundary", "neighbors",
         "confusion", "roc", "learning", "distances"]
CORNERS = ("new x,y,side; add 0 0 left; add 0 10 left; add 10 0 right; add 10 10 right; "
           "k 1; normalize none")


def drawn(commands: str, *flags: str, width: int = 80) -> list[str]:
    """The lines of the last result."""
    done = knnlab(*flags, "-c", commands, env={"COLUMNS": str(width), "LINES": "24"})
    assert done.returncode == 0, f"{commands}: {done.stderr}"
    return done.stdout.split("\n\n")[-1].splitlines()


def test_every_kind_fits_a_screen_in_pure_ascii_on_any_kind_of_data() -> None:
    for data in ["load iris", "load penguins; features island,sex", "load cars",
                 "generate sine", "load wine; features 1"]:
        kinds = [kind for kind in KINDS if kind != "roc" or not re.search("cars|sine", data)]
        done = knnlab("--ascii", "-c", "; ".join([data, *(f"plot {kind}" for kind in kinds)]))
        assert done.returncode == 0 and done.stdout.isascii(), data + done.stderr
        for kind, picture in zip(kinds, done.stdout.split("\n\n")[-len(kinds):]):
            lines = picture.splitlines()
            assert "+--" in picture or "+-+" in picture, f"{data}: {kind}"
            assert len(lines) <= 22 and max(map(len, lines)) <= 80, picture


def test_every_kind_is_valid_svg_whatever_the_labels() -> None:
    labels = ["<b>&amp;", "a\x1b[31m'", "]]>好"]
    rows = [f"{i % 7},{i * i % 11},{labels[i % 3]}\n" for i in range(60)]
    Path("odd.csv").write_text("x<,y&,class\n" + "".join(rows))
    answers("load odd.csv; " + "; ".join(f"plot {kind}; export {i}.svg"
                                         for i, kind in enumerate(KINDS)))
    slides = [ElementTree.parse(f"{i}.svg").getroot() for i in range(len(KINDS))]
    assert all(slide.tag.endswith("svg") for slide in slides)
    assert {"<b>&amp;", "]]>好", "x<", "y&"} <= set(slides[KINDS.index("boundary")].itertext())


def test_scores_agree_with_eval() -> None:
    _, expected, confusion, roc, curve, test = answers(
        "load cancer; eval score auc; plot confusion; plot roc; plot k 7; plot test")
    assert confusion["confusion"] == expected["confusion"]
    assert test["errors"] == expected["errors"]
    assert math.isclose(roc["auc"]["malignant"], expected["auc"])
    assert [point["k"] for point in curve["points"]] == [1, 2, 3, 4, 5, 6, 7]
    assert curve["points"][4]["accuracy"] == expected["accuracy"]


def test_each_point_of_a_learning_curve_is_an_eval() -> None:
    point = answer("plot learning")["points"][2]
    expected = answer(f"eval train-size {point['train_rows']} test-size 45 repeats 10")
    assert point["accuracy"] == expected["accuracy"]


def test_principal_components_explain_the_published_variance() -> None:
    """Of Fisher's iris measurements 92.46% and 5.31%, and 72.96% and 22.85% once standardized."""
    for scaling, expected in [("none", [0.9246, 0.0531]), ("zscore", [0.7296, 0.2285])]:
        axes = answer(f"plot data normalize {scaling}")["axes"]
        assert [round(axis["variance_share"], 4) for axis in axes] == expected


def test_the_boundary_between_mirrored_classes_is_the_middle() -> None:
    field = [line[4:] for line in drawn(f"{CORNERS}; plot boundary", "--ascii") if "|" in line]
    assert len(field) > 8
    assert all(abs(line.index("./") + 1 - 38) <= 1 for line in field), "\n".join(field)


def test_a_boundary_on_some_features_says_so() -> None:
    assert "two axes alone" in answer("plot boundary 1 2")["title"]
    assert "alone" not in answer("generate moons; plot boundary")["title"]


def test_neighbors_are_those_of_predict() -> None:
    for plotted, predicted in [("6 3 5 1.6", "6 3 5 1.6"), ("6 3 axes 1,2", "6 3 features 1,2")]:
        plot, predict = answers(f"plot neighbors {plotted}; predict {predicted}")
        assert (plot["neighbors"], plot["votes"]) == (predict["neighbors"], predict["votes"])


def test_the_ball_is_a_circle_a_diamond_or_a_square_on_a_slide() -> None:
    """Though the features differ a thousandfold, which min-max scaling evens out."""
    data = "new x,y,c; add 0 0 a; add 1 1000 a; add 0.6 700 b; k 1"
    for metric, p in [("euclidean", 2), ("manhattan", 1), ("chebyshev", 500)]:
        answers(f"{data}; plot neighbors 0.5 500 metric {metric}; export {metric}.svg")
        outline = max(re.findall(r"d='M([^']*)'", Path(f"{metric}.svg").read_text()), key=len)
        points = [tuple(map(float, point.split())) for point in outline.split("L")]
        x, y = (sum(point[i] for point in points[1:]) / (len(points) - 1) for i in (0, 1))
        radius = points[0][0] - x
        for a, b in points:
            length = (abs((a - x) / radius) ** p + abs((b - y) / radius) ** p) ** (1 / p)
            assert abs(length - 1) < 0.01, (metric, length)


def test_distances_by_hand() -> None:
    means = answer(f"{CORNERS}; plot distances")["means"]
    assert means["same class"] == 10
    assert math.isclose(means["other class"], (10 + math.hypot(10, 10)) / 2)


def test_a_plot_exports_its_numbers() -> None:
    answers(f"{CORNERS}; plot data y x; export rows.csv")
    rows = list(csv.reader(Path("rows.csv").read_text().splitlines()))
    assert rows[:3] == [["row", "y", "x", "side"], ["1", "0", "0", "left"],
                        ["2", "10", "0", "left"]]


def test_explain_draws_digits() -> None:
    text = "\n".join(drawn("load digits; explain 1 split loo k 3", "--ascii"))
    assert text.count(" away") == 3 and "@@" in text


def test_mistakes_in_a_plot_command_are_named() -> None:
    for command, message in [("plot boundry", "boundary"), ("plot data 1 1", "the same"),
                             ("plot data petal_lenght 1", "petal_length"),
                             ("plot roc 3", "no use for '3'"), ("plot heat k 3", "two"),
                             ("plot neighbors 1", "needs 2 values"),
                             ("plot neighbors 1 tall", "needs a number"),
                             ("plot boundary k 151", "only 150"),
                             ("load cars; plot roc", "needs classes")]:
        assert message in refusal(command), command


run_tests(globals())
