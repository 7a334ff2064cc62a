"""Counts the CIFAR-10 test images on which mpc gives the answer of ONNX Runtime, imported with and without --data.

    python bench/mpc_agreement.py classifier.onnx cifar-10-batches-bin [MEAN STD] [--count N] [--tuning]

--tuning scores training images that the import does not see, in place of test images. MEAN and STD are import's, such as 0.485,0.456,0.406. It needs Pillow.
"""

import argparse

import numpy as np
from PIL import Image

from common import BLINDFOLD, cifar, json_output, on_one_thread, output, scratch

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("file")
parser.add_argument("folder")
parser.add_argument("scaling", nargs="*")
parser.add_argument("--count", type=int, default=10000)
parser.add_argument("--tuning", action="store_true")
options = parser.parse_args()
file, (mean, std) = options.file, options.scaling or ("0,0,0", "1,1,1")


def channels(text):
    return np.array(text.split(","), np.float32).reshape(3, 1, 1)


images, labels = (part[: options.count] for part in cifar(options.folder, "data_batch_5.bin" if options.tuning else "test_batch.bin"))
session = on_one_thread(file)
inputs = (images.astype(np.float32) / 255 - channels(mean)) / channels(std)
original = np.array([session.run(None, {session.get_inputs()[0].name: x[None]})[0].argmax() for x in inputs])
print(f"The original's accuracy is {(original == labels).mean():.2%}\n\n| Imported | Same answer | Accuracy |\n|---|---|---|", flush=True)

with scratch() as folder:
    (folder / "test").mkdir()
    for i, image in enumerate(images):
        Image.fromarray(image.transpose(1, 2, 0)).save(folder / f"test/{i:05}.png")
    # The import sees training images only.
    x, y = cifar(options.folder, "data_batch_1.bin")
    x = x.transpose(0, 2, 3, 1)
    np.savez(folder / "data.npz", x_train=x[:1000], y_train=y[:1000], x_test=x[1000:1200], y_test=y[1000:1200])
    for name, data in (("with", ["--data", folder / "data.npz"]), ("without", [])):
        output(BLINDFOLD, "import", file, "--scheme", "mpc", "--mean", mean, "--std", std, "--out", folder / name, *data)
        answers = np.array([int(answer["label"]) for answer in json_output(BLINDFOLD, "predict", folder / name, folder / "test")])
        print(f"| {name} `--data` | {(answers == original).mean():.2%} | {(answers == labels).mean():.2%} |", flush=True)
