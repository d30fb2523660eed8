#!/usr/bin/env python3
"""Homework and its marking. The keys are checked against the numbers that the sheets print."""
import csv
import html
import json
import math
import os
import re
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path

from harness import ROOT, answer, answers, knnlab, prompt, refusal, run_tests

FIXTURES = ROOT / "tests/fixtures/homework"
OWN = """## Week 2
## A vote
#= let size = random(1000, 9999)
#= run new x,kind; add 1 cat; add {{size}} dog; normalize none
#: Some <b>animals</b>.
head
predict 2 k 1 # it says SECRET
#? Which is nearest to 2?
#= label prediction
#= hint SECRET hint
#= working SECRET working
#: SECRET prose
#? Is it small?
#= choice [ ] No
#= choice [x] Yes, very
## More
#? What is a half of {{size}}?
#= number size / 2
#? Reach it.
#= goal accuracy > 0.5
#= solution load iris; eval p 2.345 metric minkowski
#? Why?
"""


def make(ids, source="basics", words="", folder="week"):
    Path("class.csv").write_text("id,name\n" + "".join(f"{one},Some One\n" for one in ids))
    if "seed" not in words:
        words += " seed 2718281828"
    return answer(f"homework {source} students class.csv to {folder} {words}")


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


def filled(student):
    return Path(f"week/keys/{student}.txt").read_text()


def marks(folder="week", submissions="in"):
    result = answer(f"mark {folder} from {submissions}")
    return result, {row["student"]: row for row in result["marks"]}


def problems(student):
    """For each heading of the sheet: its table without the row numbers, its query and its text."""
    found = {}
    for part in Path(f"week/sheets/{student}.html").read_text().split("<h2>")[1:]:
        rows = [re.findall(r"<td[^>]*>(.*?)</td>", row)[1:] for row in part.split("<tr")]
        table = [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows if row]
        text = html.unescape(re.sub("<.*?>", "", part))
        query = [int(value) for value in re.findall(r"\b(?:x|y|age|area|hours) = (\d+)", text)]
        found[part.split("<")[0]] = (table, query, text)
    return found


def manhattan(row, query):
    return sum(abs(a - b) for a, b in zip(row, query))


def squared(row, query):
    return sum((a - b) ** 2 for a, b in zip(row, query))


def ranked(table, query, measure):
    """Each row's distance and label, nearest first."""
    pairs = sorted((measure(row, query), row[-1]) for row in table)
    assert len({distance for distance, _ in pairs} | {0}) == len(pairs) + 1, "a tie"
    return pairs


def majority(pairs):
    return Counter(label for _, label in pairs).most_common(1)[0][0]


def solve_distances(table, query, _):
    nearest = [ranked(table, query, measure)[0][1] for measure in (squared, manhattan)]
    assert nearest[0] != nearest[1]
    return [math.sqrt(squared(table[0], query)), manhattan(table[1], query), *nearest]


def solve_scaling(table, query, _):
    def scaled(row):
        columns = list(zip(*table))[:2]
        return [Fraction(value - min(column), max(column) - min(column))
                for value, column in zip(row, columns)]
    before = ranked(table, query, manhattan)[0][1]
    after = ranked([scaled(row) + row[-1:] for row in table], scaled(query), manhattan)[0][1]
    assert before != after
    return [before, scaled(query)[1], after]


def solve_votes(table, query, _):
    winners = [majority(ranked(table, query, squared)[:k]) for k in (1, 3, 5)]
    assert len(set(winners)) == 2
    return winners


def solve_weighted(table, query, _):
    nearest = ranked(table, query, manhattan)[:3]
    red, blue = (sum(1 / distance for distance, label in nearest if label == color)
                 for color in ("red", "blue"))
    winner = "red" if red > blue else "blue"
    assert winner != majority(nearest) and abs(red - blue) > 0.02
    return [red, blue, winner]


def solve_regression(table, query, _):
    nearest = ranked(table, query, manhattan)
    return [sum(score for _, score in nearest[:3]) / 3,
            sum(score / gap for gap, score in nearest[:2]) / sum(1 / gap for gap, _ in nearest[:2])]


