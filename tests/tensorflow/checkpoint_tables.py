"""Finds the slices that a checkpoint stores, which TensorFlow's Python API does not list."""

import glob
import io
import os
from pathlib import Path

from google.protobuf.internal.decoder import _DecodeVarint
from tensorflow.core.protobuf import tensor_bundle_pb2
from tensorflow.core.util import saved_tensor_slice_pb2

FOOTER_BYTES = 48


def varints(stream, count):
    data, at, numbers = stream.getvalue(), stream.tell(), []
    for _ in range(count):
        number, at = _DecodeVarint(data, at)
        numbers.append(number)
    stream.seek(at)
    return numbers


def block_entries(data, offset, size):
    """The keys and values of a block that is not compressed."""
    block = data[offset : offset + size]
    restarts = int.from_bytes(block[-4:], "little")
    stream, key = io.BytesIO(block), b""
    while stream.tell() < size - 4 * (restarts + 1):
        shared, own, value_size = varints(stream, 3)
        key = key[:shared] + stream.read(own)
        yield key, stream.read(value_size)


def table_entries(path):
    data = Path(path).read_bytes()
    index = varints(io.BytesIO(data[-FOOTER_BYTES:]), 4)[2:]
    for _, handle in block_entries(data, *index):
        yield from block_entries(data, *varints(io.BytesIO(handle), 2))


def slices_in(prefix):
    """The TensorSliceProtos of each variable that is stored in parts."""
    found = {}
    if os.path.exists(f"{prefix}.index"):
        for key, value in table_entries(f"{prefix}.index"):
            if key and key[0] != 0:
                found[key.decode()] = list(
                    tensor_bundle_pb2.BundleEntryProto.FromString(value).slices
                )
    else:
        for shard in sorted(glob.glob(prefix)):
            _, header = next(table_entries(shard))
            for tensor in saved_tensor_slice_pb2.SavedTensorSlices.FromString(header).meta.tensor:
                parts = [
                    part for part in tensor.slice if any(e.HasField("length") for e in part.extent)
                ]
                found.setdefault(tensor.name, []).extend(parts)
    return {name: parts for name, parts in found.items() if parts}
