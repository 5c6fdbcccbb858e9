"""Logs into FOLDER/theirs as Keras, tf.summary and tensorboardX do, then prints what TensorBoard's
own data server reads from all of FOLDER."""

import io
import json
import subprocess
import sys
from pathlib import Path

import grpc
import keras
import numpy as np
import tensorboard_data_server
import tensorboardX
import tensorflow as tf
from PIL import Image
from tensorboard import context
from tensorboard.data import grpc_provider, provider
from tensorboard.plugins.histogram.summary_v2 import histogram_pb
from tensorboard.plugins.hparams import api as hp
from tensorboard.plugins.hparams import metadata as hparams_metadata

folder = Path(sys.argv[1])
theirs = folder / "theirs"

keras.utils.set_random_seed(1)
model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1)])
model.compile("sgd", "mse", metrics=["mae"])
x = np.random.rand(8, 2)
callbacks = [
    keras.callbacks.TensorBoard(str(theirs / "keras"), histogram_freq=1),
    hp.KerasCallback(str(theirs / "keras"), {"units": 1, "optimizer": "sgd", "bias": True}),
]
model.fit(x, x[:, 0], epochs=3, validation_data=(x, x[:, 0]), callbacks=callbacks, verbose=0)

for attempt, steps in enumerate([range(10), range(5, 8)]):
    with tf.summary.create_file_writer(str(theirs / "restarted")).as_default() as writer:
        for step in steps:
            tf.summary.scalar("loss", attempt + step / 7, step)
        writer.close()

with tensorboardX.SummaryWriter(str(theirs / "x")) as writer:
    for step in range(4):
        writer.add_scalar("train/loss", 1 / (step + 1), step)
        writer.add_scalars("both", {"a": step, "b": -step}, step)
    writer.add_hparams({"lr": 0.5, "name": "é"}, {"hparam/accuracy": 0.75}, name="trial")

# The server ends when its standard input does, and logs a line once it has loaded everything.
port_file = folder / "port"
options = ["--host", "127.0.0.1", "--port", "0", "--port-file", port_file, "--die-after-stdin"]
server = subprocess.Popen(
    [
        tensorboard_data_server.server_binary(),
        "--logdir",
        folder,
        "--reload",
        "once",
        "-v",
        *options,
    ],
    stdin=subprocess.PIPE,
    stdout=subprocess.DEVNULL,
    stderr=subprocess.PIPE,
    text=True,
)
next(line for line in server.stderr if "Finished load cycle" in line)
address = f"127.0.0.1:{int(port_file.read_text())}"
stub = grpc_provider.make_stub(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
data, ctx = grpc_provider.GrpcDataProvider(address, stub), context.RequestContext()


def read(kind, plugin):
    runs = getattr(data, f"read_{kind}")(ctx, experiment_id="", plugin_name=plugin, downsample=1000)
    return [(run, tag, points) for run, tags in runs.items() for tag, points in tags.items()]


def hparams_of(series):
    start = hparams_metadata.parse_session_start_info_plugin_data(series.plugin_content)
    return {name: getattr(value, value.WhichOneof("kind")) for name, value in start.hparams.items()}


def pixels_of(point):
    width, height, *files = [data.read_blob(ctx, blob_key=blob.blob_key) for blob in point.values]
    return [
        int(width),
        int(height),
        [np.asarray(Image.open(io.BytesIO(f))).tolist() for f in files],
    ]


start_tag = hparams_metadata.SESSION_START_INFO_TAG
sessions = data.list_tensors(
    ctx,
    experiment_id="",
    plugin_name="hparams",
    run_tag_filter=provider.RunTagFilter(tags=[start_tag]),
)
ours = lambda kind, plugin: [
    (tag, points[0]) for run, tag, points in read(kind, plugin) if run == "ours"
]
answer = {
    "scalars": {
        f"{run} {tag}": [[p.step, p.wall_time, p.value] for p in points]
        for run, tag, points in read("scalars", "scalars")
    },
    "hparams": {run: hparams_of(tags[start_tag]) for run, tags in sessions.items()},
    "histograms": {tag: point.numpy.tolist() for tag, point in ours("tensors", "histograms")},
    "text": {tag: point.numpy.item().decode() for tag, point in ours("tensors", "text")},
    "images": {tag: pixels_of(point) for tag, point in ours("blob_sequences", "images")},
    "buckets": tf.make_ndarray(
        histogram_pb("x", np.arange(100.0) ** 2 / 7).value[0].tensor
    ).tolist(),
}
print(json.dumps(answer))
