"""Whole runs of the program, from launch to exit."""
import resource
import subprocess
from typing import Iterator

from harness import CORES, Bench, Row, best_of, two_digits

GRID = "load digits; sweep k 1..50 metric euclidean,manhattan split cv"
MUSHROOM = ("load mushroom; encode ordinal; normalize none; sample balanced; train-size 4858; "
            "test-size 2000; sweep k 1..50 metric euclidean,manhattan")
LAUNCHES = [("the default sweep", "sweep"),
            ("mushroom sweep, 100 entries", MUSHROOM),
            ("mushroom, leave-one-out", "load mushroom; eval split loo"),
            ("digits, leave-one-out", "load digits; eval split loo"),
            ("digits, leave-one-out, z-scores", "load digits; eval split loo normalize zscore")]
LAB = ("load iris; sweep; eval split cv; load wine; compare metric classic; load digits; eval; "
       "sweep k 1..25; mistakes; load mushroom; eval")
STUDENTS = 30
FOLD_NOISE = 0.005  # the two programs draw different folds


def grid_search() -> float:
    """The best accuracy that scikit-learn finds on the same grid."""
    from sklearn.model_selection import GridSearchCV, StratifiedKFold
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import MinMaxScaler

    from problems import bundled
    model = Pipeline([("scale", MinMaxScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": range(1, 51), "knn__metric": ["euclidean", "manhattan"]}
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    search = GridSearchCV(model, grid, cv=folds, n_jobs=CORES, refit=False)
    return float(search.fit(*bundled("digits")).best_score_)


def grid_row(bench: Bench, case: str) -> Row:
    row = Row(case, bench.launch(GRID, runs=20))
    if bench.has("sklearn"):
        row.peers["GridSearchCV"], theirs = best_of(grid_search)
        ours = bench.knnlab(GRID)[-1]["best"]["accuracy"]
        row.note = f"best accuracy {ours:.4f} and {theirs:.4f}"
        if abs(ours - theirs) > FOLD_NOISE:
            row.wrong = "the best accuracies differ"
    return row


def class_cpu(bench: Bench, *options: str) -> float:
    """The seconds of CPU that all copies of the lab take together."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    copies = [subprocess.Popen([bench.binary, *options, "-c", LAB], stdin=subprocess.DEVNULL,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
              for _ in range(STUDENTS)]
    if any([copy.wait() for copy in copies]):
        raise RuntimeError(f"{LAB}: it failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def class_row(bench: Bench, case: str) -> Row:
    runs = [(class_cpu(bench), class_cpu(bench, "--threads", "1")) for _ in range(3)]
    usual, single = min(run[0] for run in runs), min(run[1] for run in runs)
    return Row(case, usual, note=f"{two_digits(usual / single)} times the CPU of `--threads 1`")


def run(bench: Bench) -> Iterator[Row]:
    for case, commands in LAUNCHES:
        if bench.wants(case):
            yield Row(case, bench.launch(commands, runs=20))
    case = "digits, 100 entries by 10 folds"
    if bench.wants(case):
        yield grid_row(bench, case)
    case = f"CPU of {STUDENTS} copies at once of a short lab"
    if bench.wants(case):
        yield class_row(bench, case)
