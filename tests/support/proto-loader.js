// The project's .proto files, as two other protobuf libraries load them.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadSync } from "@grpc/proto-loader";
import protobuf from "protobufjs";

const PROTO = fileURLToPath(new URL("../../proto", import.meta.url));

export function loadService(options) {
  const file = "tensorflow/serving/prediction_service.proto";
  const definitions = loadSync(file, { includeDirs: [PROTO], ...options });
  return definitions["tensorflow.serving.PredictionService"];
}

/** `names` are those of files in proto/tensorflow/, without their ending. */
export function loadRoot(names, options) {
  const root = new protobuf.Root();
  root.resolvePath = (_, path) => join(PROTO, path);
  return root.loadSync(
    names.map((name) => `tensorflow/${name}.proto`),
    options,
  );
}

export const loadProtobufjs = (options) =>
  loadRoot(["tensor"], options).lookupType("tensorflow.TensorProto");
