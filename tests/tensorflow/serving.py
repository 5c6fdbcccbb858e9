"""A stand-in for TF Serving that runs a real SavedModel, on two free ports of loopback.

It prints the ports, and stops when its input closes. JSON follows the rules of the real server's
json_tensor.cc.
"""

import base64
import json
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import numpy as np
import tensorflow as tf
from google.protobuf import json_format
from serving_messages import MESSAGES
from tensorflow.python.saved_model import loader_impl


class Model(tf.Module):
    def __init__(self):
        self.scale = tf.Variable(0.5)

    @tf.function(
        input_signature=[
            tf.TensorSpec([None, 2]),
            tf.TensorSpec([None], tf.int64),
            tf.TensorSpec([None], tf.string),
        ]
    )
    def several(self, x, ids, raw):
        return {"y": x * self.scale, "next": ids + 1, "twice_bytes": raw + raw, "odd": ids % 2 == 1}

    @tf.function(input_signature=[tf.TensorSpec([None])])
    def lone(self, x):
        return {"same": tf.identity(x)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def regress(self, inputs):
        features = {
            "x": tf.io.FixedLenFeature([], tf.float32),
            "n": tf.io.FixedLenFeature([], tf.int64),
        }
        parsed = tf.io.parse_example(inputs, features)
        return {"outputs": parsed["x"] * self.scale + tf.cast(parsed["n"], tf.float32)}


with tempfile.TemporaryDirectory() as folder:
    model = Model()
    tf.saved_model.save(
        model,
        folder,
        {"serving_default": model.several, "lone": model.lone, "regress": model.regress},
    )
    loaded = tf.saved_model.load(folder)
    signature_defs = loader_impl.parse_saved_model(folder).meta_graphs[0].signature_def


def run(signature, inputs):
    return {
        name: value.numpy()
        for name, value in loaded.signatures[signature or "serving_default"](**inputs).items()
    }


def regress(signature, examples):
    return run(
        signature, {"inputs": tf.constant([example.SerializeToString() for example in examples])}
    )["outputs"]


def grpc_predict(request, _):
    inputs = {
        named.key: tf.io.parse_tensor(named.value.SerializeToString(), named.value.dtype)
        for named in request.inputs
    }
    outputs = run(request.spec.signature_name, inputs)
    return MESSAGES["PredictResponse"](
        outputs=[
            {"key": name, "value": tf.make_tensor_proto(value)} for name, value in outputs.items()
        ]
    )


def grpc_regress(request, _):
    values = regress(request.spec.signature_name, request.input.list.examples)
    return MESSAGES["RegressResponse"](result={"values": [{"value": value} for value in values]})


def from_json(value):
    if isinstance(value, list):
        return [from_json(item) for item in value]
    return base64.b64decode(value["b64"]) if isinstance(value, dict) else value


def to_json(name, value):
    if np.ndim(value) > 0:
        return "[" + ", ".join(to_json(name, item) for item in value) + "]"
    if isinstance(value, bytes):
        return json.dumps(
            {"b64": base64.b64encode(value).decode()} if name.endswith("_bytes") else value.decode()
        )
    if not isinstance(value, np.floating) or not np.isfinite(value):
        return json.dumps(value.item())
    text = f"{value:g}" if np.float32(f"{value:g}") == value else f"{value:.9g}"
    return text if "." in text or "e" in text else text + ".0"


def outputs_json(outputs):
    if len(outputs) == 1:
        return to_json(*next(iter(outputs.items())))
    return (
        "{"
        + ",\n".join(f'"{name}": {to_json(name, value)}' for name, value in outputs.items())
        + "}"
    )


def rest_predict(body):
    signature = body.get("signature_name", "serving_default")
    infos = signature_defs[signature].inputs
    given = body.get("inputs", body.get("instances"))
    if "instances" in body and isinstance(given[0], dict):
        given = {name: [row[name] for row in given] for name in given[0]}
    if not isinstance(given, dict):
        given = {name: given for name in infos}
    for name in set(infos) - set(given):
        raise ValueError(f"Missing named input: {name}")
    outputs = run(
        signature, {name: tf.constant(from_json(given[name]), infos[name].dtype) for name in infos}
    )
    if "inputs" in body:
        return '{\n"outputs": ' + outputs_json(outputs) + "\n}"
    rows = (outputs_json(dict(zip(outputs, row))) for row in zip(*outputs.values()))
    return '{\n"predictions": [' + ",\n".join(rows) + "\n]\n}"


def rest_regress(body):
    examples = [tf.train.Example() for _ in body["examples"]]
    for example, features in zip(examples, body["examples"]):
        for name, values in {**body.get("context", {}), **features}.items():
            feature = example.features.feature[name]
            (
                feature.float_list if isinstance(values[0], float) else feature.int64_list
            ).value.extend(values)
    return '{"results": ' + to_json("", regress(body["signature_name"], examples)) + "}"


def warm_up(body):
    """Not a route of the real server: it runs the requests of a warm-up file."""
    answers = []
    for record in tf.data.TFRecordDataset(body["path"]):
        log = MESSAGES["Log"].FromString(record.numpy())
        answer = (
            grpc_predict(log.predict.request, None)
            if log.HasField("predict")
            else grpc_regress(log.regress.request, None)
        )
        answers.append(base64.b64encode(answer.SerializeToString()).decode())
    return json.dumps(answers)


def metadata():
    signatures = {
        name: json_format.MessageToDict(
            signature, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
        for name, signature in signature_defs.items()
    }
    return {
        "model_spec": {"name": "m", "signature_name": "", "version": "1"},
        "metadata": {"signature_def": {"signature_def": signatures}},
    }


STATUS = {
    "model_version_status": [
        {"version": "1", "state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
    ]
}


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply(
            200,
            json.dumps({"/v1/models/m/metadata": metadata(), "/v1/models/m": STATUS}[self.path]),
        )

    def do_POST(self):
        route = {
            "/v1/models/m:predict": rest_predict,
            "/v1/models/m:regress": rest_regress,
            "/warm-up": warm_up,
        }[self.path]
        try:
            self.reply(200, route(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        except ValueError as error:
            self.reply(400, json.dumps({"error": str(error)}))


def method(handler, name):
    return grpc.unary_unary_rpc_method_handler(
        handler,
        MESSAGES[f"{name}Request"].FromString,
        MESSAGES[f"{name}Response"].SerializeToString,
    )


methods = {"Predict": method(grpc_predict, "Predict"), "Regress": method(grpc_regress, "Regress")}
server = grpc.server(
    ThreadPoolExecutor(1),
    [grpc.method_handlers_generic_handler("tensorflow.serving.PredictionService", methods)],
)
grpc_port = server.add_insecure_port("127.0.0.1:0")
server.start()
http = HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=http.serve_forever, daemon=True).start()
print(json.dumps({"rest": http.server_port, "grpc": grpc_port}), flush=True)
sys.stdin.read()
server.stop(0)
