"""Makes pictures of every kind that PNG and JPEG have, with TensorFlow's pixels for each.

Usage: make_pictures.py FILE [HEIGHT WIDTH]
"""

import base64
import hashlib
import io
import json
import struct
import sys
import zlib

import numpy as np
import tensorflow as tf
from PIL import Image

HEIGHT, WIDTH = map(int, sys.argv[2:] or (11, 19))
# Builds of TensorFlow differ in the last bit, which could tip a half in a large result. Sides that
# are powers of two leave nothing to round, if they are small enough for the dtype.
SIZES = {"uint8": [(5, 7), (32, 32), (1, 1)], "uint16": [(4, 4)]}
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
# The first row and column of each of Adam7's passes, and its steps down and across.
PASSES = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]
random = np.random.default_rng(1)


def chunk(kind, data):
    checksum = zlib.crc32(kind + data)
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)


def packed(row, depth):
    bits = (row.reshape(-1, 1) >> np.arange(depth)[::-1]) & 1
    return np.packbits(bits.astype(np.uint8)).tobytes()


def png(colour, depth, *, interlaced=False, transparent=False, extra=b""):
    """Pillow writes only some of the depths, and never interlaces."""
    values = random.integers(0, 2**depth, (HEIGHT, WIDTH, CHANNELS[colour]))
    passes = PASSES if interlaced else [(0, 0, 1, 1)]
    rows = [row for y, x, down, across in passes for row in values[y::down, x::across]]
    if colour == PALETTE:
        extra += chunk(b"PLTE", random.bytes(3 * 2**depth))
    if transparent:
        alphas = random.bytes(2) if colour == PALETTE else packed(values[0, 0], 16)
        extra += chunk(b"tRNS", alphas)
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, depth, colour, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + packed(row, depth) for row in rows))
    chunks = chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def saved(mode, kind, **options):
    coarse = Image.frombytes(mode, (8, 6), random.bytes(8 * 6 * len(mode)))
    file = io.BytesIO()
    coarse.resize((WIDTH, HEIGHT), Image.BICUBIC).save(file, kind, **options)
    return file.getvalue()


def pictures():
    depths = {GREY: [1, 2, 4, 8, 16], PALETTE: [1, 4, 8]}
    names = {GREY: "grey", RGB: "rgb", PALETTE: "palette", GREY_ALPHA: "grey-alpha", RGBA: "rgba"}
    for colour, name in names.items():
        for depth in depths.get(colour, [8, 16]):
            yield f"{name}-{depth}.png", png(colour, depth)
            if colour in (GREY, RGB, PALETTE) and depth in (4, 8, 16):
                yield f"{name}-{depth}-transparent.png", png(colour, depth, transparent=True)
    yield "interlaced.png", png(RGB, 8, interlaced=True)
    yield "interlaced-2.png", png(GREY, 2, interlaced=True)
    yield "gamma.png", png(RGB, 8, extra=chunk(b"gAMA", struct.pack(">I", 45455)))
    yield "srgb.png", png(RGBA, 8, extra=chunk(b"sRGB", b"\0"))
    yield "filtered.png", saved("RGB", "PNG", dpi=(72, 72))
    yield "grey.jpg", saved("L", "JPEG", optimize=True)
    for subsampling in ["4:4:4", "4:2:2", "4:2:0"]:
        yield f"{subsampling}.jpg", saved("RGB", "JPEG", optimize=True, subsampling=subsampling)
    yield "best.jpg", saved("RGB", "JPEG", quality=100, comment="passed over")
    yield "worst.jpg", saved("RGB", "JPEG", quality=1, optimize=True)
    yield "progressive.jpg", saved("RGB", "JPEG", progressive=True)
    yield "restarts.jpg", saved("RGB", "JPEG", optimize=True, restart_marker_blocks=1)
    yield "stored-as-rgb.jpg", saved("RGB", "JPEG", optimize=True, keep_rgb=True)
    cmyk = saved("CMYK", "JPEG", optimize=True)
    yield "cmyk.jpg", cmyk
    yield "cmyk-without-adobe.jpg", cmyk.replace(b"Adobe", b"Other")
    transform = cmyk.index(b"Adobe") + 11
    yield "ycck.jpg", cmyk[:transform] + b"\2" + cmyk[transform + 1 :]
    stray = saved("RGB", "JPEG", optimize=True)
    yield "stray-bytes.jpg", stray.replace(b"\xff\xda", b"\0\0\xff\xda")
    # Noise takes enough bytes for the fast loop of the Huffman decoder, with long codes and 0xFF.
    noise = Image.frombytes("RGB", (45, 40), random.bytes(45 * 40 * 3))
    for name, options in {"noise": {}, "noise-restarts": {"restart_marker_rows": 1}}.items():
        file = io.BytesIO()
        noise.save(file, "JPEG", quality=97, **options)
        yield f"{name}.jpg", file.getvalue()


def decode(name, data, channels, dtype):
    if name.endswith(".png"):
        return tf.io.decode_png(data, channels, dtype)
    pixels = tf.io.decode_jpeg(data, channels, dct_method="INTEGER_ACCURATE")
    # This is how tf.io.decode_image, which has no dct_method, widens a JPEG.
    return tf.image.convert_image_dtype(pixels, dtype)


def answer(name, data, channels, size, dtype):
    """The shape and a digest of the pixels, or None if TensorFlow refuses."""
    try:
        pixels = decode(name, data, channels, dtype)
    except tf.errors.InvalidArgumentError:
        return None
    if size:
        pixels = np.rint(tf.image.resize(pixels, size)).astype(dtype)
    digest = hashlib.sha256(np.asarray(pixels).tobytes()).hexdigest()[:12]
    return f"{','.join(map(str, pixels.shape))} {digest}"


def answers(name, data, dtype):
    return {
        "byChannels": {count: answer(name, data, count, None, dtype) for count in (0, 1, 3, 4)},
        "bySize": {f"{h},{w}": answer(name, data, 0, (h, w), dtype) for h, w in SIZES[dtype]},
    }


def describe(name, data):
    return {
        "name": name,
        "base64": base64.b64encode(data).decode(),
        "byDType": {dtype: answers(name, data, dtype) for dtype in ("uint8", "uint16")},
    }


with open(sys.argv[1], "w") as file:
    file.writelines(json.dumps(describe(*picture)) + "\n" for picture in pictures())
