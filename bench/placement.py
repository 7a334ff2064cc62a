"""Holds inspect's estimates and --offload auto to the device's measured CPU time, for six networks.

    python bench/placement.py [NETWORK...]

The local side is the original network in ONNX Runtime on one thread, with its pixels scaled in NumPy. It runs in a loop on the
device's own core, so that the two sides take turns every few milliseconds and meet the same machine. It needs Linux.
"""

import json
import os
import subprocess
import sys
import time

import numpy as np
import torch
import torchvision
from common import BLINDFOLD, exported, family, json_output, on_one_thread, output, quantised, random_data, scratch, serving

# Each network's image size, and the queries in a run, of which eval times the second half.
NETWORKS = {"vgg16_bn": (32, 1000), "resnet18": (224, 128), "mobilenet_v3_small": (224, 600), "efficientnet_b0": (224, 120),
            "convnext_tiny": (224, 40), "vit_tiny": (224, 100)}


def network(name, side):
    if name != "vit_tiny":
        return family(name, side)
    torch.backends.mha.set_fastpath_enabled(False)
    return torchvision.models.VisionTransformer(side, 16, 12, 3, 192, 768, num_classes=10)


def turns(files, images, goes_on):
    """Each file's CPU milliseconds for one image, over the last two fifths of the time for which goes_on() holds."""
    sessions, times = [on_one_thread(file) for file in files], []
    while goes_on(len(times)):
        times.append([])
        for session in sessions:
            start = time.thread_time()
            session.run(None, {"x": images[len(times) % len(images)].transpose(2, 0, 1)[None].astype(np.float32, order="C") / 255})
            times[-1].append(time.thread_time() - start)
    return 1e3 * np.mean(times[len(times) * 3 // 5:], axis=0)


print("| Network | Layers sent | Estimated | Measured | Device | Locally | Int8, estimated and measured | Recommendation |\n" + "|---" * 8 + "|")
for name in sys.argv[1:] or NETWORKS:
    side, count = NETWORKS[name]
    with scratch() as folder:
        file, model = exported(network(name, side), side, folder / "net.onnx"), folder / "model"
        data = random_data(folder / "data.npz", count, side)
        images = np.load(data)["x_test"]
        output(BLINDFOLD, "import", file, "--out", model)
        told = json_output(BLINDFOLD, "inspect", model)
        if told["rounds"]:
            output(BLINDFOLD, "pads", model, "--count", count)
        cores = os.sched_getaffinity(0)
        with serving(model, "--threads", 1) as (_, url):
            os.sched_setaffinity(0, {min(cores)})
            command = [BLINDFOLD, "eval", model, "--data", data, "--batch", "1", "--server", url, "--json"]
            evaluation = subprocess.Popen(command, stdout=subprocess.PIPE)
            local, = turns([file], images, lambda _: evaluation.poll() is None)
            os.sched_setaffinity(0, cores)
        device, estimate = json.load(evaluation.stdout)["client_cpu_ms"], told["estimated_ms"]
        floats, int8 = turns([file, quantised(file, side)], images, lambda done: done < count // 10)
        print(f"| {name} | {told['rounds']} | {estimate['device'] / estimate['local']:.0%} | {device / local:.0%} | {device:.1f} ms | {local:.1f} ms |"
              f" {told['ways']['int8'] / estimate['local']:.0%}, {int8 / floats:.0%} | {told['recommendation']} |", flush=True)
