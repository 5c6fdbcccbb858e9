"""Reads the files in FOLDER/ours, writes others to FOLDER/theirs, and prints what they hold."""

import hashlib
import json
import os
import struct
import sys
from itertools import pairwise

import numpy as np
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.framework import (
    attr_value_pb2,
    function_pb2,
    graph_pb2,
    node_def_pb2,
    op_def_pb2,
)
from tensorflow.core.protobuf import meta_graph_pb2, saved_model_pb2

OURS, THEIRS = (os.path.join(sys.argv[1], name) for name in ("ours", "theirs"))
random = np.random.default_rng(1)


def describe(array):
    array = np.asarray(array)
    if array.dtype.kind not in "OSU":
        data = array.astype(array.dtype.newbyteorder("<")).tobytes()
        return [array.dtype.name, array.shape, hashlib.sha256(data).hexdigest()]
    items = [
        item.encode() if isinstance(item, str) else bytes(item) for item in array.ravel().tolist()
    ]
    data = b"".join(struct.pack("<Q", len(item)) + item for item in items)
    return ["string", array.shape, hashlib.sha256(data).hexdigest()]


def read_ours():
    arrays = {}
    for name in os.listdir(OURS):
        if name.endswith(".npy"):
            array = np.load(os.path.join(OURS, name), allow_pickle=False)
            np.save(os.path.join(THEIRS, name), array)
            arrays[name] = describe(array)
    records = tf.data.TFRecordDataset(os.path.join(OURS, "records"))
    return {"arrays": arrays, "records": [hashlib.sha256(r.numpy()).hexdigest() for r in records]}


def write_arrays():
    numbers = random.normal(size=(7, 1, 300, 5)) * 100
    arrays = {
        "fortran": np.asfortranarray(numbers.astype(">f2")),
        "complex": np.asfortranarray((numbers + 1j).astype(">c16")),
        "unicode": np.asfortranarray(np.array([["é", "", "😀 x"], ["a", "b", "c"]], dtype=">U4")),
    }
    for name, array in arrays.items():
        with open(os.path.join(THEIRS, name), "wb") as file:
            np.lib.format.write_array(file, array, version=(3, 0))
    np.save(os.path.join(THEIRS, "pickle.npy"), np.array([{}]), allow_pickle=True)
    return {name: {"": describe(array)} for name, array in arrays.items()}


def write_checkpoints():
    """Both versions, with slices whose keys need numbers of one to three bytes."""
    wide = random.normal(size=(3, 20000)).astype(np.float32)
    whole = {
        "strings": np.array([b"", b"x" * 200, random.bytes(20000)], dtype=object),
        "half": random.normal(size=9).astype(np.float16),
        "naïve name": np.int64(-5),
        "empty": np.zeros((0, 2), np.float32),
    }
    cuts = [0, 63, 64, 8191, 8192, 20000]
    parts = [(a, b - a) for a, b in pairwise(cuts)]
    names = list(whole) + ["wide"] * len(parts)
    specs = [""] * len(whole) + [f"3 20000 -:{start},{length}" for start, length in parts]
    values = [tf.constant(v) for v in [*whole.values(), *(wide[:, s : s + n] for s, n in parts)]]
    v1, v2 = (os.path.join(THEIRS, name) for name in ("v1", "v2"))
    tf.raw_ops.SaveSlices(filename=v1, tensor_names=names, shapes_and_slices=specs, data=values)
    tf.raw_ops.SaveV2(prefix=v2, tensor_names=names, shape_and_slices=specs, tensors=values)
    expected = {name: describe(value) for name, value in {**whole, "wide": wide}.items()}

    item = tf.raw_ops.TensorListFromTensor(tensor=[[1.0, 2.0], [3.0, 4.0]], element_shape=[2])
    prefix = os.path.join(THEIRS, "variant")
    tf.raw_ops.SaveV2(prefix=prefix, tensor_names=["list"], shape_and_slices=[""], tensors=[item])
    return {"v1": expected, "v2": expected}


def write_model():
    """One model, in binary and in text format."""
    module = tf.Module()
    module.weights = tf.Variable(random.normal(size=(4, 3)))
    module.call = tf.function(
        lambda x: tf.cond(
            x > 0, lambda: module.weights * [1.0, np.inf, 3.0], lambda: -module.weights
        ),
        input_signature=[tf.TensorSpec([], tf.float32)],
    )
    for name in ("binary", "text"):
        tf.saved_model.save(module, os.path.join(THEIRS, name), signatures=module.call)
    with open(os.path.join(THEIRS, "binary/saved_model.pb"), "rb") as file:
        model = saved_model_pb2.SavedModel.FromString(file.read())
    os.remove(os.path.join(THEIRS, "text/saved_model.pb"))
    with open(os.path.join(THEIRS, "text/saved_model.pbtxt"), "w") as file:
        file.write(text_format.MessageToString(model))


def graph_fields():
    messages = [
        attr_value_pb2.AttrValue,
        node_def_pb2.NodeDef,
        op_def_pb2.OpDef,
        function_pb2.FunctionDef,
        function_pb2.FunctionDefLibrary,
        graph_pb2.GraphDef,
        meta_graph_pb2.MetaGraphDef,
        meta_graph_pb2.MetaGraphDef.MetaInfoDef,
        saved_model_pb2.SavedModel,
    ]
    return {
        m.DESCRIPTOR.full_name: {f.name: f.number for f in m.DESCRIPTOR.fields} for m in messages
    }


os.mkdir(THEIRS)
write_model()
written = {**write_arrays(), **write_checkpoints()}
json.dump({**read_ours(), "written": written, "fields": graph_fields()}, sys.stdout)
