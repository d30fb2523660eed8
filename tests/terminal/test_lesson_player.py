#!/usr/bin/env python3
"""The lesson format, and how a lesson plays in batch, at the prompt and in the workbench."""
import shutil
from pathlib import Path

from harness import ROOT, answer, answers, knnlab, prompt, refusal, run_tests, workbench

QUIZ = """## Quiz
load shapes; normalize none
#? Which shape?
#= label prediction
#= hint Count them.
#= hint Count five.
predict 5 5 k 5
#? How far?
#= number distance / 2
distance 1,2 4,6
#? Is it over 4?
#= choice [distance > 4] Yes, well over
#= choice [else] No
#? Get wine above 90%.
#= goal accuracy > 90% and data = "wine" and setting("split") != "train"
#= solution load wine; cv normalize zscore
#= hint Scale it.
"""
GO_ON = "[Enter] go on, [q] leave, or type a command>"
RUN_IT = "[Enter] run it, [q] leave, or type a command>"
THE_END = "[Enter] end the lesson, or type a command>"


def asking(wanted):
    return f"[Enter] go on, [q] leave, hint, skip, back, or {wanted}>"


def pages(text, words=""):
    Path("own.knn").write_text(text)
    return [r for r in answers(f"lesson own.knn {words}") if r["command"] == "lesson"]


def fault(text):
    Path("bad.knn").write_text(text)
    return refusal("lesson bad.knn")


def reply(terminal, line, shown, waiting):
    """Types the line, and waits until the answer to it holds `shown` and ends in `waiting`."""
    before = terminal.screen("-S", "-").count("\n")
    terminal.enter(line)

    def is_answered(_):
        lines = terminal.screen("-S", "-").split("\n")[before + 1:]
        return shown in " ".join(lines) and lines[-1:] == [waiting]
    terminal.wait_until(is_answered, f"{shown!r} and {waiting!r}")


def test_a_file_without_answers_plays_and_gives_back_the_session():
    Path("own.knn").write_text("#!/usr/bin/env knnlab\n#=======\n## Mine\n#: One {1, 2}\n"
                               "#: sentence.\n#? Well?\n# no\nload cars; k 2\n")
    _, _, page, _, _, after = answers("load wine; k 9; lesson own.knn; settings")
    assert page["text"] == ["Mine", "One {1, 2} sentence.", "Well?"]
    assert (after["settings"]["k"], after["settings"]["target"]) == (9, "cultivar")


def test_lists_are_kept():
    page, = pages("#: Take k =\n#: 5. Then:\n#: 1. one\n#: more\n#: 2. two\n#:   - inner\n")
    assert page["text"] == ["Take k = 5. Then:", "1. one more", "2. two", "  - inner"]
    lines = knnlab("-c", "lesson own.knn").stdout.splitlines()
    assert [line.split() for line in lines[2:]] == [["1.", "one", "more"], ["2.", "two"],
                                                    ["-", "inner"]]


def test_batch_gives_the_answers_of_the_live_results():
    assert [page["answer"] for page in pages(QUIZ) if "answer" in page] == [
        "square", "2.5", "a", "load wine; cv normalize zscore"]
    assert pages(QUIZ.replace("k 5", "k 3"))[2]["answer"] == "triangle"
    assert not Path(".local").exists()


def test_values():
    cases = {"1 + 2 * -3 ^ 2": "-17", "votes.square%": "60%", 'votes["triangle"]': "0.4",
             "neighbors[1].distance": "1", 'count(neighbors[label = "square"])': "3",
             "neighbors[distance < 1.5].label": "triangle and square", "round(2 / 3, 2)": "0.67",
             'if(not 1 > 2 or nothing, "a", nothing)': "a", 'setting("k")': "5", "data": "shapes",
             "77 / 248%": "31%", "0.959%": "95.9%",
             "mean(1, 2, 6)": "3", "0.1 + 0.2 = 0.3": "yes", '"{{"': "{{", "seed": "1"}
    lines = "".join(f"#: {{{{{expression}}}}}\n\n" for expression in cases)
    assert pages(f"load shapes; predict 5 5 normalize none\n{lines}")[-1]["text"] == [
        *cases.values()]


def test_the_seed_fixes_the_data_and_the_draws():
    text = "#= run generate moons; cv\n#: {{accuracy}} {{random(1, 1000000)}}\n"
    assert pages(text, "seed 2") == pages(text, "seed 2") != pages(text)
    assert "only `seed`" in refusal("lesson own.knn k 3")


def test_a_value_in_a_command_stays_one_word():
    pages('#= let name = "a; k 0"\nnew x,y; add 1 {{name}}; predict 1 k 1\n')
    assert answer("lesson own.knn")["prediction"] == "a; k 0"


