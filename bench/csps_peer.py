"""The CSPS paper's CIFAR-10 network in plain PyTorch, beside Blindfold's "paper" preset: training, and one query.

    python bench/csps_peer.py
"""

import re
import subprocess

import torch
from common import BLINDFOLD, json_output, median_seconds, random_data, scratch, serving
from torch import nn

BATCH = 64
# Without the instructions, bfloat16 is many times slower than floats.
BFLOAT16 = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def twice(inputs, outputs):
    def block(channels):
        return [nn.Conv2d(channels, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]

    return nn.Sequential(*block(inputs), *block(outputs))


class Level(nn.Module):
    """One level of the U-Net, with those below it. Inner levels keep both halves of what they join."""

    def __init__(self, inputs, width, depth, outputs):
        super().__init__()
        below = twice(width, 2 * width) if depth == 1 else Level(width, 2 * width, depth - 1, 4 * width)
        self.down = twice(inputs, width)
        self.below = nn.Sequential(nn.MaxPool2d(2), below, nn.ConvTranspose2d((2 if depth == 1 else 4) * width, width, 2, 2))
        self.up = twice(2 * width, outputs)

    def forward(self, x):
        x = self.down(x)
        return self.up(torch.cat([self.below(x), x], 1))


def classifier():
    layers = []
    for inputs, outputs in [(3, 32), (32, 64), (64, 128)]:
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.LeakyReLU(0.1), nn.MaxPool2d(2), nn.Dropout(0.25)]
    layers.append(nn.Flatten())
    for inputs, outputs in [(2048, 1024), (1024, 512)]:
        layers += [nn.Linear(inputs, outputs), nn.LeakyReLU(0.1), nn.BatchNorm1d(outputs), nn.Dropout(0.5)]
    return nn.Sequential(*layers, nn.Linear(512, 10))


def convolve(images, spectrum):
    return torch.fft.irfft2(torch.fft.rfft2(images.float()) * spectrum, images.shape[-2:])


class Csps(nn.Module):
    def __init__(self, tuned):
        super().__init__()
        self.backbone = nn.Sequential(Level(3, 64, 4, 64), nn.Conv2d(64, 3, 1), nn.Softmax(1))
        self.predictor, self.adversary = classifier(), classifier()
        self.tuned = tuned
        if tuned:
            self.to(memory_format=torch.channels_last)

    def run(self, network, x):
        with torch.autocast("cpu", torch.bfloat16, enabled=self.tuned and BFLOAT16):
            return network(x.contiguous(memory_format=torch.channels_last) if self.tuned else x)

    def forward(self, images):
        secret = torch.fft.rfft2(torch.randn_like(images)).sgn()
        reply = self.run(self.backbone, convolve(images, secret))
        return self.run(self.predictor, convolve(reply, secret.conj())), reply


def training_pace(tuned):
    model = Csps(tuned)
    optimiser = torch.optim.Adam(model.parameters(), 1e-3, fused=tuned or None)
    images, labels = torch.randn(BATCH, 3, 32, 32), torch.randint(10, (BATCH,))

    def step():
        scores, reply = model(images)
        reversed_reply = 2 * reply.detach() - reply
        loss = nn.functional.cross_entropy(scores, labels) + nn.functional.cross_entropy(model.run(model.adversary, reversed_reply), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    return BATCH / median_seconds(step, 3)


@torch.no_grad()
def query_ms(tuned):
    model, image = Csps(tuned).eval(), torch.randn(1, 3, 32, 32)
    if tuned and BFLOAT16:  # Casting the weights once, and not in every call.
        model.to(torch.bfloat16)
    return 1e3 * median_seconds(lambda: model(image), 150)


with scratch() as folder:
    data = random_data(folder / "data.npz", 720, 32)
    command = [BLINDFOLD, "train", "--data", data, "--out", folder / "model", "--scheme", "csps", "--preset", "paper", "--epochs", "2"]
    pace = int(re.findall(r"(\d+) examples/s", subprocess.run(command, check=True, capture_output=True, text=True).stderr)[-1])
    weights = next(layer["weights"] for layer in json_output(BLINDFOLD, "inspect", folder / "model")["layers"] if layer["on_server"])
    assert weights == sum(tensor.numel() for tensor in Csps(False).backbone.parameters()), "the two backbones differ"
    with serving(folder / "model") as (_, url):
        ours = json_output(BLINDFOLD, "eval", folder / "model", "--data", data, "--server", url, "--accept-leak", "--batch", 1)["latency_ms"]
    print("| The paper's network | Training | Ours is | One query | Ours is |\n|---|---|---|---|---|")
    print(f"| Blindfold, the query over HTTP | {pace} images/s | | {ours:.1f} ms | |")
    for name, tuned in [("PyTorch, default", False), (f"PyTorch, {'bfloat16 and ' * BFLOAT16}channels last", True)]:
        theirs, query = training_pace(tuned), query_ms(tuned)
        print(f"| {name} | {theirs:.1f} images/s | {pace / theirs:.2f}× | {query:.1f} ms | {query / ours:.2f}× |")
