#!/usr/bin/env python3
"""Work and files are never lost: the rules for writing, damaged input, and little memory."""
import csv
import json
import math
import os
import random
import resource
import subprocess
import time
from pathlib import Path

from harness import HAS_SANITIZER, KNNLAB, answer, answers, environment, knnlab, refusal, run_tests

ROWS = "x,y\n0.5,A\n1.5,B\n2.5,A\n"


def limited(commands, kilobytes=500_000, **options):
    def limit():
        if not HAS_SANITIZER:
            resource.setrlimit(resource.RLIMIT_AS, (kilobytes * 1024,) * 2)
    return knnlab("--threads", "2", *commands, preexec_fn=limit, **options)


def test_a_gap_in_a_plotted_query_is_the_median():
    for scaling in ("none", "minmax"):
        table = f"new u,v,y; add 10 1 A; add 20 2 B; add 90 3 C; k 1; normalize {scaling}"
        assert answer(f"{table}; plot neighbors ? 2")["neighbors"][0]["distance"] == 0
    for data in ("wine", "penguins", "mushroom", "cars"):
        for query in ("? ?", "? ? metric cosine", "? ? missing drop"):
            assert answer(f"load {data}; plot neighbors {query}")["neighbors"]
    assert answer("load wine; plot neighbors ? 1")["neighbors"]


def test_a_file_that_is_cut_short_during_its_load_is_an_error():
    for head, rows in (("a,b,y\n", "1.25,2.5,A\n3.5,4.75,B\n"), ("", "1 1:0.5 3:2\n0 2:1.5\n")):
        Path("big.data").write_text(head + rows * 1_000_000)
        with subprocess.Popen([KNNLAB, "-c", "load big.data"], env=environment(), text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            while "big.data" not in Path(f"/proc/{process.pid}/maps").read_text():
                assert process.poll() is None
                time.sleep(0.001)
            os.truncate("big.data", 100_000)
            assert "big.data changed while it was being read" in process.communicate()[1]
        assert process.returncode == 1


def test_a_file_that_the_session_reads_is_never_replaced():
    Path("d.csv").write_text(ROWS)
    os.mkdir("sub")
    os.symlink("d.csv", "soft.csv")
    os.symlink(".", "here")
    os.link("d.csv", "hard.csv")
    os.symlink("d.csv", "d.knn")
    for name in ("d.csv", "./d.csv", "sub/../d.csv", "~/d.csv", "soft.csv", "hard.csv",
                 "here/d.csv", os.path.abspath("d.csv")):
        for command in ("export", "write"):
            assert "never replaced" in refusal(f"load d.csv; head; {command} {name} force")
    Path("t.csv").write_text(ROWS)
    for start in ("load soft.csv", "load t.csv test d.csv", "load d.csv; load wine",
                  "load t.csv; predict from d.csv k 1"):
        assert "never replaced" in refusal(f"{start}; save d.knn force")
    with open("d.csv") as data:
        done = knnlab("-c", "load -; head; export d.csv force", input=None, stdin=data)
    assert "never replaced" in done.stderr and Path("d.csv").read_text() == ROWS
    Path("s.knn").write_text("save s.knn force\n")
    assert "never replaced" in refusal("run s.knn")
    assert answer("k 3; save mine.knn; run mine.knn; save mine.knn force")["file"] == "mine.knn"


def test_the_labels_beside_idx_images_are_never_replaced():
    Path("images").write_bytes(bytes([0, 0, 8, 2, 0, 0, 0, 2, 0, 0, 0, 2, 1, 2, 3, 4]))
    Path("labels").write_bytes(bytes([0, 0, 8, 1, 0, 0, 0, 2, 0, 1]))
    assert "never replaced" in refusal("load images; save labels force")


def test_the_labels_beside_an_array_are_never_replaced():
    for name, shape in (("X.npy", "(2, 1)"), ("y.npy", "(2,)")):
        header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}\n".encode()
        Path(name).write_bytes(b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + b"\0\1")
    assert "never replaced" in refusal("load X.npy; save y.npy force")


