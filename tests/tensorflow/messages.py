"""Parses JSON and text format with TensorFlow's own TensorProto, and prints each as base64."""

import base64
import json
import sys

from google.protobuf import json_format, text_format
from tensorflow.core.framework.tensor_pb2 import TensorProto


def parse(request: dict[str, str]) -> list[str]:
    messages = [
        json_format.Parse(request["json"], TensorProto()),
        text_format.Parse(request["text"], TensorProto()),
    ]
    return [base64.b64encode(message.SerializeToString()).decode() for message in messages]


json.dump([parse(request) for request in json.load(sys.stdin)], sys.stdout)
