"""Turns a terminal screen, as `tmux capture-pane -e` prints it, into an SVG picture.

Blocks, Braille and frame lines are drawn as shapes, so the picture looks the same in any font.
"""

import itertools
import re
import sys
import unicodedata
from dataclasses import dataclass, replace
from typing import Iterator, List, Optional, Tuple
from xml.sax.saxutils import escape

WIDTH, HEIGHT, MARGIN = 9, 18, 12
BASIC = "000000 cd3131 0dbc79 c9b400 2472c8 bc3fbc 11a8cd e5e5e5".split()
# The arms of a frame character: left, right, up, down.
FRAMES = {"─": "lr", "│": "ud", "└": "ur", "┤": "lud", "┬": "lrd",
          "╴": "l", "╶": "r", "╵": "u", "╷": "d"}
ARMS = {"l": "h-4.5", "r": "h4.5", "u": "v-9", "d": "v9"}
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


@dataclass(frozen=True)
class Ink:
    color: Optional[str] = None
    background: Optional[str] = None
    bold: bool = False
    reverse: bool = False


Cell = Tuple[int, str, Ink]  # its column, its character and its ink


def xterm_color(number: int) -> str:
    if number < 16:
        return "#" + BASIC[number % 8]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = [(number - 16) // step % 6 for step in (36, 6, 1)]
    return "#" + "".join(f"{55 + 40 * level if level else 0:02x}" for level in levels)


def change_ink(ink: Ink, parameters: str) -> Ink:
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            ink = Ink()
        elif code in (1, 22):
            ink = replace(ink, bold=code == 1)
        elif code in (7, 27):
            ink = replace(ink, reverse=code == 7)
        elif 30 <= code <= 49:
            number = [next(codes), next(codes)][1] if code % 10 == 8 else code % 10
            color = None if code % 10 == 9 else xterm_color(number)
            ink = replace(ink, color=color) if code < 40 else replace(ink, background=color)
    return ink


def read_lines(screen: str, text: str, paper: str) -> Iterator[List[Cell]]:
    ink = Ink()
    for line in screen.splitlines():
        cells: List[Cell] = []
        column = 0
        for parameters, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if not character:
                ink = change_ink(ink, parameters)
                continue
            colors = (ink.color or text, ink.background or paper)
            color, background = reversed(colors) if ink.reverse else colors
            cells.append((column, character, Ink(color, background, ink.bold)))
            column += 2 if unicodedata.east_asian_width(character) in "WF" else 1
        yield cells


def rectangle(x: float, y: float, width: float, height: float, color: Optional[str]) -> str:
    return f'<path d="M{x} {y:g}h{width}v{height:g}h-{width}z" fill="{color}"/>'


def shape(character: str, x: int, y: int, color: Optional[str]) -> Optional[str]:
    if character == "▀":
        return rectangle(x, y, WIDTH, HEIGHT / 2, color)
    if "▁" <= character <= "█":
        height = (ord(character) - ord("▁") + 1) * HEIGHT / 8
        return rectangle(x, y + HEIGHT - height, WIDTH, height, color)
    if character in FRAMES:
        arms = "".join(f"M{x + 4.5} {y + 9}{ARMS[arm]}" for arm in FRAMES[character])
        return f'<path d="{arms}" stroke="{color}"/>'
    if "\u2800" <= character <= "\u28ff":
        dots = "".join(f"M{x + 1 + 4.5 * across:g} {y + 1 + 4.5 * down:g}h2v2h-2z"
                       for bit, (across, down) in enumerate(BRAILLE_DOTS)
                       if ord(character) >> bit & 1)
        return f'<path d="{dots}" fill="{color}"/>'
    return None


def draw_line(cells: List[Cell], y: int, paper: str) -> Iterator[str]:
    for background, group in itertools.groupby(cells, lambda cell: cell[2].background):
        run = list(group)
        if background != paper:
            columns = run[-1][0] + 1 - run[0][0]
            yield rectangle(run[0][0] * WIDTH, y, columns * WIDTH, HEIGHT, background)
    for column, character, ink in cells:
        if character != " ":
            weight = ' class="b"' if ink.bold else ""
            yield shape(character, column * WIDTH, y, ink.color) or (
                f'<text x="{column * WIDTH}" y="{y + 14}" fill="{ink.color}"{weight}>'
                f"{escape(character)}</text>")


def screen_to_svg(screen: str, light: bool = False) -> str:
    text, paper = ("#1f2933", "#ffffff") if light else ("#e4e7eb", "#14181d")
    lines = list(read_lines(screen, text, paper))
    width = max(cells[-1][0] + 1 for cells in lines if cells) * WIDTH + 2 * MARGIN
    height = len(lines) * HEIGHT + 2 * MARGIN
    drawn = ("".join(draw_line(cells, row * HEIGHT, paper)) for row, cells in enumerate(lines))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-size="15"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        "<style>.b{font-weight:bold}</style>",
        f'<rect width="100%" height="100%" rx="8" fill="{paper}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">',
        *drawn,
        "</g></svg>\n",
    ])


if __name__ == "__main__":
    sys.stdout.write(screen_to_svg(sys.stdin.read(), light="--light" in sys.argv))