def solve_confusion(table, *_):
    (_, found, missed), (_, false_alarms, passed) = table
    return [(found + passed) / (found + missed + false_alarms + passed),
            found / (found + missed), found / (found + false_alarms)]


def solve_lab(_table, _query, text):
    """As a student would: by typing what the sheet says."""
    typed = re.search("reset; load.*", text).group()
    plain, scaled = answers(f"{typed}; eval normalize none; eval normalize zscore")[-2:]
    return [plain["errors"], scaled["accuracy"]]


SOLVERS = {"Distances": solve_distances, "Scaling": solve_scaling, "Votes": solve_votes,
           "Weighted votes": solve_weighted, "Regression": solve_regression,
           "A confusion matrix": solve_confusion, "In the lab": solve_lab}


def test_keys_follow_from_the_sheets():
    ids = [f"{number:03}" for number in range(int(os.environ.get("STUDENTS", "30")))]
    make(ids)
    Path("in").mkdir()
    seen = set()
    for student in ids:
        sheet = problems(student)
        assert list(sheet) == list(SOLVERS)
        seen.add(str([sheet[name][:2] for name in sheet]))
        expected = [value for name in sheet for value in SOLVERS[name](*sheet[name])]
        given = re.findall(r"^\d+: (.*)", filled(student), re.M)
        page = Path(f"week/keys/{student}.html").read_text()
        assert re.findall(r"Answer: ([^ <]*)", page) == given
        assert not re.search(r"\.\d{7}", re.sub("<style>.*</style>", "", page, flags=re.S))
        for value, text in zip(expected, given, strict=True):
            if isinstance(value, str):
                assert text == value, student
            elif text.endswith("%"):
                assert abs(float(text[:-1]) - 100 * value) < 0.051, student
            else:
                assert abs(float(text) - value) < 0.0051, student
        Path(f"in/{student}.txt").write_text("".join(
            f"{number}: {value if isinstance(value, str) else round(float(value), 2)}\n"
            for number, value in enumerate(expected, 1)))
    assert len(seen) == len(ids)
    assert {(row["points"], row["of"]) for row in marks()[0]["marks"]} == {(20, 20)}


def test_a_sheet_depends_on_the_id_and_the_seed_alone():
    make(["ann", "bob"], folder="first")
    answer("load penguins; k 9; metric cosine; new id,n; add zoe 1; add ann 2; write other.csv; "
           "homework basics students other.csv to second seed 2718281828")
    make(["ann"], words="seed 2", folder="third")
    first, second, third = files("first"), files("second"), files("third")
    for name in ("sheets/ann.html", "forms/ann.txt", "keys/ann.html", "keys/ann.txt"):
        assert first[name] == second[name]
    assert first["sheets/ann.html"] != third["sheets/ann.html"]


def test_the_session_is_as_it_was():
    make(["ann"])
    *_, before, _, after = answers("load wine; k 3; cv\n"
                                   "homework basics students class.csv to again; cv")
    assert before == after


def test_an_own_homework_gives_no_answer_away():
    Path("own.knn").write_text(OWN)
    made = make(["ann"], "own.knn")
    assert made["questions"] == 3 and "2 questions" in made["notes"][0]
    assert "line 12" in made["notes"][1]
    sheet, key = (Path(f"week/{kind}/ann.html").read_text() for kind in ("sheets", "keys"))
    form = Path("week/forms/ann.txt").read_text()
    for secret in ("SECRET", "prediction", "tally", "2.345", "Answer"):
        assert secret not in sheet + form, secret
    for shown in ("SECRET working", "SECRET prose", "prediction: cat", "2.345"):
        assert shown in key, shown
    assert ">dog<" in sheet and "predict 2 k 1" in sheet and "&lt;b&gt;" in sheet
    assert re.findall(r"^\d.*", form, re.M) == ["1: ", "2: ", "3: ", "4: ", "5: "]
    assert marks(submissions="week/keys")[1]["ann"]["points"] == 3
    assert marks(submissions="week/forms")[0]["empty"] == ["ann"]


