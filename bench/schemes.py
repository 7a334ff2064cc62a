"""Times the three papers' schemes on small and large images, in process and over HTTP.

    python bench/schemes.py [ROW...]

A ROW such as csps96 measures only that one. The networks get one short epoch, since weights change no time.
"""

import sys

from common import BLINDFOLD, cpu_ms, json_output, output, random_data, scratch, serving


def row(name, model, side, count):
    """Only the second half of an eval is timed. The server's time is that of a whole eval, once it is warm."""
    data = random_data(model.with_suffix(".test.npz"), count, side)

    def timed(batch, *where):
        return json_output(BLINDFOLD, "eval", model, "--data", data, "--batch", batch, *where)

    with serving(model) as (server, url):
        remote = ["--server", url, "--accept-leak"]
        api, many = [timed(batch) for batch in (1, 64)], timed(64, *remote)
        before = cpu_ms(server)
        one = timed(1, *remote)
        cells = [f"{api[0]['latency_ms']:.2f}, {api[1]['latency_ms']:.2f}", f"{one['latency_ms']:.2f}, {many['latency_ms']:.2f}",
                 f"{one['client_cpu_ms']:.2f}, {many['client_cpu_ms']:.2f}", f"{(cpu_ms(server) - before) / count:.2f}"]
        return f"| {name}, {side}×{side} | {' | '.join(cells)} |"


with scratch() as folder:
    print("Milliseconds for each input, at batch 1 and 64.\n")
    print("| Model | API, embedded | HTTP | Its client CPU | Its server CPU, batch 1 |\n" + "|---" * 5 + "|")
    for side, count in [(32, 1024), (96, 256)]:
        for scheme in ("csps", "split", "hdc"):
            model = folder / f"{scheme}{side}"
            if not sys.argv[1:] or model.name in sys.argv[1:]:
                output(BLINDFOLD, "train", "--data", random_data(folder / "train.npz", 60, side), "--out", model, "--scheme", scheme, "--epochs", 1)
                print(row(scheme, model, side, count), flush=True)
