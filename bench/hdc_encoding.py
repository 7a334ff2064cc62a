"""Times hdc's encoding and hashing beside the same as a float matrix product in PyTorch.

    python bench/hdc_encoding.py
"""

import json

import torch
from common import java, median_seconds, output

ours = json.loads(output(*java("EncodingBenchmark", "-XX:+UseSerialGC", "-Xmn96m")))
print(f"The hash adds {ours['window_1'] / ours['window_0'] - 1:.1%} to Blindfold's encoding")

bases = torch.randint(2, (784, 10_000)).float() * 2 - 1


def encode(levels):
    sums = levels @ bases
    # A third of a normal distribution lies within 0.43 deviations, which spares PyTorch a sort.
    threshold = 0.0043 * sums.norm(dim=1, keepdim=True)
    plain = (sums > threshold).to(torch.int8) - (sums < -threshold).to(torch.int8)
    return torch.cat([plain[:, -1:], plain[:, :-2] * plain[:, 1:-1] * plain[:, 2:], plain[:, :1]], 1)


for batch, rounds, own in ((1, 500, ours["window_1"]), (256, 30, ours["window_1_batch"])):
    levels = torch.randint(16, (batch, 784)).float()
    micros = 1e6 * median_seconds(lambda: encode(levels), rounds) / batch
    print(f"Batch {batch}, for one input: Blindfold {own:.1f} us, PyTorch {micros:.1f} us, {micros / own:.1f} times as long")
