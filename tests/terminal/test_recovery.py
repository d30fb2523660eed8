#!/usr/bin/env python3
"""At a terminal: unsaved edits, fatal signals, questions, and keys that must lose nothing."""
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import HAS_SANITIZER, KNNLAB, ROOT, answer, answers, refusal, run_tests
from harness import assert_restored, process_of, prompt, workbench

UNSAVED = Path(".local/state/knnlab/unsaved")


def run(terminal, line, outcome):
    terminal.enter(line)
    terminal.wait_for(outcome)
    terminal.wait_for_line("knnlab>")


def paste(terminal, text):
    terminal.tmux("set-buffer", text, ";", "paste-buffer", "-p")


def test_edits_come_back_after_leaving():
    with prompt() as terminal:
        run(terminal, "load wine; k 3; remove 1; eval; remove 2", "removed row 2")
        terminal.press("C-d")
        terminal.wait_for("kept 2 unsaved edits: type `resume`")
    with prompt() as terminal:
        assert "`resume` brings them back" in terminal.screen()
        run(terminal, "resume", "wine: 176 rows")
        assert "resumed, with 2 edits" in terminal.screen() and "k 3" in terminal.screen()
        run(terminal, "undo", "undone: remove 2")
    assert answers("resume; write rows.csv")[0]["rows"] == 177
    assert "nothing to resume" in refusal("resume") and not list(UNSAVED.iterdir())


def test_prose_is_kept_until_a_file_holds_it():
    with prompt() as terminal:
        terminal.enter("k 3 #: My long answer")
        run(terminal, "undo; write rows.csv", "wrote rows.csv")
    with prompt() as terminal:
        run(terminal, "resume", "resumed, with 1 edit")
        run(terminal, "eval; report lab.md", "wrote lab.md")
    assert "My long answer" in Path("lab.md").read_text() and not list(UNSAVED.iterdir())


def test_only_unsaved_edits_are_kept():
    Path("s.knn").write_text("remove 5\n")
    answer("remove 1")
    with prompt() as terminal:
        for line, outcome in (("k 3; run s.knn", "row 5"), ("remove 1; undo", "undone"),
                              ("remove 2; save t.knn", "wrote t.knn")):
            run(terminal, line, outcome)
            assert not list(UNSAVED.glob("*"))


def test_edits_outlive_a_hang_up_or_a_kill_even_in_a_lesson():
    for number in (signal.SIGHUP, signal.SIGKILL):
        with workbench() as terminal:
            terminal.enter(":remove 1; lesson basics")
            terminal.wait_for("[Enter]")
            os.kill(process_of(terminal), number)
            terminal.expected_status = 128 + number
            terminal.wait_for_exit()
        assert answers("resume; save s.knn force")[0]["rows"] == 149


def test_each_running_copy_keeps_its_own_edits():
    with prompt() as last:
        run(last, "load wine; remove 1", "removed")
        with prompt() as first:
            assert "resume" not in first.screen()
            run(first, "remove 1; resume", "nothing to resume")
    assert [answers("resume; write r.csv force")[0]["rows"] for _ in range(2)] == [177, 149]


def test_resume_keeps_the_edits_if_their_data_is_gone_and_notes_a_change():
    Path("d.csv").write_text("x,y\n0.5,A\n1.5,B\n")
    with prompt("d.csv") as terminal:
        run(terminal, "add 2.5 A", "added")
    os.remove("d.csv")
    assert "still holds the edits" in refusal("resume")
    Path("d.csv").write_text("x,y\n0.5,A\n1.75,B\n")
    resumed = answer("resume")
    assert resumed["rows"] == 3 and "d.csv has changed" in resumed["notes"][0]


def test_resume_does_without_data_that_is_no_longer_needed():
    for work in ("load d.csv; k 3; load wine; remove 1", "k 3; load wine; remove 1; load d.csv",
                 "load d.csv; remove 2; k 3; add 2.5 A; target x; load wine; remove 1"):
        Path("d.csv").write_text("x,y\n0.5,A\n1.5,B\n")
        with prompt() as terminal:
            run(terminal, work, "removed row 1")
        os.remove("d.csv")
        resumed = answers("resume; write r.csv force")[0]
        assert (resumed["rows"], resumed["edits"], resumed["settings"]) == (177, 1, ["k 3"])
        assert "d.csv" in resumed["notes"][0]
        assert "d.csv" in Path(resumed["notes"][1].split()[-1]).read_text()
        assert "nothing to resume" in refusal("resume")


def test_a_signal_during_a_write_leaves_no_draft():
    Path("d.csv").write_text("x,y\n" + "0.123456789,A\n1.5,B\n" * 500000)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        with subprocess.Popen([KNNLAB, "-c", "load d.csv; write out.csv"],
                              stdout=subprocess.DEVNULL) as process:
            while not list(Path().glob(".knnlab-*")):
                assert process.poll() is None
                time.sleep(0.001)
            process.send_signal(number)
        assert process.returncode == -number and os.listdir() == ["d.csv"]


def test_the_first_format_of_unsaved_edits_opens_whole():
    UNSAVED.mkdir(parents=True)
    shutil.copy(ROOT / "tests/fixtures/stored/unsaved.knn", UNSAVED)
    resumed = answer("resume")
    assert (resumed["edits"], resumed["classes"]) == (3, {"b": 1})


def test_it_says_at_once_if_edits_cannot_be_kept():
    with prompt(HOME="/proc/nowhere") as terminal:
        run(terminal, "remove 1", "cannot be kept")


