"""Writes two logs of COUNT scalars into FOLDER, and prints the milliseconds that TensorBoard takes
to load each with no sampling."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import tensorboard_data_server
import tensorflow as tf
from tensorboard.backend.event_processing import plugin_event_accumulator
from tensorboard.compat.proto import event_pb2, summary_pb2
from tensorboard.plugins.scalar.summary_v2 import scalar_pb

folder, count = Path(sys.argv[1]), int(sys.argv[2])
TAGS = [f"metrics/loss_{i}" for i in range(10)]


def write(kind):
    events = []
    for tag in TAGS:
        simple = summary_pb2.Summary(value=[{"tag": tag, "simple_value": 0.5}])
        events.append(event_pb2.Event(summary=simple if kind == "simple" else scalar_pb(tag, 0.5)))
    (folder / kind).mkdir()
    with tf.io.TFRecordWriter(str(folder / kind / "events.out.tfevents.1.bench")) as writer:
        writer.write(event_pb2.Event(wall_time=1, file_version="brain.Event:2").SerializeToString())
        for step in range(count // len(TAGS)):
            for event in events:
                event.step, event.wall_time = step, 1.7e9 + step
                writer.write(event.SerializeToString())


def time_rust(logs):
    """The time that the server itself reports for loading."""
    command = [tensorboard_data_server.server_binary(), "--logdir", logs, "--port", "0", "-v"]
    options = ["--reload", "once", "--samples-per-plugin", "scalars=all"]
    with subprocess.Popen(
        command + options, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        found = next(
            filter(
                None, (re.search(r"load cycle \(([\d.]+)(m?s)\)", line) for line in server.stderr)
            )
        )
        server.terminate()
    return float(found[1]) * (1000 if found[2] == "s" else 1)


def time_python(logs):
    start = time.perf_counter()
    plugin_event_accumulator.EventAccumulator(logs, tensor_size_guidance={"scalars": 0}).Reload()
    return 1000 * (time.perf_counter() - start)


answer = {}
for kind in ["tensors", "simple"]:
    write(kind)
    logs = str(folder / kind)
    answer[kind] = {"rust": min(time_rust(logs) for _ in range(3)), "python": time_python(logs)}
print(json.dumps(answer))
