"""Logs into FOLDER/theirs as Keras, tf.summary and tensorboardX do, then prints what TensorBoard's
own data server reads from all of FOLDER."""
import io
import json
import sys
import time
from pathlib import Path

import keras
import numpy as np
import tensorboardX
import tensorflow as tf
from PIL import Image
from tensorboard import context
from tensorboard.data import provider, server_ingester
from tensorboard.plugins.histogram.summary_v2 import histogram_pb
from tensorboard.plugins.hparams import api as hp
from tensorboard.plugins.hparams import metadata as hparams_metadata
from tensorboard.util import grpc_util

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

ingester = server_ingester.SubprocessServerDataIngester(
    server_ingester.get_server_binary(), str(folder), reload_interval=0,
    channel_creds_type=grpc_util.ChannelCredsType.LOCAL,
)
ingester.start()
data, ctx = ingester.data_provider, context.RequestContext()
run_count = len({path.parent for path in folder.rglob("*tfevents*")})
while len(data.list_runs(ctx, experiment_id="")) < run_count:
    time.sleep(0.1)
time.sleep(1)


def read(kind, plugin):
    runs = getattr(data, f"read_{kind}")(ctx, experiment_id="", plugin_name=plugin, downsample=1000)
    return [(run, tag, points) for run, tags in runs.items() for tag, points in tags.items()]


def hparams_of(series):
    start = hparams_metadata.parse_session_start_info_plugin_data(series.plugin_content)
    return {name: getattr(value, value.WhichOneof("kind")) for name, value in start.hparams.items()}


def pixels_of(point):
    width, height, *files = [data.read_blob(ctx, blob_key=blob.blob_key) for blob in point.values]
    return [int(width), int(height), [np.asarray(Image.open(io.BytesIO(f))).tolist() for f in files]]


start_tag = hparams_metadata.SESSION_START_INFO_TAG
sessions = data.list_tensors(
    ctx, experiment_id="", plugin_name="hparams", run_tag_filter=provider.RunTagFilter(tags=[start_tag])
)
ours = lambda kind, plugin: [(tag, points[0]) for run, tag, points in read(kind, plugin) if run == "ours"]
answer = {
    "scalars": {
        f"{run} {tag}": [[p.step, p.wall_time, p.value] for p in points]
        for run, tag, points in read("scalars", "scalars")
    },
    "hparams": {run: hparams_of(tags[start_tag]) for run, tags in sessions.items()},
    "histograms": {tag: point.numpy.tolist() for tag, point in ours("tensors", "histograms")},
    "text": {tag: point.numpy.item().decode() for tag, point in ours("tensors", "text")},
    "images": {tag: pixels_of(point) for tag, point in ours("blob_sequences", "images")},
    "buckets": tf.make_ndarray(histogram_pb("x", np.arange(100.0) ** 2 / 7).value[0].tensor).tolist(),
}
print(json.dumps(answer))
