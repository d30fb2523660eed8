#!/usr/bin/env python3
"""`study` over many data sets, and nested cross-validation."""
import csv
import shutil
from pathlib import Path

from harness import ROOT, answer, answers, refusal, run_tests


def test_every_cell_equals_eval_with_its_own_groups():
    sets = ["vowel", "penguins", "cars"]
    study = answer(f"study {','.join(sets)} metric euclidean,gower missing impute,drop split cv")
    assert [d["group"] for d in study["dataset_details"]] == ["speaker_id", "none", "none"]
    assert len(study["ranking"]) == 4
    for entry in study["ranking"]:
        command = f"cv metric {entry['metric']} missing {entry['missing']}"
        alone = [answer(f"load {name}; {command}") for name in sets]
        assert entry["scores"] == [one.get("accuracy", one.get("rmse")) for one in alone]


def test_it_leaves_the_session_alone_and_names_doubts():
    before, study, after = answers("load wine; eval; study sonar,iris k 1,3 split cv; eval")[1:]
    assert before["accuracy"] == after["accuracy"]
    doubt, = study["doubts"]
    assert answer(f"load {doubt['dataset']}; {doubt['command']}")["accuracy"] == doubt["score"]
    assert "at least 6 data sets" in study["verdict"]


def test_an_entry_without_a_score_is_not_ranked():
    study = answer("study iris,shapes k 1,3,30")
    assert sorted(e["k"] for e in study["ranking"]) == [1, 3]
    assert [(e["k"], e["scores"][1]) for e in study["unranked"]] == [(30, None)]
    study = answer("study iris,shapes,wine k 1,30")
    assert study["unranked_datasets"] == ["shapes"] and len(study["ranking"]) == 2


def test_folders_patterns_pairs_and_failures():
    Path("data/Pair").mkdir(parents=True)
    for name in ("wine", "iris"):
        shutil.copy(ROOT / f"datasets/{name}.csv", "data")
    Path("data/bad.csv").write_text("")
    header, *rows = (ROOT / "datasets/glass.csv").read_text().splitlines(keepends=True)
    Path("data/Pair/Pair_TRAIN.csv").write_text(header + "".join(rows[::2]))
    Path("data/Pair/Pair_TEST.csv").write_text(header + "".join(rows[1::2]))
    study = answer("study iris,data,data/*.csv,*.none k 1,3")
    assert study["datasets"] == ["iris", "wine.csv", "Pair"]
    assert [s["name"] for s in study["skipped"]] == ["bad.csv", "iris.csv", "*.none"]
    assert study["dataset_details"][2]["test_rows"] == 107


def test_the_heading_names_only_what_holds_on_every_set():
    shutil.copy(ROOT / "datasets/wine.csv", "wine.csv")
    Path("waves.ts").write_text("@problemName w\n@univariate true\n@classLabel true a b\n@data\n"
                                + "".join(f"{i},{i % 5},{i % 3},1:{'ab'[i % 2]}\n"
                                          for i in range(30)))
    answers("study waves.ts k 1,3; export one.md; study waves.ts,wine.csv k 1,3; export both.md")
    assert "k 1,3, euclidean, normalize none;" in Path("one.md").read_text()
    assert "k 1,3, euclidean;" in Path("both.md").read_text()


def test_refusals():
    assert "at least two values" in refusal("study iris,wine")
    assert "manhattan" in refusal("study metric euclidean,manhatan")
    assert "takes one value" in refusal("study k 1,3 seed 1,2")
    assert "no data set could be studied" in refusal("study nothing k 1,3")


def test_exports_hold_the_whole_table_and_escape_names():
    shutil.copy(ROOT / "datasets/wine.csv", "a_b&c%.csv")
    answers("study iris,a_b&c%.csv k 1..30; export t.csv; export t.tex; export t.md")
    assert [len(row) for row in csv.reader(Path("t.csv").read_text().splitlines())] == [31] * 3
    row, = [line for line in Path("t.tex").read_text().splitlines() if line.startswith("a")]
    assert row.startswith(r"a\_b\&c\%.csv & ") and row.count(" & ") == 30
    assert "k 30" in Path("t.md").read_text()


def test_nested_cv_with_one_candidate_is_plain_cv():
    for data, rest in (("vowel", ""), ("cancer", "score auc"), ("penguins", "missing drop")):
        plain, nested = answers(f"load {data}; cv k 3 {rest}; tune k 3 split cv {rest}")[1:]
        assert nested["outer_folds"] == 10
        for name in ("accuracy", "auc", "group"):
            assert plain.get(name) == nested.get(name), (data, name)


def test_nested_cv_is_not_flattered_by_its_choice():
    noise = "generate gaussians rows 60 dims 8 noise 1000 seed"
    runs = [answer(f"{noise} {seed}; tune k 1..15 split cv folds 5") for seed in range(1, 21)]
    fair, flattered = (sum(run[name] for run in runs) / 20 for name in ("accuracy", "cv_score"))
    assert abs(fair - .5) < .05 and flattered > fair + .02


run_tests(globals())
