"""Has TensorFlow and NumPy write a sample of every kind of file, and then their manifest.

Usage: make_samples.py FOLDER. The layout is that of tests/fixtures/files.
"""

import glob
import gzip
import os
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format
from make_manifest import write_manifest
from serving_messages import MESSAGES
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
from tensorflow.python.saved_model import loader_impl

v1 = tf.compat.v1
random = np.random.default_rng(1)

FLOATS = ["float32", "float64", "float16", "complex64", "complex128"]
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16"]
QUANTIZED = ["qint8", "quint8", "qint16", "quint16", "qint32"]
V1_DTYPES = [*FLOATS, *INTEGERS, "bool", "string"]
RECORD_DTYPES = [*V1_DTYPES, "bfloat16", "uint32", "uint64"]
V2_DTYPES = [*RECORD_DTYPES, *QUANTIZED, "float8_e4m3fn", "float8_e5m2", "int4", "uint4"]
DEFAULT_TEMPERATURE = tf.constant(1.5)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


def any_tensor(name, shape=None):
    """Random bits, so that every kind of value turns up."""
    dtype = tf.as_dtype(name)
    shape = random.integers(2, 6, random.integers(1, 4)) if shape is None else shape
    count = int(np.prod(shape))
    proto = tf.make_tensor_proto(np.zeros(shape))
    proto = type(proto)(dtype=dtype.as_datatype_enum, tensor_shape=proto.tensor_shape)
    if dtype == tf.string:
        proto.string_val.extend(random.bytes(size) for size in random.integers(0, 20, count))
    else:
        limit = {"bool": 2, "int4": 16, "uint4": 16}.get(name, 256)
        proto.tensor_content = random.integers(0, limit, count * dtype.size, np.uint8).tobytes()
    return tf.io.parse_tensor(proto.SerializeToString(), dtype)


def serialized(value):
    return tf.io.serialize_tensor(value).numpy()


def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(data)


def write_records(path, records, compression=""):
    Path(path).parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(path, compression) as writer:
        for record in records:
            writer.write(record)


def landscape(height, width):
    """A blue sky, a sun at the top left and green hills, so that a flipped or swapped axis shows."""
    y, x = np.mgrid[:height, :width]
    image = np.full((height, width, 3), (120, 180, 240), np.uint8)
    image[np.hypot(y - height / 5, x - width / 6) < height / 8] = (255, 220, 60)
    image[y > height * (0.7 + 0.1 * np.sin(9 * x / width))] = (50, 150, 70)
    return image


def write_data_sets():
    tensors = [any_tensor(name) for name in RECORD_DTYPES] + [
        floats(),
        floats(0, 3),
        floats(40, 50),
    ]
    for suffix, compression in {"": "", ".gz": "GZIP", ".zlib": "ZLIB"}.items():
        write_records(f"tfrecord/tensors.tfrecord{suffix}", map(serialized, tensors), compression)

    def feature(kind, values):
        return {f"{kind}_list": {"value": values}}

    def example(number):
        features = {
            "box": feature("float", floats(4)),
            "caption": feature("bytes", [f"picture {number}".encode()]),
            "embedding": feature("bytes", [serialized(floats(4, 8))]),
            "empty": feature("float", []),
            "ids": feature("int64", any_tensor("int64", [3]).numpy()),
            "image/png": feature("bytes", [tf.io.encode_png(landscape(12, 16)).numpy()]),
            "label": feature("int64", [number]),
            "masks": feature("bytes", [serialized(any_tensor("bool", [4, 4])) for _ in range(2)]),
            "raw_floats": feature("bytes", [floats(6).tobytes()]),
            "tokens": feature("bytes", [serialized(any_tensor("string", [4]))]),
        }
        return tf.train.Example(features={"feature": features}).SerializeToString()

    def sequence(steps):
        lists = {
            "frames": {
                "feature": [feature("bytes", [serialized(floats(3, 3))]) for _ in range(steps)]
            },
            "scores": {"feature": [feature("float", floats(2)) for _ in range(steps)]},
        }
        context = {"feature": {"title": feature("bytes", [b"clip"])}}
        return tf.train.SequenceExample(
            context=context, feature_lists={"feature_list": lists}
        ).SerializeToString()

    write_records("tfrecord/examples.tfrecord", map(example, range(6)))
    write_records("tfrecord/sequence_examples.tfrecord", map(sequence, (2, 3, 3)))


