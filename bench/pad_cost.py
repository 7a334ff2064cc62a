"""Times pad on VGG16 at 32x32, and each source of pads, beside running the model locally in ONNX Runtime.

    python bench/pad_cost.py

It needs openssl, and 9 GB of disk for pads.
"""

import os
import resource
import statistics
import subprocess
import time

import numpy as np
from common import BLINDFOLD, certificate, cpu_ms, json_output, local_ms, output, quantised, scratch, serving, small_vgg16
from PIL import Image

# eval times the second half of its queries.
QUERIES = 10000
FEW = 400
PADS = 200
NO_AES = "-XX:+UnlockDiagnosticVMOptions -XX:-UseAES -XX:-UseAESIntrinsics -XX:-UseAESCTRIntrinsics"
images = np.random.default_rng(0).integers(256, size=(QUERIES, 32, 32, 3), dtype=np.uint8)


def row(name, cpu, latency, traffic="", served=""):
    print(f"| {name} | {cpu:.2f} ms | {latency:.2f} ms | {traffic} | {served} |", flush=True)


def query(name, *options, stock, count=FEW, java=""):
    if stock:
        output(BLINDFOLD, "pads", model, "--count", count)
    os.sync()
    floats.append(local_ms(folder / "vgg.onnx", 32))
    os.environ["JAVA_OPTS"] = java
    before = cpu_ms(server)
    cost = json_output(BLINDFOLD, "eval", model, "--data", folder / "data.npz", "--limit", count, *options, *["--stock-only"] * stock)
    del os.environ["JAVA_OPTS"]
    row(name, cost["client_cpu_ms"], cost["latency_ms"], f"{(cost['bytes_up'] + cost['bytes_down']) / 1e6:.2f} MB",
        f"{(cpu_ms(server) - before) / count:.2f} ms")


def source(name, *options):
    """A whole command, start-up included, for each of its pads."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output(BLINDFOLD, "pads", model, *options)
    after, seconds = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
    row(name, 1e3 * (sum(after[:2]) - sum(before[:2])) / PADS, 1e3 * seconds / PADS)


with scratch() as folder:
    model, floats = folder / "model", []
    small_vgg16(folder / "vgg.onnx")
    np.savez(folder / "data.npz", x_test=images, y_test=np.arange(len(images)) % 10)
    Image.fromarray(images[0]).save(folder / "image.png")
    output(BLINDFOLD, "import", folder / "vgg.onnx", "--out", model)
    certificate(folder)

    print("| For one input | Device's CPU | Latency | Traffic | Server's CPU |\n|---|---|---|---|---|")
    with serving(model, "--cert", folder / "cert.pem", "--key", folder / "key.pem") as (server, url):
        query("pad over TLS", "--server", url, "--ca", folder / "cert.pem", "--batch", 1, stock=True)
    with serving(model) as (server, url):
        query("pad, made on the spot", "--server", url, "--batch", 1, stock=False, count=PADS)
        query("pad", "--server", url, "--batch", 1, stock=True, count=QUERIES)
        query("pad, in a shorter run", "--server", url, "--batch", 1, stock=True)
        query("pad, in batches of 64", "--server", url, "--batch", 64, stock=True)
        query("pad without AES instructions", "--server", url, "--batch", 1, stock=True, java=NO_AES)
        source("A pad made on the device", "--count", PADS)
        loaded = subprocess.run([BLINDFOLD, "predict", model, folder / "image.png", "--server", url], check=True,
                                capture_output=True, text=True, env=os.environ | {"LD_DEBUG": "files"}).stderr
        assert "libonnxruntime" in loaded and "libtorch" not in loaded, "predict must load no libtorch"
        source("A pad fetched from a provider", "--count", PADS, "--from", url)
    device = json_output(BLINDFOLD, "pads", model)["device"]
    source("A pad exported, on the trusted machine", "--count", PADS, "--export", folder / "pads", "--for", device)
    source("A pad imported", "--import", folder / "pads", "--by", device)
    row(f"Locally in floats ({min(floats):.2f} to {max(floats):.2f} ms)", *[statistics.median(floats)] * 2)
    row("Locally in int8", *[local_ms(quantised(folder / "vgg.onnx", 32), 32)] * 2)
