"""Two steps around the writes of update.test.js. Usage: update.py save|predict FOLDER.

`save` stores one trained model in every format. `predict` loads each from the folders `pruned` and
`trained` with the format's own library, and records what it predicts.
"""

import contextlib
import io
import json
import os
import sys

import keras
import numpy as np
import onnx
import safetensors.numpy
import tensorflow as tf
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

INPUTS = np.random.default_rng(0).normal(size=(3, 4)).astype("float32")
SMALL = 0.3


def build():
    keras.backend.clear_session()
    hidden = keras.layers.Dense(
        5, activation="tanh", name="hidden", bias_initializer="random_normal"
    )
    out = keras.layers.Dense(2, name="out", bias_initializer="ones")
    return keras.Sequential([keras.Input((4,), name="x"), hidden, out], name="net")


def onnx_model(weights):
    names = list(weights)
    nodes = [
        helper.make_node("Gemm", ["x", *names[:2]], ["sum"]),
        helper.make_node("Tanh", ["sum"], ["hidden"]),
        helper.make_node("Gemm", ["hidden", *names[2:]], ["y"]),
    ]
    x, y = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, None]) for name in "xy"
    )
    stored = [numpy_helper.from_array(values, name) for name, values in weights.items()]
    return helper.make_model(helper.make_graph(nodes, "net", [x], [y], stored))


def save():
    keras.utils.set_random_seed(0)
    model = build()
    model.compile("adam", keras.losses.MeanSquaredError())
    model.fit(INPUTS, INPUTS[:, :2], epochs=2, verbose=0)
    model.save("model.keras")
    model.save("model.h5")
    model.save_weights("model.weights.h5")
    tf.train.Checkpoint(model=model).write("ckpt")
    model.export("export", verbose=False)
    function = tf.function(model).get_concrete_function(tf.TensorSpec([None, 4], name="x"))
    graph = convert_variables_to_constants_v2(function).graph.as_graph_def()
    tf.io.write_graph(graph, ".", "frozen.pb", as_text=False)
    with open("model.tflite", "wb") as file, contextlib.redirect_stdout(io.StringIO()):
        file.write(tf.lite.TFLiteConverter.from_keras_model(model).convert())
    weights = {weight.path: weight.numpy() for weight in model.weights}
    onnx.save(onnx_model(weights), "model.onnx")
    safetensors.numpy.save_file(weights, "model.safetensors")
    np.savez_compressed("model.npz", **weights)

    before = model(INPUTS).numpy().tolist()
    model.set_weights([np.where(abs(w) < SMALL, 0, w) for w in model.get_weights()])
    return {
        "inputs": INPUTS.tolist(),
        "small": SMALL,
        "before": before,
        "pruned": model(INPUTS).numpy().tolist(),
    }


def by_restoring(restore):
    def predict(path):
        model = build()
        restore(model, path)
        return model(INPUTS)

    return predict


def from_arrays(load):
    return by_restoring(
        lambda model, path: model.set_weights([load(path)[w.path] for w in model.weights])
    )


def from_frozen_graph(path):
    with open(path, "rb") as file:
        graph = tf.compat.v1.GraphDef.FromString(file.read())
    imported = tf.compat.v1.wrap_function(lambda: tf.import_graph_def(graph, name=""), [])
    return imported.prune("x:0", "Identity:0")(tf.constant(INPUTS))


def from_export(path):
    loaded = tf.saved_model.load(path)
    return loaded.serve(INPUTS)


def from_tflite(path):
    run = tf.lite.Interpreter(path).get_signature_runner()
    return next(iter(run(x=INPUTS).values()))


PREDICTORS = {
    "model.keras": lambda path: keras.models.load_model(path)(INPUTS),
    "model.h5": lambda path: keras.models.load_model(path)(INPUTS),
    "model.weights.h5": by_restoring(keras.Model.load_weights),
    "ckpt": by_restoring(
        lambda model, path: tf.train.Checkpoint(model=model).read(path).expect_partial()
    ),
    "export": from_export,
    "frozen.pb": from_frozen_graph,
    "model.tflite": from_tflite,
    "model.onnx": lambda path: ReferenceEvaluator(path).run(None, {"x": INPUTS})[0],
    "model.safetensors": from_arrays(safetensors.numpy.load_file),
    "model.npz": from_arrays(np.load),
}


def predict():
    paths = [
        (f"{folder}/{name}", run)
        for folder in ["pruned", "trained"]
        for name, run in PREDICTORS.items()
    ]
    written = [
        (path, run)
        for path, run in paths
        if os.path.exists(path) or os.path.exists(f"{path}.index")
    ]
    return {path: np.asarray(run(path)).tolist() for path, run in written}


os.chdir(sys.argv[2])
answer = {"save": save, "predict": predict}[sys.argv[1]]()
with open(f"{sys.argv[1]}.json", "w") as out:
    json.dump(answer, out)
