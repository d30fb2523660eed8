#!/usr/bin/env python3
"""The command language, batch mode, and keeping results."""
import csv
import json
import os
import resource
import subprocess
from pathlib import Path

from harness import KNNLAB, ROOT, answer, answers, environment, knnlab, refusal, run_tests


def setting(commands, name):
    return answer(f"{commands}; settings")["settings"][name]


def test_a_pair_after_a_command_does_not_stay():
    assert setting("K 3; eval k 7", "k") == setting("set k 3; sweep", "k") == 3
    assert setting("load wine k 9; generate moons seed 4", "k") == 9
    assert setting("generate moons seed 4", "seed") == 1


def test_normalize_toggles_back_to_the_last_method():
    assert setting("normalize robust; normalize", "normalize") == "none"
    assert setting("normalize robust; normalize; normalize", "normalize") == "robust"
    assert setting("normalize zscore; normalize off; normalize on", "normalize") == "zscore"


def test_settings_that_follow_from_others():
    assert setting("split cv; test-rows 1..9", "split") == "holdout"
    assert setting("test-rows 1..9; test-size 20", "test-rows") == "off"
    assert setting("k 9; metric l1; reset", "metric") == "euclidean"


def test_new_data_resets_what_belonged_to_the_old():
    loaded = answer("k 3; test-size 9; sample random; radius 1; ignore 1; score f1; load cars")
    assert loaded["settings"] == ["k 3"] and loaded["ignored"] == ["name"]


def test_quotes_comments_and_lists():
    Path("a;b #.csv").write_text('k,"x, y",p,label\n1,2,k,A\n3,4,p,B\n')
    got = answer('load "a;b #.csv" features "x, y", p # no; more\npredict 4 p k 1')
    assert got["prediction"] == "B"
    assert "never closed" in refusal('load "wine')


def test_rows_keep_their_numbers_through_edits_and_undo():
    table = "new u,y; add 1 A; add 2 B; add 3 C; remove 2; add 4 D"
    rows = [[neighbor["row"] for neighbor in answer(f"{table}; {last}")["neighbors"]]
            for last in ("predict 0 k 3", "undo; undo; predict 0 k 3")]
    assert rows == [[1, 3, 4], [1, 2, 3]]
    assert "no row 2" in refusal(f"{table}; remove 2")
    assert "nothing to undo" in refusal("eval; undo")


def test_distance():
    for commands in ("distance 1,2 4,6", "distance (1, 2) [4,6]", "load movies; distance 1,2 4,6"):
        assert answer(commands)["distance"] == 5
    assert answer("load movies; distance 1 2 metric l1 normalize none")["distance"] == 1 + 4
    assert answer("load movies; distance 18,90 2 metric linf")["distance"] == 16 / 100
    assert answer("help manhattan")["example"] == 3 + 4


def test_words_that_could_be_keywords_or_ranges():
    assert answer("predict 5 NA 1 0.2") == answer("predict 5 ? 1 0.2")
    assert answer("features 1..4:2")["features"] == ["sepal_length", "petal_length"]
    assert answer("target 1 task regression; target species")["task"] == "classification"


def test_a_range_of_columns_means_the_same_alone_and_after_load():
    Path("t.csv").write_text("a,b,c,t:1,y\n1,2,3,4,A\n5,7,6,9,B\n2,3,1,5,A\n")
    for columns, left in {"1..3:100": ["b", "c", "t:1"], "a..c:2": ["b", "t:1"], "b..t:1": ["a"],
                          "c..t:1:2": ["a", "b", "t:1"]}.items():
        for joint in (";", ""):
            assert answer(f"load t.csv{joint} ignore {columns}")["features"] == left
    for columns, cause in {"3..1": "backwards", "1..3:0": "at least 1", "1..z": "'z'"}.items():
        for joint in (";", ""):
            assert cause in refusal(f"load t.csv{joint} ignore {columns}")


def test_listed_values_score_as_each_does_alone():
    """A setting with the wrong stage would make an entry reuse another's search."""
    start = "load penguins; metric minkowski; split cv; folds 3"
    tried = []
    for name, value in answer("settings")["settings"].items():
        values = "all" if isinstance(value, str) else "2,4"
        done = knnlab("--json", "-c", f"{start}; compare {name} {values}")
        if done.returncode:  # it is no part of the method, or these values do not fit it
            continue
        entries = json.loads(done.stdout.splitlines()[-1])["ranking"]
        if name == "missing":  # compare scores only the rows that all entries have
            continue
        if entries[0][name] is None:  # it needs another metric, or other weights
            continue
        alone = answers("; ".join([start] + [f"eval {name} {entry[name]}" for entry in entries]))
        assert [entry["accuracy"] for entry in entries] == [
            result["accuracy"] for result in alone[-len(entries):]], name
        tried.append(name)
    assert {"k", "metric", "p", "normalize", "weights", "encode", "reduce"} <= set(tried)


