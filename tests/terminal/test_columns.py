#!/usr/bin/env python3
"""The question for the target, and what later commands make of the columns that `load` read."""
from pathlib import Path

from harness import Terminal, answer, answers, refusal, run_tests

QUESTION = "name or number (Enter for Class):"


def write_shop():
    Path("shop.csv").write_text("has bought,age,Class,spend\n" + "".join(
        f"{row % 2},{20 + row * 7 % 31},{1 + row % 3},{row * 1.25}\n" for row in range(30)))


def test_the_prompt_asks_and_save_records_the_answer():
    write_shop()
    with Terminal() as terminal:
        terminal.wait_for_line("knnlab>")
        terminal.enter("load shop.csv")
        screen = terminal.wait_for_line(QUESTION)
        assert screen.index("Class") < screen.index("has bought") < screen.index("age")
        terminal.press("C-c")
        terminal.wait_for_line("knnlab>")
        terminal.enter("save none.knn; load shop.csv; save s.knn")
        terminal.wait_for_line(QUESTION)
        terminal.enter("nothing")
        terminal.wait_for("no column is called 'nothing'")
        terminal.enter("has bought")
        assert "a guess" not in terminal.wait_for("wrote s.knn")
        Path("plain.knn").write_text("load shop.csv\n")
        terminal.enter("run plain.knn")
        terminal.wait_for("the target is a guess")
    assert "shop" not in Path("none.knn").read_text()
    assert answer("run s.knn; info")["target"] == "has bought"


def test_a_file_on_the_command_line_is_asked_about():
    write_shop()
    with Terminal("shop.csv") as terminal:
        terminal.wait_for_line(QUESTION)
        terminal.enter("")
        terminal.wait_for_line("knnlab>")
        terminal.enter("save s.knn")
        terminal.wait_for("wrote s.knn")
    assert "load shop.csv target Class" in Path("s.knn").read_text()


def test_the_workbench_asks():
    write_shop()
    with Terminal("--tui", "shop.csv") as terminal:
        terminal.wait_for_line(QUESTION)
        terminal.enter("4")
        terminal.wait_for("rmse")
        terminal.enter(":load shop.csv")
        assert "has bought" in terminal.wait_for_line(QUESTION)
        terminal.enter("1")
        terminal.wait_for("accuracy")
        terminal.enter(":save s.knn")
        terminal.wait_for("wrote s.knn")
    assert answer("run s.knn; info")["target"] == "has bought"


def test_batch_keeps_the_guess_and_says_so():
    write_shop()
    loaded = answer("load shop.csv")
    assert loaded["target"] == "Class" and '"has bought"' in loaded["notes"][0]


def test_typed_rows_and_queries_take_the_merged_labels():
    Path("t.csv").write_text("colour,u,label\nRed,1.5,Yes\nred,2,yes\nred,3,yes\nblue,1.5,no\n")
    assert answer("load t.csv; add BLUE 2 No.; info")["classes"] == {"no": 2, "yes": 3}
    assert answer("load t.csv; predict BLUE 2 k 1")["prediction"] == "no"
    assert len(answer("load t.csv case keep; add red 2 NO; info")["classes"]) == 4
    assert len(answer("new u,g; add 1 AA; add 2 Aa; add 3 aa; info")["classes"]) == 3
    assert "merge or keep" in refusal("load t.csv case upper")


def test_case_that_is_no_accident_keeps_labels_apart():
    def classes(**rows):
        labels = [label for label, count in rows.items() for _ in range(count)]
        Path("t.csv").write_text("u,y\n" + "".join(f"{i}.5,{y}\n" for i, y in enumerate(labels)))
        return answer("load t.csv; info")["classes"]

    assert classes(hid=6, hId=6, had=5, hAd=9) == {"hid": 6, "hId": 6, "had": 5, "hAd": 9}
    assert answer("load t.csv; add 1 hId; info")["classes"]["hId"] == 7
    assert classes(mW=4, MW=3) == {"mW": 4, "MW": 3}
    assert classes(Setosa=4, setosa=3, SETOSA=3, no=2) == {"Setosa": 10, "no": 2}
    assert classes(Yes=9, yES=1, iPhone=4, iphone=3) == {"Yes": 10, "iPhone": 7}
    assert classes(iOS=9, ios=1, other=2) == {"iOS": 10, "other": 2}


