"""Reads [{dtype, proto}] as JSON and prints the milliseconds of tf.io.parse_tensor for each."""

import base64
import json
import sys
import timeit

import tensorflow as tf


def time_parse(case: dict[str, str]) -> float:
    proto = tf.constant(base64.b64decode(case["proto"]))
    dtype = tf.as_dtype(case["dtype"])
    times = timeit.repeat(lambda: tf.io.parse_tensor(proto, dtype), number=10, repeat=7)
    return min(times) * 100


print(json.dumps([time_parse(case) for case in json.load(sys.stdin)]))