def write_logs():
    picture = landscape(12, 16)[None]
    writer = tf.summary.create_file_writer("events/tf2")
    with writer.as_default():
        for step in range(21):
            tf.summary.scalar("loss", 1 / (step + 1), step)
            if step % 8 == 0:
                tf.summary.histogram("dense/kernel", floats(200), step)
                tf.summary.image("inputs", np.concatenate([picture, 255 - picture]), step)
                tf.summary.text("notes", f"step {step}", step)
                tf.summary.write("confusion", random.integers(0, 50, (4, 4)), step)
    writer.close()

    with tf.Graph().as_default() as graph, v1.Session() as session:
        scale = v1.placeholder(tf.float32, [])
        v1.summary.scalar("loss", scale)
        v1.summary.histogram("weights", tf.constant(floats(60), name="kernel") * scale)
        v1.summary.image("inputs", tf.constant(picture, name="pixels"), 1)
        v1.summary.audio("tone", tf.sin(tf.range(200.0) * 0.3)[None], 8000, 1)
        v1.summary.text("notes", tf.constant("a note"))
        v1.summary.tensor_summary("counts", tf.constant(np.arange(6).reshape(2, 3)))
        with v1.summary.FileWriter("events/tf1", graph) as writer:
            for step in (0, 10, 20):
                writer.add_summary(
                    session.run(v1.summary.merge_all(), {scale: 1 + step / 10}), step
                )

    # Their own names hold the time and the machine's name.
    for version, suffix in {"tf1": "", "tf2": ".v2"}.items():
        [written] = glob.glob(f"events/{version}/*")
        os.rename(written, f"events/{version}/events.out.tfevents.0.sample{suffix}")


def write_frozen_graph():
    filters, dense = tf.Variable(floats(3, 3, 1, 7)), tf.Variable(floats(7, 3))

    @tf.function(input_signature=[tf.TensorSpec([None, 8, 8, 1])])
    def classify(images):
        hidden = tf.nn.conv2d(images, filters, 1, "SAME") + tf.constant(0.1, shape=[7], name="bias")
        scores = tf.concat(
            [tf.reduce_mean(hidden, [1, 2]) @ dense, tf.constant(floats(0, 3), name="nothing")], 0
        )
        scores = tf.cond(
            tf.reduce_max(scores) > 0,
            lambda: scores * tf.constant(floats(3), name="gain"),
            lambda: scores + tf.constant(floats(3), name="offset"),
        )
        return tf.gather(tf.constant(["cat", "dog", "bird"], name="labels"), tf.argmax(scores, 1))

    frozen = convert_variables_to_constants_v2(
        classify.get_concrete_function(), lower_control_flow=False
    )
    graph = frozen.graph.as_graph_def()
    write("graph/frozen.pb", graph.SerializeToString())
    write("graph/frozen.pbtxt", text_format.MessageToString(graph).encode())


class Model(tf.Module):
    def __init__(self):
        self.kernel, self.bias = tf.Variable(floats(4, 3)), tf.Variable(floats(3))

    @tf.function(input_signature=[tf.TensorSpec([None, 4]), tf.TensorSpec([])])
    def dense(self, features, temperature=DEFAULT_TEMPERATURE):
        scores = tf.nn.softmax((features @ self.kernel + self.bias) / temperature)
        return {"scores": scores, "classes": tf.argmax(scores, 1)}

    @tf.function(input_signature=[tf.SparseTensorSpec([None, 4])])
    def sparse(self, bag):
        return {"scores": tf.sparse.sparse_dense_matmul(bag, self.kernel), "twice": bag.values * 2}

    @tf.function(input_signature=[tf.RaggedTensorSpec([None, None], tf.int64)])
    def ragged(self, tokens):
        return {"lengths": tokens.row_lengths(), "next": tokens.flat_values + 1}


def write_tf1_model():
    def signature(inputs, outputs):
        inputs, outputs = (
            {k: v1.saved_model.build_tensor_info(t) for k, t in each.items()}
            for each in (inputs, outputs)
        )
        return v1.saved_model.build_signature_def(inputs, outputs, "tensorflow/serving/predict")

    with tf.Graph().as_default(), v1.Session() as session:
        kernel = tf.Variable(floats(5, 3), name="kernel")
        features, scale = (
            v1.placeholder(tf.float32, [None, 5], "features"),
            v1.placeholder(tf.float32, [], "scale"),
        )
        anything = v1.placeholder(tf.string, name="anything")
        bag = v1.sparse_placeholder(tf.float32, [None, 5], "bag")
        tokens = v1.ragged.placeholder(tf.int64, 1, [], "tokens")
        signatures = {
            "serving_default": signature(
                {"features": features, "scale": scale, "anything": anything},
                {"scores": features @ kernel * scale, "echo": tf.identity(anything)},
            ),
            "sparse": signature(
                {"bag": bag},
                {"scores": tf.sparse.sparse_dense_matmul(bag, kernel), "twice": bag * 2.0},
            ),
            "ragged": signature(
                {"tokens": tokens}, {"lengths": tokens.row_lengths(), "next": tokens + 1}
            ),
        }
        session.run(kernel.initializer)
        builder = v1.saved_model.Builder("saved_model/tf1")
        builder.add_meta_graph_and_variables(session, ["serve"], signatures)
        builder.add_meta_graph(["serve", "gpu"], {"sparse": signatures["sparse"]})
        builder.save()


