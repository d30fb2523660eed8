#!/usr/bin/env python3
"""The scripts of `export FILE.py`, run with scikit-learn, give knnlab's scores."""
import random
import subprocess
from pathlib import Path

from harness import answer, answers, refusal, run_tests

PYTHON = "/usr/bin/python3"  # the one that sees Debian's python3-sklearn
# One process runs them all, because importing scikit-learn takes longer than any of them.
RUN_ALL = "import runpy, sys\nfor name in sys.argv[1:]: runpy.run_path(name)"

MIXED = "load mixed.csv target kind; ignore amount,day,person; tiebreak label; "
CASES = [
    "load wine; eval k 1",
    "load wine; holdout 20% k 7 weights distance normalize zscore repeats 3",
    "load wine; cv 5 k 1 metric cosine normalize robust repeats 2",
    "load wine; eval k 1 split loo metric canberra normalize none",
    "load wine; eval k 3 split train tiebreak label metric correlation",
    "load wine; eval k 1 metric braycurtis normalize none train-size 40",
    MIXED + "eval",
    MIXED + "cv 3 metric manhattan missing drop",
    MIXED + "eval metric minkowski p 1.5",
    MIXED + "eval encode onehot metric sqeuclidean",
    MIXED + "eval split loo group person",
    MIXED + "cv 4 sample ordered",
    "load mixed.csv target amount; ignore day,person; cv 3 repeats 2 weights distance",
    "load mixed.csv target amount; ignore day,person; eval k 200 split train metric hamming",
    "load mixed.csv target amount test mixed2.csv; ignore day,person; eval",
]


def write_mixed(name, seed):
    """Numbers with gaps and categories under awkward names. No two distances tie."""
    draw = random.Random(seed)
    lines = ['split,"=b ""x"" \\",颜色,day,person,amount,kind']
    for day in range(200):
        a, b, color = draw.random(), draw.gauss(0, 5), draw.choice(["红", "None!", "=1+1", ""])
        amount = a + b / 9 + len(color) / 4 + draw.random()
        lines.append(f"{a},{b if day % 9 else ''},{color},{day},p{day // 10},{amount},"
                     f"{['low', 'high'][amount > 1.6]}")
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")


def test_scikit_learn_gives_the_same_scores():
    write_mixed("mixed.csv", 1)
    write_mixed("mixed2.csv", 2)
    names = [f"case{i}.py" for i in range(len(CASES))]
    expected = [answers(f"{case}; export {name}")[-2] for case, name in zip(CASES, names)]
    done = subprocess.run([PYTHON, "-c", RUN_ALL, *names], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for case, fields, line in zip(CASES, expected, done.stdout.splitlines(), strict=True):
        score, value = line.split()
        assert abs(float(value) - fields[score]) < 1e-5, f"{case}: {line}, not {fields[score]}"
    assert max(len(Path(name).read_text().splitlines()) for name in names) < 50


def test_it_is_the_last_evaluation_of_the_present_data():
    answers("eval k 3; k 9; plot data; export a.py")
    assert "n_neighbors=3" in Path("a.py").read_text()
    assert "no evaluation" in refusal("eval; remove 1; export b.py")


def test_it_says_where_ties_matter():
    exported = answer("eval k 2 split loo; export a.py")
    other = answer("eval k 2 split loo ties first tiebreak label")["accuracy"]
    assert f"{other:.6g}" in exported["notes"][0] and "tied vote" in Path("a.py").read_text()


def test_what_it_cannot_express_is_refused_by_name():
    for words in ("metric gower", "weights gaussian", "reduce condense", "normalize decimal",
                  "radius 0.5", "rebalance smote", "scale-on all"):
        assert f"`{words}`" in refusal(f"eval {words}; export a.py")
    assert "`metric mine`" in refusal('define mine "sum(abs(x-y))"; eval metric mine; export a.py')
    assert not list(Path().iterdir())


run_tests(globals())
