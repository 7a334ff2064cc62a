"""What the benchmark scripts share."""

import contextlib
import json
import os
import pathlib
import re
import socket
import statistics
import subprocess
import tempfile
import time

import numpy as np
import onnxruntime
from onnxruntime import quantization

ROOT = pathlib.Path(__file__).resolve().parent.parent
BLINDFOLD = str(ROOT / "blindfold")


def output(*command):
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def median_seconds(work, rounds):
    """Runs as many rounds again first, to warm up."""
    times = []
    for _ in range(2 * rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[rounds:])


def json_output(*command):
    return json.loads(output(*command, "--json"))


def start_server(*arguments, port=0, launcher=BLINDFOLD):
    """The process and its URL."""
    command = [launcher, "serve", *arguments, "--port", port]
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    return process, process.stdout.readline().split()[-1]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start_nginx(folder, site, ports, logging="access_log off;"):
    """A site of deploy/, with these ports in place of 8000 and those after it."""
    folder.mkdir(exist_ok=True)
    site = re.sub(r":800(\d)", lambda port: f":{ports[int(port[1])]}", (ROOT / "deploy" / site).read_text())
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in "client_body proxy fastcgi uwsgi scgi".split())
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{ worker_connections 1024; }}
        http {{ {temporary} {logging} {site} }}""")
    return subprocess.Popen(["nginx", "-c", folder / "nginx.conf"])


def cpu_ms(process):
    fields = re.sub(r".*\) ", "", open(f"/proc/{process.pid}/stat").read()).split()
    return 1e3 * (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(process, field="VmRSS"):
    """Now, or with VmHWM at its peak."""
    return int(re.search(field + r":\s*(\d+)", open(f"/proc/{process.pid}/status").read())[1]) // 1024


@contextlib.contextmanager
def serving(*arguments, launcher=BLINDFOLD):
    """The server's process and its URL."""
    process, url = start_server(*arguments, launcher=launcher)
    try:
        yield process, url
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def scratch():
    """A temporary folder, which also holds the stock of pads."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["BLINDFOLD_STATE"] = f"{name}/state"
        yield pathlib.Path(name)


def java(main_class, *options):
    """The command for one of this folder's Java programs."""
    output(BLINDFOLD, "--version")
    class_path = f"{ROOT}/bench/target/classes{os.pathsep}{ROOT}/cli/target/run/lib/*"
    return ["java", *options, "-cp", class_path, f"dev.blindfold.bench.{main_class}"]


def random_data(file, count, side, classes=10):
    """An .npz with as many training as test images. Their contents do not change any time."""
    images, labels = np.random.default_rng(0).integers(256, size=(count, side, side, 3), dtype=np.uint8), np.arange(count) % classes
    np.savez(file, x_train=images, y_train=labels, x_test=images, y_test=labels)
    return file


def exported(network, side, file):
    import torch

    torch.onnx.export(network.eval(), (torch.zeros(1, 3, side, side),), file, dynamo=False, input_names=["x"])
    return file


def small_vgg16(file):
    """VGG16 for 32x32 images and ten classes, untrained, since weights change no time."""
    return exported(family("vgg16_bn", 32), 32, file)


def cifar(folder, pattern):
    """The images, with channels first, and the labels in some of CIFAR-10's binary files."""
    rows = np.concatenate([np.fromfile(file, np.uint8) for file in sorted(pathlib.Path(folder).glob(pattern))]).reshape(-1, 3073)
    return rows[:, 1:].reshape(-1, 3, 32, 32).copy(), rows[:, 0].copy()


def family(name, side):
    """One of torchvision's networks with ten classes. For small images, a VGG has one dense layer."""
    import torch
    import torchvision

    if name == "efficientnet_small":
        # B0's blocks, at half of its width and depth, since B0 learns little in minutes on one core.
        stages = [(1, 3, 1, 32, 16, 1), (6, 3, 2, 16, 24, 2), (6, 5, 1, 24, 40, 2), (6, 3, 2, 40, 80, 3), (6, 5, 1, 80, 112, 3), (6, 5, 2, 112, 192, 2)]
        network = torchvision.models.EfficientNet([torchvision.models.efficientnet.MBConvConfig(*stage, 0.5, 0.5) for stage in stages], 0.2, num_classes=10)
    else:
        network = torchvision.models.get_model(name, num_classes=10)
    # It pays only in long training.
    for module in network.modules():
        if isinstance(module, torchvision.ops.StochasticDepth):
            module.p = 0
    if name.startswith("vgg") and side == 32:
        return torch.nn.Sequential(network.features, torch.nn.Flatten(), torch.nn.Linear(512, 10))
    return network


def certificate(folder):
    """A self-signed one for loopback, and its key."""
    output(*"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1".split(),
           "-keyout", folder / "key.pem", "-out", folder / "cert.pem")
    return folder / "cert.pem", folder / "key.pem"


def feed(side):
    return {"x": np.random.default_rng().random((1, 3, side, side), dtype=np.float32)}


def on_one_thread(file):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(file, options)


def local_ms(file, side):
    """One input through ONNX Runtime on one thread, over about two seconds."""
    session = on_one_thread(file)
    given = session.get_inputs()[0]
    inputs = {given.name: feed(side)["x"].reshape(1, *given.shape[1:])}

    def run():
        session.run(None, inputs)

    return 1e3 * median_seconds(run, max(3, int(1 / median_seconds(run, 1))))


def quantised(file, side):
    """The same network with 8-bit weights and activations."""

    class Calibration(quantization.CalibrationDataReader):
        rest = (feed(side) for _ in range(4))

        def get_next(self):
            return next(self.rest, None)

    result = file.with_suffix(".int8.onnx")
    quantization.quantize_static(file, result, Calibration(), activation_type=quantization.QuantType.QUInt8)
    return result
