#!/usr/bin/env python3
"""The workbench in tmux. With RECORD=1 in the environment it rewrites the stored screens."""
import os
import re
import signal
from pathlib import Path

from harness import KNNLAB, Terminal, answer, knnlab, run_tests
from harness import assert_restored, process_of, workbench

SCREENS = Path(__file__).resolve().parent / "screens"
CORNERS = ("new x,y,side; add 0 0 left; add 0 10 left; add 10 0 right; add 10 10 right; "
           "k 1; normalize none")


def wait_for_stored(terminal: Terminal, name: str, landmark: str) -> None:
    stored = SCREENS / f"{name}.txt"
    if os.environ.get("RECORD"):
        stored.write_text(terminal.wait_until(
            lambda screen: landmark in screen and "Esc cancels" not in screen, landmark) + "\n")
    expected = stored.read_text()
    terminal.wait_until(lambda screen: screen + "\n" == expected, f"\n{expected}")


def wait_for_header(terminal: Terminal, *parts: str) -> None:
    terminal.wait_until(lambda screen: all(part in screen.split("\n")[0] for part in parts),
                        f"{parts} in the header")


def command(terminal: Terminal, line: str) -> None:
    terminal.enter(f":{line}")


def test_each_view_matches_its_stored_screen() -> None:
    with workbench("", "--ascii", NO_COLOR="1") as terminal:
        for keys, name, landmark in [
                ("pm++", "curve", "k = 7"), ("2", "boundary", "cursor at"),
                ("3", "neighbors", "magnified"), ("4", "metrics", "jaccard"),
                ("5", "confusion", "predicted"), ("6", "data", "rows 1 to"),
                ("7", "log", ":k 7"), ("?", "help", "leave the")]:
            terminal.type(keys)
            wait_for_stored(terminal, name, landmark)


def test_keys_are_commands_that_save_replays() -> None:
    with workbench() as terminal:
        terminal.type("++-mnws+u")
        expected = answer("k 6; metric manhattan; normalize zscore; weights distance; seed 2; eval")
        wait_for_header(terminal, "k 6  manhattan  zscore  distance  holdout  seed 2",
                        f"accuracy {expected['accuracy']:.1%}")
        command(terminal, "save keys.knn")
        terminal.wait_for("wrote keys.knn")
        terminal.type("q")
        terminal.wait_for_exit()
        assert_restored(terminal)
    assert answer("run keys.knn; eval") == expected


def test_an_outlier_is_planted_and_removed_by_keys_and_mouse() -> None:
    with workbench(CORNERS, NO_COLOR="1") as terminal:
        terminal.press("2", "c", "Left", "Left", "a")
        terminal.wait_for("added row 5")
        terminal.type("\033[M 5(\033[M#5(")  # the left button, down and up at column 21, line 8
        assert terminal.wait_for("added row 6").split("\n")[7][19:22] == "[x]"
        terminal.press("r")
        terminal.wait_for("removed row 6")
        command(terminal, "save planted.knn")
        terminal.wait_for("wrote planted.knn")
    assert answer("run planted.knn; predict 4 5")["prediction"] == "right"
    assert answer("run planted.knn; info")["rows"] == 5


def test_the_vote_follows_the_query() -> None:
    with workbench(CORNERS) as terminal:
        terminal.press("3", "Left")
        terminal.wait_for("prediction: left")
        terminal.press("Right", "Right", "Right")
        terminal.wait_for("prediction: right")
        terminal.type("\033[M C(\033[M@0(")  # the button goes down, and is dragged to the left
        terminal.wait_for("prediction: left")
        terminal.press("x")
        terminal.wait_until(lambda screen: screen.split("\n")[3].startswith(" x "), "x on top")


def test_datasets_axes_and_export() -> None:
    with workbench() as terminal:
        terminal.press("2", "x")
        terminal.wait_for("pc1")
        command(terminal, "export view.svg")
        terminal.wait_for("wrote view.svg")
        terminal.press("d", "End", "Enter")
        terminal.wait_for("fitted curve")
        wait_for_header(terminal, "sine", "rmse")
    assert "pc1 (" in Path("view.svg").read_text()


def test_the_command_line_completes_remembers_and_complains() -> None:
    with workbench() as terminal:
        terminal.type(":metric c")
        terminal.press("Tab", "Tab")
        terminal.wait_for("chebyshev  clark  correlation  cosine")
        terminal.press("h", "Tab", "Enter")
        wait_for_header(terminal, "chebyshev")
        terminal.press(":", "Up", "Home", "DC", "End")
        terminal.wait_for_line(":etric chebyshev")
        terminal.press("Enter")
        terminal.wait_for("error: unknown command 'etric'")
        command(terminal, "eval")
        terminal.wait_for("always guessing")
        command(terminal, "quit")
        terminal.wait_for_exit()