def test_every_fault_of_syntax_is_named_by_its_line_before_anything_plays():
    Path("bad.knn").write_text("cv\n#: {{1 +}}\nevl\n#= hint alone\n#? A\n#= numbr 1\n#? B\n"
                               "#= choice [x] only\n#? C\n#= goal 1 = 1\n#: {{k\n")
    done = knnlab("-c", "lesson bad.knn")
    assert done.returncode == 1 and "accuracy" not in done.stdout
    said = done.stdout + done.stderr
    assert [n for n in range(1, 12) if f"bad.knn, line {n}:" in said] == [2, 3, 4, 6, 7, 9, 11]


def test_faults_that_only_running_finds_come_before_anything_plays():
    for text, message in {
            "load nothing": "line 2: ", "#: {{acuracy}}": "did you mean `accuracy`",
            "#: {{recall}}": "several named values", "#: {{fold_scores[11]}}": "no item 11",
            "#: {{1 / 0}}": "gives no number", "#= require accuracy > 1": "does not hold",
            "#: {{" + "(" * 5000 + "}}": "nested only", "lesson bad.knn": "only 16 deep",
            "#? A\n#= goal accuracy > 1\n#= solution cv": "line 3: the solution does not reach",
            "#? A\n#= choice [ ] a\n#= choice [ ] b": "line 2: none of the choices"}.items():
        assert message in fault(f"cv\n{text}\n"), text
        assert knnlab("-c", "lesson bad.knn").stdout == ""


def test_the_check_writes_nothing_and_does_not_quit():
    pages("#? How many?\n#= number 1\ncv; export e.csv\n#: So.\nwrite w.csv\nload w.csv\n")
    assert Path("e.csv").exists()
    assert [page["runs"] for page in pages("cv\nquit\neval\n")] == ["cv", "quit"]


def test_answers_hints_skip_and_back_at_the_prompt():
    Path("quiz.knn").write_text(QUIZ)
    with prompt("wine") as terminal:
        for line, shown, waiting in [
                ("k 9; lesson quiz.knn", "Quiz", RUN_IT), ("evl", "did you mean", RUN_IT),
                ("k 2; eval", "iris: k 2", RUN_IT), ("", "shapes: 12 rows", GO_ON),
                ("", "Which shape?", asking("your answer")),
                ("triangle", "Not quite. Hint: Count them.", asking("your answer")),
                ("hint", "Hint: Count five.", asking("your answer")),
                ("eval", "shapes: k 5", asking("your answer")),
                ("Square", "Right: square", RUN_IT), ("", "prediction", GO_ON),
                ("", "How far?", asking("a number")),
                ("banana", "Type one number", asking("a number")),
                ("back", "Which shape?", asking("your answer")), ("", "prediction", GO_ON),
                ("", "How far?", asking("a number")), ("2,5", "Right: 2.5", RUN_IT),
                ("", "5", GO_ON), ("", "b)  No", asking("a letter")),
                ("no", "Not quite", asking("a letter")), ("skip", "Answer: a) Yes", GO_ON),
                ("", "Get wine", asking("a command")),
                ("load iris; cv", "Not there yet. Hint: Scale it.", asking("a command")),
                ("load wine; eval k 1 split train", "Not there yet", asking("a command")),
                ("cv normalize minmax", "reaches the goal", THE_END),
                ("", "3 of 4 right", "knnlab>"), ("eval", "wine: k 9", "knnlab>"),
                ("lesson", "3 of 4", "knnlab>"), ("lesson basics", "five steps", RUN_IT),
                ("q", "are back", "knnlab>")]:
            reply(terminal, line, shown, waiting)
    assert Path(".local/state/knnlab/lessons").read_text() == (
        f"# knnlab lessons, format 1\n3 4 {Path('quiz.knn').resolve()}\n")


def test_the_workbench_takes_answers():
    Path("quiz.knn").write_text(QUIZ)
    with workbench() as terminal:
        for line, shown in [(":lesson quiz.knn", RUN_IT), ("", GO_ON), ("", "your answer>"),
                            ("circle", "one of these: square, triangle"),
                            ("triangle", "Hint: Count them."), ("a square", "Right: square"),
                            ("q", "are back")]:
            terminal.enter(line)
            terminal.wait_for(shown)


def test_progress_of_format_1_is_read():
    Path(".local/state/knnlab").mkdir(parents=True)
    shutil.copy(ROOT / "tests/fixtures/lessons-format-1.txt", ".local/state/knnlab/lessons")
    listed = answer("lesson")
    assert {item["name"]: (item["right"], item["questions"]) for item in listed["lessons"]
            if item["finished"]} == {"basics": (7, 8), "scaling": (0, 8)}
    assert [item["name"] for item in listed["files"]] == ["/srv/course/week 1.knn"]
    assert "`lesson distance` plays the next" in knnlab("-c", "lesson").stdout


run_tests(globals())
