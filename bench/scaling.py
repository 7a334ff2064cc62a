"""Times commands on some data and on ten times as much, under a heap of 256 MB.

    python bench/scaling.py

It needs GNU time.
"""

import os
import subprocess

import numpy as np
from common import BLINDFOLD, output, random_data, scratch
from PIL import Image


def measure(*arguments):
    command = ["/usr/bin/time", "-f", "%e %M", BLINDFOLD, *map(str, arguments)]
    seconds, kilobytes = subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr.split()[-2:]
    return f"{float(seconds):.1f} s, {int(kilobytes) / 1024:.0f} MB"


def archive(folder, times):
    data = random_data(folder / "data.npz", 6_000 * times, 48)
    return "train", "--data", data, "--out", folder / "images", "--epochs", 1, "--set", "width=8"


def scored(folder, times):
    return "eval", folder / "images", "--data", folder / "data.npz"


def photos(folder, times):
    (folder / "photos").mkdir()
    for i in range(300 * times):
        Image.effect_noise((320, 240), 30).convert("RGB").save(folder / f"photos/{i}.jpg")
    return "predict", folder / "images", folder / "photos", "--csv"


def table(folder, times):
    values = np.random.default_rng(0).normal(size=(20_000 * times, 30))
    header = ",".join([f"x{i}" for i in range(30)] + ["label"])
    np.savetxt(folder / "table.csv", np.column_stack([values, values[:, 0] > 0]), "%.5f", ",", header=header, comments="")
    return "train", "--data", folder / "table.csv", "--out", folder / "rows", "--epochs", 1


def rows(folder, times):
    return "predict", folder / "rows", folder / "table.csv", "--csv"


JOBS = {
    "train, one epoch, on an .npz of 12,000 images (83 MB)": archive,
    "eval on that file": scored,
    "predict on 300 JPEG files": photos,
    "train, one epoch, on a table of 20,000 rows": table,
    "predict on that table": rows,
}

output(BLINDFOLD, "--version")
os.environ["JAVA_OPTS"] = "-Xmx256m"
with scratch() as root:
    print("| Time and peak resident memory | As named | Ten times as much |\n|---|---|---|")
    for name, job in JOBS.items():
        cells = []
        for times in (1, 10):
            (root / str(times)).mkdir(exist_ok=True)
            cells.append(measure(*job(root / str(times), times)))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
