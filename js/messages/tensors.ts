// Tensors to and from messages, JSON and text. They pass through the binary form, so the codec alone
// decides what a message means. lists.ts has the one short cut.
import { fromBinary, isMessage, type JsonObject, toBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { decode, encode } from "../core/codec.js";
import { type DecodeOptions, ENCODE_OPTIONS, type EncodeOptions } from "../core/options.js";
import { checkOptions } from "../base/options.js";
import { TensorProtoError, unexpected, within } from "../base/errors.js";
import { checkObject, isBytes, MAX_DEPTH } from "../base/check.js";
import type { Bytes, DType, Tensor, TensorLike } from "../base/types.js";
import { toBase64, toEscaped } from "./content.js";
import { invalid } from "./errors.js";
import { type TensorProto, TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { headOf } from "./head.js";
import { parseJson, parseObject, printJson } from "./json.js";
import { liftList, parseWithContent } from "./json-arrays.js";
import { fromList, type Lifted, NUMBER_LISTS } from "./lists.js";
import { textOfInput } from "./pasted.js";
import { makePortable, type Portable } from "./portable.js";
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

function hasContent(bytes: Uint8Array): boolean {
  const reader = new BinaryReader(bytes);
  // The encoder writes the fields in the order of their numbers.
  for (const { number: wanted } = TensorProtoSchema.field.tensorContent; reader.pos < reader.len;) {
    const [number, wireType] = reader.tag();
    if (number >= wanted) return number === wanted;
    reader.skip(wireType);
  }
  return false;
}

/** The message without its tensor_content, and that content. */
function printable(tensor: TensorLike, options?: EncodeOptions): [TensorProto, Uint8Array | null] {
  const bytes = encode(tensor, options);
  const limit = hasContent(bytes) ? MAX_PRINTED_CONTENT : MAX_PRINTED_FIELDS;
  if (bytes.length > limit) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the tensor encodes to ${bytes.length} bytes; the limit for JSON and text format is ${limit}. Use a binary form, or take a slice`,
    );
  }
  const message = parseBinary(bytes);
  const content = message.tensorContent.length > 0 ? message.tensorContent : null;
  return [{ ...message, tensorContent: new Uint8Array(0) }, content];
}

/** Takes out the first list of numbers. */
function liftFromObject(object: object): Lifted | undefined {
  for (const field of NUMBER_LISTS) {
    const key = field.jsonName in object ? field.jsonName : field.name;
    const values = (object as Record<string, unknown>)[key];
    if (Array.isArray(values) && values.length > 0)
      return { field, values, readHead: () => headOf(object, key) };
  }
  return undefined;
}

function fromObject<D extends DType>(object: object, options?: DecodeOptions<D>): Tensor<D> {
  const lifted = liftFromObject(object);
  const whole = lifted && (fromList(lifted, options) as Tensor<D> | undefined);
  if (whole) return whole;
  const isOwn = isMessage(object, TensorProtoSchema);
  return decodeMessage(isOwn ? object : parseObject(TensorProtoSchema, object), options);
}

/**
 * The tensor in a TensorProto of Protobuf-ES, ts-proto, protobufjs or `@grpc/proto-loader`.
 *
 * @example
 * const scores = fromMessage(response.outputs.scores, { dtype: "float32" });
 */
export function fromMessage<D extends DType = DType>(
  message: object,
  options?: DecodeOptions<D>,
): Tensor<D> {
  const { $typeName = TensorProtoSchema.typeName } = checkObject(message, "a TensorProto message");
  if ($typeName !== TensorProtoSchema.typeName)
    unexpected("a TensorProto message", $typeName, "WRONG_FORMAT");
  if (isBytes(message)) unexpected("a TensorProto message (decode reads bytes)", message);
  return fromObject(message, options);
}

/** The tensor in the proto3 JSON of a TensorProto, as text or already parsed. */
export function fromJson<D extends DType = DType>(
  json: string | Bytes | object,
  options?: DecodeOptions<D>,
): Tensor<D> {
  if (typeof json === "object" && json !== null && !isBytes(json)) return fromObject(json, options);
  if (typeof json !== "string" && !isBytes(json))
    unexpected("JSON as text, bytes or an object", json);
  const text = textOfInput(json);
  const lifted = liftList(text);
  const whole = lifted && (fromList(lifted, options) as Tensor<D> | undefined);
  return (
    whole ?? decodeMessage(parseWithContent(text) ?? parseJson(TensorProtoSchema, text), options)
  );
}

/** The tensor in the text format of a TensorProto. */
export function fromText<D extends DType = DType>(
  text: string | Bytes,
  options?: DecodeOptions<D>,
): Tensor<D> {
  return decodeMessage(parseText(TensorProtoSchema, text), options);
}

/**
 * The message that {@link encode} writes, as an object for Protobuf-ES, ts-proto, `@grpc/proto-loader`
 * or protobufjs's `fromObject`, with either setting of `keepCase`.
 *
 * @example
 * await client.predict({ modelSpec: { name: "model" }, inputs: { x: toMessage(t) } });
 */
export function toMessage(tensor: TensorLike, options?: EncodeOptions): Portable<TensorProto> {
  const message = parseBinary(encode(tensor, options));
  return makePortable(TensorProtoSchema, message);
}

/** The options of {@link toJson}. */
export interface ToJsonOptions extends EncodeOptions {
  /** Writes the keys as the .proto file has them, such as `tensor_shape`, and not in camel case. */
  useProtoFieldName?: boolean;
}

/** The proto3 JSON of what {@link encode} writes, ready for `JSON.stringify`. */
export function toJson(tensor: TensorLike, options?: ToJsonOptions): JsonObject {
  const { useProtoFieldName = false, ...encoding } = checkOptions(options, {
    ...ENCODE_OPTIONS,
    useProtoFieldName: true,
  });
  if (typeof useProtoFieldName !== "boolean")
    unexpected("useProtoFieldName as a boolean", useProtoFieldName);
  const [message, content] = printable(tensor, encoding as EncodeOptions);
  const json = printJson(TensorProtoSchema, message, { useProtoFieldName }) as JsonObject;
  const { name, jsonName } = TensorProtoSchema.field.tensorContent;
  return content ? { ...json, [useProtoFieldName ? name : jsonName]: toBase64(content) } : json;
}

/** The text format of what `encode` writes. */
export function toText(tensor: TensorLike, options?: EncodeOptions): string {
  const [message, content] = printable(tensor, options);
  const text = printText(TensorProtoSchema, message);
  prepare(text); // What is written must be within the limits of reading.
  return content ? `${text}tensor_content: "${toEscaped(content)}"\n` : text;
}
