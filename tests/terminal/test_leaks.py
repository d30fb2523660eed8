#!/usr/bin/env python3
"""Groups, ordered samples, dates, doubts, audit, and splits that survive edits."""
import datetime
import random
from pathlib import Path

from harness import answer, answers, knnlab, refusal, run_tests, workbench


def write(header, rows, name="t.csv"):
    Path(name).write_text(header + "\n" + "".join(",".join(map(str, r)) + "\n" for r in rows))


def point(draw, size=3):
    return [round(draw.gauss(0, 1), 3) for _ in range(size)]


def people(name="patient_id", spelling="{}", amounts=False):
    """40 people of 6 nearly equal rows, whose targets are random."""
    draw, rows = random.Random(1), []
    for person in range(40):
        middle, target = point(draw), draw.random() if amounts else "AB"[person % 2]
        rows += [[spelling.format(100 + person), *(x + draw.gauss(0, .01) for x in middle), target]
                 for _ in range(6)]
    draw.shuffle(rows)
    write(f"{name},u,v,w,y", rows)


def copies(draw, count=60):
    rows = [[*point(draw), draw.choice("AB")] for _ in range(count)]
    rows = [row for row in rows for _ in range(draw.randint(1, 4))]
    draw.shuffle(rows)
    write("u,v,w,y", rows)
    return rows


def series(spelling="%Y-%m-%d", backward=False, alike=True):
    draw, level, rows = random.Random(2), 0, []
    for day in range(110):
        level = (level if alike else 0) + draw.gauss(0, 1)
        date = datetime.date(2020, 1, 1) + datetime.timedelta(day)
        rows.append([f'"{date.strftime(spelling)}"', draw.random(), level])
    write("when,u,y", rows[::-1] if backward else rows)
    return rows


def giveaway():
    draw = random.Random(3)
    rows = [point(draw) for _ in range(200)]
    write("u,v,change,y", [[*row, "up" if row[2] > 0 else "down"] for row in rows])


def rows_under_test(commands):
    """In regression nearly every test row is a mistake."""
    return {m["row"] for m in answers(f"{commands}; mistakes")[-1]["mistakes"]}


def test_a_repeating_id_is_the_group_of_every_split():
    for name, spelling in ("patient_id", "{}"), ("SubjectID", "S{}"), ("患者编号", "{}"), \
            ("患者ID", "{}"), ("participant", "P{}"):
        people(name, spelling)
        for got in answers("load t.csv; eval; cv; eval split loo; tune; select")[1:]:
            assert got["group"] == name and got["accuracy"] < .85 and not got["doubts"], got
    assert answer("load t.csv; cv group none")["accuracy"] > .95
    assert answer("load t.csv; eval")["test_rows"] == 72
    assert answer("load t.csv; eval test-rows 1..50")["group"] == "none"
    assert "group participant" in " ".join(knnlab("-c", "load t.csv; tune").stdout.split())
    assert len(answer("load t.csv; cv 100")["fold_scores"]) == 40
    people(amounts=True)
    assert answer("load t.csv; cv")["r2"] < .3


def test_a_sweep_over_splits_names_what_the_data_chose():
    people()
    assert "group patient_id" in knnlab("-c", "load t.csv; sweep k 1 split train,loo").stdout
    series()
    assert "ordered" in knnlab("-c", "load t.csv; sweep k 1 test-size 20,30").stdout


def test_a_named_group_is_no_feature_and_never_the_target():
    people("farm")
    got = answers("load t.csv group farm; cv")
    assert got[0]["ignored"] == ["farm"] and got[1]["group"] == "farm"
    assert "is the target" in refusal("load t.csv; cv group y")


def test_leaving_out_a_group_equals_a_fit_without_it():
    rows = copies(random.Random(4), 25)
    groups = sorted({tuple(row) for row in rows})
    for number, group in enumerate(groups):
        write("u,v,w,y", [row for row in rows if tuple(row) != group], f"train{number}.csv")
        write("u,v,w,y", [row for row in rows if tuple(row) == group], f"test{number}.csv")
    for method in "k 1", "k 4", "k 3 normalize zscore", "radius 0.3", "k 6 weights distance":
        parts = answers("; ".join(f"load train{n}.csv test test{n}.csv; eval {method}"
                                  for n in range(len(groups))))[1::2]
        whole = answer(f"load t.csv; eval split loo {method}")
        assert whole["group"] == "copies"
        assert whole["errors"] == sum(part["errors"] for part in parts), method


