"""Lists what TensorFlow reads from each sample in a folder, as that folder's manifest.json.

Usage: make_manifest.py FOLDER. make_samples.py writes such a folder.
"""

import glob
import gzip
import hashlib
import json
import os
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
from checkpoint_tables import slices_in
from google.protobuf import json_format, message, text_format
from serving_messages import MESSAGES
from tensorflow.core.framework import tensor_pb2, types_pb2
from tensorflow.core.util import event_pb2
from tensorflow.python.saved_model import loader_impl

GRPC_HEADER_BYTES = 5
MEDIA_FIELDS = {"image": "encoded_image_string", "audio": "encoded_audio_string"}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def hash_of(array):
    if array.dtype.kind not in "OSU":
        return sha256(
            array.astype(
                array.dtype.newbyteorder("<") if array.dtype.kind in "iufc" else array.dtype
            ).tobytes()
        )
    items = [item.encode() if isinstance(item, str) else item for item in array.ravel().tolist()]
    return sha256(b"".join(len(item).to_bytes(8, "little") + item for item in items))


def row(source, tensor, **keys):
    array = np.asarray(tensor.numpy(), dtype=tensor.dtype.as_numpy_dtype)
    dtype = types_pb2.DataType.Name(tensor.dtype.as_datatype_enum)
    return {
        "source": source,
        **keys,
        "dtype": dtype,
        "shape": list(array.shape),
        "sha256": hash_of(array),
    }


def proto_row(source, proto, **keys):
    return row(source, tf.io.parse_tensor(proto.SerializeToString(), proto.dtype), **keys)


def parse(kind, path):
    data = Path(path).read_bytes()
    if path.endswith(".pbtxt"):
        return text_format.Parse(data, kind())
    if path.endswith(".grpc"):
        data = gzip.decompress(data[GRPC_HEADER_BYTES:]) if data[0] else data[GRPC_HEADER_BYTES:]
    return kind.FromString(data)


def records(path, rows_of):
    compression = {".gz": "GZIP", ".zlib": "ZLIB"}.get(Path(path).suffix, "")
    found = list(tf.data.TFRecordDataset(path, compression).as_numpy_iterator())
    rows = [
        {**each, "record": number}
        for number, record in enumerate(found)
        for each in rows_of(record)
    ]
    entry = {"compression": compression or "NONE", "records": len(found)}
    entry["tensors"] = [each for each in rows if "dtype" in each]
    if others := [each for each in rows if "dtype" not in each]:
        entry["other_values"] = others
    return entry


def tensor_rows(data):
    return [proto_row("tensor", tensor_pb2.TensorProto.FromString(data))]


def feature_rows(feature, **keys):
    kind = feature.WhichOneof("kind")
    values = list(getattr(feature, kind).value)
    dtype = {"bytes_list": tf.string, "float_list": tf.float32, "int64_list": tf.int64}[kind]
    yield row("feature", tf.constant(values, dtype), **keys)
    for index, value in enumerate(values if dtype == tf.string else []):
        try:
            yield proto_row(
                "embedded", tensor_pb2.TensorProto.FromString(value), **keys, index=index
            )
        except (message.DecodeError, TypeError, tf.errors.OpError):
            continue


def example_rows(data):
    """An Example's bytes are those of a SequenceExample that has only a context."""
    example = tf.train.SequenceExample.FromString(data)
    for name, feature in sorted(example.context.feature.items()):
        yield from feature_rows(feature, name=name)
    for name, steps in sorted(example.feature_lists.feature_list.items()):
        for step, feature in enumerate(steps.feature):
            yield from feature_rows(feature, name=name, step=step)


def constant_rows(graph, **keys):
    scopes = [({}, graph.node)] + [
        ({"function": f.signature.name}, f.node_def) for f in graph.library.function
    ]
    for scope, nodes in scopes:
        for node in nodes:
            if node.op == "Const":
                yield proto_row("const", node.attr["value"].tensor, **keys, **scope, name=node.name)


def summary_row(value, step):
    kind, keys = value.WhichOneof("value"), {"step": step, "name": value.tag}
    if kind == "simple_value":
        return row(kind, tf.constant(value.simple_value), **keys)
    if kind == "tensor":
        plugin = value.metadata.plugin_data.plugin_name
        return proto_row(kind, value.tensor, **keys, **({"plugin": plugin} if plugin else {}))
    content = getattr(value, kind)
    if kind in MEDIA_FIELDS:
        keys["encoded_sha256"] = sha256(getattr(content, MEDIA_FIELDS[kind]))
        content.ClearField(MEDIA_FIELDS[kind])
    return {"source": kind, **keys, "value": json_format.MessageToDict(content)}


def event_rows(data):
    event = event_pb2.Event.FromString(data)
    yield from constant_rows(tf.compat.v1.GraphDef.FromString(event.graph_def))
    yield from constant_rows(tf.compat.v1.MetaGraphDef.FromString(event.meta_graph_def).graph_def)
    yield from (summary_row(value, event.step) for value in event.summary.value)


def variable_rows(prefix):
    reader = tf.train.load_checkpoint(prefix)
    slices = slices_in(prefix)
    for name, dtype in sorted(reader.get_variable_to_dtype_map().items()):
        found = row("variable", restore(prefix, name, "", dtype), name=name)
        if name in slices:
            found["slices"] = [
                slice_row(prefix, name, dtype, found["shape"], part) for part in slices[name]
            ]
        yield found


