"""Writes a data set of pictures, and prints the best milliseconds in which tf.data decodes it.

Usage: time_tf_data.py FILE FORMAT SIDE CHANNELS RECORDS
"""

import sys
import time

import numpy as np
import tensorflow as tf

tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)

path, kind = sys.argv[1:3]
side, channels, records = map(int, sys.argv[3:])
random = np.random.default_rng(1)


def picture():
    """Soft shapes with some grain, which compress about as digits and photographs do."""
    coarse = random.normal(0 if kind == "png" else 128, 120, (side // 5, side // 5, channels))
    smooth = tf.image.resize(coarse, (side, side), "bicubic").numpy()
    pixels = (smooth + random.normal(0, 4, smooth.shape)).clip(0, 255).astype(np.uint8)
    return tf.io.encode_png(pixels) if kind == "png" else tf.io.encode_jpeg(pixels, quality=90)


def example():
    image = tf.train.Feature(bytes_list={"value": [picture().numpy()]})
    label = tf.train.Feature(int64_list={"value": [random.integers(10)]})
    features = {"feature": {"image": image, "label": label}}
    return tf.train.Example(features=features).SerializeToString()


def decode(image):
    if kind == "png":
        return tf.io.decode_png(image, channels)
    return tf.io.decode_jpeg(image, channels, dct_method="INTEGER_ACCURATE")


SPEC = {"image": tf.io.FixedLenFeature([], tf.string), "label": tf.io.FixedLenFeature([], tf.int64)}


def by_record(record):
    features = tf.io.parse_single_example(record, SPEC)
    return decode(features["image"]), features["label"]


def by_batch(batch):
    features = tf.io.parse_example(batch, SPEC)
    return tf.map_fn(decode, features["image"], fn_output_signature=tf.uint8), features["label"]


def time_of(batches):
    options = tf.data.Options()
    options.threading.private_threadpool_size = 1
    batches = batches.with_options(options)
    start = time.perf_counter()
    for _ in batches:
        pass
    return time.perf_counter() - start


examples = [example() for _ in range(100)]
with tf.io.TFRecordWriter(path) as writer:
    for index in range(records):
        writer.write(examples[index % len(examples)])

stored = tf.data.TFRecordDataset(path)
pipelines = [stored.map(by_record).batch(128), stored.batch(128).map(by_batch)]
print(1000 * min(time_of(batches) for batches in pipelines * 6))
