// Tensors to and from messages, JSON and text. All of them pass through the binary form, so the
// codec alone decides what a message means.
import { fromBinary, isMessage, type JsonObject, toBinary } from "@bufbuild/protobuf";
import { decode, type DecodeOptions, encode, type EncodeOptions } from "../core/codec.js";
import { TensorProtoError, unexpected, within } from "../base/errors.js";
import { listFields } from "../core/inspect.js";
import { checkObject, isBytes, MAX_DEPTH } from "../base/check.js";
import type { Bytes, DType, Tensor } from "../base/types.js";
import { toBase64, toEscaped } from "./content.js";
import { invalid } from "./errors.js";
import { type TensorProto, TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { parseJson, parseObject, printJson } from "./json.js";
import { prepare } from "./prepare.js";
import { parseText, printText } from "./text.js";

/** Four characters for each of these still fit in a string. */
const MAX_PRINTED_CONTENT = 120 << 20;
/** Protobuf-ES takes tens of bytes of heap for each of these. */
const MAX_PRINTED_FIELDS = 16 << 20;

function serialize(message: TensorProto): Uint8Array {
  try {
    return toBinary(TensorProtoSchema, message);
  } catch (cause) {
    throw invalid("invalid TensorProto", cause);
  }
}

function decodeMessage<D extends DType>(
  message: TensorProto,
  options?: DecodeOptions<D>,
): Tensor<D> {
  const bytes = serialize(message);
  try {
    return decode(bytes, options);
  } catch (error) {
    // The caller never saw these bytes, so an offset into them would mislead.
    throw within("", error, null);
  }
}

function parseBinary(bytes: Uint8Array): TensorProto {
  return fromBinary(TensorProtoSchema, bytes, { recursionLimit: MAX_DEPTH + 1 });
}

/** The message without its tensor_content, and that content. */
function printable(tensor: Tensor, options?: EncodeOptions): [TensorProto, Uint8Array | null] {
  const bytes = encode(tensor, options);
  const content = listFields(bytes).find(({ name }) => name === "tensor_content");
  const limit = content ? MAX_PRINTED_CONTENT : MAX_PRINTED_FIELDS;
  if (bytes.length > limit) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the tensor encodes to ${bytes.length} bytes; the limit for JSON and text format is ${limit}. Use a binary form, or take a slice`,
    );
  }
  // The encoder writes the content last.
  return content
    ? [parseBinary(bytes.subarray(0, content.start)), bytes.subarray(content.valueStart)]
    : [parseBinary(bytes), null];
}

/** The tensor in a TensorProto of Protobuf-ES, protobufjs or `@grpc/proto-loader`. */
export function fromMessage<D extends DType = DType>(
  message: object,
  options?: DecodeOptions<D>,
): Tensor<D> {
  if (isMessage(message, TensorProtoSchema)) return decodeMessage(message, options);
  const { $typeName } = checkObject(message, "a TensorProto message");
  if ($typeName !== undefined) unexpected("a TensorProto message", $typeName, "WRONG_FORMAT");
  if (isBytes(message)) unexpected("a TensorProto message (decode reads bytes)", message);
  return decodeMessage(parseObject(TensorProtoSchema, message), options);
}

/** The tensor in the proto3 JSON of a TensorProto, as text or already parsed. */
export function fromJson<D extends DType = DType>(
  json: string | Bytes | object,
  options?: DecodeOptions<D>,
): Tensor<D> {
  return decodeMessage(parseJson(TensorProtoSchema, json), options);
}

/** The tensor in the text format of a TensorProto. */
export function fromText<D extends DType = DType>(
  text: string | Bytes,
  options?: DecodeOptions<D>,
): Tensor<D> {
  return decodeMessage(parseText(TensorProtoSchema, text), options);
}

/** The Protobuf-ES message of what `encode` writes. */
export function toMessage(tensor: Tensor, options?: EncodeOptions): TensorProto {
  return parseBinary(encode(tensor, options));
}

/** The proto3 JSON of what `encode` writes, ready for JSON.stringify. */
export function toJson(tensor: Tensor, options?: EncodeOptions): JsonObject {
  const [message, content] = printable(tensor, options);
  const json = printJson(TensorProtoSchema, message) as JsonObject;
  return content ? { ...json, tensorContent: toBase64(content) } : json;
}

/** The text format of what `encode` writes. */
export function toText(tensor: Tensor, options?: EncodeOptions): string {
  const [message, content] = printable(tensor, options);
  const text = printText(TensorProtoSchema, message);
  prepare(text); // What is written must be within the limits of reading.
  return content ? `${text}tensor_content: "${toEscaped(content)}"\n` : text;
}
