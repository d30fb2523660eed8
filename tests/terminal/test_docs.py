#!/usr/bin/env python3
"""Runs every example in the README, the manual and `help`, and checks what is installed."""
import os
import re
import shlex
import subprocess
from pathlib import Path

from harness import KNNLAB, ROOT, answer, answers, environment, knnlab, run_tests


def test_every_example_in_help_runs():
    examples = {topic: answer(f"help {topic}").get("examples")
                for topic in answer("help")["topics"]}
    assert examples["load"] and examples["sweep"]
    for topic, lines in examples.items():
        if lines:
            assert answers("\n".join(lines)), topic


def test_every_example_in_the_manual_runs():
    examples = [example for page in ROOT.glob("man/*.[1-9]") for example in
                re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", page.read_text(), re.S | re.M)]
    assert examples
    for example in examples:
        assert answers(example.replace("\\(dq", '"')), example


def test_the_readme_shows_what_the_program_prints():
    blocks = re.findall(r"^```console\n(.*?)^```", (ROOT / "README.md").read_text(), re.S | re.M)
    compared = 0
    for block in blocks:
        commands = re.findall(r"^knnlab> (.*)$", block, re.M)
        runs = [["-c", "\n".join(commands)]] if commands else [
            shlex.split(line) for line in re.findall(r"^\$ knnlab (.*)$", block, re.M)]
        assert runs, block
        printed = ""
        for arguments in runs:
            done = knnlab(*arguments)
            assert done.returncode == 0 and done.stdout.strip(), done
            printed += done.stdout
        for exported in re.findall(r"^knnlab> (?:export|report) (\S+)", block, re.M):
            assert Path(exported).stat().st_size > 0
        shown = [line for line in block.splitlines() if not line.startswith(("knnlab> ", "$ "))]
        if shown:
            assert "\n".join(shown) in printed, printed
            compared += 1
    assert compared > 0


def test_the_readme_has_a_plot_at_once_and_an_example_for_each_reader():
    first, *sections = (ROOT / "README.md").read_text().split("\n## ")
    assert "┤" in "".join(first.splitlines()[:24])
    assert [section.splitlines()[0] for section in sections[:3] if "knnlab> " in section] == [
        "For a student", "For a teacher", "For comparing metrics"]


def test_the_manuals_reference_is_up_to_date():
    def regenerated(page):
        return subprocess.run([Path(KNNLAB).parent / "man/reference"], input=page, text=True,
                              capture_output=True, check=True).stdout

    page = (ROOT / "man/knnlab.1").read_text()
    assert regenerated(page) == page, "run `make manual`"
    emptied = re.sub(r'^(\.\\" generated: .*?\n).*?^(?=\.\\" end of generated)', r"\1", page,
                     flags=re.S | re.M)
    assert emptied != page and regenerated(emptied) == page


def test_install_and_uninstall():
    def make(goal):
        subprocess.run(["make", "-s", "-C", ROOT, "-o", KNNLAB, goal, "PREFIX=/opt",
                        f"BUILD={Path(KNNLAB).parent}", f"DESTDIR={os.getcwd()}/staged here"],
                       env=environment(), check=True)
        return sorted(path.name for path in Path().rglob("*") if path.is_file())

    assert {"knnlab", "knnlab.1", "knnlab-method.7", "datasets.md"} <= set(make("install"))
    assert os.access("staged here/opt/bin/knnlab", os.X_OK)
    assert make("uninstall") == []


def test_bash_completes_flags_and_datasets():
    for word, previous, want in (("--t", "", "--tui --threads"), ("n", "--color", "never"),
                                 ("pen", "", "penguins")):
        script = '. "$0"; _knnlab "$@"; echo "${COMPREPLY[*]}"'
        done = subprocess.run(["bash", "-c", script, ROOT / "packaging/knnlab.bash", KNNLAB, word,
                               previous], env=environment(), capture_output=True, text=True)
        assert done.stdout.strip() == want, done


run_tests(globals())
