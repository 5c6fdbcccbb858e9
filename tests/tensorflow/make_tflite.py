"""Writes the TFLite fixtures into a folder, and in expected.json what TensorFlow reads from them."""

import contextlib
import hashlib
import io
import json
import pathlib
import sys
import zipfile

import flatbuffers
import keras
import numpy as np
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as schema

folder = pathlib.Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(1)


def build(activation="relu"):
    keras.backend.clear_session()
    model = keras.Sequential(
        [
            keras.Input((6, 6, 2), name="image"),
            keras.layers.Conv2D(4, 3, activation=activation, name="conv"),
            keras.layers.DepthwiseConv2D(2, name="depth"),
            keras.layers.Flatten(name="flat"),
            keras.layers.Dense(30, activation="relu", name="hidden"),
            keras.layers.Dense(3, name="out"),
        ],
        name="net",
    )
    values = np.random.default_rng(2)
    model.set_weights([values.normal(0, 0.3, w.shape) for w in model.weights])
    return model


def convert(model, **settings):
    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    for name, value in settings.items():
        owner = converter.target_spec if name.startswith("supported") else converter
        setattr(owner, name, value)
    with contextlib.redirect_stdout(io.StringIO()):
        return converter.convert()


def samples():
    for _ in range(8):
        yield [random.normal(size=(1, 6, 6, 2)).astype(np.float32)]


class Branches(tf.Module):
    """Has two signatures, subgraphs, strings and two constants that share a buffer."""

    @tf.function(input_signature=[tf.TensorSpec([None, 2], name="x")])
    def choose(self, x):
        scaled = tf.cond(tf.reduce_sum(x) > 0, lambda: x * [2.0, 3.0], lambda: x + [2.0, 3.0])
        return {"y": scaled}

    @tf.function(input_signature=[tf.TensorSpec([], tf.int32, name="i")])
    def label(self, i):
        return {"word": tf.gather(tf.constant(["cat", "", "héron"]), i)}


def branches():
    module = Branches()
    functions = [module.choose.get_concrete_function(), module.label.get_concrete_function()]
    return tf.lite.TFLiteConverter.from_concrete_functions(functions, module).convert()


def pack(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def four_bits(content):
    """The converter gives int4 only for a model that was trained for it, so this narrows one."""
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    tensor = next(t for t in model.subgraphs[0].tensors if t.type == schema.TensorType.INT8)
    values = model.buffers[tensor.buffer].data.view(np.int8) >> 4
    nibbles = values.view(np.uint8) & 15
    model.buffers[tensor.buffer].data = nibbles[0::2] | nibbles[1::2] << 4
    tensor.type = schema.TensorType.INT4
    tensor.quantization.scale = tensor.quantization.scale * 16
    return pack(model), values.reshape(tensor.shape)


def with_labels(content):
    file = io.BytesIO(content)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(zipfile.ZipInfo("labels.txt"), "cat\ndog\nheron\n")
    return file.getvalue()


def pruned():
    model = build()
    kernel = model.get_layer("hidden").kernel
    kernel.assign(kernel * (random.random(kernel.shape) < 0.1))
    return convert(model, optimizations=[tf.lite.Optimize.EXPERIMENTAL_SPARSITY])


def describe(values):
    if values.dtype == object or values.dtype.kind == "S":
        data = b"".join(len(each).to_bytes(8, "little") + each for each in values.flat)
        return ["string", list(values.shape), hashlib.sha256(data).hexdigest()]
    return [values.dtype.name, list(values.shape), hashlib.sha256(values.tobytes()).hexdigest()]


def dequantized(values, parameters):
    along = [1] * values.ndim
    along[parameters["quantized_dimension"] if len(parameters["scales"]) > 1 else 0] = -1
    shifted = values.astype(np.int64) - parameters["zero_points"].reshape(along)
    return (shifted * parameters["scales"].reshape(along).astype(np.float64)).astype(np.float32)


def constants(content, narrow=None):
    """Each constant as the interpreter has it, and as float32 if it is quantized."""
    interpreter = tf.lite.Interpreter(model_content=content)
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    found = []
    for position, subgraph in enumerate(model.subgraphs):
        for index, tensor in enumerate(subgraph.tensors):
            buffer = model.buffers[tensor.buffer]
            if (buffer.data is None and buffer.offset <= 1) or tensor.sparsity:
                continue
            is_narrow = tensor.type == schema.TensorType.INT4
            values = narrow if is_narrow else interpreter.get_tensor(index, position)
            one = {"name": tensor.name.decode(), "stored": describe(values)}
            if tensor.quantization and tensor.quantization.scale is not None:
                parameters = {
                    "scales": tensor.quantization.scale,
                    "zero_points": tensor.quantization.zeroPoint,
                    "quantized_dimension": tensor.quantization.quantizedDimension,
                }
                one["dequantized"] = describe(dequantized(values, parameters))
            if is_narrow:
                one["stored"] = ["int4", *describe(values & 15)[1:]]
            found.append(one)
    return found


DEFAULT = [tf.lite.Optimize.DEFAULT]
net = build()
files = {
    "float": convert(net),
    "half": convert(net, optimizations=DEFAULT, supported_types=[tf.float16]),
    "dynamic": convert(net, optimizations=DEFAULT),
    "int8": with_labels(convert(net, optimizations=DEFAULT, representative_dataset=samples)),
    "outside": convert(net, _experimental_use_buffer_offset=True),
    "relu6": convert(build("relu6")),
    "sparse": pruned(),
    "branches": branches(),
}
files["int4"], narrow = four_bits(files["dynamic"])
for name, content in files.items():
    (folder / f"{name}.tflite").write_bytes(content)
expected = {f"{name}.tflite": constants(content, narrow) for name, content in files.items()}
(folder / "expected.json").write_text(json.dumps(expected) + "\n")
