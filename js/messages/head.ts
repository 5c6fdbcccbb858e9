// Reads the dtype and the shape straight from a TensorProto of any library, if that is all that it has
// beside one list. Anything else gives undefined, and is left to Protobuf-ES.
import { type DescField, ScalarType } from "@bufbuild/protobuf";
import { isRecord } from "../base/collections.js";
import { TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { TensorShapeProto_DimSchema } from "./generated/tensorflow/tensor_shape_pb.js";
import { DataTypeSchema } from "./generated/tensorflow/types_pb.js";
import { toBigInt } from "./plain.js";

export interface Head {
  /** This is the number of the DataType. */
  dtype: number;
  shape: number[];
}

type Fields = Record<string, unknown>;

const FIELDS = /* @__PURE__ */ (() =>
  new Map(
    TensorProtoSchema.fields.flatMap(
      (field) =>
        [
          [field.name, field],
          [field.jsonName, field],
        ] as const,
    ),
  ))();

/** Whether an object has no key but those that `isKnown` accepts. */
const hasOnly = (object: Fields, isKnown: (key: string, value: unknown) => boolean): boolean =>
  Object.keys(object).every((key) => key === "$typeName" || isKnown(key, object[key]));

function sizeOf(dim: unknown): number {
  const isKnown = (key: string, value: unknown) =>
    key === "size" || (key === "name" && value === "");
  if (!isRecord(dim) || !hasOnly(dim, isKnown)) return NaN;
  const { size = 0 } = dim;
  return Number(
    typeof size === "number" ? size : toBigInt(TensorShapeProto_DimSchema.field.size, size),
  );
}

function shapeOf(shape: unknown): number[] | undefined {
  const isKnown = (key: string, value: unknown) =>
    key === "dim" || ((key === "unknownRank" || key === "unknown_rank") && value === false);
  if (!isRecord(shape) || !hasOnly(shape, isKnown)) return undefined;
  const { dim = [] } = shape;
  return Array.isArray(dim) ? Array.from(dim, sizeOf) : undefined;
}

/** Libraries fill in the fields that are not set, each in its own way. */
function isUnset(field: DescField, value: unknown): boolean {
  if (value === undefined || value === null) return true;
  if (field.fieldKind === "list") return Array.isArray(value) && value.length === 0;
  if (field.scalar === ScalarType.BYTES)
    return value === "" || (value instanceof Uint8Array && value.length === 0);
  return field.scalar === ScalarType.INT32 && value === 0;
}

/** `listKey` is the key of the list. The sizes are not checked. */
export function headOf(message: object, listKey: string): Head | undefined {
  const { dtype, tensorShape, tensor_shape: snakeShape } = message as Fields;
  let shapeKeys = 0;
  const isKnown = (key: string, value: unknown): boolean => {
    const field = FIELDS.get(key);
    if (field === TensorProtoSchema.field.tensorShape) return ++shapeKeys === 1;
    if (key === listKey || key === "dtype") return true;
    return field !== undefined && field !== FIELDS.get(listKey) && isUnset(field, value);
  };
  if (!hasOnly(message as Fields, isKnown)) return undefined;
  const number =
    typeof dtype === "string"
      ? DataTypeSchema.values.find(({ name }) => name === dtype)?.number
      : dtype;
  const shape = shapeOf(snakeShape ?? tensorShape ?? {});
  return typeof number === "number" && shape ? { dtype: number, shape } : undefined;
}
