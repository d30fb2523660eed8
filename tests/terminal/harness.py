"""Runs the real program for the tests in this folder: in batch, or in a terminal under tmux."""
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
KNNLAB = os.environ.get("KNNLAB", str(ROOT / "build/knnlab"))
# A sanitizer's shadow memory fits under no limit on addresses, and it handles SIGSEGV itself.
HAS_SANITIZER = re.search(b"__[at]san_init", Path(KNNLAB).read_bytes()) is not None
PATIENCE = 60  # seconds; only a failing test waits that long
# The sanitizers write here, because a screen may be cleared and a refusal also exits with 1.
SANITIZER_REPORTS = tempfile.TemporaryDirectory()


def environment(**changes: str) -> dict[str, str]:
    """The same surroundings on every machine, with the current folder as home."""
    kept = {name: value for name, value in os.environ.items()
            if name == "PATH" or name.endswith("SAN_OPTIONS")}
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        kept[name] = f"{kept.get(name, '')}:log_path={SANITIZER_REPORTS.name}/report"
    return {**kept, "HOME": os.getcwd(), "LC_ALL": "C.UTF-8", **changes}


def assert_no_sanitizer_report() -> None:
    reports = ""
    for report in Path(SANITIZER_REPORTS.name).iterdir():
        reports += report.read_text(errors="replace")
        report.unlink()
    assert not reports, reports


def knnlab(*arguments: str, env: dict[str, str] | None = None,
           **options: Any) -> "subprocess.CompletedProcess[str]":
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("input", "")
    return subprocess.run([KNNLAB, *arguments], env=environment(**(env or {})), encoding="utf-8",
                          stderr=subprocess.PIPE, timeout=PATIENCE * 4, check=False, **options)


def answers(commands: str) -> list[Any]:
    """The JSON object of each command; all must succeed."""
    done = knnlab("--json", "-c", commands)
    assert done.returncode == 0, f"{commands}: {done.stderr}"
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer(commands: str) -> Any:
    return answers(commands)[-1]


def refusal(commands: str) -> str:
    """What the last command says on failing."""
    done = knnlab("--json", "-c", commands)
    assert done.returncode == 1, f"{commands}: exit {done.returncode}, {done.stderr}"
    assert json.loads(done.stdout.splitlines()[-1])["error"] in " ".join(done.stderr.split())
    return " ".join(done.stderr.split())


class Terminal:
    """knnlab in a tmux window of its own, started from a shell so that its exit can be seen.

    At the end of the `with` block it is left as a user leaves it, so that the leak check runs,
    and its exit status must be `expected_status`.
    """

    def __init__(self, *arguments: str, size: tuple[int, int] = (80, 24), **env: str) -> None:
        folder = tempfile.mkdtemp(dir=".")
        self.socket = f"{folder}/tmux"
        self.status_file = Path(folder, "status").resolve()
        self.expected_status = 0
        self.env = environment(**{"PS1": "$ ", "HISTFILE": "", **env})
        self.tmux("-f", "/dev/null", "-u", "new-session", "-d", "-x", str(size[0]), "-y",
                  str(size[1]), "exec bash --norc --noprofile")
        self.tmux("set", "-g", "status", "off", ";", "set", "-s", "escape-time", "0")
        self.resize(*size)
        self.start(shlex.join([KNNLAB, *arguments]))

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self.leave()
                status = self.wait_for_exit()
                assert status == self.expected_status, f"exit {status}:\n{self.screen()}"
        finally:
            self.tmux("kill-server")

    def start(self, command: str) -> None:
        """Runs a command in the shell, and keeps its exit status."""
        self.status_file.write_text("")
        self.enter(f"clear; {command}; echo $? >{shlex.quote(str(self.status_file))}")

    def has_exited(self) -> bool:
        return self.status_file.read_text().endswith("\n")

    def wait_for_exit(self) -> int:
        self.wait_until(lambda _: self.has_exited(), "the program to end")
        return int(self.status_file.read_text())

    def leave(self) -> None:
        """Leaves the workbench if it is open, and then the prompt."""
        if self.tmux("display", "-p", "#{alternate_on}").strip() == "1":
            self.press("Escape", "q")
        self.wait_until(lambda screen: self.has_exited() or "knnlab>" in screen.split("\n")[-1],
                        "the prompt or the end")
        if not self.has_exited():
            self.press("C-u")
            self.enter("quit")

    def tmux(self, *arguments: str) -> str:
        return subprocess.run(["tmux", "-S", self.socket, *arguments], env=self.env, check=True,
                              capture_output=True, encoding="utf-8").stdout

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-l", "--", text[:-1] + "\\;" if text.endswith(";") else text)

    def enter(self, line: str) -> None:
        self.type(line)
        self.press("Enter")

    def resize(self, width: int, height: int) -> None:
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def screen(self, *flags: str) -> str:
        return self.tmux("capture-pane", "-p", *flags).rstrip("\n")

    def wait_until(self, holds: Callable[[str], bool], what: str) -> str:
        deadline = time.monotonic() + PATIENCE
        while not holds(screen := self.screen()):
            assert time.monotonic() < deadline, f"waited for {what}, and saw:\n{screen}"
            time.sleep(0.01)
        return screen

    def wait_for(self, text: str) -> str:
        return self.wait_until(lambda screen: text in screen, repr(text))

    def wait_for_line(self, line: str) -> str:
        """Until the last line on the screen is this one."""
        return self.wait_until(lambda screen: screen.rsplit("\n", 1)[-1] == line, repr(line))


def prompt(*arguments: str, **options: Any) -> Terminal:
    terminal = Terminal(*arguments, **options)
    terminal.wait_for_line("knnlab>")
    return terminal


def workbench(commands: str = "", *flags: str, **env: str) -> Terminal:
    terminal = Terminal(*flags, *(["-c", f"{commands}; tui"] if commands else ["--tui"]),
                        size=(80, 24), **env)
    terminal.wait_for("q quit")
    return terminal


def process_of(terminal: Terminal) -> int:
    shell = terminal.tmux("display", "-p", "#{pane_pid}").strip()
    return int(Path(f"/proc/{shell}/task/{shell}/children").read_text())


def assert_restored(terminal: Terminal) -> None:
    flags = "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{keypad_cursor_flag}"
    assert terminal.tmux("display", "-p", flags).split() == ["0", "0", "1", "0"]


def run_tests(tests: dict[str, Any]) -> None:
    """Runs each function named test_..., in an empty folder, and prints the outcome as TAP."""
    # A background job starts with these ignored, and knnlab would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    failed = False
    for name, test in list(tests.items()):
        if not name.startswith("test_") or (sys.argv[1:] and name not in sys.argv[1:]):
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                try:
                    test()
                finally:
                    assert_no_sanitizer_report()
                print(f"ok - {name}", flush=True)
            except Exception:  # whatever went wrong, the other tests still run
                failed = True
                print(f"not ok - {name}\n{traceback.format_exc()}", flush=True)
            os.chdir(ROOT)
    sys.exit(failed)
