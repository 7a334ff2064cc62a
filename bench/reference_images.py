"""Saves one picture in every form that Blindfold reads, with what Pillow makes of each, for the tests.

    python bench/reference_images.py
"""

import base64
import io
import json
import struct
import zlib

import numpy as np
import scipy.io
from common import ROOT
from PIL import Image, ImageCms, ImageOps
from skimage import data

OUT = ROOT / "core/src/test/resources/pillow"
SIZE = (20, 16)
OUT.mkdir(parents=True, exist_ok=True)

# A NASA photograph, in the public domain.
picture = Image.fromarray(data.astronaut()[:384]).resize((52, 39), Image.LANCZOS)
grey = picture.convert("L")
pixels = np.asarray(picture)
opacity = Image.fromarray(np.clip(np.arange(52) * 40, 0, 255).astype(np.uint8)[None].repeat(39, 0))
clear = Image.merge("RGBA", (*picture.split(), opacity))
deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
black = np.min(255 - pixels, axis=2, keepdims=True) // 2
inks = Image.fromarray(np.dstack([255 - np.minimum(255, pixels * 255.0 / (255 - black)), black]).astype(np.uint8), "CMYK")

# sRGB with its red and blue primaries exchanged: a decoder that applied it would show.
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
profile = profile.replace(b"rXYZ", b"-XYZ").replace(b"bXYZ", b"rXYZ").replace(b"-XYZ", b"bXYZ")


def turned(name, **options):
    exif = Image.Exif()
    exif[0x112] = 6
    picture.transpose(Image.ROTATE_90).save(OUT / name, exif=exif, **options)


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def deep_colour_png():
    rows = b"".join(b"\0" + row.tobytes() for row in (pixels.astype(np.uint16) * 257).astype(">u2"))
    head = struct.pack(">IIBBBBB", 52, 39, 16, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", head) + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b"")


def ycck_jpeg():
    """Photoshop's form. Pillow cannot write it, so the samples are converted first and the marker is changed."""
    cmyk = np.asarray(inks)
    ycc = np.asarray(Image.fromarray(cmyk[..., :3].copy()).convert("YCbCr"))
    file = io.BytesIO()
    Image.fromarray(np.dstack([255 - ycc, cmyk[..., 3]]), "CMYK").save(file, "JPEG", quality=95)
    jpeg = bytearray(file.getvalue())
    jpeg[jpeg.index(b"Adobe") + 11] = 2
    return jpeg


for name, image, options in [
    ("plain.jpg", picture, dict(quality=95)),
    ("progressive.jpg", picture, dict(quality=95, progressive=True, subsampling=0)),
    ("grey.jpg", grey, dict(quality=95)),
    ("cmyk.jpg", inks, dict(quality=95)),
    ("profile.jpg", picture, dict(quality=95, icc_profile=profile)),
    ("broken-exif.jpg", picture, dict(quality=95, exif=b"Exif\0\0II*\0\xff\xff\xff\x7f")),
    ("plain.png", picture, {}),
    ("alpha.png", clear, {}),
    ("grey-alpha.png", clear.convert("LA"), {}),
    ("palette.png", picture.quantize(256), {}),
    ("palette-alpha.png", clear.quantize(256), {}),
    ("grey-16.png", deep, {}),
    ("grey-1.png", grey.convert("1"), {}),
    ("profile.png", picture, dict(icc_profile=profile)),
    ("plain.bmp", picture, {}),
    ("grey.bmp", grey, {}),
    ("palette.gif", picture.quantize(256), {}),
    ("lzw.tif", picture, dict(compression="tiff_lzw")),
    ("jpeg.tif", picture, dict(compression="jpeg", quality=95)),
    ("alpha.tif", clear, dict(compression="tiff_adobe_deflate")),
    ("cmyk.tif", inks, dict(compression="packbits")),
    ("grey-16.tif", deep, {}),
    ("grey-fax.tif", grey.convert("1"), dict(compression="group4")),
    ("profile.tif", picture, dict(icc_profile=profile)),
    ("lossy.webp", picture, dict(quality=95)),
    ("lossless.webp", picture, dict(lossless=True)),
    ("alpha.webp", clear, dict(lossless=True)),
    ("lossy-alpha.webp", clear, dict(quality=95)),
    ("profile.webp", picture, dict(lossless=True, icc_profile=profile)),
]:
    image.save(OUT / name, **options)
turned("turned.jpg", quality=95)
turned("turned.png")
turned("turned.tif")
turned("turned.webp", lossless=True)
(OUT / "colour-16.png").write_bytes(deep_colour_png())
(OUT / "ycck.jpg").write_bytes(ycck_jpeg())


def as_pillow_sees(path):
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 255.
        image = Image.fromarray(np.round(np.asarray(image) / 257).astype(np.uint8))
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    resized = image.convert("RGB").resize(SIZE, Image.BILINEAR)
    return base64.b64encode(np.asarray(resized).transpose(2, 0, 1).tobytes()).decode()


expected = {path.name: as_pillow_sees(path) for path in sorted(OUT.iterdir()) if path.suffix != ".json"}
(OUT / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")

# SVHN's layout, as SciPy writes it: X[row, column, channel, image] is its own position in row-major order.
svhn = ROOT / "data/src/test/resources/svhn"
svhn.mkdir(parents=True, exist_ok=True)
images = np.arange(4 * 3 * 4 * 5, dtype=np.uint8).reshape(4, 3, 4, 5).transpose(2, 3, 1, 0)
labels = np.array([[1], [10], [9], [10]], dtype=np.uint8)
scipy.io.savemat(svhn / "train_32x32.mat", {"X": images, "y": labels}, do_compression=True)
scipy.io.savemat(svhn / "test_32x32.mat", {"note": "skipped", "y": labels.astype(float), "X": images})
