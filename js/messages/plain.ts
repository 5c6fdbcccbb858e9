// Brings the objects of other protobuf libraries to the form that Protobuf-ES's JSON reader takes.
// That reader checks keys, types and ranges; this adds only what it would get wrong in silence.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { isRecord } from "../base/collections.js";
import { describe, TensorProtoError } from "../base/errors.js";
import { typedArrayName } from "../base/arrays.js";
import { checkBytes, checkDepth } from "../base/check.js";

const BASE64 = /^([\w+/-]*)={0,2}$/;
const DECIMAL = /^[+-]?\d+$/;

function refuse(field: DescField, expected: string, found: unknown): never {
  const message = `expected ${expected} in ${field.name}, found ${describe(found)}`;
  throw new TensorProtoError("INVALID_VALUE", message);
}

function integer64(field: DescField, value: unknown, isUnsignedField: boolean): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    refuse(field, "a string, bigint or Long for an integer that a number may have rounded", value);
  }
  if (typeof value === "string" && !DECIMAL.test(value)) refuse(field, "an integer", value);
  if (typeof value === "bigint") return String(value);
  if (!isRecord(value)) return value;
  const { low, high, unsigned = isUnsignedField } = value;
  if (!Number.isInteger(low) || !Number.isInteger(high)) refuse(field, "an integer", value);
  const bits = (BigInt(high as number) << 32n) | BigInt.asUintN(32, BigInt(low as number));
  return String(unsigned ? BigInt.asUintN(64, bits) : BigInt.asIntN(64, bits));
}

/** A 64-bit integer of any library, for a list that does not go through Protobuf-ES. */
export function toBigInt(field: DescField, value: unknown): bigint {
  if (typeof value === "bigint") return value;
  const plain = integer64(field, value, field.scalar === ScalarType.UINT64);
  const isInteger = typeof plain === "string" || typeof plain === "number";
  return isInteger ? BigInt(plain) : refuse(field, "an integer", value);
}

function bytes(field: DescField, value: unknown): unknown {
  if (typeof value === "string") {
    const digits = BASE64.exec(value.replace(/[\r\n]/g, ""))?.[1];
    return digits === undefined || digits.length % 4 === 1 ? refuse(field, "base64", value) : value;
  }
  // This is how JSON.stringify writes a Buffer.
  const list = isRecord(value) && value.type === "Buffer" ? value.data : value;
  if (!Array.isArray(list)) {
    const { buffer, byteOffset, length } = checkBytes(value, field.name);
    return new Uint8Array(buffer, byteOffset, length);
  }
  return Uint8Array.from(list, (byte: number) =>
    Number.isInteger(byte) && byte >= 0 && byte <= 255
      ? byte
      : refuse(field, "a byte from 0 to 255", byte),
  );
}

function element(field: DescField, value: unknown, depth: number): unknown {
  if (field.message) return toProtoJson(field.message, value, depth + 1);
  switch (field.scalar) {
    case ScalarType.INT64:
    case ScalarType.SINT64:
      return integer64(field, value, false);
    case ScalarType.UINT64:
      return integer64(field, value, true);
    case ScalarType.FLOAT:
    case ScalarType.DOUBLE:
      return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
    case ScalarType.BYTES:
      return bytes(field, value);
    default:
      return value;
  }
}

function fieldValue(field: DescField, value: unknown, depth: number): unknown {
  const convert = (item: unknown): unknown => element(field, item, depth);
  if (field.fieldKind === "list") {
    const isList = Array.isArray(value) || typedArrayName(value) !== undefined;
    return isList ? Array.from(value as ArrayLike<unknown>, convert) : value;
  }
  if (field.fieldKind !== "map") return convert(value);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item)]));
}

/** What it does not recognise is passed on as it is, for the JSON reader to refuse. */
export function toProtoJson(schema: DescMessage, value: unknown, depth = 0): unknown {
  checkDepth(depth);
  if (!isRecord(value) || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    // Libraries keep their own notes, such as $typeName, under names that no field can have.
    if (item === undefined || key.startsWith("$")) return [];
    const field = schema.fields.find(({ name, jsonName }) => key === name || key === jsonName);
    return [[key, field && item !== null ? fieldValue(field, item, depth) : item]];
  });
  return Object.fromEntries(entries);
}