def test_force_in_a_script_or_lesson_still_asks():
    Path("s.knn").write_text("save kept force\n")
    Path("kept").write_text("mine")
    with prompt() as terminal:
        for line in ("run s.knn", "lesson s.knn"):
            terminal.enter(line)
            terminal.wait_for_line("kept exists. Replace it? [y/N]")
            terminal.enter("")
            terminal.wait_for_line("knnlab>")
        terminal.enter("tui")
        terminal.wait_for("q quit")
        terminal.enter(":run s.knn")
        terminal.wait_for_line("kept exists. Replace it? [y/N]")
        assert Path("kept").read_text() == "mine"
        terminal.enter("y")
        terminal.wait_for("wrote kept")


def test_what_is_typed_during_a_lesson_is_the_users_own():
    Path(".mine").write_text("old")
    with prompt() as terminal:
        terminal.enter("lesson basics")
        terminal.wait_for("[Enter]")
        terminal.enter("save .mine force")
        terminal.wait_for("wrote .mine")
        terminal.enter("q")


def test_any_fatal_signal_leaves_the_terminal_as_it_was():
    def modes(terminal):
        device = terminal.tmux("display", "-p", "#{pane_tty}").strip()
        return subprocess.run(["stty", "-a", "-F", device], capture_output=True, text=True).stdout

    numbers = [signal.SIGABRT, signal.SIGBUS, signal.SIGUSR1, signal.SIGRTMIN]
    with prompt() as terminal:
        terminal.enter("quit")
        terminal.wait_for_exit()
        for number in numbers + ([] if HAS_SANITIZER else [signal.SIGSEGV]):
            for flag, landmark in (("", "knnlab>"), ("--tui", "q quit")):
                # Unlike bash, sh does not put the modes back itself.
                terminal.start(f"ulimit -c 0; sh -c '{KNNLAB} {flag}; echo ended $?; read line'")
                terminal.wait_until(lambda screen: landmark in screen and "ended" not in screen,
                                    landmark)
                shell = process_of(terminal)
                os.kill(int(Path(f"/proc/{shell}/task/{shell}/children").read_text()), number)
                terminal.wait_for(f"ended {128 + number}")
                assert_restored(terminal)
                assert {"icanon", "echo"} <= set(modes(terminal).split())
                terminal.enter("")
                terminal.wait_for_exit()


def test_the_session_outlives_running_out_of_memory():
    if HAS_SANITIZER:  # its shadow memory does not fit under the limit
        return
    with prompt() as terminal:
        terminal.enter("quit")
        terminal.wait_for_exit()
        terminal.start(f"(ulimit -v 120000; {KNNLAB} --threads 2)")
        terminal.wait_for_line("knnlab>")
        run(terminal, "generate blobs rows 660000; head 660000", "out of memory")
        run(terminal, "remove 7", "removed row 7")


def test_pasted_text_is_never_taken_for_keys():
    with workbench() as terminal:
        paste(terminal, "k 9 # squared\n" + "# q" * 2000 + "\nmetric l1")
        terminal.wait_for("q;metric l1")
        assert "k 5" in terminal.screen().split("\n")[0]
        terminal.press("Enter")
        terminal.wait_until(lambda screen: "k 9" in screen and "manhattan" in screen, "both lines")


def test_a_label_with_a_line_break_is_added_as_one_label():
    Path("t.csv").write_text('x,y,c\n1.5,2,"a\nquit"\n2,3.5,"a\nquit"\n5,5,b\n6,4,b\n')
    with workbench("load t.csv; k 1") as terminal:
        terminal.type("2")
        terminal.wait_for("class to add")
        terminal.type("a")
        terminal.wait_for("added row 5")
    assert answer("resume")["classes"] == {"a\nquit": 3, "b": 2}


def test_alt_keys_edit_the_line():
    with workbench() as terminal:
        terminal.type(":sweep metric")
        terminal.press("M-b", "M-z")
        terminal.type("k 3 ")
        terminal.wait_for_line(":sweep k 3 metric")
        terminal.press("M-BSpace")
        terminal.wait_for_line(":sweep k metric")
        terminal.press("Escape")
        terminal.wait_for("q quit")


def test_escdelay_gives_a_slow_line_its_time():
    with workbench(ESCDELAY="60000") as terminal:
        terminal.type(":k 3")
        terminal.press("Escape")
        time.sleep(0.2)
        terminal.type("OD1")  # the rest of the left arrow
        terminal.wait_for_line(":k 13")
        terminal.press("C-c")
        terminal.wait_for("q quit")


def test_menu_completion_keeps_the_line():
    Path(".inputrc").write_text("TAB: menu-complete\n")
    with prompt() as terminal:
        terminal.type("k 3; load p\t")
        terminal.wait_for_line("knnlab> k 3; load penguins")
        terminal.press("C-u")
        terminal.type("k 3; ignore sepal\t")
        terminal.wait_for_line("knnlab> k 3; ignore sepal_length")
        terminal.type("\t")
        terminal.wait_for_line("knnlab> k 3; ignore sepal_width")


def test_a_terminal_gets_only_the_colours_that_it_has():
    with prompt() as terminal:
        for name, basic, many in (("vt100", False, False), ("linux", True, False),
                                  ("xterm-256color", False, True)):
            terminal.enter("quit")
            terminal.wait_for_exit()
            terminal.start(f"TERM={name} {KNNLAB}")
            terminal.wait_for_line("knnlab>")
            screen = terminal.screen("-e")
            assert ("[32m" in screen or "[36m" in screen, "38;5;" in screen) == (basic, many), name


run_tests(globals())