def test_rows_that_are_equal_by_chance_are_no_copies():
    draw = random.Random(5)
    for levels, columns in (2, 6), (5, 3), (30, 2), (4, 7):
        write(",".join("abcdefg"[:columns]) + ",y",
              [[*(draw.randrange(levels) for _ in range(columns)), draw.choice("AB")]
               for _ in range(400)])
        got = answer("load t.csv; eval")
        assert got["group"] == "none" and got["doubts"] == []
    for columns in 1, 2:  # the target follows from the features, so it is equal where they are
        rows = [[draw.randrange(20) for _ in range(columns)] for _ in range(300)]
        write("a,b,y"[4 - 2 * columns:], [[*row, row[0] + 20.5 * row[-1]] for row in rows])
        assert answer("load t.csv; eval")["group"] == "none"


def test_dates_in_any_spelling_are_days_and_the_latest_are_tested():
    for spelling in "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y", "%Y%m%d", \
            "%Y-%m-%dT00:00:00Z", "%d-%b-%Y 12:00 AM":
        series(spelling)
        loaded, info = answers("load t.csv; info features when,u")
        assert loaded["ignored"] == ["when"], spelling
        assert (info["columns"][0]["min"], info["columns"][0]["max"]) == (18262, 18262 + 109)
        assert rows_under_test("load t.csv") == set(range(78, 111))
    assert answer("load t.csv; write again.csv; load again.csv")["ignored"] == ["when"]
    series(backward=True)
    assert rows_under_test("load t.csv") == set(range(1, 34))
    series(alike=False)
    assert rows_under_test("load t.csv") != set(range(78, 111))


def test_ordered_folds_see_only_earlier_rows():
    rows = series()
    folds = answer("load t.csv; cv")["fold_scores"]
    for fold in 0, 4, 9:
        end = 20 + 10 * fold
        write("when,u,y", rows[:end], "early.csv")
        assert answer(f"load early.csv; eval test-rows {end - 9}..{end}")["rmse"] == folds[fold]


def test_an_unclear_order_of_day_and_month_is_named():
    write("when,u,y", [[f"{month}/1/{year}", month, "AB"[month % 2]]
                       for year in (2020, 2021) for month in range(1, 13)])
    assert any("day or the month" in note for note in answer("load t.csv")["notes"])
    series("%m/%d/%Y")
    assert not any("day or the month" in note for note in answer("load t.csv").get("notes", []))


def test_a_test_file_and_typed_rows_have_dates_too():
    series("%d/%m/%Y")
    write("when,u,y", [["02/03/2020", .5, 0], ["03/03/2020", .5, 0]], "test.csv")
    start = "load t.csv test test.csv features when k 1"
    typed = [answer(f"{start}; predict {day}")["prediction"] for day in ("2020-03-02", "3/3/2020")]
    assert abs(answer(f"{start}; eval")["mae"] - sum(map(abs, typed)) / 2) < 1e-9


