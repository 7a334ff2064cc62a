"""Two replicas of each of mpc's roles, behind nginx, serve 1 and then 64 devices. Then replicas are killed in turn.

    python bench/mpc_replicas.py [SECONDS]

It needs nginx.
"""

import itertools
import json
import os
import subprocess
import sys
import time

import torch
from common import BLINDFOLD, exported, free_port, java, output, resident_mb, scratch, start_nginx, start_server
from torch import nn

SECONDS = int(sys.argv[1]) if len(sys.argv) > 1 else 300
BRIEF = 15
ROLES = ("dealer", "follower", "leader")


def network():
    """Untrained, with scores spread so that no image's answer could pass for another's."""
    torch.manual_seed(0)
    layers = nn.Sequential(nn.Conv2d(3, 8, 3), nn.MaxPool2d(2), nn.SiLU(), nn.Conv2d(8, 16, 3, 2), nn.ReLU(), nn.Flatten(), nn.Linear(784, 10),
                           nn.BatchNorm1d(10, momentum=1))
    layers(torch.rand(256, 3, 32, 32))
    return layers


def devices(count, seconds):
    command = java("Soak", "-Xmx256m", "-XX:+UseSerialGC") + [model, url["leader"], str(count), str(seconds), name["follower"]]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def start(role, replica):
    servers[role, replica] = start_server("--role", role, *options[role], port=ports[role][replica])[0]


with scratch() as folder:
    model = folder / "model"
    output(BLINDFOLD, "import", exported(network(), 32, folder / "net.onnx"), "--scheme", "mpc", "--out", model)
    name = {role: output(BLINDFOLD, "identity", folder / f"{role}.key").strip() for role in ROLES[:2]}
    ports = {role: [free_port() for _ in range(3)] for role in ROLES}
    url = {role: f"http://127.0.0.1:{ports[role][0]}" for role in ROLES}
    options = {"dealer": ["--identity", folder / "dealer.key"],
               "follower": [model, "--identity", folder / "follower.key", "--dealer", url["dealer"]],
               "leader": [model, "--follower", url["follower"], "--dealer-name", name["dealer"]]}
    os.environ["JAVA_OPTS"] = "-Xmx256m"
    servers = {role: start_nginx(folder / role, "mpc/nginx.conf", ports[role]) for role in ROLES}
    try:
        for role, replica in itertools.product(ROLES, (1, 2)):
            start(role, replica)
        clients, began = devices(64, SECONDS), time.monotonic()
        for second, role in zip(range(30, SECONDS, 30), itertools.cycle(ROLES)):
            time.sleep(max(0, began + second - time.monotonic()))
            print(f"{second} s:", ", ".join(f"steady {each} {resident_mb(servers[each, 1])} MB" for each in ROLES) + f"; killing a {role}", flush=True)
            servers[role, 2].kill()
            servers[role, 2].wait()
            time.sleep(5)
            start(role, 2)
        results = [json.load(clients.stdout)]
        print(results[0], flush=True)
        for count in (1, 64):
            results.append(json.load(devices(count, BRIEF).stdout))
            print(f"{count} device(s): {results[-1]['right'] / BRIEF:.0f} answers a second", flush=True)
    finally:
        for process in servers.values():
            process.terminate()
            process.wait()
    sys.exit(any(result["wrong"] + result["lost"] for result in results))
