#!/usr/bin/env python3
"""Prose, `report`, titles, pictures, and the exports that `save` keeps."""
import os
import struct
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from harness import answer, answers, knnlab, prompt, refusal, run_tests, workbench

LAB = """\
#: # My lab
#: One paragraph,
#: in **two** lines; not a command.
#:
#: - first
#: - second
load wine
# no part of the report
eval k 3
sweep k 1..9 title "Wine & k"
"""
NASTY = "<img src=x onerror=alert(1)>"


class Page(HTMLParser):
    """The text inside each kind of element, and every attribute."""

    def __init__(self, name):
        super().__init__()
        self.elements, self.open, self.attributes = [], [], []
        self.feed(Path(name).read_text("utf-8"))
        assert not self.open, self.open

    def handle_starttag(self, tag, attrs):
        self.attributes += attrs
        self.elements.append([tag, ""])
        if tag not in ("meta", "br"):
            self.open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert tag == "br" or self.open.pop()[0] == tag

    def handle_data(self, data):
        for element in self.open:
            element[1] += data

    def texts(self, tag):
        return [text for name, text in self.elements if name == tag]


def play(script):
    done = knnlab(input=script)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_page_has_the_prose_commands_tables_and_figures():
    shown = play(LAB + "export k.svg\nreport lab.html\n")
    page = Page("lab.html")
    assert page.texts("h1") == ["My lab"] and page.texts("li") == ["first", "second"]
    assert "One paragraph,\nin two lines; not a command." in page.texts("p")
    assert page.texts("pre") == ["load wine", "eval k 3", 'sweep k 1..9 title "Wine & k"']
    accuracy = next(line for line in shown.splitlines() if line.startswith("accuracy"))
    assert accuracy in page.texts("p")
    assert "recall" in page.texts("th") and "Wine & k" in page.texts("text")
    assert len(page.texts("svg")) == 1 and "no part" not in page.texts("body")[0]
    assert not {"src", "href"} & {name for name, _ in page.attributes}


def test_markdown_puts_its_figures_beside_it_all_or_none():
    os.mkdir("out")
    play(LAB + 'plot data\nreport "out/my lab.md"\n')
    assert sorted(os.listdir("out")) == ["my lab-figure-1.svg", "my lab-figure-2.svg", "my lab.md"]
    text = Path("out/my lab.md").read_text()
    assert text.startswith("# My lab\n") and "](my%20lab-figure-2.svg)" in text
    ElementTree.parse("out/my lab-figure-2.svg")

    Path("new-figure-2.svg").write_text("mine")
    assert "new-figure-2.svg exists" in refusal("sweep; plot data; report new.md")
    assert sorted(os.listdir()) == ["new-figure-2.svg", "out"]
    assert len(answer("sweep; plot data; report new.md force")["files"]) == 3


def test_users_text_stays_text():
    Path("d.csv").write_text(f"{NASTY},b,c\n" + "".join(
        f"{i},{i % 7},{['</svg><script>', NASTY][i % 2]}\n" for i in range(30)))
    play(f'#: {NASTY} [a](javascript:alert(1)) ![b](http://example.org/b.png)\n#:\n'
         f'#: <script>alert(1)</script>\nload d.csv; head; eval; plot data title "{NASTY}"\n'
         "report r.html; report r.md\n")
    page = Page("r.html")
    assert not page.texts("script") and not page.texts("img")
    assert [value for name, value in page.attributes if name in ("href", "src", "onerror")] == [
        "http://example.org/b.png"]
    assert all(NASTY in "".join(page.texts(tag)) for tag in ("p", "th", "td", "text", "pre"))
    outside_code = "".join(Path("r.md").read_text().split("```")[::2])
    assert "<" not in outside_code.replace("\\<", "") and "](javascript" not in outside_code


def test_undo_takes_commands_out_and_leaves_prose():
    play("eval\nk 9\n#: still here\nsweep\nundo\nreport r.html\n")
    page = Page("r.html")
    assert page.texts("pre") == ["eval"] and "still here" in page.texts("p")


def test_a_handout_has_questions_without_answers_and_changes_nothing():
    Path("l.knn").write_text("## Quiz\n#? Which flower?\n#= label \"secret\"\n#= hint hidden\n"
                             "k 9; plot data; export no.svg\n")
    *_, before, _, _, after, _ = answers("load wine; k 2; eval; report q.html from l.knn; "
                                         "report b.html from basics; eval; save s.knn")
    assert before == after and not Path("no.svg").exists()
    assert Path("s.knn").read_text().splitlines()[2:] == ["load wine", "k 2", "eval", "eval"]
    page = Page("q.html")
    assert [text.strip() for text in page.texts("blockquote")] == ["Which flower?"]
    assert not any(word in page.texts("body")[0] for word in ("secret", "hidden", "no.svg"))
    assert len(Page("b.html").texts("svg")) >= 2