def test_export_after_new_data_points_to_write():
    for start in ("load wine", "generate moons", "new x,y; add 1 A"):
        assert "`write FILE.csv`" in refusal(f"{start}; export out.csv")
        assert "`write FILE.csv`" in answer(f"{start}; export out.json force")["notes"][0]
    assert answer("load wine; info; export out.csv")["file"] == "out.csv"


def test_written_rows_read_back_the_same():
    for start in ("generate sine", "load penguins; remove 2; add Dream 40 ? 190 4000 ? Adelie",
                  "new u,v,y; add ? ? ?; add 0.1 1e-300 A; add -2.5 7 B; add 3.5 1 A"):
        before = answer(f"{start}; write out.csv force; head 1000")
        after = answer("load out.csv; head 1000")
        assert before["columns"] == after["columns"]
        assert [row[1:] for row in before["rows"]] == [row[1:] for row in after["rows"]]
    assert ".csv" in refusal("write out.txt")
    dated = "day,y\n" + "".join(f"2024-02-{day},{'AB'[day % 2]}\n" for day in range(10, 30))
    Path("t.csv").write_text(dated)
    answer("load t.csv; write dated.csv")
    assert Path("dated.csv").read_text() == dated
    answer("load t.csv features day; predict from t.csv; export p.csv")
    assert Path("p.csv").read_text().splitlines()[1].startswith("2024-02-10,")


def test_write_says_how_to_get_the_same_columns_back():
    Path("t.csv").write_text("y,code,x\nA,1,0.5\nB,2,1.5\nA,2,2.5\n")
    notes = answer("load t.csv target y categorical code; write out.csv")["notes"]
    assert notes == ["`load out.csv target y categorical code` reads it back"]
    Path("t.csv").write_text("x,y\n0.5,NA\n1.5,Asia\n2.5,asia\n")
    notes = answer("load t.csv na none case keep; write out.csv force")["notes"]
    assert notes == ["`load out.csv na none case keep` reads it back"]


def test_labels_read_back_and_formulas_stay_text():
    plain = ["+", "-", "++", "'a'", "# 1", 'say "hi"', "a,b", "two\nlines", "鸢尾"]
    formulas = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x"]
    with open("t.csv", "w", newline="", encoding="utf-8") as file:
        rows = [[label, i + 0.5] for i, label in enumerate((plain + formulas) * 3)]
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([["y", "=x"]] + rows)
    first = answers("""load t.csv target y; add 1.5 '=own; write out.csv""")[0]
    with open("out.csv", newline="", encoding="utf-8-sig") as file:
        written = list(csv.reader(file))
    assert written[0] == ["y", "'=x"]
    assert {row[0] for row in written[1:]} == {*plain, "''=own", *("'" + f for f in formulas)}
    again = answer("load out.csv target y")
    assert again["classes"] == {**first["classes"], "'=own": 1} and again["features"] == ["=x"]


def test_only_a_csv_beyond_ascii_has_the_mark_that_excel_needs():
    answer("new 长,y; add 1 A; write heading.csv; new x,y; add 1 猫; head; export cell.csv")
    answer("write plain.csv")
    assert Path("heading.csv").read_bytes() == "\ufeff长,y\n1,A\n".encode()
    assert Path("cell.csv").read_bytes().startswith(b"\xef\xbb\xbfrow,")
    assert Path("plain.csv").read_bytes().startswith(b"sepal")


