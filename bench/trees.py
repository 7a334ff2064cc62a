"""Holds trees under mpc to the libraries that trained them, and times them through three server processes.

    python bench/trees.py wdbc.data german.csv

Both tables are UCI's, with commas and no header. Each model learns from every second row, and answers for all of them.
"""

import contextlib
import sys
import time

import onnxmltools
import pandas as pd
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from xgboost import XGBClassifier

from common import BLINDFOLD, java, json_output, output, scratch, serving

MODELS = {
    "scikit-learn's forest": lambda: RandomForestClassifier(100, max_depth=6, random_state=0),
    "scikit-learn's boosting": lambda: GradientBoostingClassifier(n_estimators=100, max_depth=6, random_state=0),
    "XGBoost": lambda: XGBClassifier(n_estimators=100, max_depth=6),
    "LightGBM": lambda: LGBMClassifier(n_estimators=100, max_depth=6, num_leaves=64, verbose=-1),
    "A forest of unlimited depth": lambda: RandomForestClassifier(100, random_state=0),
}


def table(file, label, ignored=()):
    cells = pd.read_csv(file, header=None)
    rows = cells.drop(columns=[label, *ignored]).add_prefix("c")
    return rows.astype({name: "float32" for name in rows.select_dtypes("number")}), pd.factorize(cells[label])[0]


def imported(estimator, rows, labels, model):
    """Trains and imports it. Gives the rows as it takes them, labelled with the library's own answers."""
    words = list(rows.select_dtypes(exclude="number"))
    convert = {XGBClassifier: onnxmltools.convert_xgboost, LGBMClassifier: onnxmltools.convert_lightgbm}.get(type(estimator))
    if words and not convert:
        encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), words), remainder="passthrough")
        estimator, inputs = make_pipeline(encoder, estimator), rows
    else:
        rows = pd.get_dummies(rows).astype("float32")
        inputs = rows.to_numpy()
    estimator.fit(inputs[::2], labels[::2])
    onnx = convert(estimator, initial_types=[("x", FloatTensorType([None, rows.shape[1]]))]) if convert else to_onnx(estimator, inputs[:1])
    model.with_suffix(".onnx").write_bytes(onnx.SerializeToString())
    output(BLINDFOLD, "import", model.with_suffix(".onnx"), "--scheme", "mpc", "--out", model)
    return rows.assign(label=estimator.predict(inputs))


@contextlib.contextmanager
def leader(model):
    with serving(model, "--role", "follower", "--identity", folder / "follower", "--dealer", dealer) as (_, follower):
        with serving(model, "--role", "leader", "--follower", follower, "--dealer-name", dealer_name) as (_, url):
            yield url


def agreement(estimator, rows, labels, model):
    imported(estimator, rows, labels, model).to_csv(folder / "rows.csv", index=False)
    with leader(model) as url:
        score = json_output(BLINDFOLD, "eval", model / "client", "--data", folder / "rows.csv", "--batch", 1, "--server", url, "--follower-name", follower_name)
    return f"{round(score['accuracy'] * len(rows))} of {len(rows)} | {score['latency_ms']:.1f} ms"


def seconds(*command):
    start = time.perf_counter()
    output(*command)
    return f"{time.perf_counter() - start:.1f} s"


def bulk(rows, labels, model):
    many = imported(RandomForestClassifier(10, max_depth=4, random_state=0), rows, labels, model).sample(100_000, replace=True, random_state=0)
    many.to_csv(folder / "many.csv", index=False)
    many[:1].to_csv(folder / "one.csv", index=False)
    print("\n| 10 trees of depth 4 | One row | 100,000 rows |\n|---|---|---|")
    with leader(model) as url:
        for name, server in ("in one process", []), ("over HTTP", [url, follower_name]):
            options = [word for pair in zip(["--server", "--follower-name"], server) for word in pair]
            one, all_rows = (seconds(BLINDFOLD, "predict", model, folder / file, "--csv", *options) for file in ("one.csv", "many.csv"))
            print(f"| `predict`, {name} | {one} | {all_rows} |")
            print(f"| Java, {name} | {output(*java('Rows'), model, folder / 'many.csv', *server).strip()} |", flush=True)


with scratch() as folder:
    tables = [table(sys.argv[1], label=1, ignored=[0]), table(sys.argv[2], label=20)]
    dealer_name, follower_name = (output(BLINDFOLD, "identity", folder / role).strip() for role in ("dealer", "follower"))
    with serving("--role", "dealer", "--identity", folder / "dealer") as (_, dealer):
        print("| 100 trees | wdbc: the same class | A row | German credit: the same class | A row |\n" + "|---" * 5 + "|")
        for i, (name, estimator) in enumerate(MODELS.items()):
            print(f"| {name} | {' | '.join(agreement(estimator(), *data, folder / f'model{i}-{j}') for j, data in enumerate(tables))} |", flush=True)
        bulk(*tables[0], folder / "small")