def test_it_shares_the_prompts_session() -> None:
    with Terminal() as terminal:
        terminal.wait_for_line("knnlab>")
        for k in (8, 9):
            terminal.enter(f"k {k}; tui")
            wait_for_header(terminal, f"k {k}")
            command(terminal, "metric cosine")
            terminal.type("+q")
            terminal.wait_for_line("knnlab>")
        assert_restored(terminal)
        terminal.press("e", "v", "Tab", "Enter")
        terminal.wait_for("iris: k 10, cosine")


def test_a_lesson_plays() -> None:
    Path("short.knn").write_text("## Moons\n#? What will k 1 do?\ngenerate moons; plot boundary\n")
    with workbench("load wine") as terminal:
        command(terminal, "lesson short.knn")
        terminal.wait_for("What will k 1 do?")
        terminal.press("Enter")
        terminal.wait_for("decision regions")
        terminal.wait_for("end the lesson")
        terminal.enter("q")
        terminal.wait_for("q quit")
        wait_for_header(terminal, "wine")


def cancel_the_view(terminal: Terminal) -> bool:
    """False if the view was finished before the keys could stop it."""
    terminal.wait_until(lambda screen: "Esc cancels" in screen or "best:" in screen, "the view")
    terminal.press("+")
    wait_for_header(terminal, "k 6")
    terminal.press("Escape")
    screen = terminal.wait_until(
        lambda screen: "Esc cancels" not in screen and ("Cancelled" in screen or "best:" in screen),
        "the work to end")
    return "Cancelled. Press 1" in screen


def test_a_view_shows_progress_and_is_cancelled() -> None:
    """The work grows until it outlasts the keys, however fast the program is."""
    for rows in (10_000, 100_000, 1_000_000):
        with workbench(f"generate blobs rows {rows} dims 30; split cv; repeats 100") as terminal:
            if cancel_the_view(terminal):
                terminal.press("1")
                terminal.wait_for("Esc cancels")
                return
    raise AssertionError("no view could be cancelled")


def test_a_command_shows_progress_and_is_cancelled() -> None:
    """Scripts that call each other make 10^12 evaluations, so only cancelling can end them."""
    Path("level0.knn").write_text("eval\n" * 1000)
    for level in (1, 2, 3):
        Path(f"level{level}.knn").write_text(f"run level{level - 1}.knn\n" * 1000)
    with workbench() as terminal:
        command(terminal, "run level3.knn")
        terminal.wait_until(lambda screen: "Esc cancels" in screen and "recall" in screen, "work")
        terminal.press("C-c")
        terminal.wait_until(lambda screen: "cancelled" in screen and "Esc cancels" not in screen,
                            "the work to end")


def test_any_size_is_safe() -> None:
    with workbench("load penguins") as terminal:
        for view, size in enumerate([(50, 14), (200, 60), (1, 1), (51, 70), (300, 14), (9, 3)]):
            terminal.press(str(view + 1))
            terminal.resize(*size)
        terminal.wait_for("too small")
        terminal.resize(100, 30)
        assert len(terminal.wait_for("rows 1 to 25 of 344").split("\n")) == 30


def test_it_sleeps_while_idle() -> None:
    """Every thread comes to rest in a call that has no time limit, or the counts would go on."""
    with workbench() as terminal:
        terminal.wait_for("best:")
        tasks = Path(f"/proc/{process_of(terminal)}/task")
        history = [""]

        def is_at_rest(_: str) -> bool:
            text = "".join(status.read_text() for status in tasks.glob("*/status"))
            history.append(" ".join(re.findall(r"State:\s+\w|ctxt_switches:\s+\d+", text)))
            return len(history) > 15 and len(set(history[-15:])) == 1 and "\tR" not in history[-1]
        terminal.wait_until(is_at_rest, "rest")


def test_suspending_restores_the_terminal() -> None:
    with workbench() as terminal:
        terminal.press("C-z")
        assert terminal.wait_for_exit() == 128 + signal.SIGTSTP
        assert_restored(terminal)
        terminal.start("fg")
        terminal.wait_for("q quit")
        terminal.press("+")
        wait_for_header(terminal, "k 6")


def test_sigterm_restores_the_terminal() -> None:
    with workbench() as terminal:
        terminal.expected_status = 128 + signal.SIGTERM
        os.kill(process_of(terminal), signal.SIGTERM)
        terminal.wait_for_exit()
        terminal.enter("clear; stty -a | grep -o ' -*icanon' | tr ' ' =")
        terminal.wait_for("=icanon")
        assert_restored(terminal)


def test_without_a_usable_terminal_it_refuses_in_one_line() -> None:
    for arguments in (["--tui", "wine"], ["-c", "tui"]):
        done = knnlab(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    with Terminal("--version") as terminal:
        terminal.expected_status = 1
        for name in ("dumb", "no-such-terminal"):
            terminal.wait_for_exit()
            terminal.start(f"TERM={name} {KNNLAB} --tui")
            terminal.wait_for(f"error: the workbench cannot draw on this terminal (TERM={name})")


run_tests(globals())
