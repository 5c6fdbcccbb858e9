// The REST API's metadata and status. A client loads this when it first asks for either.
import { type DescMessage, fromJson, type JsonValue, type MessageShape } from "@bufbuild/protobuf";
import { invalid } from "../messages/errors.js";
import {
  GetModelMetadataResponseSchema,
  SignatureDefMapSchema,
} from "../messages/generated/tensorflow/serving/get_model_metadata_pb.js";
import { ModelSpecSchema } from "../messages/generated/tensorflow/serving/model_pb.js";
import { GetModelStatusResponseSchema } from "../messages/generated/tensorflow/serving/model_service_pb.js";
import { decodeModelMetadata } from "./metadata.js";
import { write } from "./small-messages.js";
import { statusFromMessage } from "./status.js";
import type { ModelMetadata, ModelStatus } from "./types.js";

interface MetadataJson {
  model_spec: JsonValue;
  metadata: { signature_def: JsonValue };
}

/** `pick` finds the message in the body. */
function readJson<Schema extends DescMessage>(
  schema: Schema,
  body: string,
  pick: (json: JsonValue & MetadataJson) => JsonValue = (json) => json,
): MessageShape<Schema> {
  try {
    const json = JSON.parse(body) as JsonValue & MetadataJson;
    return fromJson(schema, pick(json), { ignoreUnknownFields: true });
  } catch (cause) {
    throw invalid(`invalid ${schema.name} JSON`, cause);
  }
}

/** Restates the JSON as the gRPC message, so that signatures are read in one place. */
export function readMetadata(body: string): ModelMetadata {
  const modelSpec = readJson(ModelSpecSchema, body, (json) => json.model_spec);
  const signatures = readJson(SignatureDefMapSchema, body, (json) => json.metadata.signature_def);
  const packed = {
    typeUrl: `/${SignatureDefMapSchema.typeName}`,
    value: write(SignatureDefMapSchema, signatures),
  };
  const metadata = { signature_def: packed };
  return decodeModelMetadata(write(GetModelMetadataResponseSchema, { modelSpec, metadata }));
}

export function readStatus(body: string): ModelStatus {
  return statusFromMessage(readJson(GetModelStatusResponseSchema, body));
}
