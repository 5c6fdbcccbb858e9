"""Writes the checkpoints of scaling.bench.js, and prints TensorFlow's milliseconds on the largest."""

import json
import sys
import timeit

import numpy as np
import tensorflow as tf

folder, *sizes = sys.argv[1:]
for size in map(int, sizes):
    slices, keys, column = (f"{folder}/{name}{size}" for name in ("slices", "keys", "column"))
    parts = [np.full((4, 16), i, np.float32) for i in range(size)]
    specs = [f"{4 * size} 16 {4 * i},4:-" for i in range(size)]
    tf.raw_ops.SaveV2(
        prefix=slices, tensor_names=["v"] * size, shape_and_slices=specs, tensors=parts
    )
    names = [f"v{i}" for i in range(size)]
    vectors = [part[:, 0] for part in parts]
    tf.raw_ops.SaveSlices(
        filename=keys, tensor_names=names, shapes_and_slices=[""] * size, data=vectors
    )
    table = np.ones((5 * size, 512), np.float32)
    tf.raw_ops.SaveV2(prefix=column, tensor_names=["v"], shape_and_slices=[""], tensors=[table])


def read_all(prefix):
    reader = tf.train.load_checkpoint(prefix)
    return [reader.get_tensor(name) for name in reader.get_variable_to_shape_map()]


def read_column():
    spec = f"{len(table)} 512 -:7,1"
    return tf.raw_ops.RestoreV2(
        prefix=column, tensor_names=["v"], shape_and_slices=[spec], dtypes=[tf.float32]
    )


jobs = {"slices": lambda: read_all(slices), "keys": lambda: read_all(keys), "column": read_column}
print(
    json.dumps(
        {key: 1000 * min(timeit.repeat(job, number=1, repeat=3)) for key, job in jobs.items()}
    )
)
