"""Trains one of torchvision's networks briefly on CIFAR-10, and writes NAME-SIDE.onnx for mpc_agreement.py and mpc_cost.py.

    python bench/train_families.py cifar-10-batches-bin NAME SIDE SECONDS

NAME is such as mobilenet_v3_small or vgg11_bn, and the images are enlarged to SIDE. It uses a GPU if there is one,
and otherwise one thread. The last batch of training images is left for tuning.
"""

import sys
import time

import torch
from common import cifar, exported, family

folder, name, side, seconds = *sys.argv[1:3], *map(int, sys.argv[3:])
device = "cuda" if torch.cuda.is_available() else "cpu"
torch.set_num_threads(1)
torch.set_flush_denormal(True)
torch.manual_seed(0)
images, labels = (torch.from_numpy(part).to(device) for part in cifar(folder, "data_batch_[1-4].bin"))
network = family(name, side).to(device, memory_format=torch.channels_last)
optimiser = torch.optim.AdamW(network.parameters(), fused=True)


def inputs(batch):
    return torch.nn.functional.interpolate(images[batch] / 255, side, mode="bilinear").contiguous(memory_format=torch.channels_last)


start = time.monotonic()
while (done := (time.monotonic() - start) / seconds) < 1:
    batch = torch.randint(len(images), (256 if device == "cuda" else 128,))
    optimiser.param_groups[0]["lr"] = 0.003 * min(10 * done, 1 - done)
    optimiser.zero_grad()
    with torch.autocast(device, torch.bfloat16, enabled=device == "cuda" or torch.cpu._is_avx512_bf16_supported()):
        torch.nn.functional.cross_entropy(network(inputs(batch)), labels[batch].long()).backward()
    optimiser.step()
# The running averages lag behind the weights.
torch.optim.swa_utils.update_bn(map(inputs, torch.arange(2048).split(256)), network)
exported(network.cpu(), side, f"{name}-{side}.onnx")
