"""Writes seeded random Examples into a folder with what tf.io.parse_example makes of them, and
parses the Examples that are there already."""

import base64
import json
import random
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

folder = Path(sys.argv[1])
rng = random.Random(11)
train = tf.train
ENCODED = ["uint8", "int16", "int32", "int64", "float16", "float32", "float64", "complex64"]


def text(data):
    return base64.b64encode(data).decode()


def flat(array):
    """A tensor, in a form that JSON can carry exactly."""
    array = np.asarray(array)
    if array.dtype == object:
        return {"shape": array.shape, "data": [text(item) for item in array.flat]}
    return {"shape": array.shape, "data": text(array.tobytes())}


def values_of(dtype, count):
    if dtype == "string":
        return [rng.randbytes(rng.choice([0, 1, 5, 130, 3000])) for _ in range(count)]
    if dtype == "float32":
        return [rng.choice([0.0, -0.0, float("inf"), rng.uniform(-9, 9)]) for _ in range(count)]
    bits = rng.choice([3, 7, 15, 33, 57, 64])
    return [rng.getrandbits(bits) - (2**63 if bits == 64 else 0) for _ in range(count)]


def feature_of(dtype, values):
    if dtype == "string":
        return train.Feature(bytes_list=train.BytesList(value=values))
    if dtype == "float32":
        return train.Feature(float_list=train.FloatList(value=values))
    return train.Feature(int64_list=train.Int64List(value=values))


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def stored(dtype, values):
    """A serialized Feature, whose numbers may be unpacked."""
    if dtype == "string" or rng.random() < 0.8:
        return feature_of(dtype, values).SerializeToString()
    if dtype == "float32":
        return field(2, b"".join(b"\x0d" + np.float32(value).tobytes() for value in values))
    return field(3, b"".join(b"\x08" + varint(value) for value in values))


def random_feature():
    dtype = rng.choice(["string", "float32", "int64"])
    shape = [rng.randint(1, 3) for _ in range(rng.randint(0, 2))]
    form = rng.choice(["fixed", "fixed", "padded", "ragged"])
    if form == "ragged":
        return {"dtype": dtype, "ragged": True}
    feature = {"dtype": dtype, "shape": shape if form == "fixed" else [None] + shape}
    if rng.random() < 0.6:
        count = int(np.prod(shape)) if form == "fixed" else 1
        choices = {"string": ["", "é"], "float32": [0.1, -2], "int64": [-1, 2**40]}[dtype]
        feature["default"] = [rng.choice(choices) for _ in range(count)]
    return feature


def describe(feature):
    dtype, shape, default = (
        tf.as_dtype(feature["dtype"]),
        feature.get("shape"),
        feature.get("default"),
    )
    if feature.get("ragged"):
        return tf.io.RaggedFeature(dtype)
    if shape[:1] == [None]:
        return tf.io.FixedLenSequenceFeature(shape[1:], dtype, True, default and default[0])
    return tf.io.FixedLenFeature(shape, dtype, default and tf.constant(default, dtype, shape))


def random_entries(name, feature, slips):
    """The feature's entries in one record. `slips` is the chance that it does not fit."""
    shape = feature.get("shape", [None])
    varies = shape[:1] == [None]
    count = int(np.prod(shape[varies:])) * (rng.choice([0, 1, 2, 40]) if varies else 1)
    dtype = feature["dtype"]
    if rng.random() < slips:
        count = rng.choice([0, count + 1])
    if rng.random() < slips:
        dtype = rng.choice(["string", "float32", "int64"])
    lists = [stored(dtype, values_of(dtype, count)) for _ in range(rng.choice([1, 1, 1, 2]))]
    if varies or "default" in feature or rng.random() < slips:
        lists = rng.choice([lists, lists, lists, [], [b""], lists + [b""]])
    return [field(1, field(1, name.encode()) + field(2, each)) for each in lists]


def parsed(records, features):
    try:
        columns = tf.io.parse_example(records, {name: describe(f) for name, f in features.items()})
    except tf.errors.InvalidArgumentError:
        return None
    ragged = lambda column: {
        "values": flat(column.values),
        "rowSplits": column.row_splits.numpy().tolist(),
    }
    return {
        name: ragged(column) if isinstance(column, tf.RaggedTensor) else flat(column)
        for name, column in columns.items()
    }


def write(name, records, compression=""):
    with tf.io.TFRecordWriter(str(folder / name), compression) as writer:
        for record in records:
            writer.write(record)
    return name


def batch_case(number):
    names = rng.sample(
        ["a", "ab", "label", "image/encoded", "image/object/bbox/xmin", "é", "z9"], 4
    )
    features = {name: random_feature() for name in names}
    slips = rng.choice([0, 0, 0.02])
    records = []
    for _ in range(rng.randint(1, 20)):
        entries = [e for name, f in features.items() for e in random_entries(name, f, slips)]
        rng.shuffle(entries)
        cut = rng.choice([0, len(entries) // 2])
        records.append(
            b"".join(field(1, b"".join(part)) for part in (entries[:cut], entries[cut:]) if part)
        )
    features.pop(names[0])
    name = write(f"batch-{number}", records, rng.choice(["", "GZIP", "ZLIB"]))
    return {"file": name, "features": features, "columns": parsed(records, features)}


def encoded_case(dtype, encoding):
    arrays = np.arange(24).reshape(4, 2, 3).astype(dtype)
    encode = {
        "raw": lambda row: row.tobytes(),
        "tensor": lambda row: tf.io.serialize_tensor(row).numpy(),
    }
    examples = [
        train.Example(features={"feature": {"x": feature_of("string", [encode[encoding](row)])}})
        for row in arrays
    ]
    name = write(f"{encoding}-{dtype}", [example.SerializeToString() for example in examples])
    features = {"x": {"dtype": dtype, "shape": [2, 3], "encoding": encoding}}
    return {"file": name, "features": features, "columns": {"x": flat(arrays)}}


def random_list():
    dtype = rng.choice(["string", "float32", "int64"])
    return feature_of(dtype, values_of(dtype, rng.choice([0, 1, 3, 200])))


def random_map(make):
    names = ["b", "label", "image/height", "image/encoded", "Z", "é", "\uffff", "\U00010000"]
    return {name: make() for name in rng.sample(names, rng.randint(1, 6))}


def random_sequence():
    steps = lambda: train.FeatureList(feature=[random_list() for _ in range(rng.randint(0, 4))])
    return train.SequenceExample(
        context={"feature": random_map(random_list)},
        feature_lists={"feature_list": random_map(steps)},
    )


def our_case(case):
    records = list(
        tf.data.TFRecordDataset(str(folder / case["file"]), case["compression"]).as_numpy_iterator()
    )
    again = [
        train.Example.FromString(record).SerializeToString(deterministic=True) for record in records
    ]
    return {"columns": parsed(records, case["features"]), "isSame": again == records}


examples = [train.Example(features={"feature": random_map(random_list)}) for _ in range(100)]
for name, messages in [
    ("examples", examples),
    ("sequences", [random_sequence() for _ in range(100)]),
]:
    write(name, [message.SerializeToString(deterministic=True) for message in messages])
prefixes = train.Example(features={"feature": {name: random_list() for name in ["a", "ab", "b"]}})
answer = {
    "theirs": [batch_case(number) for number in range(400)],
    "encoded": [
        encoded_case(dtype, encoding) for dtype in ENCODED for encoding in ["raw", "tensor"]
    ],
    "ours": [our_case(case) for case in json.load(sys.stdin)],
    "prefixes": text(prefixes.SerializeToString(deterministic=True)),
}
print(json.dumps(answer))
