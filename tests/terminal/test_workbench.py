#!/usr/bin/env python3
"""The workbench in tmux. With RECORD=1 in the environment it rewrites the stored screens."""
import os
import re
import signal
from pathlib import Path

from harness import KNNLAB, Terminal, answer, knnlab, run_tests

SCREENS = Path(__file__).resolve().parent / "screens"
CORNERS = ("new x,y,side; add 0 0 left; add 0 10 left; add 10 0 right; add 10 10 right; "
           "k 1; normalize none")


def workbench(commands: str = "", *flags: str, **env: str) -> Terminal:
    terminal = Terminal(*flags, *(["-c", f"{commands}; tui"] if commands else ["--tui"]),
                        size=(80, 24), **env)
    terminal.wait_for("q quit")
    return terminal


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


def process_of(terminal: Terminal) -> int:
    shell = terminal.tmux("display", "-p", "#{pane_pid}").strip()
    return int(Path(f"/proc/{shell}/task/{shell}/children").read_text())


def assert_restored(terminal: Terminal) -> None:
    flags = "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{keypad_cursor_flag}"
    assert terminal.tmux("display", "-p", flags).split() == ["0", "0", "1", "0"]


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
        terminal.wait_for("exit 0")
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
        terminal.wait_for("chebyshev  correlation  cosine")
        terminal.press("h", "Tab", "Enter")
        wait_for_header(terminal, "chebyshev")
        terminal.press(":", "Up", "Home", "DC", "End")
        terminal.wait_for_line(":etric chebyshev")
        terminal.press("Enter")
        terminal.wait_for("error: unknown command 'etric'")
        command(terminal, "eval")
        terminal.wait_for("always guessing")
        command(terminal, "quit")
        terminal.wait_for("exit 0")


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


def test_long_work_shows_progress_and_is_cancelled() -> None:
    with workbench("generate blobs rows 30000 dims 30; metric canberra; split loo") as terminal:
        terminal.wait_for("Esc cancels")
        terminal.press("+")
        wait_for_header(terminal, "k 6")
        terminal.press("Escape")
        terminal.wait_for("Cancelled. Press 1")
        command(terminal, "eval")
        terminal.wait_for("Esc cancels")
        terminal.press("C-c")
        terminal.wait_for(" cancelled")
        terminal.type("1q")
        terminal.wait_for("exit 0")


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


def test_the_terminal_is_restored_by_suspending_and_by_sigterm() -> None:
    with workbench() as terminal:
        terminal.press("C-z")
        terminal.wait_for("Stopped")
        assert_restored(terminal)
        terminal.enter("fg; echo ended $?; stty -a | grep -o ' -*icanon'")
        terminal.wait_for("q quit")
        terminal.press("+")
        wait_for_header(terminal, "k 6")
        os.kill(process_of(terminal), signal.SIGTERM)
        assert "ended 143" in terminal.wait_for("\n icanon")
        assert_restored(terminal)


def test_without_a_usable_terminal_it_refuses_in_one_line() -> None:
    for arguments in (["--tui", "wine"], ["-c", "tui"]):
        done = knnlab(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    with Terminal("--version") as terminal:
        for name in ("dumb", "no-such-terminal"):
            terminal.enter(f"clear; TERM={name} {KNNLAB} --tui")
            terminal.wait_for(f"error: the workbench cannot draw on this terminal (TERM={name})")


run_tests(globals())
