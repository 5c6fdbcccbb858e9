"""Has Keras, NumPy, safetensors and ONNX write small files, and lists what each library reads.

Usage: make_models.py FOLDER. It made tests/fixtures/models.
"""

import hashlib
import json
import os
import sys
import zipfile

import h5py
import keras
import ml_dtypes
import numpy as np
import onnx
import safetensors.numpy
from keras import layers
from onnx import TensorProto, helper, numpy_helper

random = np.random.default_rng(1)


def describe(array):
    array = np.asarray(array)
    digest = hashlib.sha256()
    if array.dtype.kind in "OSU":
        for item in array.ravel():
            item = item if isinstance(item, bytes) else item.encode()
            digest.update(len(item).to_bytes(8, "little") + item)
        return ["string", list(array.shape), digest.hexdigest()]
    digest.update(
        array.astype(array.dtype.newbyteorder("<")).tobytes()
        if array.dtype.byteorder == ">"
        else array.tobytes()
    )
    return [array.dtype.name, list(array.shape), digest.hexdigest()]


def described(arrays):
    return {name: describe(array) for name, array in arrays.items()}


def draw(dtype, shape=(3, 5)):
    return (
        random.integers(0, 2 if dtype == "bool" else 8, shape)
        - (4 if "int" in dtype and dtype[0] != "u" else 0)
    ).astype(dtype)


def keras_files():
    def named(model):
        for weight in model.weights:
            weight.assign(random.uniform(1, 9, weight.shape))
        return described({weight.path: weight.numpy() for weight in model.weights})

    inner = keras.Sequential([layers.Dense(2, dtype="bfloat16", name="wide")], name="inner")
    model = keras.Sequential(
        [
            keras.Input((4,)),
            layers.Dense(3, name="hidden"),
            layers.BatchNormalization(center=False),
            inner,
            layers.Dense(1, use_bias=False, dtype="float16", name="out"),
        ]
    )
    weights = named(model)
    model.save("sequential.h5")
    model.compile("sgd", "mse")
    model.optimizer.build(model.trainable_variables)
    model.save("sequential.keras")
    state = described({variable.path: variable.numpy() for variable in model.optimizer.variables})

    tokens = keras.Input((5,), dtype="int32")
    x = layers.Bidirectional(layers.LSTM(2, return_sequences=True))(layers.Embedding(9, 4)(tokens))
    x = layers.LayerNormalization()(layers.MultiHeadAttention(1, 2)(x, x))
    functional = keras.Model(tokens, layers.SeparableConv1D(2, 1, name="mix")(x))
    functional_weights = named(functional)
    functional.save_weights("functional.weights.h5")

    arrays = {
        "group/bool": draw("bool"),
        "group/int64": draw("int64"),
        "scalar": np.float64(2),
        "empty": np.zeros((0, 2), "u1"),
    }
    with h5py.File("plain.h5", "w") as file:
        file.update(arrays)
        arrays["chunked"] = draw("float32")
        file.create_dataset("chunked", data=arrays["chunked"], compression="gzip")
        file["text"] = "text"
        file["link"] = h5py.SoftLink("/group")
    return {
        "sequential.h5": weights,
        "sequential.keras": {**weights, **state},
        "functional.weights.h5": functional_weights,
        "plain.h5": described({**arrays, "text": "text"}),
    }


PLAIN = [
    "bool",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "uint32",
    "int32",
    "uint64",
    "int64",
    "float16",
    "float32",
    "float64",
    "complex64",
]
SMALL_FLOATS = ["bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz"]


def numpy_files():
    arrays = {dtype: draw(dtype) for dtype in PLAIN}
    arrays.update(
        {
            "a/é": np.array(["é", ""]),
            "fortran": np.asfortranarray(draw("int32")),
            "big": draw("int32").astype(">i4"),
        }
    )
    np.savez("stored.npz", **arrays)
    np.savez_compressed("deflated.npz", **arrays)
    usual, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 0
    np.savez_compressed("zip64.npz", **arrays)
    zipfile.ZIP64_LIMIT = usual
    return dict.fromkeys(["stored.npz", "deflated.npz", "zip64.npz"], described(arrays))


