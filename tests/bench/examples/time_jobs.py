"""Reads {sequences, lines} as JSON, and prints the best milliseconds of TensorFlow for each job."""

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


def time_sequences(path, context, feature_lists):
    def specs(features, kind):
        return {name: kind(each.get("shape", []), each["dtype"]) for name, each in features.items()}

    both = (
        specs(context, tf.io.FixedLenFeature),
        specs(feature_lists, tf.io.FixedLenSequenceFeature),
    )
    records = tf.data.TFRecordDataset(path).batch(1024)
    batches = records.map(lambda batch: tf.io.parse_sequence_example(batch, *both))
    return best_time(12, lambda: sum(1 for _ in batches))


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


jobs = json.load(sys.stdin)
times = {
    "sequences": time_sequences(**jobs["sequences"]),
    "lines": [best_time(2, lambda path=path: convert_lines(path)) for path in jobs["lines"]],
}
print(json.dumps(times))