def test_na_none_holds_for_the_queries_too():
    Path("t.csv").write_text("region,u,label\nNA,1.5,a\nEU,1.5,b\nEU,2.5,b\nNone,1,b\n")
    Path("q.csv").write_text("region,u\nNA,1.6\n")
    assert answer("load t.csv na none; predict from q.csv k 1")["predictions"] == ["a"]
    for words, missing in {"none": 0, "None": 2, '"none"': 2}.items():
        assert answer(f"load t.csv na {words}; info")["columns"][0]["missing"] == missing


def test_a_one_hot_target_can_be_set_later():
    Path("t.csv").write_text("cat,dog,fox,u,label\n" + "".join(
        f"{int(row % 3 == 0)},{int(row % 3 == 1)},{int(row % 3 == 2)},{row % 3 + row / 99},x\n"
        for row in range(30)))
    chosen = answer("load t.csv; target cat..fox")
    assert chosen["classes"] == {"cat": 10, "dog": 10, "fox": 10}
    assert chosen["features"] == ["u", "label"]
    once, after = answers("load t.csv; eval target 1..3; info")[1:]
    assert once["accuracy"] == 1 and after["target"] == "label"
    assert answer("load t.csv; target 1..3; undo; info") == after
    assert answer("load t.csv target 1..3; save s.knn; run s.knn; info")["target"] == "cat..fox"
    assert answer("load t.csv target 1..3; write w.csv; load w.csv")["features"] == ["u", "label"]
    assert "not one-hot in row 3" in refusal("load t.csv; target cat..dog")


def test_dates_are_shown_as_dates():
    rows = [f"2024-02-{day},{day * 7 % 5}.5,{'AB'[day % 2]}\n" for day in range(10, 29)]
    Path("d.csv").write_text("day,x,y\n" + "".join(rows))
    for command, date in (("head", "2024-02-10"), ("explain 1 split loo", "2024-02-10"),
                          ("distance 1 2", "2024-02-11"), ("predict 2024-02-12 1", "2024-02-12")):
        answer(f"load d.csv features day,x; {command}; export out.csv force")
        assert date in Path("out.csv").read_text() and "1976" not in Path("out.csv").read_text()
    notes = answer("load d.csv features day,x; predict ? 1")["notes"]
    assert "day is missing, and was taken as the training median, 2024-02-19" in notes
    notes = answer("load d.csv features day,x; predict 2020-01-01 1")["notes"]
    assert "day 2020-01-01 is far outside the data's 2024-02-10 to 2024-02-28" in notes
    answer("load d.csv; info; export out.txt")
    assert "2024-02-10  2024-02-19  2024-02-28" in Path("out.txt").read_text()


def test_a_single_picture_can_be_predicted():
    for ending, light, dark in (("txt", "11\n11\n", "00\n01\n"),
                                ("pgm", "P2 1 2 255 250 240\n", "P2 1 2 255 0 9\n")):
        Path(ending).mkdir()
        Path(f"{ending}/light_1.{ending}").write_text(light)
        Path(f"{ending}/dark_1.{ending}").write_text(dark)
        Path(f"mine.{ending}").write_text(dark)
        assert answer(f"load {ending}; predict from mine.{ending} k 1")["predictions"] == ["dark"]
        answer(f"load {ending}; predict from {ending} k 1; export out.csv force")
        assert Path("out.csv").read_text().splitlines()[1].startswith(f"dark_1.{ending},")


def test_sentences_are_not_compared():
    for sentence in ("call me at {}", "请在{}点给我打电话"):
        rows = [f"{row},{sentence.format(row % 15)},{'ab'[row % 2]}\n" for row in range(16)]
        Path("t.csv").write_text("n,message,label\n" + "".join(rows))
        for command in ("eval", "sweep", "eval features message"):
            assert "does not compare text" in refusal(f"load t.csv; {command}")
        assert "accuracy" in answer("load t.csv categorical message; eval")


run_tests(globals())
