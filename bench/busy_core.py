"""Times training alone, and beside a process that keeps one core busy.

    python bench/busy_core.py
"""

import shutil
import subprocess
import sys
import time

from common import BLINDFOLD, ROOT, output, random_data, scratch

SAMPLE = ROOT / "cli/src/main/resources/fashion-mnist"


def seconds(options, busy):
    rival = subprocess.Popen([sys.executable, "-c", "while True: pass" if busy else ""])
    try:
        start = time.perf_counter()
        output(BLINDFOLD, "train", "--out", folder / "model", "--epochs", 1, *options)
        return time.perf_counter() - start
    finally:
        rival.kill()
        shutil.rmtree(folder / "model", ignore_errors=True)


with scratch() as folder:
    output(BLINDFOLD, "--version")
    print("| One epoch, with start-up | Alone | Beside a busy core | Ratio |\n|---|---|---|---|")
    for name, options in [
        ("`pad`, 3,000 images", ["--data", SAMPLE, "--limit", 3000]),
        ("`csps`, 3,000 images", ["--data", SAMPLE, "--limit", 3000, "--scheme", "csps"]),
        ("`csps --preset paper`, 220 images", ["--data", random_data(folder / "data.npz", 220, 32), "--scheme", "csps", "--preset", "paper"]),
    ]:
        alone, beside = seconds(options, False), seconds(options, True)
        print(f"| {name} | {alone:.0f} s | {beside:.0f} s | {beside / alone:.1f}× |", flush=True)
