#!/usr/bin/env python3
"""What a first-week student meets: it fits 80x24, is plain, and helps after a slip."""
import random
import re
from pathlib import Path

from harness import answer, answers, knnlab, prompt, refusal, run_tests, workbench

ROOM = 22  # lines, beside the command and the next prompt
LATER_WORDS = r"kappa|F1|axioms|homework|study|rebalance|project|holm|jackknife|doubt|friedman"


def shown(commands, before=""):
    """The lines that the commands add to the output of those before them."""
    done = knnlab("-c", f"{before}\n{commands}")
    assert done.returncode == 0, done
    return done.stdout[len(knnlab("-c", before).stdout):].strip("\n").split("\n")


def notes(commands):
    return " ".join(answer(commands).get("notes", []))


def test_the_first_screens_fit_and_are_plain():
    with prompt() as terminal:
        banner = terminal.screen()
        assert banner.startswith("knnlab ") and len(banner.split("\n")) <= 8
        assert not re.search(LATER_WORDS, banner, re.I)
        for command in ("help", "eval", "sweep", "settings"):
            terminal.press("C-l")
            terminal.wait_until(lambda screen: screen == "knnlab>", "an empty screen")
            terminal.enter(command)
            screen = terminal.wait_until(lambda text: text.endswith("\nknnlab>"), "the answer")
            assert screen.startswith(f"knnlab> {command}\n"), screen
            assert command == "settings" or not re.search(LATER_WORDS, screen, re.I), screen


def test_eval_and_sweep_fit_on_every_bundled_set():
    for dataset in answer("datasets")["datasets"]:
        for command in ("eval", "sweep") if dataset["name"] != "movies" else ("sweep",):
            lines = shown(command, before=f"load {dataset['name']}")
            assert len(lines) <= ROOM and max(map(len, lines)) <= 80, lines


def test_the_lines_of_help_run_in_order():
    steps = re.findall(r"^  (\S.*?)  ", "\n".join(shown("help")), re.M)
    assert len(steps) > 10 and len(answers("\n".join(steps[:-1]))) == len(steps) - 1
    listed = re.findall(r"^  (\S+)", "\n".join(shown("help commands")), re.M)
    assert set(listed) == set(answer("help")["topics"]) - set(answer("settings")["settings"])


def test_eval_shows_the_other_scores_when_one_is_asked_for():
    assert re.search("macro F1 .*kappa", "\n".join(shown("eval score balanced")))
    assert answer("eval")["kappa"] == 1


def test_settings_come_changed_first_and_each_once():
    changes = "seed 4; k 3; metric cosine"
    lines = shown("settings", before=changes)
    assert [line.split() for line in lines[1:4]] == [
        ["k", "5", "3"], ["metric", "euclidean", "cosine"], ["seed", "1", "4"]]
    pairs = [pair for line in lines[5:-1] for pair in re.split("  +", line)[1:]]
    values = answer(f"{changes}; settings")["settings"]
    assert sorted(pairs + ["k 3", "metric cosine", "seed 4"]) == sorted(
        f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in values.items())
    assert len(lines) <= ROOM


def test_help_knows_other_forms_of_a_word():
    for typed, topic in [("neighbour", "neighbor"), ("Neighbours", "neighbor"), ("marking", "mark"),
                         ("normalisation", "normalize"), ("plotting", "plot"), ("tuned", "tune"),
                         ("comparison", "compare"), ("prediction", "predict")]:
        assert answer(f"help {typed}")["summary"] == answer(f"help {topic}")["summary"], typed
    assert "zscore" in answer("help standardised")["matches"]
    assert "did you mean 'sweep'" in refusal("help sweeep")


def test_a_script_given_as_data_says_how_to_run_it():
    for name, text in [("lab.knn", "k 3\n"), ("my lab.txt", "# Week 1\nload wine\nk 3\neval\n")]:
        Path(name).write_text(text)
        done = knnlab(name)
        assert done.returncode == 1 and "is a script" in done.stderr, done
        assert answers(re.search("`(run .*?)`", done.stderr).group(1))
    Path("data.knn").write_text("k score\n1 a\n2 b\n")
    assert answer("load data.knn")["rows"] == 2


def test_a_heading_breaks_between_settings():
    for width in range(40, 81):
        text = knnlab("-c", "eval weights distance repeats 2", env={"COLUMNS": str(width)}).stdout
        assert all(line[-1] in ",;" for line in text[:text.index("seed 1")].split("\n")[:-1]), text


def test_a_poor_regression_gets_a_note():
    draw = random.Random(1)
    Path("noise.csv").write_text(
        "x,price\n" + "".join(f"{draw.random()},{draw.random()}\n" for _ in range(200)))
    result = answer("load noise.csv; eval k 1")
    assert result["rmse"] > result["baseline"]["rmse"]
    assert "no better than always guessing the mean" in " ".join(result["notes"])
    assert "every row votes" in notes("load noise.csv; eval k 140")
    assert "guessing" not in notes("load cars; eval")


