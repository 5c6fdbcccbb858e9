"""Writes a TFLite model whose weights are quantized by blocks, and holds the floats they stand for."""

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
    **{name: np.ones((4, 4), "int8") for name in ("by_rows", "by_columns", "either")},
    "row_scales": np.arange(8, dtype="float32").reshape(2, 4),
    "column_scales": np.arange(8, dtype="float32").reshape(4, 2),
    "flat_scales": np.arange(8, dtype="float32"),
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


class MultiAxis:
    """TensorFlow 2.19's schema lacks this table. Its blocks of 2 run along one of the two axes."""

    KIND = 3

    def __init__(self, scales):
        self.scales = scales

    def Pack(self, builder):
        axes = builder.CreateNumpyVector(np.array([0, 1], "int32"))
        builder.StartObject(4)
        for slot, number in enumerate([self.scales, -1, 2]):
            builder.PrependInt32Slot(slot, number, 0)
        builder.PrependUOffsetTRelativeSlot(3, axes, 0)
        return builder.EndObject()


for at in (4, 5, 6):
    quantization = subgraph.tensors[at].quantization = schema.QuantizationParametersT()
    quantization.detailsType, quantization.details = MultiAxis.KIND, MultiAxis(at + 3)

builder = flatbuffers.Builder()
builder.Finish(model.Pack(builder), b"TFL3")
pathlib.Path(sys.argv[1]).write_bytes(builder.Output())