def safetensors_files():
    arrays = {dtype: draw(dtype) for dtype in PLAIN + SMALL_FLOATS}
    arrays.update(scalar=np.array(1, "f4"), empty=np.zeros((2, 0), "f4"))
    safetensors.numpy.save_file(
        {**arrays, "lacked": np.ones(2, ml_dtypes.float8_e8m0fnu)},
        "all.safetensors",
        {"format": "np"},
    )
    os.makedirs("sharded", exist_ok=True)
    shards = {f"layer.{i}.weight": f"model-0000{i // 2 + 1}-of-00002.safetensors" for i in range(3)}
    weights = {name: draw("float32") for name in shards}
    for shard in set(shards.values()):
        safetensors.numpy.save_file(
            {name: weights[name] for name in shards if shards[name] == shard}, f"sharded/{shard}"
        )
    with open("sharded/model.safetensors.index.json", "w") as file:
        json.dump({"metadata": {"total_size": 180}, "weight_map": shards}, file, indent=2)
    return {
        "all.safetensors": {**described(arrays), "lacked": "F8_E8M0"},
        "sharded": described(weights),
    }


def onnx_files():
    tensors = [numpy_helper.from_array(np.array([["é", ""]], object), "string")]
    for dtype in PLAIN + SMALL_FLOATS + ["complex128", "int4", "uint4"]:
        array = draw(dtype)
        tensors.append(numpy_helper.from_array(array, f"raw/{dtype}"))
        tensors.append(
            helper.make_tensor(f"typed/{dtype}", tensors[-1].data_type, array.shape, array.ravel())
        )
    expected = described({tensor.name: numpy_helper.to_array(tensor) for tensor in tensors})
    tensors.append(helper.make_tensor("lacked", TensorProto.FLOAT8E8M0, [2], [1, 2]))
    expected["lacked"] = "FLOAT8E8M0"

    constants = {
        "value": draw("float32"),
        "value_float": np.float32(1.5),
        "value_floats": np.float32([1, 2]),
        "value_int": np.int64(-7),
        "value_ints": np.int64([300, -1]),
        "value_string": np.array("a"),
        "value_strings": np.array(["a", "b"]),
    }
    nodes = [
        helper.make_node(
            "Constant",
            [],
            [name],
            **{name: numpy_helper.from_array(value) if name == "value" else value.tolist()},
        )
        for name, value in constants.items()
    ]
    inside = {"then": draw("float32"), "else": draw("int8"), "in_function": draw("int64")}
    constant = lambda name: helper.make_node(
        "Constant", [], [name], value=numpy_helper.from_array(inside[name])
    )
    nodes.append(
        helper.make_node(
            "If",
            ["raw/bool"],
            ["y"],
            name="choice",
            else_branch=helper.make_graph([constant("else")], "b", [], []),
            then_branch=helper.make_graph(
                [], "a", [], [], [numpy_helper.from_array(inside["then"], "then")]
            ),
        )
    )
    function = helper.make_function(
        "own", "Own", [], ["in_function"], [constant("in_function")], []
    )
    model = helper.make_model(
        helper.make_graph(nodes, "main", [], [], tensors),
        functions=[function],
        producer_name="test",
    )
    expected.update(described({**constants, **inside}))
    onnx.save(model, "model.onnx")
    onnx.save_tensor(tensors[1], "tensor.pb")
    os.makedirs("external", exist_ok=True)
    onnx.save(
        model,
        "external/model.onnx",
        save_as_external_data=True,
        location="model.onnx.data",
        size_threshold=0,
        convert_attribute=True,
    )
    return {
        "model.onnx": expected,
        "external/model.onnx": expected,
        "tensor.pb": {"raw/bool": expected["raw/bool"]},
    }


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    expected = {**keras_files(), **numpy_files(), **safetensors_files(), **onnx_files()}
    with open("expected.json", "w") as file:
        json.dump(expected, file)
