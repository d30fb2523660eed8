"""Makes the README's pictures by running the real program: make_pictures.py FOLDER."""

import os
import sys
import tempfile
from pathlib import Path

from harness import Terminal, answers
from screen_to_svg import screen_to_svg

MOONS = "generate moons noise 0.25"


def workbench() -> str:
    with Terminal("-c", f"{MOONS}; tui", size=(100, 30)) as terminal:
        terminal.wait_for("accuracy against k")
        terminal.press("2")
        terminal.wait_for("cursor at")
        return screen_to_svg(terminal.screen("-e", "-N"))


def boundary() -> str:
    answers("plot boundary sepal_length sepal_width k 15; export boundary.svg")
    return Path("boundary.svg").read_text()


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for picture in (workbench, boundary):
            (folder / f"{picture.__name__}.svg").write_text(picture())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
