#!/usr/bin/env python3
"""The textbook's figures: panels, the Bayes boundary, shapes, the canvas, and a course's words."""
import math
import re
from pathlib import Path
from xml.etree import ElementTree

from harness import answer, knnlab, prompt, refusal, run_tests, workbench

SVG = "{http://www.w3.org/2000/svg}"
CIRCLE, TRIANGLE, SQUARE = "M-1 0a1", "M0-1.3L1.2.85", "M-.88-.88H"


def screen_of(commands: str) -> str:
    """What the last command shows at a prompt of 80 x 24, from the line that was typed."""
    *setup, last = commands.split("; ")
    with prompt(NO_COLOR="1") as terminal:
        terminal.enter("; ".join(setup))
        terminal.enter(last)
        return terminal.wait_until(lambda screen: f"knnlab> {last}\n" in screen
                                   and screen.endswith("\nknnlab>"), "the whole answer"
                                   ).split(f"knnlab> {last}\n")[1]


def slide(commands: str) -> ElementTree.Element:
    answer(f"{commands}; export slide.svg")
    root = ElementTree.parse("slide.svg").getroot()
    Path("slide.svg").unlink()
    return root


def ticks(root: ElementTree.Element, anchor: str) -> list[tuple[float, float]]:
    """The value and the place of each tick: of x for the anchor "middle", of y for "end"."""
    return [(float(text.text), float(text.attrib["x"]) if anchor == "middle"
             else float(text.attrib["y"]) - 0.35 * float(text.attrib["font-size"]))
            for text in root.iter(f"{SVG}text")
            if text.get("text-anchor") == anchor and re.fullmatch(r"-?[\d.]+", text.text or "")]


def bayes_points(commands: str) -> list[tuple[float, float]]:
    root = slide(commands)
    if "Bayes boundary" not in "".join(root.itertext()):
        return []

    def value(anchor: str, place: str) -> float:
        (low, start), *_, (high, end) = ticks(root, anchor)
        return low + (float(place) - start) * (high - low) / (end - start)

    line = max((path.attrib["d"] for path in root.iter(f"{SVG}path")
                if path.get("fill") == "none"), key=len)
    return [(value("middle", x), value("end", y))
            for x, y in re.findall(r"[ML]([\d.]+) ([\d.]+)", line)]


def click(column: int, line: int) -> str:
    place = chr(33 + column) + chr(33 + line)
    return f"\033[M {place}\033[M#{place}"


def test_each_panel_is_the_plot_of_its_value() -> None:
    setup = "load shapes; normalize none; plot neighbors 5 5 k"
    panels = answer(f"{setup} 3,5")["panels"]
    assert [(panel["panel"], panel["prediction"]) for panel in panels] == [
        ("k 3", "triangle"), ("k 5", "square")]
    for panel, k in zip(panels, (3, 5)):
        assert panel["neighbors"] == answer(f"{setup} {k}")["neighbors"]
    answer(f"{setup} 3,5; export both.csv")
    assert len(Path("both.csv").read_text().splitlines()) == 1 + 3 + 5
    assert len(answer("plot boundary k 1,9 metric euclidean,manhattan")["panels"]) == 4
    assert "6 panels" in refusal("plot boundary k 1..7")
    assert "seed takes one value" in refusal("plot boundary seed 1,2")
    assert "different axes" in refusal("plot boundary project none,pca")


def test_panels_stand_side_by_side_everywhere() -> None:
    commands = "generate moons; plot boundary k 1,10,100"
    assert re.search(r"k 1 +k 10 +k 100\n", screen_of(commands))
    assert re.search(r"k 3: triangle +k 5: square\n",
                     screen_of("load shapes; normalize none; plot neighbors 5 5 k 3,5"))
    titles = [text for text in slide(commands).iter(f"{SVG}text")
              if text.text in ("k 1", "k 10", "k 100")]
    assert len({title.get("x") for title in titles}) == 3
    assert len({title.get("y") for title in titles}) == 1
    answer(f"{commands}; report lab.html")
    page = Path("lab.html").read_text()
    assert page.count("<svg") == 1 and len(set(re.findall("<clipPath id='(.*?)'", page))) == 3


def test_the_bayes_boundary_is_where_the_classes_are_equally_likely() -> None:
    # Means 2 apart on the diagonal: the log odds are 2 t at a distance t along it.
    for shape, along in [("gaussians", 0), ("rare", math.log(19) / 2)]:
        points = bayes_points(f"generate {shape}; plot boundary")
        assert points and all(abs((x + y) / math.sqrt(2) - along) < 0.01 for x, y in points)
    points = bayes_points("generate xor dims 3; add 0 0 0 A; plot boundary x2 x1")
    assert points and all(min(abs(x), abs(y)) < 0.03 for x, y in points)
    # Thin rings of radius a and b have equal density at (a + b) / 2 + s^2 ln(a / b) / 2 (a - b).
    points = bayes_points("generate circles noise 0.1; plot boundary")
    radius = 0.75 + 0.01 * math.log(2)
    assert points and all(abs(math.hypot(x, y) - radius) < 0.003 for x, y in points)


