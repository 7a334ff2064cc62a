"""Two replicas behind nginx serve 64 clients, while one is killed and restarted every minute.

    python bench/replicas.py [SECONDS]

It needs nginx, and 14 GB of disk for pads.
"""

import json
import subprocess
import sys
import time

from common import BLINDFOLD, ROOT, free_port, java, json_output, resident_mb, scratch, start_nginx, start_server

MODEL = ROOT / "testkit/fixtures/format-1/pad"
SECONDS = int(sys.argv[1]) if len(sys.argv) > 1 else 300


with scratch() as folder:
    stocked = json_output(BLINDFOLD, "pads", MODEL, "--count", 2000 * SECONDS)["count"]
    ports = [free_port() for _ in range(3)]
    replicas = [start_server(MODEL, port=port)[0] for port in ports[1:]]
    # It logs the start of each query's first request.
    nginx = start_nginx(folder, "nginx.conf", ports, rf"""
        map $request_body $start {{ "~^(?<bytes>[\s\S]{{200}})" $bytes; }}
        map "$status $uri" $first {{ "~^200 .*/layer1-.*/infer" 1; default 0; }}
        log_format start $start;
        access_log {folder}/masks start buffer=64k if=$first;""")
    try:
        command = java("Soak", "-Xmx256m", "-XX:+UseSerialGC") + [MODEL, f"http://127.0.0.1:{ports[0]}", "64", str(SECONDS)]
        clients = subprocess.Popen(command, stdout=subprocess.PIPE)
        start = time.monotonic()
        for second in range(30, SECONDS + 1, 30):
            time.sleep(max(0, start + second - time.monotonic()))
            print(f"{second} s: steady replica {resident_mb(replicas[0])} MB, clients {resident_mb(clients)} MB", flush=True)
            if second % 60:
                replicas[1].kill()
                replicas[1].wait()
                time.sleep(5)
                replicas[1] = start_server(MODEL, port=ports[2])[0]
        answers = json.load(clients.stdout)
    finally:
        for process in [nginx, *replicas]:
            process.terminate()
            process.wait()
    masks = (folder / "masks").read_bytes().splitlines()
    spent = stocked - json_output(BLINDFOLD, "pads", MODEL)["count"]
    print(f"{answers}; {spent} pads gone; {len(masks)} first requests, {len(set(masks))} of them different")
    sys.exit(answers["wrong"] + answers["lost"] > 0 or not answers["right"] == len(masks) == len(set(masks)))
