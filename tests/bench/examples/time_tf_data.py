"""Reads [{path, features}] as JSON, and prints the best milliseconds of tf.data for each."""

import json
import sys
import time

import tensorflow as tf

tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)


def describe(feature):
    dtype = tf.as_dtype(feature["dtype"])
    if feature.get("ragged"):
        return tf.io.RaggedFeature(dtype)
    return tf.io.FixedLenFeature(feature.get("shape", []), dtype)


def best_time(path, features):
    spec = {name: describe(feature) for name, feature in features.items()}
    records = tf.data.TFRecordDataset(path, "GZIP" if path.endswith(".gz") else "")
    batches = records.batch(1024).map(lambda batch: tf.io.parse_example(batch, spec))
    times = []
    for _ in range(12):
        start = time.perf_counter()
        for _ in batches:
            pass
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


print(json.dumps([best_time(**case) for case in json.load(sys.stdin)]))
