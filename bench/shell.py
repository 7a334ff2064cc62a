"""Times predict from the shell, start-up included, against servers that are running.

    python bench/shell.py [OTHER]

OTHER is the launcher of another checkout, which then takes turns with this one on one image, under the schemes before mpc.
"""

import contextlib
import os
import statistics
import sys
import time

import numpy as np
from common import BLINDFOLD, exported, family, json_output, output, random_data, scratch, serving, small_vgg16
from PIL import Image

ROUNDS = 5


def photos(side):
    place = folder / f"photos{side}"
    place.mkdir()
    for i, image in enumerate(np.random.default_rng(0).integers(256, size=(64, side, side, 3), dtype=np.uint8)):
        Image.fromarray(image).save(place / f"{i}.png")
    return place


def medians(commands, rounds=ROUNDS):
    """The commands take turns, after one round that warms the servers."""
    times = [[] for _ in commands]
    for _ in range(rounds + 1):
        for (state, *command), own in zip(commands, times):
            os.environ["BLINDFOLD_STATE"] = str(state)
            start = time.perf_counter()
            output(*command)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def row(name, making, images, pads=0):
    with contextlib.ExitStack() as stack:
        commands = []
        for launcher in [BLINDFOLD, *sys.argv[1:]]:
            model = folder / f"{name}{len(commands)}"
            state = os.environ["BLINDFOLD_STATE"] = f"{model}.state"
            output(launcher, *making, "--out", model)
            if pads:
                output(launcher, "pads", model, "--count", pads)
            _, url = stack.enter_context(serving(model, launcher=launcher))
            commands.append([state, launcher, "predict", model, "--server", url, "--accept-leak"])
        one, *other = medians([[*command, images / "0.png"] for command in commands])
        many, = medians([[*commands[0], images]], 1)
        print(f"| {name} | {one:.2f} s | {many:.2f} s |", *[f"{theirs:.2f} s, {one / theirs:.2f} |" for theirs in other], flush=True)


def mpc_row(name, file, images):
    """Also gives the time that one query takes once everything is warm, nearly all of which is waiting."""
    model = folder / "mpc"
    output(BLINDFOLD, "import", file, "--scheme", "mpc", "--out", model)
    dealer, follower = (output(BLINDFOLD, "identity", folder / role).strip() for role in ("dealer", "follower"))
    with (serving("--role", "dealer", "--identity", folder / "dealer") as (_, dealing),
          serving(model, "--role", "follower", "--identity", folder / "follower", "--dealer", dealing) as (_, following),
          serving(model, "--role", "leader", "--follower", following, "--dealer-name", dealer) as (_, url)):
        remote = ["--server", url, "--follower-name", follower]
        one, = medians([[folder, BLINDFOLD, "predict", model, images / "0.png", *remote]])
        cost = json_output(BLINDFOLD, "eval", model, "--data", random_data(folder / "large.npz", 10, 224), "--batch", 1, *remote)
        print(f"| {name} | {one:.2f} s, of which {(cost['latency_ms'] - cost['client_cpu_ms']) / 1e3:.2f} s is waiting | |")


with scratch() as folder:
    small, data = photos(32), random_data(folder / "data.npz", 60, 32)
    print("| Model | One file | 64 files |\n|---|---|---|")
    for scheme in ("csps", "split", "hdc"):
        row(scheme, ["train", "--data", data, "--scheme", scheme, "--epochs", 1], small)
    row("pad, VGG16", ["import", small_vgg16(folder / "vgg.onnx")], small, pads=ROUNDS + 1 + 2 * 64)
    mpc_row("mpc, ResNet-18 at 224×224", exported(family("resnet18", 224), 224, folder / "resnet.onnx"), photos(224))
