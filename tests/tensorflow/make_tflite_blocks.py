"""Writes a TFLite model whose weight is quantized by blocks, and holds the floats that it stands for."""

import pathlib
import sys

import flatbuffers
import numpy as np
from tensorflow.lite.python import schema_py_generated as schema

BLOCK = 3
random = np.random.default_rng(0)
# The last block of each row is cut short.
stored = random.integers(-100, 100, (2, 3, 8)).astype("int8")
scales = random.uniform(0.1, 2, (2, 3, 3)).astype("float16")
zero_points = random.integers(-9, 9, (2, 3, 3)).astype("int8")


def spread(values):
    return np.repeat(values, BLOCK, -1)[..., : stored.shape[-1]].astype("float32")


model, subgraph = schema.ModelT(), schema.SubGraphT()
model.version, model.subgraphs, model.buffers = 3, [subgraph], [schema.BufferT()]
subgraph.tensors = []
for name, values in {
    "weight": stored,
    "scales": scales,
    "zero_points": zero_points,
    "expected": spread(scales) * (stored - spread(zero_points)),
}.items():
    tensor, buffer = schema.TensorT(), schema.BufferT()
    tensor.name, tensor.shape, tensor.buffer = name, values.shape, len(model.buffers)
    tensor.type = getattr(schema.TensorType, values.dtype.name.upper())
    buffer.data = np.frombuffer(values.tobytes(), "uint8")
    subgraph.tensors.append(tensor)
    model.buffers.append(buffer)

details = schema.BlockwiseQuantizationT()
details.scales, details.zeroPoints, details.blockSize = 1, 2, BLOCK
quantization = subgraph.tensors[0].quantization = schema.QuantizationParametersT()
quantization.detailsType = schema.QuantizationDetails.BlockwiseQuantization
quantization.details = details

builder = flatbuffers.Builder()
builder.Finish(model.Pack(builder), b"TFL3")
pathlib.Path(sys.argv[1]).write_bytes(builder.Output())