def test_the_example_in_the_manual():
    page = (ROOT / "man/knnlab-homework.7").read_text()
    Path("own.knn").write_text(re.search(r"^## Week.*?(?=^\.Ed)", page, re.S | re.M).group())
    make(["ann", "bob"], "own.knn")
    assert marks(submissions="week/keys")[0]["mean"] == 1


def test_faults_of_a_homework_write_nothing():
    Path("class.csv").write_text("ann\nbob\n")
    for text, cause in [("#? Why?\n", "no question with"),
                        ("#? A\n#= number 1\n#= numbr 2\n", "line 3"),
                        ("#= require random(1, 2) = 3\n#? A\n#= number 1\n", "none of 20000"),
                        ("#= require 1 = 2\n#? A\n#= number 1\n", "line 1"),
                        ("#? A\n#= number accuracy\n", "line 2")]:
        Path("own.knn").write_text(text)
        assert cause in refusal("homework own.knn students class.csv to week")
    assert "basics" in refusal("homework basic students class.csv to week")
    assert "to FOLDER" in refusal("homework basics students class.csv")
    assert not Path("week").exists()
    Path("own.knn").write_text("write rows.csv\n#? A\n#= number 1\n")
    assert "repeat the answers" in answer("homework own.knn students class.csv to week")["notes"][0]
    assert not Path("rows.csv").exists()


def test_rosters_as_they_are_saved():
    Path("own.knn").write_text("#? A\n#= number 1\n")
    long = "12345678901234567890"
    for text, ids in [("007\n7\n07\n", ["007", "7", "07"]),
                      ("id\n1.0\n1\n1e3\n", ["1.0", "1", "1e3"]),
                      (f"Student ID\n{long}1\n{long}2\n", [long + "1", long + "2"]),
                      ("\ufeffMatrikel;Vorname\r\n001;Jö\r\n002;Bo\r\n", ["001", "002"]),
                      ("学号,姓名\n01,李\n02,王\n", ["01", "02"]),
                      ("ann\nNA\nbob\n", ["ann", "NA", "bob"]),
                      ("ann,Ann Lee\nbob,Bob Ray\n", ["ann", "bob"]),
                      ("Ann Lee\nBob Ray\n", ["Ann Lee", "Bob Ray"]),
                      ("email\tname\na@x.org\tA\n\nb@x.org\tB\n", ["a@x.org", "b@x.org"]),
                      ('id,name\ns1,"Lee, Ann"\ns2,\n,\n', ["s1", "s2"]),
                      ("student\nann\n", ["ann"]),
                      ("ann", ["ann"])]:
        Path("class.csv").write_bytes(text.encode())
        assert answer("homework own.knn students class.csv to week force")["students"] == ids, text
    Path("class.csv").write_text("ann\nb2\n")
    made = answer("homework own.knn students class.csv to week force header no")
    assert made["students"] == ["ann", "b2"]


def test_ids_that_cannot_be_files_are_refused():
    for ids, cause in [("../../out", "holds /"), ("/tmp/out", "holds /"), ("a\\b", "holds \\"),
                       ("..", "starts with a dot"), ("a\x1b[2J", "control"), ("", "no ID"),
                       ("x" * 101, "longer"), ("ann", "same ID"), ("Ann", "so alike"),
                       ("ａｎｎ", "so alike")]:
        Path("class.csv").write_text(f"id,name\nann,A\n{ids},B\n")
        assert cause in refusal("homework basics students class.csv to week"), ids
    Path("class.csv").write_text("id,name\n")
    assert "no students" in refusal("homework basics students class.csv to week")
    assert not Path("week").exists()


def test_keys_are_replaced_only_when_asked():
    make(["ann"])
    before = files("week")
    hint = refusal("homework basics students class.csv to week seed 2")
    assert files("week") == before
    with prompt() as terminal:
        terminal.enter("homework basics students class.csv to week seed 2")
        terminal.wait_for("[y/N]")
        terminal.enter("n")
        terminal.wait_for("left as they")
    assert files("week") == before
    answer(re.search("`(.*?)`", hint).group(1))
    assert files("week")["keys/ann.txt"] != before["keys/ann.txt"]


