"""TF Serving's messages, declared around TensorFlow's own TensorProto, Example and SignatureDef."""

from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory, wrappers_pb2
from tensorflow.core.example import example_pb2
from tensorflow.core.framework import tensor_pb2
from tensorflow.core.protobuf import meta_graph_pb2

IMPORTED = (any_pb2, wrappers_pb2, example_pb2, tensor_pb2, meta_graph_pb2)


def declare(messages):
    """Takes each message's fields as (number, name, type); a type that ends in * is repeated."""
    imports = [module.DESCRIPTOR.name for module in IMPORTED]
    file = descriptor_pb2.FileDescriptorProto(
        name="stand_in.proto", package="s", syntax="proto3", dependency=imports
    )
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for number, field_name, kind in fields:
            field = message.field.add(
                number=number, name=field_name, label=3 if kind.endswith("*") else 1
            )
            if kind in ("string", "float"):
                field.type = getattr(field, f"TYPE_{kind.upper()}")
            else:
                field.type, field.type_name = field.TYPE_MESSAGE, kind.rstrip("*")
    declared = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    return {
        name: message_factory.GetMessageClass(declared.message_types_by_name[name])
        for name in messages
    }


MESSAGES = declare(
    {
        "Spec": [
            (1, "name", "string"),
            (2, "version", ".google.protobuf.Int64Value"),
            (3, "signature_name", "string"),
        ],
        "Named": [(1, "key", "string"), (2, "value", ".tensorflow.TensorProto")],
        "PredictRequest": [(1, "spec", ".s.Spec"), (2, "inputs", ".s.Named*")],
        "PredictResponse": [(1, "outputs", ".s.Named*"), (2, "spec", ".s.Spec")],
        "Examples": [(1, "examples", ".tensorflow.Example*")],
        "Input": [(1, "list", ".s.Examples")],
        "RegressRequest": [(1, "spec", ".s.Spec"), (2, "input", ".s.Input")],
        "Value": [(1, "value", "float")],
        "Values": [(1, "values", ".s.Value*")],
        "RegressResponse": [(1, "result", ".s.Values")],
        "PredictLog": [(1, "request", ".s.PredictRequest"), (2, "response", ".s.PredictResponse")],
        "RegressLog": [(1, "request", ".s.RegressRequest")],
        "Log": [(3, "regress", ".s.RegressLog"), (6, "predict", ".s.PredictLog")],
        "NamedSignature": [(1, "key", "string"), (2, "value", ".tensorflow.SignatureDef")],
        "Signatures": [(1, "signatures", ".s.NamedSignature*")],
        "NamedAny": [(1, "key", "string"), (2, "value", ".google.protobuf.Any")],
        "MetadataResponse": [(1, "spec", ".s.Spec"), (2, "metadata", ".s.NamedAny*")],
    }
)