def write_tf2_model_and_its_messages():
    model = Model()
    signatures = {"serving_default": model.dense, "sparse": model.sparse, "ragged": model.ragged}
    tf.saved_model.save(model, "saved_model/tf2", signatures)
    spec = {"name": "sample", "signature_name": "serving_default"}
    version = {"value": 724}

    def named(tensors):
        return [
            {"key": name, "value": tf.make_tensor_proto(value)} for name, value in tensors.items()
        ]

    def call(rows):
        inputs = {"features": floats(rows, 4), "temperature": floats() ** 2}
        request = MESSAGES["PredictRequest"](spec=spec, inputs=named(inputs))
        response = MESSAGES["PredictResponse"](
            spec={**spec, "version": version}, outputs=named(model.dense(**inputs))
        )
        return {"request": request, "response": response}

    for name, message in call(3).items():
        data, is_gzipped = message.SerializeToString(), name == "response"
        write(f"serving/predict_{name}.pb", data)
        data = gzip.compress(data, mtime=0) if is_gzipped else data
        write(
            f"serving/predict_{name}.grpc",
            bytes([is_gzipped]) + len(data).to_bytes(4, "big") + data,
        )

    logs = [{"request": call(1)["request"]}, {"request": call(2)["request"]}, call(8)]
    write_records(
        "serving/tf_serving_warmup_requests",
        (MESSAGES["Log"](predict=log).SerializeToString() for log in logs),
    )

    saved = loader_impl.parse_saved_model("saved_model/tf1").meta_graphs[0].signature_def
    packed = {
        "type_url": "type.googleapis.com/tensorflow.serving.SignatureDefMap",
        "value": MESSAGES["Signatures"](
            signatures=[{"key": k, "value": v} for k, v in saved.items()]
        ).SerializeToString(),
    }
    metadata = [{"key": "signature_def", "value": packed}]
    response = MESSAGES["MetadataResponse"](
        spec={"name": "sample", "version": version}, metadata=metadata
    )
    write("serving/model_metadata_response.pb", response.SerializeToString())


def cut(name, array, *edges):
    """The parts of an array as (name, shape and slice, values). An axis whose edges are None stays whole."""
    parts = [([], array)]
    for axis, each in enumerate(edges):
        spans = (
            {f"{a},{b - a}": range(a, b) for a, b in pairwise(each)}
            if each
            else {"-": range(array.shape[axis])}
        )
        parts = [
            ([*specs, spec], part.take(span, axis))
            for specs, part in parts
            for spec, span in spans.items()
        ]
    return [
        (name, " ".join([*map(str, array.shape), ":".join(specs)]), part) for specs, part in parts
    ]


def whole(tensors):
    return [(name, "", value) for name, value in tensors.items()]


def save_v2(prefix, parts):
    Path(prefix).parent.mkdir(parents=True)
    names, specs, values = zip(*parts)
    tf.raw_ops.SaveV2(
        prefix=prefix,
        tensor_names=names,
        shape_and_slices=specs,
        tensors=list(map(tf.convert_to_tensor, values)),
    )


def save_partitioned(prefix, version, is_sharded):
    with (
        tf.Graph().as_default(),
        v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as session,
    ):
        with tf.device("/cpu:0"):
            v1.get_variable(
                "embedding",
                [213, 4],
                partitioner=v1.fixed_size_partitioner(3),
                initializer=v1.random_normal_initializer(seed=1),
            )
            v1.train.create_global_step()
        with tf.device("/cpu:1"):
            v1.get_variable(
                "dense/kernel",
                [4, 11],
                partitioner=v1.fixed_size_partitioner(3, 1),
                initializer=v1.random_normal_initializer(seed=2),
            )
            v1.get_variable("dense/bias", initializer=floats(5))
        session.run(v1.global_variables_initializer())
        Path(prefix).parent.mkdir(parents=True)
        saver = v1.train.Saver(write_version=version, sharded=is_sharded, save_relative_paths=True)
        saver.save(session, prefix, write_meta_graph=version == 2)