def test_a_script_that_fails_or_reports_on_itself():
    Path("bad.knn").write_text("eval\nnonsense\n")
    assert "line 2" in refusal("report r.html from bad.knn") and not Path("r.html").exists()
    Path("self.md").write_text("eval; report self.html from self.md\nquit\n")
    assert "never replaced" in refusal("report self.md from self.md force")
    assert answers("run self.md")[1]["file"] == "self.html"


def test_a_replay_makes_the_figures_and_the_same_report():
    play(LAB + "export k.svg\nmetrics\nexport m.csv\nreport lab.html\nsave lab.knn\n")
    made = {name: Path(name).read_bytes() for name in ("k.svg", "m.csv", "lab.html")}
    Path("k.svg").unlink()
    answers("run lab.knn")
    assert made == {name: Path(name).read_bytes() for name in made}
    answers("report lab.html from lab.knn force")
    assert made["lab.html"] == Path("lab.html").read_bytes()


def test_the_export_of_an_undone_result_is_not_replayed():
    saved = answer("sweep; k 9; plot data; undo; export d.svg; save s.knn")
    assert "undone" in saved["notes"][0]
    Path("d.svg").unlink()
    answers("run s.knn")
    assert not Path("d.svg").exists()


def test_a_script_of_format_1_runs():
    Path("old.knn").write_text("# knnlab script, format 1\nreset\nload wine\nk 3\neval\n")
    assert answer("run old.knn") == answer("load wine; eval k 3")


def test_results_past_the_limit_are_made_again():
    # Each plot holds on to a table of 200,000 rows of 11 columns, and five are over 64 MB.
    steps = "".join(f"generate blobs rows 200000 dims 10 seed {seed}; plot data 1 2; "
                    for seed in range(5))
    assert "run again" in answer(f"eval; {steps} report r.html")["notes"][0]
    page = Page("r.html")
    assert len(page.texts("svg")) == 5 and "setosa" in page.texts("td")


def test_png_and_pdf():
    answers('plot data title "First"; export a.svg; export a.png; export a.pdf; '
            'export b.svg title "Second"')
    assert struct.unpack(">4s12xII", Path("a.png").read_bytes()[:24]) == (b"\x89PNG", 1920, 1080)
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")
    assert [ElementTree.parse(name).getroot()[0].text for name in ("a.svg", "b.svg")] == [
        "First", "Second"]


def test_a_missing_or_failing_converter_leaves_no_file():
    os.mkdir("bin")
    done = knnlab("-c", "sweep; export a.png", env={"PATH": os.path.abspath("bin")})
    assert done.returncode == 1 and "rsvg-convert" in done.stderr and "librsvg2-bin" in done.stderr
    Path("bin/rsvg-convert").write_text("#!/bin/sh\necho half; echo no luck >&2; exit 1\n")
    Path("bin/rsvg-convert").chmod(0o755)
    done = knnlab("-c", "sweep; export a.png", env={"PATH": os.path.abspath("bin")})
    assert done.returncode == 1 and "no luck" in done.stderr and os.listdir() == ["bin"]


def test_a_column_called_title_is_still_an_axis():
    Path("d.csv").write_text("title,b,c\n" + "".join(
        f"{i * i % 11},{i % 7},c{i % 2}\n" for i in range(30)))
    assert answer('load d.csv; plot data title b title "Mine"')["title"] == "Mine"


def test_prose_at_the_prompt():
    with prompt() as terminal:
        for line in ("#: one", "", "#: two", "eval", "report r.html"):
            terminal.enter(line)
        terminal.wait_for("wrote r.html")
    assert Page("r.html").texts("p")[:2] == ["one", "two"]


def test_prose_and_an_exported_view_in_the_workbench():
    with workbench() as terminal:
        terminal.wait_for("best")
        for line, sign in (("#: typed here", "kept for"), ("export v.svg", "wrote v.svg"),
                           ("report r.html", "wrote r.html"), ("save s.knn", "wrote s.knn")):
            terminal.enter(f":{line}")
            terminal.wait_for(sign)
    page, figure = Page("r.html"), Path("v.svg").read_bytes()
    assert page.texts("p")[0] == "typed here" and len(page.texts("svg")) == 1
    Path("v.svg").unlink()
    answers("run s.knn")
    assert Path("v.svg").read_bytes() == figure


def test_a_handout_keeps_what_follows_a_question_for_the_end():
    Path("l.knn").write_text("## Quiz\n#? First?\n#= label prediction\npredict 5 3 1 0.2\n"
                             "#: Revealed.\n\n#: Setting.\n\n#? Second?\n#= number 2\n")
    answers("report q.html from l.knn")
    front, back = Page("q.html").texts("body")[0].split("Notes on the questions")
    assert all(word in front for word in ("First?", "note 1", "Setting.", "Second?"))
    assert all(word in back and word not in front for word in ("setosa", "Revealed."))


run_tests(globals())