def test_a_lesson_writes_nothing_hidden_or_outside():
    for folder in ("outside", "work/.git", "work/sub", "work2"):
        os.makedirs(folder)
    kept = [Path(name) for name in ("outside/a", "work/.profile", "work/.git/config", "work/plain")]
    for path in kept:
        path.write_text("mine")
    os.chdir("work")
    for link, target in {"out": "../outside", "file": "../outside/a", "git": ".git",
                         "profile": ".profile", ".rc": "plain", "gone": "../outside/new"}.items():
        os.symlink(target, link)
    for name, cause in {
        ".profile": "hidden", ".new": "hidden", ".git/config": "hidden", "git/config": "hidden",
        "profile": "hidden", ".rc": "hidden", "sub/../.profile": "hidden", "~/.profile": "hidden",
        "../outside/a": "inside", "out/a": "inside", "out/new": "inside", "file": "inside",
        "../work2/a": "inside", os.path.abspath("../outside/a"): "inside", "gone": "cannot write",
    }.items():
        Path("inner.knn").write_text(f"save {name} force\n")
        Path("outer.knn").write_text("## A lesson\nrun inner.knn\n")
        for lesson in ("inner.knn", "outer.knn"):
            assert cause in refusal(f"lesson {lesson}"), name
    Path("good.knn").write_text("save sub/../sub/s.knn\nwrite ./rows.csv\n")
    answer("lesson good.knn")
    assert Path("sub/s.knn").exists() and Path("rows.csv").exists()
    os.chdir("..")
    assert [path.read_text() for path in kept] == ["mine"] * 4 and os.listdir("outside") == ["a"]


def test_a_saved_script_notices_that_its_data_changed():
    for name in ("d.csv", "t.csv"):
        Path(name).write_text(ROWS)
    answer("load d.csv test t.csv; save s.knn")
    Path("t.csv").write_text(ROWS)  # a new time alone is no change
    assert "changed_files" not in answer("run s.knn")
    Path("t.csv").write_text(ROWS.replace("1.5", "1.6"))
    replayed = answer("run s.knn")
    assert replayed["changed_files"] == ["t.csv"] and "t.csv has changed" in replayed["notes"][-1]


def test_save_notices_a_change_since_the_load():
    Path("d.csv").write_text(ROWS)
    with subprocess.Popen([KNNLAB, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True, env=environment()) as process:
        print("load d.csv", file=process.stdin, flush=True)
        process.stdout.readline()
        Path("d.csv").write_text(ROWS + "3.5,B\n")
        assert "d.csv has changed" in process.communicate("save s.knn\n")[0]
    assert answer("run s.knn")["changed_files"] == ["d.csv"]


def test_undo_says_why_it_cannot_go_back():
    assert "last 100 changes" in refusal("k 3;" * 101 + "undo;" * 101)
    assert "limit of 256 MB" in refusal("generate blobs rows 34000 dims 1000; load iris; undo")


def test_many_classes_fit_in_little_memory():
    rows = "".join(f"{i + j / 8},c{i}\n" for i in range(1986) for j in range(3))
    Path("t.csv").write_text("x,y\n" + rows)
    done = limited(["-c", "load t.csv target y; eval k 1 split loo; export e.csv"])
    assert done.returncode == 0 and "0 errors in 5958" in done.stdout, done.stderr


def test_a_million_mistakes_fit_in_little_memory():
    rows = 20_000 if HAS_SANITIZER else 1_000_000
    for shape in ("sine", "blobs classes 26 noise 9"):
        done = limited(["-c", f"generate {shape} rows {rows}; mistakes split cv folds 2"])
        assert done.returncode == 0 and "more rows" in done.stdout, done.stderr


def test_a_mistake_has_the_share_that_explain_gives():
    for settings in ("split loo weights distance", "split cv radius 0.05", "split loo k 4"):
        mistakes = answer(f"mistakes {settings}")["mistakes"]
        assert mistakes
        for mistake in mistakes[:5]:
            votes = answer(f"explain {mistake['row']} {settings}")["votes"]
            assert math.isclose(mistake["share"], votes[mistake["predicted"]])


def test_running_out_of_memory_anywhere_is_an_error():
    if HAS_SANITIZER:
        return
    commands = "generate blobs rows 60000 dims 20; head 60000; export h.json"
    outcomes = set()
    for kilobytes in random.Random(1).sample(range(60_000, 150_000), 5) + [500_000]:
        done = limited(["--json", "-c", commands.replace(".json", ".json force")], kilobytes)
        last = json.loads(done.stdout.splitlines()[-1])
        outcomes.add(last.get("file") or last["error"][:13])
    assert outcomes == {"h.json", "out of memory"} and os.listdir() == ["h.json"]


run_tests(globals())
