"""Prints the best milliseconds of a Python loop that makes a TFRecord file of each named file."""

import json
import sys
import time

import tensorflow as tf

tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)


def best_time(runs, job):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def convert_lines(path):
    """The loop that people write, with the lists filled in place, which is its fastest form."""
    with open(path, encoding="utf-8") as lines, tf.io.TFRecordWriter(f"{path}.theirs") as writer:
        for line in lines:
            example = tf.train.Example()
            features = example.features.feature
            for name, value in json.loads(line).items():
                values = value if isinstance(value, list) else [value]
                if isinstance(values[0], str):
                    features[name].bytes_list.value.extend(each.encode() for each in values)
                elif isinstance(values[0], float):
                    features[name].float_list.value.extend(values)
                else:
                    features[name].int64_list.value.extend(values)
            writer.write(example.SerializeToString())


print(json.dumps([best_time(2, lambda path=path: convert_lines(path)) for path in sys.argv[1:]]))
