"""Times mpc through three processes, beside the float model in ONNX Runtime on one thread, and then on slow links.

    python bench/mpc_cost.py [NETWORK...]

A NETWORK is one of those named below, or an ONNX file; the first two are the default. It needs openssl, and Linux's /proc.
"""

import contextlib
import pathlib
import re
import statistics
import subprocess
import sys

import onnxruntime
import torch
from common import BLINDFOLD, certificate, cpu_ms, exported, family, java, json_output, local_ms, output, random_data, scratch, serving

# Each network's name in torchvision, its side and its queries. eval times the second half of those, in a new process.
FEW = 4
NAMED = {"VGG16": ("vgg16_bn", 32, 2000), "ResNet-18": ("resnet18", 224, 200), "ResNet-50": ("resnet50", 224, FEW),
         "MobileNetV2": ("mobilenet_v2", 224, FEW), "MobileNetV3-small": ("mobilenet_v3_small", 224, FEW),
         "EfficientNet-B0": ("efficientnet_b0", 224, FEW)}
FAR_DEVICE = (50, 20)


def untrained(network, side):
    """With batch norm fitted to the queries' noise, since a smooth activation's cost depends on its range."""
    torch.manual_seed(0)
    layers = family(network, side)
    torch.optim.swa_utils.update_bn([torch.rand(8, 3, side, side)], layers)
    return layers


def written(process):
    """What a server has written, nearly all of it to sockets."""
    return int(re.search(r"wchar: (\d+)", open(f"/proc/{process.pid}/io").read())[1])


def slowed(stack, url, milliseconds, megabits="Infinity"):
    """The same server, behind a link with this round trip."""
    if not milliseconds:
        return url
    start, port = url.rsplit(":", 1)
    relay = subprocess.Popen([*java("Relay", "-XX:+UseSerialGC"), port, str(milliseconds), str(megabits)], stdout=subprocess.PIPE, text=True)
    stack.callback(relay.kill)
    return f"{start}:{relay.stdout.readline().strip()}"


def start_roles(stack, tls=False, milliseconds=0):
    """The leader, the follower and the dealer, and the leader's URL."""
    own = ["--cert", cert, "--key", key] * tls
    dealer, url = stack.enter_context(serving("--role", "dealer", "--identity", folder / "dealer", *own))
    follower, url = stack.enter_context(serving(
        model, "--role", "follower", "--identity", folder / "follower", "--dealer", slowed(stack, url, milliseconds), *["--dealer-ca", cert] * tls, *own))
    leader, url = stack.enter_context(serving(
        model, "--role", "leader", "--follower", slowed(stack, url, milliseconds), "--dealer-name", dealer_name, *["--follower-ca", cert] * tls, *own))
    return [leader, follower, dealer], url


def query(url, count):
    return json_output(BLINDFOLD, "eval", model / "client", "--data", data, "--server", url, "--follower-name", follower_name,
                       *["--ca", cert] * url.startswith("https"), "--batch", 1, "--limit", count)


def measure(tls):
    """Prints a row of costs. Without TLS it gives the latency for a far device."""
    with contextlib.ExitStack() as stack:
        servers, url = start_roles(stack, tls)
        query(url, max(FEW, queries // 10))
        floats = [local_ms(file, side)]
        cpu, sent = [cpu_ms(server) for server in servers], sum(map(written, servers))
        cost = query(url, queries)
        cpu = [(cpu_ms(server) - before) / queries for server, before in zip(servers, cpu)]
        between = (sum(map(written, servers)) - sent) / queries - cost["bytes_down"]
        local = statistics.mean(floats + [local_ms(file, side)])
        assert cost["rounds"] == 1
        print(f"| {name}, {side}×{side}{', TLS' * tls} | {local:.2f} | {cost['client_cpu_ms']:.2f}, {cost['client_cpu_ms'] / local:.1%} "
              f"| {cost['bytes_up']:,.0f}, {cost['bytes_down']:,.0f} | {' + '.join(f'{ms:.0f}' for ms in cpu)}, {sum(cpu) / local:.1f}× "
              f"| {between / 1e6:.1f} | {cost['latency_ms']:.0f}, {cost['latency_ms'] / local:.1f}× |", flush=True)
        return tls or query(slowed(stack, url, *FAR_DEVICE), 2)["latency_ms"]


def apart(milliseconds):
    with contextlib.ExitStack() as stack:
        return query(start_roles(stack, milliseconds=milliseconds)[1], max(FEW, queries // 20))["latency_ms"]


def far_pad():
    """With pads in stock."""
    pad = folder / f"{name}-pad"
    output(BLINDFOLD, "import", file, "--out", pad, "--offload", "all")
    output(BLINDFOLD, "pads", pad, "--count", 1)
    with contextlib.ExitStack() as stack:
        url = slowed(stack, stack.enter_context(serving(pad))[1], *FAR_DEVICE)
        return json_output(BLINDFOLD, "eval", pad, "--data", data, "--server", url, "--limit", 1, "--stock-only")["latency_ms"]


with scratch() as folder:
    dealer_name, follower_name = (output(BLINDFOLD, "identity", folder / role).strip() for role in ("dealer", "follower"))
    cert, key = certificate(folder)
    slow = []
    print("| For one input | The float model, ms | Device's CPU, ms | Bytes up, down | Leader's, follower's and dealer's CPU, ms "
          "| MB between them | Latency, ms |\n" + "|---" * 7 + "|")
    for name in sys.argv[1:] or list(NAMED)[:2]:
        if name in NAMED:
            network, side, queries = NAMED[name]
            file = exported(untrained(network, side), side, folder / f"{name}.onnx")
        else:
            file, name, queries = name, pathlib.Path(name).stem, FEW
        session = onnxruntime.InferenceSession(file)
        model, side = folder / name, session.get_inputs()[0].shape[2]
        data = random_data(folder / "data.npz", queries, side, session.get_outputs()[0].shape[-1])
        parties = json_output(BLINDFOLD, "import", file, "--scheme", "mpc", "--out", model, "--data", data, "--limit", FEW)["model"]["parties"]
        far, _ = measure(tls=False), measure(tls=True)
        slow.append(f"| {name} | {max(party['rounds'] for party in parties)} | " + " | ".join(f"{ms:,.0f}" for ms in (apart(1), apart(10), far, far_pad())) + " |")
    print("\n| Latency, ms | Rounds between the servers | 1 ms between them | 10 ms | Device at 50 ms, 20 Mbit/s | `pad` on that link |\n" + "|---" * 6 + "|")
    print("\n".join(slow))
