"""64 clients send a graph's largest request to a server with a 256 MB heap, beside 100 stalled connections.

    python bench/overload.py [SECONDS [MODEL]]

It fails unless every request gets the right answer or a prompt 503, and the server stays within twice its heap.
Everything is on loopback. It needs Linux.
"""

import collections
import concurrent.futures
import http.client
import json
import math
import os
import pathlib
import socket
import sys
import time
import urllib.parse

from common import ROOT, resident_mb, serving

SECONDS = int(sys.argv[1]) if len(sys.argv) > 1 else 20
MODEL = pathlib.Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "testkit/fixtures/format-1/pad"
CLIENTS, STALLED, HEAP_MB, PROMPT_SECONDS = 64, 100, 256, 5
MAX_ITEMS, MAX_BYTES = 1024, 16 << 20


def item_bytes(tensor):
    return math.prod(tensor["shape"]) * (1 if tensor["type"] == "INT8" else 4)


def largest_request():
    """The route, headers and body of the request that moves the most bytes."""

    def items(graph):
        return max(1, min(MAX_ITEMS, MAX_BYTES // max(item_bytes(graph["input"]), item_bytes(graph["output"]))))

    graphs = json.loads((MODEL / "server/manifest.json").read_text())["graphs"]
    graph = max(graphs, key=lambda graph: items(graph) * (item_bytes(graph["input"]) + item_bytes(graph["output"])))
    size = items(graph) * item_bytes(graph["input"])
    tensor = {"name": "input", "datatype": graph["input"]["type"], "shape": [items(graph), *graph["input"]["shape"]]}
    head = json.dumps({"inputs": [tensor | {"parameters": {"binary_data_size": size}}], "parameters": {"binary_data_output": True}})
    route = f"/v2/models/{graph['name']}-{graph['sha256'][:16]}/infer"
    return route, {"Inference-Header-Content-Length": len(head)}, head.encode() + (bytes(range(61)) * (size // 61 + 1))[:size]


def ask(connection):
    connection.request("POST", route, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


def stall(kind):
    """A connection that stops before its headers, within them, after them, within its body, or before it reads."""
    head = f"POST {route} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    head += "".join(f"{name}: {value}\r\n" for name, value in headers.items()) + "\r\n"
    connection = socket.create_connection(address, timeout=60)
    connection.sendall((head.encode() + body)[: [0, 20, len(head), len(head) + len(body) // 2, None][kind % 5]])
    return connection


def client(end):
    """What became of each request, and how long it took."""
    connection, outcomes = http.client.HTTPConnection(*address, timeout=60), []
    while (start := time.monotonic()) < end:
        try:
            status, answer = ask(connection)
            outcome = "wrong" if status == 200 and answer != expected else status
        except (OSError, http.client.HTTPException) as failure:
            connection.close()
            outcome = type(failure).__name__
        outcomes.append((outcome, time.monotonic() - start))
        if outcome != 200:
            time.sleep(1)  # as Retry-After asks
    return outcomes


route, headers, body = largest_request()
os.environ["JAVA_OPTS"] = f"-Xmx{HEAP_MB}m"
with serving(MODEL) as (server, url):
    address = "127.0.0.1", urllib.parse.urlsplit(url).port
    _, expected = ask(http.client.HTTPConnection(*address))
    stalled = [stall(kind) for kind in range(STALLED)]
    with concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
        results = sum(pool.map(client, [time.monotonic() + SECONDS] * CLIENTS), [])
    peak = resident_mb(server, "VmHWM")
    for connection in stalled:
        connection.close()

counts = collections.Counter(outcome for outcome, _ in results)
slowest = max((seconds for outcome, seconds in results if outcome == 503), default=0)
print(f"{len(body) / 1e6:.1f} MB up and {len(expected) / 1e6:.1f} MB down: {dict(counts)}")
print(f"the slowest 503 took {slowest:.2f} s; the server's peak was {peak} MB")
sys.exit(not (counts[200] and set(counts) <= {200, 503} and slowest < PROMPT_SECONDS and peak <= 2 * HEAP_MB))