def test_no_bayes_boundary_where_it_is_not_known() -> None:
    for commands in ["plot boundary", "generate drift; plot boundary",
                     "generate moons dims 3; plot boundary x1 x3",
                     "generate circles noise 0; plot boundary"]:
        assert not bayes_points(commands), commands


def test_classes_named_for_shapes_are_drawn_as_them() -> None:
    setup = "new x,y,c; add 1 1 Triangles; add 2 3 square; add 3 2 square; add 4 4 other; plot data"
    text = knnlab("-c", setup).stdout
    assert "^ Triangles" in text or "▲ Triangles" in text
    screen = screen_of("load shapes; plot data")
    assert "▲ triangle" in screen and "■ square" in screen
    outlines = [path.attrib["d"] for path in slide(setup).iter(f"{SVG}path")]
    counts = [sum(d.startswith(shape) for d in outlines) for shape in (TRIANGLE, SQUARE, CIRCLE)]
    assert counts == [1 + 1, 2 + 1, 1 + 1]  # the rows, and the legend


def test_counts_have_no_negative_ticks() -> None:
    for k in ("3", "5", "3,5"):
        commands = f"load movies; normalize none; plot neighbors 18 90 k {k}"
        root = slide(commands)
        assert min(value for value, _ in ticks(root, "middle") + ticks(root, "end")) >= 0
        assert not re.search(r"-\d", knnlab("-c", commands).stdout)


def test_explain_on_digits_fits_the_screen() -> None:
    for k in (5, 15):
        screen = screen_of(f"load digits; explain 7 split loo k {k}")
        assert re.search("query .*\nrow 7 ", screen) and "row 7 is really" in screen


def test_points_are_clicked_into_a_blank_canvas() -> None:
    with workbench("k 3") as terminal:
        terminal.enter(":new")
        terminal.wait_for("a blank canvas")
        terminal.type(click(15, 15))
        terminal.wait_for("the regions need 3 points")
        terminal.type(click(20, 12) + "c" + click(65, 8) + click(70, 6))
        terminal.wait_for("added row 4")
        terminal.wait_for("decision regions")
        terminal.enter(":write points.csv")
        terminal.wait_for("wrote points.csv")
    rows = [line.split(",") for line in Path("points.csv").read_text().splitlines()[1:]]
    assert [(float(x) > 5, float(y) > 5, label) for x, y, label in rows] == [
        (False, False, "A"), (False, False, "A"), (True, True, "B"), (True, True, "B")]


def test_a_curve_is_clicked_into_a_canvas_of_one_feature() -> None:
    with workbench("k 3; new x,y") as terminal:
        terminal.wait_for("a blank canvas")
        terminal.type("a" + click(20, 12) + click(65, 8))
        terminal.wait_for("fitted curve")


def test_a_cell_or_a_mistake_opens_its_explanations() -> None:
    mistakes = answer("split loo; mistakes")["mistakes"]
    second = mistakes[1]["row"]
    with workbench("split loo") as terminal:
        terminal.press("5", "Down", "Enter")
        assert f"row {second}, 2 of {len(mistakes)}" in terminal.wait_for(f"row {second} is really")
        terminal.press("Escape")
        lines = terminal.wait_for("its vote").split("\n")
        terminal.type(click(8, next(i for i, line in enumerate(lines) if "its vote" in line) + 1))
        terminal.wait_for(f"row {mistakes[0]['row']} is really")
        terminal.press("Escape")
        lines = terminal.wait_for("its vote").split("\n")
        line = next(i for i, text in enumerate(lines) if "setosa ┤" in text)
        terminal.type(click(lines[line].index("50"), line))
        terminal.wait_for("1 of 50: actual setosa, predicted setosa")
        terminal.press("Right")
        terminal.wait_for("row 2 is really setosa")
        terminal.press("Escape")
        terminal.wait_for("its vote")
        terminal.press("Right", "Enter")
        terminal.wait_for("no row of this split is actual setosa, predicted versicolor")


def test_help_knows_the_words_of_a_course_and_searches() -> None:
    for word in ["overfitting", "underfitting", "confusion", "roc", "voronoi", "bayes", "z-score",
                 "onehot", "k means", "cross validation"]:
        for command in re.findall("`(.*?)`", answer(f"help {word}")["summary"]):
            answer(command)
    assert answer("help confusion matrix")["summary"] == answer("help confusion")["summary"]
    assert "rebalance" in answer("help smote")["matches"]
    assert "did you mean 'sweep'" in refusal("help sweeep")


run_tests(globals())