def write_checkpoints():
    edge_cases = {
        f"{what}/{name}": any_tensor(name, shape)
        for what, shape in {"empty": [0, 2], "scalar": []}.items()
        for name in ("float32", "string")
    }
    save_v2(
        "checkpoint_v2/dtypes/ckpt",
        whole({name: any_tensor(name) for name in V2_DTYPES} | edge_cases),
    )
    grid = [
        *cut("counts", any_tensor("int16", [139, 5]).numpy(), [0, 71, 139], [0, 2, 5]),
        *cut("grid", floats(150, 5), [0, 71, 150], [0, 3, 5]),
        *cut("long", any_tensor("uint8", [8300]).numpy(), [0, 8200, 8300]),
        *cut("rows", any_tensor("int32", [5, 3]).numpy(), [0, 2, 5], None),
    ]
    save_v2("checkpoint_v2/grid/ckpt", grid)
    # Keys this long and many fill three blocks of the index.
    scopes = "".join(f"residual_unit_{depth}/attention/" for depth in range(12))
    save_v2(
        "checkpoint_v2/many_keys/ckpt",
        whole({f"tower_{i:04}/{scopes}bias": floats(2) for i in range(1747)}),
    )

    layers = [
        tf.train.Checkpoint(kernel=tf.Variable(floats(rows, 4)), bias=tf.Variable(floats(4)))
        for rows in (7, 5)
    ]
    optimizer = v1.train.MomentumOptimizer(0.1, 0.9)
    optimizer.apply_gradients([(tf.ones_like(layer.kernel), layer.kernel) for layer in layers])
    model = tf.train.Checkpoint(
        layers=layers, table={"a/b.c": tf.Variable(any_tensor("string", [5]))}
    )
    tf.train.Checkpoint(model=model, optimizer=optimizer).save("checkpoint_v2/object/ckpt")
    by_size = tf.train.CheckpointOptions(
        experimental_sharding_callback=tf.train.experimental.MaxShardSizePolicy(4096)
    )
    tf.train.Checkpoint(big=tf.Variable(floats(78, 32)), small=tf.Variable(floats(6))).write(
        "checkpoint_v2/sharded/ckpt", by_size
    )

    save_partitioned("checkpoint_v2/partitioned/model.ckpt", 2, is_sharded=True)
    save_partitioned("checkpoint_v1/partitioned/model.ckpt", 1, is_sharded=False)
    save_partitioned("checkpoint_v1/sharded/model.ckpt", 1, is_sharded=True)
    names, specs, values = zip(
        *whole({name: any_tensor(name) for name in V1_DTYPES}),
        *cut("grid", floats(133, 5), [0, 94, 133], [0, 3, 5]),
    )
    tf.raw_ops.SaveSlices(
        filename="checkpoint_v1/dtypes.ckpt",
        tensor_names=names,
        shapes_and_slices=specs,
        data=list(map(tf.convert_to_tensor, values)),
    )


def write_tensors():
    matrix = floats(44, 63)
    matrix.flat[random.choice(matrix.size, 7, replace=False)] = [np.nan] * 3 + [
        np.inf,
        np.inf,
        -np.inf,
        -0.0,
    ]
    bars = np.arange(28)[None, None, :, None] < 2 * np.arange(1, 13)[:, None, None, None]
    tensors = {
        "rgb_image": landscape(90, 133),
        "grey_batch": np.broadcast_to(bars, (12, 28, 28, 1)).astype(np.float32),
        "conv_weights": floats(5, 5, 3, 16),
        "matrix_nan_inf": matrix,
    }
    for name, value in tensors.items():
        write(f"tensor/{name}.pb", serialized(value))


def write_arrays():
    arrays = {
        "float32": floats(3, 7),
        "float16": floats(5).astype(np.float16),
        "bool": floats(3, 5) > 0,
        "uint8_image": landscape(24, 32),
        "int64_scalar": any_tensor("int64", []).numpy(),
        "float32_empty": floats(0, 3),
        "float64_fortran": np.asfortranarray(random.normal(size=(2, 3, 6))),
        "int32_big_endian": any_tensor("int32", [3, 5]).numpy().astype(">i4"),
        "complex64_big_endian_fortran": np.asfortranarray(
            (floats(2, 3) + 1j * floats(2, 3)).astype(">c8")
        ),
        "bytes": np.array([b"", b"a\0b", b"\xff", b"the longest of all"]),
        "unicode": np.array(["", "é", "😀", "the longest one"]),
        "int16_version2": any_tensor("int16", [4, 6]).numpy(),
    }
    Path("npy").mkdir()
    for name, array in arrays.items():
        with open(f"npy/{name}.npy", "wb") as file:
            np.lib.format.write_array(
                file, np.asarray(array), version=(2 if name.endswith("version2") else 1, 0)
            )


Path(sys.argv[1]).mkdir(parents=True)
os.chdir(sys.argv[1])
write_data_sets()
write_logs()
write_frozen_graph()
write_tf1_model()
write_tf2_model_and_its_messages()
write_checkpoints()
write_tensors()
write_arrays()
write_manifest(".")
