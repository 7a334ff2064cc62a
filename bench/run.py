"""Measures Blindfold and its peers in one run, and prints the tables of the docs.

    python bench/run.py
"""

import subprocess
import sys

from common import ROOT

for script in ("pad_cost", "placement", "mpc_cost", "csps_peer", "hdc_encoding", "schemes", "shell", "busy_core"):
    print(f"\n## {script}\n", flush=True)
    subprocess.run([sys.executable, ROOT / f"bench/{script}.py"], check=True)
