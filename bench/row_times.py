"""Times a model of the German credit table on one row and on 100,000, through the API and the command line.

    python bench/row_times.py german.csv
"""

import contextlib
import itertools
import pathlib
import sys
import time

from common import BLINDFOLD, java, output, scratch, serving

ROWS = 100_000


def seconds(*command):
    start = time.perf_counter()
    output(*command)
    return time.perf_counter() - start


def measure(name, model, *server):
    """The server is its address, and for mpc the follower's name."""
    read, batch, lone = output(*java("RowTimes", "--enable-native-access=ALL-UNNAMED"), model, many, *server).split()
    options = [part for pair in zip(("--server", "--follower-name"), server) for part in pair]
    one_row, all_rows = (seconds(BLINDFOLD, "predict", model, file, "--top", 2, *options) for file in (one, many))
    print(f"| {name} | {lone} ms | {read} s + {batch} s | {one_row:.1f} s | {all_rows:.1f} s |", flush=True)


def trained(name, *options):
    output(BLINDFOLD, "train", "--data", table, "--label", 21, "--epochs", 1, "--out", folder / name, *options)
    return folder / name


with scratch() as folder:
    table, one, many = pathlib.Path(sys.argv[1]), folder / "one.csv", folder / "many.csv"
    for file, count in ((one, 1), (many, ROWS)):
        file.write_text("\n".join(itertools.islice(itertools.cycle(table.read_text().splitlines()), count)))
    print("| Model | API, one row | API, reading + classifying all | `predict`, one row | `predict`, all |\n" + "|---" * 5 + "|")
    measure("`pad`, all on the device", trained("device"))
    pad = trained("pad", "--offload", "all")
    with serving(pad) as (_, url):
        measure("`pad --offload all` over HTTP, pads made on the spot", pad, url)
    mpc = trained("mpc", "--scheme", "mpc")
    dealer, follower = (output(BLINDFOLD, "identity", folder / role).strip() for role in ("dealer", "follower"))
    with contextlib.ExitStack() as stack:
        _, url = stack.enter_context(serving("--role", "dealer", "--identity", folder / "dealer"))
        _, url = stack.enter_context(serving(mpc, "--role", "follower", "--identity", folder / "follower", "--dealer", url))
        _, url = stack.enter_context(serving(mpc, "--role", "leader", "--follower", url, "--dealer-name", dealer))
        measure("`mpc` over HTTP", mpc, url, follower)