def test_forms_as_students_return_them():
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
    savers = {
        "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        "mac": lambda text: text.replace("\n", "\r").encode(),
        "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        "comma": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text).encode(),
        "wide": lambda text: text.translate(wide).encode(),
        "upper": lambda text: text.upper().encode(),
        "below": lambda text: re.sub(r"(?m)^(\d+:) ", "\\1\n\n  ", text).encode(),
        "retyped": lambda text: "\n".join(re.findall(r"(?m)^\d+: .*", text)[::-1])
        .replace(":", ".").encode(),
        "latin": lambda text: ("Jörg\n" + text).encode("windows-1252"),
        "fraction": lambda text: re.sub(r"(?m): ([\d.]+)$", lambda found:
                                        f": {Fraction(found[1])}", text).encode(),
        "worked": lambda text: re.sub(r"(?m): (?=\d)", ": a + b = ", text).encode(),
    }
    make(savers)
    Path("in").mkdir()
    for student, save in savers.items():
        Path(f"in/{student}.txt").write_bytes(save(filled(student)))
    Path("in/upper.txt").rename("in/UPPER.TXT")
    Path("in/windows.txt").rename("in/windows.txt.txt")
    result, rows = marks()
    assert {student: row["points"] for student, row in rows.items()} == dict.fromkeys(savers, 20)
    assert result["notes"] == []


def test_a_mixed_fraction():
    Path("in").mkdir()
    Path("in/007.txt").write_text("1: 2½\n5: ¾\n")
    assert marks(FIXTURES)[1]["007"]["points"] == 2


def test_what_went_wrong_is_named():
    make(["007", "7", "slips", "copy", "zero", "word", "rich", "link", "pipe", "huge", "script"])
    Path("in").mkdir()
    Path("in/007.txt").write_text(filled("007"))
    slips = re.sub(r"(?m)^1: .*", "1: 99", filled("slips"))
    slips = re.sub(r"(?m)^2: .*", "2:", slips)
    Path("in/slips.txt").write_text(re.sub(r"(?m)^6: .*", "6: no \x1b[2Jidea", slips) + "3: Z\n")
    Path("in/copy.txt").write_text(filled("007"))
    Path("in/zero.txt").write_text("")
    Path("in/word.docx").write_bytes(b"PK\3\4\0")
    Path("in/rich.txt").write_text("{\\rtf1\n" + filled("rich").replace("\n", "\\\n"))
    Path("in/link.txt").symlink_to("../week/keys/link.txt")
    os.mkfifo("in/pipe.txt")
    Path("in/huge.txt").write_text("1: 1\n" * 300000)
    Path("in/script.txt").write_text("write ran.csv\nquit\n")
    Path("in/stranger.txt").write_text("1: 1\n")
    result, rows = marks()
    assert result["missing"] == ["7"] and result["empty"] == ["zero"]
    assert result["unreadable"] == ["word", "rich", "link", "pipe", "huge", "script"]
    assert result["other_files"] == ["stranger.txt"] and not Path("ran.csv").exists()
    assert [rows[one]["points"] for one in ("007", "7", "slips", "link")] == [20, 0, 16, 0]
    assert rows["copy"]["points"] < 20 and "made for 007" in rows["copy"]["remarks"]
    assert re.findall(r"answer (\d+) is not", rows["slips"]["remarks"]) == ["3", "6"]
    shown = knnlab("-c", "mark week from in; export marks.csv").stdout
    assert "handed in nothing: 7\n" in shown and "1 2 3 6" in shown and "\x1b" not in shown
    with open("marks.csv", encoding="utf-8-sig") as table:
        exported = list(csv.DictReader(table))
    assert [(row["student"], int(row["points"])) for row in exported] == [
        (student, row["points"]) for student, row in rows.items()]


def test_format_1_is_still_marked():
    result, rows = marks(FIXTURES, FIXTURES / "returned")
    assert [(row["points"], row["of"]) for row in rows.values()] == [(4, 4), (1, 4)]
    assert [[one[name] for name in ("question", "right", "wrong", "blank")]
            for one in result["questions"]] == [
        [1, 1, 1, 0], [2, 1, 0, 1], [3, 2, 0, 0], [5, 1, 1, 0]]
    assert result["mean"] == 2.5