def test_a_setting_that_does_nothing_is_named():
    for commands in ("compare p 1,2", "sweep k 1,2 radius 1", "generate moons k 3"):
        assert "nothing" in answer(commands)["notes"][0]


def test_likely_mistakes_get_a_note():
    for commands, words in {"ignore 1; ignore 2": "sepal_length is no longer ignored",
                            "predict 51 3 1 1": "sepal_length 51 is far outside",
                            "load penguins; predict Draem 40 18 190 4000 male": "mean 'Dream'",
                            "new x,y; add 1 A; add 2 A; eval k 1": "nothing to learn",
                            "compare metric manhattan,gower": "same prediction"}.items():
        assert words in " ".join(answer(commands)["notes"]), commands


def test_one_error_among_thousands_is_not_shown_as_perfect():
    rows = "".join(f"{i},{'B' if i == 3000 else 'A'}\n" for i in range(3001))
    Path("t.csv").write_text("x,y\n" + rows)
    shown = knnlab("-c", "load t.csv features x; split loo; eval; sweep k 3,5").stdout
    assert "accuracy 99.9%" in shown and "accuracy  99.9%  99.9%" in shown


def test_a_heading_names_the_split_even_when_part_of_it_is_swept():
    heading = knnlab("-c", "sweep k 1 seed 1,2 split cv folds 5").stdout.splitlines()[0]
    assert heading.endswith("seed 1,2; split cv, folds 5")


def test_a_script_reads_the_file_beside_it_first():
    os.mkdir("course")
    Path("d.csv").write_text("x,mine\n1,A\n2,B\n")
    Path("course/d.csv").write_text("x,theirs\n1,A\n2,B\n")
    Path("course/s.knn").write_text("load d.csv\n")
    assert answer("run course/s.knn")["target"] == "theirs"


def test_bad_words_are_named():
    for commands, cause in {
        "swep": "did you mean 'sweep'", "eval metrik l1": "did you mean 'metric'",
        "metric cosin": "did you mean 'cosine'", "load irs": "did you mean 'iris'",
        "k 0": "at least 1", "k 1.5": "whole number", "eval k": "needs a value",
        "eval k 1..3": "one value", "eval k 1 k 2": "twice", "eval k=3": "k 3",
        "predict 1 2": "4 features", "predict 1 2 3 x": "'x'", "sweep k 9..1": "must rise",
        "eval score rmse": "does not suit", "split file": "needs a test file",
        "k=3": "`k 3`", "k = 3": "`k 3`", "sweep k 1-20": "1..20", "sweep k 1 to 20": "1..20",
        "sweep 1..20": "`sweep k 1..20`", "test-size 0.2": "20%", "split 80/20": "test-size 20%",
        "fit": "`eval`", "plot 1 2": "`plot data 1 2`", "ignore 1 2": "commas",
        "load my data.csv": '"my data.csv"', "save a.csv": "export",
        'new "fixed acid",v,y; target fixed acid': '"fixed acid"',
        "ignore 1..4": "no features", "task regression": "is text", "new a,b; eval": "no rows",
    }.items():
        assert cause in refusal(commands), (commands, refusal(commands))


def test_sizes_beyond_a_limit_are_refused():
    Path("loop.knn").write_text("run loop.knn\n")
    for commands, limit in {
        "sweep k 1..1000000000": "10000", "sweep k 1..100 seed 1..101": "10000",
        "compare k 1..100 metric l1,l2,linf": "200", "repeats 1001": "1000",
        "generate moons rows 99999999999": "rows", "run loop.knn": "16 deep",
        "run /dev/zero": "binary",
    }.items():
        assert limit in refusal(commands), (commands, refusal(commands))


def test_batch_stops_at_the_first_error_and_names_the_line():
    Path("s.knn").write_bytes(b"\xef\xbb\xbfk 3\r\nk x\r\nk 4\r\n")
    for done, place in ((knnlab("-f", "s.knn"), "s.knn, line 2"),
                        (knnlab(input="k 3\nk x\nk 4\n"), "line 2")):
        assert (done.returncode, done.stdout) == (1, "k 3\n") and place in done.stderr
    assert knnlab("-c", "k 3; quit; k x").returncode == 0


def test_wrong_usage_exits_with_2():
    for arguments in (["--nope"], ["-c"], ["--threads", "0"], ["--color", "pink"], ["a", "b"]):
        done = knnlab(*arguments)
        assert (done.returncode, done.stdout) == (2, "") and "--help" in done.stderr


def test_lost_output_is_one_message_and_exit_1():
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "w") as full, open(writer, "w") as closed:
        for stream in (full, closed):
            for flags in (["-c", "sweep; eval"], ["--json", "-c", "eval"], ["--help"]):
                done = knnlab(*flags, stdout=stream)
                assert done.returncode == 1 and done.stderr.count("cannot write") == 1