def test_a_copy_of_the_target_and_a_record_number_are_set_aside():
    draw = random.Random(6)
    rows = [[draw.random(), 500 + 7 * i + draw.randrange(5), i // 30, "ABC"[i // 30], draw.random()]
            for i in range(90)]
    write("u,slip,code,kind,v,cents", [[*row, 100 * row[-1]] for row in rows])
    assert answer("load t.csv target kind")["ignored"] == ["slip", "code"]
    assert "v" in answer("load t.csv target kind; target cents; info")["ignored"]
    assert "code" in answer("load t.csv target kind features code,u")["features"]


def assert_doubt(start, command, kind):
    got = answers(f"{start}; {command}")[-1]
    doubt, = got["doubts"]
    assert doubt["kind"] == kind, command
    assert answers(f"{start}; {command}; {doubt['command']}")[-1]["accuracy"] == doubt["score"]
    assert f"`{doubt['command']}`" in " ".join(knnlab("-c", f"{start}; {command}").stdout.split())


def test_each_doubt_has_a_command_that_gives_its_score():
    giveaway()
    for command in "eval k 3", "cv 5", "holdout 20%", "sweep", "compare k 1,9", "tune", "select", \
            "plot k", "plot heat", "importance":
        assert_doubt("load t.csv", command, "giveaway")
    assert_doubt("load sonar", "cv", "order")
    copies(random.Random(7))
    assert_doubt("load t.csv", "cv group none", "twins")
    assert_doubt("load t.csv test t.csv", "eval k 1", "twins")


def test_columns_that_give_the_same_answer_away_are_doubted_together():
    draw = random.Random(3)
    rows = [point(draw, 4) for _ in range(200)]
    write("u,v,w,change,close,y", [[*row, 100 + row[3] ** 3, "up" if row[3] > 0 else "down"]
                                   for row in rows])
    assert_doubt("load t.csv", "eval", "giveaway")
    doubt, = answer("load t.csv; eval")["doubts"]
    assert doubt["command"] == "eval ignore change,close" and doubt["score"] < .7


def test_an_amount_is_given_away_only_if_next_to_nothing_is_left():
    draw = random.Random(10)
    rows = [point(draw) for _ in range(300)]
    for noise, doubts in (.2, 0), (.02, 1):
        write("u,v,y", [[u, v, u + noise * w] for u, v, w in rows])
        assert len(answer("load t.csv; eval")["doubts"]) == doubts
    assert "scores RMSE" in " ".join(knnlab("-c", "load t.csv; eval").stdout.split())


def test_an_id_under_any_name_is_doubted():
    for name, spelling in ("mouse", "m{}"), ("plot", "{}"):
        people(name, spelling)
        assert_doubt("load t.csv", "eval", "twins")
        doubt, = answer("load t.csv; cv")["doubts"]
        assert doubt["column"] == name and doubt["score"] < .85


def test_a_category_that_holds_one_class_is_no_id():
    draw = random.Random(11)
    write("town,u,v,y", [[f"t{i % 40}", draw.gauss(2 * (i % 2), 1), draw.random(), "AB"[i % 2]]
                         for i in range(240)])
    assert "twins" not in [doubt["kind"] for doubt in answer("load t.csv; eval")["doubts"]]


def test_common_neighbors_leave_out_the_group():
    people()
    command = "load t.csv; compare metric euclidean,chebyshev split loo"
    least = [min(entry["common_neighbors"] for entry in answer(command + group)["ranking"])
             for group in ("", " group none")]
    assert least[0] < .9 < least[1]  # the 5 nearest are the patient's own, under any metric


def test_the_workbench_names_what_changes_the_score():
    people()
    with workbench("load t.csv") as terminal:
        terminal.wait_for("holdout by patient_id")
    with workbench("load cancer; rebalance over; threshold 0.2") as terminal:
        terminal.wait_for("k 5  rebalance over  threshold 0.2")


def test_the_workbench_shows_both_scores():
    giveaway()
    got = answer("load t.csv; eval")
    with workbench("load t.csv") as terminal:
        terminal.wait_for(f"{got['accuracy']:.1%} or {got['doubts'][0]['score']:.1%}?")


def test_of_the_bundled_sets_only_sonar_is_doubted():
    for name in (dataset["name"] for dataset in answer("datasets")["datasets"]):
        got = answer(f"load {name}; audit")
        found = [check["check"] for check in got["checks"] if check["found"]]
        assert found == {"sonar": ["order"], "vowel": ["repeating_id"]}.get(name, []), name


def test_audit_finds_codes_slips_and_postcodes():
    draw = random.Random(8)
    write("weight,zip,y", [[-999 if i % 20 == 0 else draw.gauss(70, 9), draw.randrange(1000, 9999),
                            "aple" if i == 6 else draw.choice(["apple", "pear"])]
                           for i in range(80)])
    got = answer("load t.csv; audit")
    found = {check["check"]: check["finding"] for check in got["checks"] if check["found"]}
    assert set(found) == {"missing_codes", "label_slips", "postcodes"}
    assert "`remove 7`" in found["label_slips"]
    assert answer(got["notes"][-1].split("`")[1] + "; info")["columns"][0]["missing"] == 4


def test_audit_suspects_only_zeros_that_stand_apart():
    def suspected(data):
        return [c["check"] for c in answer(f"load {data}; audit")["checks"] if c["found"]]

    assert "missing_codes" not in suspected("glass")
    draw = random.Random(8)
    write("skin,y", [[0 if i % 4 == 0 else 7 + i % 45, draw.choice("ab")] for i in range(90)])
    assert "missing_codes" in suspected("t.csv")


def test_edits_leave_the_other_rows_on_their_side():
    draw = random.Random(9)
    write("u,v,y", [point(draw) for _ in range(40)])
    before = rows_under_test("load t.csv")
    assert rows_under_test("load t.csv; add 1 1 1; add 2 2 2") == before
    for row in 1, 17, min(before):
        assert rows_under_test(f"load t.csv; remove {row}") == before - {row}
    assert answer("add 5 3 1 0.2 setosa; cv")["scored"] == 151
    typed = "new u,y; " + "; ".join(f"add {i} {'AB'[i % 2]}" for i in range(10))
    assert answer(f"{typed}; eval k 1")["test_rows"] == 3


run_tests(globals())