def test_a_damaged_folder_is_refused():
    assert "`homework` wrote" in refusal("mark . from .")
    shutil.copytree(FIXTURES, "week")
    assert "cannot open the folder" in refusal("mark week from nowhere")
    stored = json.loads(Path("week/answers.json").read_text())
    for text, cause in [(json.dumps(stored | {"format": 2}), "newer"), ("[]", "not a file"),
                        (json.dumps(stored | {"problems": ["one"]}), "damaged"), ("{", "line 1")]:
        Path("week/answers.json").write_text(text)
        assert cause in refusal("mark week from week/returned")


def test_a_let_does_not_hide_a_field():
    Path("r.csv").write_text("id\ns1\n")
    Path("h.knn").write_text("## T\n## P\n#= let accuracy = 7\n#? Score?\n"
                             "#= number accuracy\neval\n")
    message = refusal("homework h.knn students r.csv to w")
    assert "line 5" in message and "both a `let` and a field" in message


def test_the_default_seed_is_a_secret_that_the_folder_keeps():
    Path("r.csv").write_text("id\ns1\n")
    command = "seed 2; homework basics students r.csv to"
    teacher, student = answer(f"{command} teacher"), answer(f"{command} student")
    assert teacher["seed"] != student["seed"] and len(str(teacher["seed"])) == 15
    assert not teacher.get("notes")
    before = files("teacher")
    assert before["keys/s1.txt"] != files("student")["keys/s1.txt"]
    assert [name for name, text in before.items()
            if str(teacher["seed"]).encode() in text] == ["answers.json"]
    answer(f"{command} again seed {teacher['seed']}")
    assert files("again") == before

    Path("r.csv").write_text("id\nlate\ns1\n")
    shown = knnlab("-c", f"{command} teacher force").stdout
    assert "2 sheets" in shown and str(teacher["seed"]) not in shown
    assert files("teacher")["sheets/s1.html"] == before["sheets/s1.html"]


def test_a_folder_of_a_short_seed_keeps_it_and_says_so():
    make(["ann"], words="seed 1")
    before = files("week")
    again = answer("homework basics students class.csv to week force")
    assert files("week") == before and "could guess" in again["notes"][-1]


def test_the_manuals_homework_is_set_and_marked():
    synopsis, own = re.findall(r"^\.Bd -unfilled.*?\n(.*?)^\.Ed",
                               (ROOT / "man/knnlab-homework.7").read_text(), re.S | re.M)
    Path("own.knn").write_text(own)
    Path("roster.csv").write_text("id\ns1\n")
    answer("homework own.knn students roster.csv to own")
    assert answer("mark own from own/keys")["mean"] == 1
    Path("returned").symlink_to("week1/keys")
    assert answers(synopsis)[1]["mean"] == 20


def test_an_answer_that_is_not_clearly_right_or_wrong_is_quoted():
    Path("own.knn").write_text(OWN)
    replies = ["a cat", "kind cat", "the dog", "kat", "not cat", "cat or dog", "cat (1)"]
    make([f"s{i}" for i in range(len(replies))], "own.knn")
    Path("in").mkdir()
    for i, reply in enumerate(replies):
        Path(f"in/s{i}.txt").write_text(f"1: {reply}\n")
    rows = list(marks()[1].values())
    assert [row["q1"] for row in rows] == [1, 1, 0, 0, 0, 0, 0]
    assert [reply in row["remarks"] for reply, row in zip(replies, rows)] == [0, 0, 0, 1, 1, 1, 1]
    half = re.search(r"^3: (.*)", filled("s0"), re.M)[1]
    Path("in/s0.txt").write_text(f"3: x = 1 or x = {half}\n")
    row = marks()[1]["s0"]
    assert row["points"] == 0 and "1 or x" in row["remarks"]


def test_a_goal_out_of_reach_is_given_up_early():
    Path("r.csv").write_text("id\ns1\n")
    Path("h.knn").write_text("## T\n## P\n#= let a = random(1, 9)\n#? A?\n#= number a\n"
                             "#? Reach it.\n#= goal accuracy > 2\n#= solution eval\n")
    message = refusal("homework h.knn students r.csv to w")
    assert "does not reach this goal" in message and "none of 100 draws" in message


run_tests(globals())