def test_json_is_one_flushed_line_for_each_command():
    with subprocess.Popen([KNNLAB, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True, env=environment()) as process:
        for command in ("k 3", "help", "head 2 scaled", "info", "datasets", "reset", "quit"):
            print(command, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["notes"] == []
        assert process.stdout.read() == ""


def test_the_number_of_threads_changes_nothing():
    commands = "load digits; sweep k 1..9 split cv normalize zscore; load cars; compare k 1,9"
    outputs = {knnlab("--json", "--threads", n, "-c", commands).stdout for n in ("1", "2", "5")}
    assert len(outputs) == 1 and '"ranking"' in outputs.pop()


def test_colour_and_unicode_only_where_wanted():
    def shown(*arguments, **options):
        done = knnlab(*arguments, **options)
        assert done.returncode == 0 and "best:" in done.stdout, done
        return done.stdout

    plain = shown("-c", "sweep")
    assert "\033" not in plain and not plain.isascii()
    assert "\033[" in shown("--color", "always", "-c", "sweep")
    assert shown("--ascii", "-c", "sweep; compare k 1,3; importance; settings").isascii()
    assert shown("-c", "sweep", env={"LC_ALL": "C"}).isascii()


def test_export_writes_the_last_result_in_each_format():
    points = answers("sweep k 1..3; k 9; export s.csv; export s.json; export s.md; export s.txt")[0]
    with open("s.csv") as file:
        assert [float(row["accuracy"]) for row in csv.DictReader(file)] == [
            point["accuracy"] for point in points["points"]]
    assert json.loads(Path("s.json").read_text()) == points
    assert "|" in Path("s.md").read_text() and "best" in Path("s.txt").read_text()
    scored = answers("cv; lesson basics; export e.csv")[0]
    with open("e.csv") as file:
        assert ["accuracy", "", "", repr(scored["accuracy"])] in csv.reader(file)
    assert "no result" in refusal("export t.csv") and ".svg" in refusal("eval; export t.doc")


def test_a_file_is_replaced_only_by_force_and_only_whole():
    Path("kept.csv").write_text("mine")
    assert "force" in refusal("sweep; export kept.csv")
    done = knnlab("-c", "sweep k 1..99; export kept.csv force",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)))
    assert done.returncode == 1 and "cannot write kept.csv" in done.stderr
    assert os.listdir() == ["kept.csv"] and Path("kept.csv").read_text() == "mine"
    answer("sweep; export kept.csv force")
    assert Path("kept.csv").read_text().startswith("k,")


def test_predictions_export_with_their_input_and_shares():
    Path("t.csv").write_text("x,y\n1,=1+1\n2,=1+1\n9,b\n")
    Path("q.csv").write_text("remark,x\nfirst,0\nsecond,8\n")
    answer("load t.csv; predict from q.csv k 2 weights rank; export p.csv")
    with open("p.csv") as file:
        first, second = csv.DictReader(file)
    assert (first["x"], first["remark"], first["prediction"]) == ("0", "first", "'=1+1")
    assert (second["prediction"], float(second["share b"])) == ("b", 2 / 3)


def test_a_saved_script_replays_from_anywhere_whatever_the_session_held():
    os.mkdir("work")
    rows = "".join(f"{i * 7 % 23},{'AB'[i % 2]}\n" for i in range(40))
    Path("work/my data.csv").write_text("x,y\n" + rows)
    first = answers('eval; load "work/my data.csv"; seed 5; k 9; undo; add 3 B; tune; cv 4;'
                    "save work/s.knn")
    assert Path("work/s.knn").read_text().startswith("# knnlab script, format 2\n")
    os.rename("work", "moved")
    again = answers("load wine; metric l1; run moved/s.knn")
    assert again[4] == first[0] and again[-2:] == first[-3:-1]


def test_a_script_that_format_1_saved_runs_whole():
    script = ROOT / "tests/fixtures/stored/format1.knn"
    *results, shown, summary = answers(f'run "{script}"; settings; info')
    assert len(results) == len(script.read_text().splitlines()) - 1
    assert results[-1]["prediction"] == "c"  # the row that the script adds is the query itself
    assert (summary["classes"], summary["features"]) == ({"a": 2, "b": 3, "c": 1}, ["x", "y z"])
    assert shown["settings"].items() >= {"metric": "minkowski", "p": 1.5, "k": 3,
                                         "normalize": "none", "weights": "distance"}.items()


def test_a_script_of_a_newer_format_is_refused():
    Path("s.knn").write_text("# knnlab script, format 3\nreset\n")
    assert "newer" in refusal("run s.knn")


run_tests(globals())
