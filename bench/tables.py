"""Balanced accuracy on three public tables: `train` with its defaults, beside scikit-learn.

Usage: tables.py FOLDER, which holds penguins.csv (from allisonhorst/palmerpenguins), and german.csv and
mammography.csv (from jbrownlee/Datasets). Every model gets the same 70% of a table, and is scored on the rest.
"""

import pathlib
import statistics
import sys
import warnings

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from common import BLINDFOLD, json_output, output, scratch

SEEDS = range(5)
# Each file's header row, and the place of its label.
TABLES = {"penguins": (0, 0), "german": (None, 20), "mammography": (None, 6)}
PEERS = {
    "MLP": (MLPClassifier, False),
    "MLP, weighted": (MLPClassifier, True),
    "Boosted trees": (HistGradientBoostingClassifier, False),
    "Boosted trees, weighted": (HistGradientBoostingClassifier, True),
}


def divided(source, folder):
    """The training and test files, whose lines are the source's own."""
    header, label = TABLES[source.stem]
    lines = source.read_text().splitlines()
    top, rows = ([], lines) if header is None else (lines[:1], lines[1:])
    parts = train_test_split(rows, test_size=0.3, random_state=0, stratify=[row.split(",")[label] for row in rows])
    files = [folder / f"{source.stem}-{part}.csv" for part in ("train", "test")]
    for file, part in zip(files, parts):
        file.write_text("\n".join(top + part) + "\n")
    return files


def blindfold(name, train, test, seed):
    model = train.with_name(f"{name}-{seed}")
    output(BLINDFOLD, "train", "--data", train, "--label", TABLES[name][1] + 1, "--seed", seed, "--out", model)
    result = json_output(BLINDFOLD, "eval", model, "--data", test)
    assert result["scored"]["count"] == result["scored"]["total"], result["scored"]
    return result["balanced_accuracy"]


def peer(name, train, test, seed, classifier, weighted):
    header, label = TABLES[name]

    def read(file):
        table = pd.read_csv(file, header=header).rename(columns=str)
        return table.drop(columns=table.columns[label]), table.iloc[:, label]

    (x, y), (x_test, y_test) = read(train), read(test)
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")),
    )
    weights = compute_sample_weight("balanced", y) if weighted else None
    model = classifier(random_state=seed).fit(prepare.fit_transform(x), y, sample_weight=weights)
    return balanced_accuracy_score(y_test, model.predict(prepare.transform(x_test)))


def summary(scores):
    return f"{100 * statistics.mean(scores):.1f} ± {100 * statistics.stdev(scores):.1f}"


def main(source):
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Table | `train` |", " | ".join(PEERS), "|")
    print("|---" * (2 + len(PEERS)) + "|")
    with scratch() as folder:
        for name in TABLES:
            files = divided(source / f"{name}.csv", folder)
            columns = [[blindfold(name, *files, seed) for seed in SEEDS]]
            columns += [[peer(name, *files, seed, *kind) for seed in SEEDS] for kind in PEERS.values()]
            print("|", name, "|", " | ".join(map(summary, columns)), "|", flush=True)


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
