"""Answers a JSON list of requests on standard input with real TensorFlow. Bytes are base64."""

import base64
import json
import sys
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.framework import tensor_pb2

Json = dict[str, Any]


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def describe(array: np.ndarray) -> Json:
    if array.dtype == object:
        return {"shape": array.shape, "strings": [text(item) for item in array.flat]}
    return {"shape": array.shape, "data": text(array.tobytes())}


def load(request: Json) -> np.ndarray:
    if "strings" in request:
        flat = np.array([base64.b64decode(item) for item in request["strings"]], dtype=object)
    else:
        dtype = tf.as_dtype(request["dtype"]).as_numpy_dtype
        flat = np.frombuffer(base64.b64decode(request["data"]), dtype)
    return flat.reshape(request["shape"])


def parse(request: Json) -> tf.Tensor:
    return tf.io.parse_tensor(base64.b64decode(request["proto"]), tf.as_dtype(request["dtype"]))


def read(request: Json) -> Json | None:
    try:
        tensor = parse(request)
    except tf.errors.InvalidArgumentError:
        return None
    return describe(np.asarray(tensor.numpy(), dtype=tensor.dtype.as_numpy_dtype))


def write(request: Json) -> Json:
    array, dtype = load(request), tf.as_dtype(request["dtype"])
    written = {}
    if not request["dtype"].endswith("fnuz"):
        written["python"] = text(tf.make_tensor_proto(array, dtype).SerializeToString())
    if not request["dtype"].startswith(("q", "float8", "int4", "uint4")):
        written["serialized"] = text(tf.io.serialize_tensor(tf.constant(array, dtype)).numpy())
    return written


def cast(request: Json) -> Json:
    return describe(load(request).astype(tf.as_dtype(request["to"]).as_numpy_dtype))


def tf_cast(request: Json) -> Json:
    return describe(tf.cast(tf.constant(load(request)), request["to"]).numpy())


def index(request: Json) -> Json | None:
    """`items` has an integer, None, "..." or [start, stop] for each part of a slice."""
    spelled = {"...": Ellipsis}
    key = tuple(
        slice(*item) if isinstance(item, list) else spelled.get(item, item)
        for item in request["items"]
    )
    try:
        return describe(np.asarray(load(request)[key]))
    except IndexError:
        return None


def join(request: Json) -> Json:
    function = {"stack": np.stack, "concat": np.concatenate}[request["function"]]
    return describe(function([load(part) for part in request["parts"]], request["axis"]))


def write_variants(_: Json) -> list[str]:
    items = tf.raw_ops.TensorListFromTensor(tensor=[[1, 2], [3, 4]], element_shape=[2])
    rows = tf.ragged.constant([[1.5], [], [2.5, 3.5]])._to_variant()
    return [text(tf.io.serialize_tensor(variant).numpy()) for variant in (items, rows)]


def stack_list(request: Json) -> list[Any]:
    stacked = tf.raw_ops.TensorListStack(
        input_handle=parse(request), element_shape=[2], element_dtype=tf.int32
    )
    return stacked.numpy().tolist()


def to_text(request: Json) -> str:
    return str(tensor_pb2.TensorProto.FromString(base64.b64decode(request["proto"])))


HANDLERS = (read, write, cast, tf_cast, index, join, write_variants, stack_list, to_text)
handler = {f.__name__: f for f in HANDLERS}[sys.argv[1]]
print(json.dumps([handler(request) for request in json.load(sys.stdin)]))
