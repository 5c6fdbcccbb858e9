"""Reads {path, features, featureLists?} as JSON, and prints tf.data's best milliseconds."""

import json
import sys
import time

import tensorflow as tf

tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)

# Whatever those two say, tf.data by default reads on one thread while it parses on another.
ONE_THREAD = tf.data.Options()
ONE_THREAD.autotune.enabled = False
ONE_THREAD.experimental_optimization.map_parallelization = False
ONE_THREAD.experimental_optimization.inject_prefetch = False


def describe(features, fixed):
    def spec_of(dtype, shape=(), ragged=False, **_):
        return tf.io.RaggedFeature(tf.as_dtype(dtype)) if ragged else fixed(shape, dtype)

    return {name: spec_of(**feature) for name, feature in features.items()}


def best_time(batches, now):
    times = []
    for _ in range(12):
        start = now()
        for _ in batches:
            pass
        times.append(now() - start)
    return 1000 * min(times)


def best_times(path, features, feature_lists):
    spec = describe(features, tf.io.FixedLenFeature)

    def parse(batch):
        if not feature_lists:
            return tf.io.parse_example(batch, spec)
        lists = describe(feature_lists, tf.io.FixedLenSequenceFeature)
        return tf.io.parse_sequence_example(batch, spec, lists)

    records = tf.data.TFRecordDataset(path, "GZIP" if path.endswith(".gz") else "")
    batches = records.batch(1024).map(parse)
    pipelines = [batches, batches.with_options(ONE_THREAD)]
    return {
        "wall": best_time(batches, time.perf_counter),
        "processor": min(best_time(each, time.process_time) for each in pipelines),
    }


job = json.load(sys.stdin)
print(json.dumps(best_times(job["path"], job["features"], job.get("featureLists"))))