def restore(prefix, name, shape_and_slice, dtype):
    return tf.raw_ops.RestoreV2(
        prefix=prefix, tensor_names=[name], shape_and_slices=[shape_and_slice], dtypes=[dtype]
    )[0]


def slice_row(prefix, name, dtype, shape, proto):
    spec = ":".join(f"{e.start},{e.length}" if e.HasField("length") else "-" for e in proto.extent)
    part = restore(prefix, name, " ".join([*map(str, shape), spec]), dtype).numpy()
    return {
        "spec": spec,
        "proto": json_format.MessageToDict(proto),
        "shape": list(part.shape),
        "sha256": hash_of(part),
    }


def meta_graphs(graphs):
    entry = {"meta_graphs": [], "tensors": []}
    for number, graph in enumerate(graphs):
        entry["meta_graphs"].append(
            {
                "tags": list(graph.meta_info_def.tags),
                "tensorflow_version": graph.meta_info_def.tensorflow_version,
                "signatures": {
                    name: json_format.MessageToDict(each)
                    for name, each in graph.signature_def.items()
                },
            }
        )
        entry["tensors"] += constant_rows(graph.graph_def, meta_graph=number)
        for signature, each in graph.signature_def.items():
            for name, proto in each.defaults.items():
                entry["tensors"].append(
                    proto_row("default", proto, meta_graph=number, signature=signature, name=name)
                )
    return entry


def saved_model(path):
    entry = meta_graphs(loader_impl.parse_saved_model(path).meta_graphs)
    entry["tensors"] += variable_rows(f"{path}/variables/variables")
    return entry


def named_rows(source, tensors):
    return [proto_row(source, each.value, name=each.key) for each in tensors]


def predict(path, kind, source):
    found = parse(MESSAGES[kind], path)
    return {
        "model_spec": json_format.MessageToDict(found.spec),
        "tensors": named_rows(source, getattr(found, f"{source}s")),
    }


def log_rows(data):
    log = MESSAGES["Log"].FromString(data).predict
    return named_rows("input", log.request.inputs) + named_rows("output", log.response.outputs)


def model_metadata(path):
    found = parse(MESSAGES["MetadataResponse"], path)
    signatures = MESSAGES["Signatures"].FromString(found.metadata[0].value.value).signatures
    return {
        "model_spec": json_format.MessageToDict(found.spec),
        "signatures": {each.key: json_format.MessageToDict(each.value) for each in signatures},
        "tensors": [],
    }


def array_rows(path):
    array = np.load(path)
    return [row("array", tf.constant(array.astype(array.dtype.newbyteorder("="))))]


READERS = {
    "tfrecord-tensor": lambda path: records(path, tensor_rows),
    "tfrecord-example": lambda path: records(path, example_rows),
    "tfrecord-sequence-example": lambda path: records(path, example_rows),
    "tfrecord-prediction-log": lambda path: records(path, log_rows),
    "events": lambda path: records(path, event_rows),
    "graph": lambda path: {"tensors": list(constant_rows(parse(tf.compat.v1.GraphDef, path)))},
    "meta-graph": lambda path: meta_graphs([parse(tf.compat.v1.MetaGraphDef, path)]),
    "saved-model": saved_model,
    "checkpoint-v1": lambda path: {"tensors": list(variable_rows(path))},
    "checkpoint-v2": lambda path: {"tensors": list(variable_rows(path))},
    "predict-request": lambda path: predict(path, "PredictRequest", "input"),
    "predict-response": lambda path: predict(path, "PredictResponse", "output"),
    "model-metadata": model_metadata,
    "tensor": lambda path: {"tensors": tensor_rows(Path(path).read_bytes())},
    "npy": lambda path: {"tensors": array_rows(path)},
}


def samples():
    """Each sample's kind and path. A checkpoint's path is its prefix, or a pattern for its shards."""
    patterns = {
        "tfrecord-tensor": "tfrecord/tensors.*",
        "tfrecord-example": "tfrecord/examples.*",
        "tfrecord-sequence-example": "tfrecord/sequence_examples.*",
        "events": "events/*/*",
        "graph": "graph/*",
        "saved-model": "saved_model/*",
        "checkpoint-v2": "checkpoint_v2/*/*.index",
        "meta-graph": "checkpoint_v2/*/*.meta",
        "checkpoint-v1": "checkpoint_v1/**/*.ckpt",
        "predict-request": "serving/predict_request.*",
        "predict-response": "serving/predict_response.*",
        "tfrecord-prediction-log": "serving/tf_serving_warmup_requests",
        "model-metadata": "serving/model_metadata_response.pb",
        "tensor": "tensor/*",
        "npy": "npy/*",
    }
    for kind, pattern in patterns.items():
        for path in sorted(glob.glob(pattern, recursive=True)):
            yield kind, path.removesuffix(".index")
    yield "checkpoint-v1", "checkpoint_v1/sharded/model.ckpt-?????-of-00002"


def write_manifest(folder):
    os.chdir(folder)
    files = [{"path": path, "kind": kind, **READERS[kind](path)} for kind, path in samples()]
    lines = ",\n".join(json.dumps(entry, sort_keys=True) for entry in files)
    Path("manifest.json").write_text(
        f'{{"tensorflow": "{tf.__version__}", "files": [\n{lines}\n]}}\n'
    )


if __name__ == "__main__":
    write_manifest(sys.argv[1])
