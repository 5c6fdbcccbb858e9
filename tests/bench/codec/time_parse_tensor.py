"""Reads [{dtype, proto}] as JSON and prints the milliseconds of parsing and serializing each."""

import base64
import json
import sys
import timeit
from collections.abc import Callable

import tensorflow as tf


def milliseconds(task: Callable[[], object]) -> float:
    return min(timeit.repeat(task, number=10, repeat=7)) * 100


def time_case(case: dict[str, str]) -> dict[str, float]:
    proto = tf.constant(base64.b64decode(case["proto"]))
    dtype = tf.as_dtype(case["dtype"])
    tensor = tf.io.parse_tensor(proto, dtype)
    return {
        "decode": milliseconds(lambda: tf.io.parse_tensor(proto, dtype)),
        "encode": milliseconds(lambda: tf.io.serialize_tensor(tensor)),
    }


print(json.dumps([time_case(case) for case in json.load(sys.stdin)]))
