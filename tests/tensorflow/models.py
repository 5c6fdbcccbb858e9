"""Two steps around the writes of models.test.js. Usage: models.py FOLDER.

It saves a model and says so. When its input closes, it prints what each library reads.
"""

import glob
import json
import os
import sys

import keras
import numpy as np
import onnx
import safetensors
import tensorflow as tf
from make_models import describe, described
from onnx import numpy_helper

os.chdir(sys.argv[1])
model = keras.Sequential(
    [keras.Input((2,)), keras.layers.Dense(1, name="out"), keras.layers.BatchNormalization()]
)
words = tf.Variable(["é", "", "longer"])
checkpoint = tf.train.Checkpoint(model=model, words=words)
checkpoint.write("original")
model.save("model.keras")
model.export("export", verbose=False)
print("saved", flush=True)
sys.stdin.read()

words.assign(["", "", ""])
checkpoint.read("edited").assert_consumed()
answer = {
    "kernel": model.layers[0].kernel.numpy().tolist(),
    "words": [word.decode() for word in words.numpy()],
}
answer["exported"] = [
    v.numpy().tolist() for v in tf.saved_model.load("export").variables if v.shape == (2, 1)
]

reader = tf.train.load_checkpoint("ours")
answer["checkpoint"] = {
    name: describe(reader.get_tensor(name)) for name in reader.get_variable_to_shape_map()
}
answer["npz"] = described(np.load("ours.npz"))
with open("ours.safetensors", "rb") as file:
    answer["safetensors"] = {
        name: [view["dtype"], view["shape"], describe(np.frombuffer(view["data"], "u1"))[2]]
        for name, view in safetensors.deserialize(file.read())
    }
with open("narrow.safetensors", "rb") as file:
    [(_, view)] = safetensors.deserialize(file.read())
    answer["narrow"] = [view["dtype"], view["shape"], view["data"].hex()]
answer["onnx"] = {}
for path in glob.glob("*.onnx.pb"):
    tensor = onnx.load_tensor(path)
    array = numpy_helper.to_array(tensor)
    answer["onnx"][tensor.name] = describe(array)
    assert numpy_helper.from_array(array, tensor.name) == tensor, path


def graph_tensors(graph):
    for tensor in getattr(graph, "initializer", []):
        yield tensor.name, tensor
    for node in graph.node:
        for attribute in node.attribute:
            if node.op_type == "Constant" and attribute.HasField("t"):
                yield node.output[0], attribute.t
            for inner in [attribute.g, *attribute.graphs]:
                yield from graph_tensors(inner)


def tensor_or_none(path):
    """The folders also hold sequences and optionals, which only the model tells from tensors."""
    graph = onnx.load(os.path.join(os.path.dirname(path), "../model.onnx")).graph
    kind, position = os.path.basename(path)[:-3].split("_")
    stored = {tensor.name for tensor in graph.initializer}
    values = [
        value for value in getattr(graph, kind) if kind == "output" or value.name not in stored
    ]
    return onnx.load_tensor(path) if values[int(position)].type.HasField("tensor_type") else None


data = os.path.join(os.path.dirname(onnx.__file__), "backend/test/data")
tensors = {path: tensor_or_none(path) for path in glob.glob(f"{data}/*/*/test_data_set_*/*.pb")}
answer["onnxTensors"] = {
    path: describe(numpy_helper.to_array(tensor)) for path, tensor in tensors.items() if tensor
}
answer["onnxModels"] = {}
for path in glob.glob(f"{data}/**/*.onnx", recursive=True):
    proto = onnx.load(path)
    pairs = [pair for graph in [proto.graph, *proto.functions] for pair in graph_tensors(graph)]
    answer["onnxModels"][path] = [
        [name, *describe(numpy_helper.to_array(tensor))] for name, tensor in pairs
    ]
with open("answer.json", "w") as file:
    json.dump(answer, file)
