"""PCA and NCA beside scikit-learn's."""
from typing import Iterator

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from harness import FASHION, Bench, Row, best_of
from problems import Problem, arrays, fashion, files

SCALERS = {"none": "passthrough", "minmax": MinMaxScaler(), "zscore": StandardScaler()}
DIGITS = Problem("digits", 898, 64, 899)
MOST_ACCURACY_LOST = 0.01
CHECKED_ROWS = 20


def nca_row(bench: Bench, case: str, scaling: str) -> Row:
    """Both fit on one half, and predict the other."""
    train, test = files(bench, DIGITS)
    with bench.session() as session:
        session.run(f'load "{train}" test "{test}" normalize {scaling} project nca components 64')
        row, ours = Row(case, session.time("eval")), session.run("eval")["accuracy"]
    values, labels = arrays(DIGITS)
    half = DIGITS.rows
    model = make_pipeline(SCALERS[scaling], NeighborhoodComponentsAnalysis(64),
                          KNeighborsClassifier())
    row.peers["scikit-learn"], theirs = best_of(
        lambda: model.fit(values[:half], labels[:half]).score(values[half:], labels[half:]))
    row.note = f"accuracy {ours:.4f} and {theirs:.4f}"
    if ours < theirs - MOST_ACCURACY_LOST:
        row.wrong = "more than a point less accurate"
    return row


def pca_row(bench: Bench, case: str) -> Row:
    """Both fit on all 60,000 images, and map them."""
    command = f"head {CHECKED_ROWS} scaled normalize none project pca components 50"
    with bench.session() as session:
        session.run(f'load "{FASHION / "train-images-idx3-ubyte.gz"}"')
        row = Row(case, session.time(command))
        ours = np.array([cells[1:-1] for cells in session.run(command)["rows"]])
    images, _ = fashion(60_000)
    row.peers["scikit-learn"], theirs = best_of(lambda: PCA(50).fit_transform(images))
    gap = np.abs(ours - theirs[:CHECKED_ROWS]).max() / np.abs(ours).max()
    row.note = f"coordinates agree to {gap:.0e}"
    if gap > 1e-5:
        row.wrong = "the coordinates differ"
    return row


def run(bench: Bench) -> Iterator[Row]:
    for scaling in SCALERS:
        case = f"NCA, digits, 64 components, normalize {scaling}"
        if bench.wants(case):
            yield nca_row(bench, case, scaling)
    case = "PCA, Fashion-MNIST, 50 components"
    if bench.wants(case) and bench.found("Fashion-MNIST", FASHION.exists()):
        yield pca_row(bench, case)