def test_a_setting_without_effect_gets_a_note():
    Path("dated.csv").write_text("date,x,price\n" + "".join(
        f"2024-{1 + day // 28:02}-{1 + day % 28:02},{day % 7},{day}.5\n" for day in range(84)))
    for commands, name in [("eval sample ordered repeats 3", "repeats"),
                           ("repeats 3; sample blocks; cv", "repeats"),
                           ("load dated.csv; repeats 3; tune k 1,3", "repeats"),
                           ("load dated.csv; sweep k 1 repeats 1,3", "repeats"),
                           ("compare k 1,3 split loo repeats 3", "repeats"),
                           ("eval folds 5", "folds"), ("cv test-size 20%", "test-size"),
                           ("eval model linear weights distance", "weights")]:
        assert f"`{name}` changes nothing" in notes(commands), commands
    for commands in ("eval repeats 3", "tune k 1,3 folds 5", "folds 5; eval",
                     "sweep k 1 split holdout,cv folds 5"):
        assert "changes nothing" not in notes(commands), commands


def test_no_id_is_offered_as_the_target():
    draw = random.Random(1)
    ids = draw.sample(range(1000, 9999), 40)
    for header in ("", "patient,a,b\n", "record,a,b\n"):
        Path("t.csv").write_text(header + "".join(
            f"{one},{draw.random()},{draw.random()}\n" for one in ids))
        note, = [one for one in answer("load t.csv")["notes"] if "the target is a guess" in one]
        assert not re.search("c1|patient|record", note), note


def test_plot_neighbors_ends_near_the_rows():
    for query in ("", "18 90 k 3", "18 90 k 3 normalize none"):
        lines = shown(f"plot neighbors {query}", before="load movies")
        ticks = lines[[line.strip() for line in lines].index("fights") - 1]
        assert 100 <= max(map(int, ticks.split())) <= 150, lines  # the most fights are 101


def test_resume_keeps_prose():
    with prompt() as terminal:
        for line in ("#: Before.", "remove 1", "#: First.", "eval", "#: Second."):
            terminal.enter(line)
    with prompt() as terminal:
        terminal.enter("resume; report lab.md")
        terminal.wait_for("wrote lab.md")
    assert re.search(r"Before\..*First\.\n\n+Second\.", Path("lab.md").read_text(), re.S)


def test_a_lesson_waits_before_the_screen_overflows():
    Path("tall.knn").write_text("#: Look.\nload wine; sweep k 1..30 weights all\n#: Done.\n")
    with prompt() as terminal:
        terminal.enter("lesson tall.knn")
        terminal.wait_for("run it")
        for top in ("wine: 178 rows", "wine: k 1..30"):
            terminal.press("Enter")
            terminal.wait_until(lambda screen: top in screen and screen.endswith(
                "see more, [q] leave, or type a command>"), top)
        terminal.enter("q")
        assert "Done." not in terminal.wait_for_line("knnlab>")


def test_the_keys_page_has_room():
    with workbench() as terminal:
        terminal.press("?")
        lines = terminal.wait_for("leave the workbench").split("\n")
        assert lines[-4:-1] == ["", "", ""], lines
        terminal.press("Escape")


def test_a_decimal_comma_is_pointed_out():
    Path("de.csv").write_text("height;weight;shirt\n150,5;31,1;S\n170,1;65,2;M\n190,2;92,2;L\n")
    for command in ("predict 170,5 65,2", "add 170,5 65,2 M"):
        assert "write 170.5" in knnlab("-c", f"load de.csv; k 1; {command}").stderr, command
    assert "far outside" in notes("load de.csv; predict 170 5 k 1")
    assert "write 170.5" in notes("load de.csv; predict 170,5 k 1")
    assert "two values" not in notes("load de.csv; predict 170,65 k 1")


def test_the_words_of_the_first_screens_are_defined():
    for word in ("feature label labels class classes row classification query vote tally test "
                 "train majority minmax scaled best lucky optimistic deviation categories").split():
        assert "summary" in answer(f"help {word}"), word
    assert "`help commands`" in knnlab("-c", "qqqqq").stderr


def test_a_sweep_says_nothing_absurd():
    plot = "\n".join(shown("sweep", "new; add 1 1 A; add 2 1 B; add 2 2 B"))
    assert "0% ┤" in plot and not re.search(r"-[\d.]+% ┤", plot), plot
    assert "best of 3 tries" in notes("sweep k 1,3,5 split train,cv")
    pairs = "new; add 10 9 a; add 1 4 b; add 10 1 a; add 7 10 c; add 3 10 c; add 1 1 b"
    said = notes(f"{pairs}; sweep")
    assert "never predicted" in said and "rare" not in said


def test_a_measurement_may_count_the_rows():
    rows = "".join(f"{i},{i * 7 % 5},{'yes' if i > 5 else 'no'}\n" for i in range(1, 11))
    Path("a.csv").write_text("hours,sleep,pass\n" + rows)
    assert answer("load a.csv")["features"] == ["hours", "sleep"]
    Path("b.csv").write_text("my visit,sleep,pass\n" + rows)
    way_back = re.search("`(features .*?)`", notes("load b.csv"))[1]
    assert answer(f"load b.csv; {way_back}; info")["features"] == ["my visit", "sleep"]


run_tests(globals())
