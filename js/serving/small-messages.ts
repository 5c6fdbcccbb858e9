// Messages without tensors go through Protobuf-ES.
import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { invalid } from "../messages/errors.js";
import type {
  ModelSpec as SpecMessage,
  ModelSpecSchema,
} from "../messages/generated/tensorflow/serving/model_pb.js";
import { checkBytes } from "../base/check.js";
import type { Bytes } from "../base/types.js";
import { checkSpec } from "./parts.js";
import { toVersion } from "../signatures/model-spec.js";
import type { ModelSpec } from "./types.js";

export function write<Schema extends DescMessage>(
  schema: Schema,
  fields: MessageInitShape<Schema>,
): Uint8Array<ArrayBuffer> {
  try {
    return toBinary(schema, create(schema, fields));
  } catch (cause) {
    throw invalid(`invalid ${schema.name}`, cause);
  }
}

export function read<Schema extends DescMessage>(
  schema: Schema,
  bytes: Bytes,
): MessageShape<Schema> {
  const input = checkBytes(bytes);
  try {
    return fromBinary(schema, input);
  } catch (cause) {
    throw invalid(`invalid ${schema.name}`, cause);
  }
}

export function specToMessage(fields: object): MessageInitShape<typeof ModelSpecSchema> {
  const { model: name, version, versionLabel, signature: signatureName } = checkSpec(fields);
  if (version !== undefined)
    return {
      name,
      signatureName,
      versionChoice: { case: "version", value: { value: BigInt(version) } },
    };
  if (versionLabel !== undefined)
    return { name, signatureName, versionChoice: { case: "versionLabel", value: versionLabel } };
  return { name, signatureName };
}

export function specFromMessage(message: SpecMessage | undefined): ModelSpec {
  const spec: ModelSpec = { model: message?.name ?? "" };
  const choice = message?.versionChoice;
  if (choice?.case === "version") spec.version = toVersion(choice.value.value);
  if (choice?.case === "versionLabel") spec.versionLabel = choice.value;
  if (message?.signatureName) spec.signature = message.signatureName;
  return spec;
}
