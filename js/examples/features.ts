// Checks users' descriptions of features.
import type { Encoding, Form } from "../generated/formats/example/column.js";
import type { DTypeRow } from "../runtime/arrays.js";
import { checkDType, checkObject, checkPartialShape, checkText } from "../runtime/check.js";
import { describe, quote, TensorProtoError, unexpected, within } from "../runtime/errors.js";

export interface Spec {
  name: string;
  dtype: DTypeRow;
  form: Form;
  encoding: Encoding;
  /** Of a record if the form is fixed, and otherwise of one step along its first axis. */
  shape: number[];
  hasShape: boolean;
  isPacked: boolean;
  fallback: unknown;
}

const KEYS = ["dtype", "shape", "ragged", "default", "encoding", "packed"];

export const isInteger = ({ kind }: DTypeRow): boolean =>
  kind === "signed" || kind === "unsigned" || kind === "bool";

/** Runs `work`, and names the feature in its failure. */
export function inFeature<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw within(`feature ${quote(name)}`, error);
  }
}

/** The own properties of an object that stands for a map. */
export function entriesOf(value: unknown, what: string): [string, unknown][] {
  const object = checkObject(value, `${what} as an object`);
  if (Array.isArray(object) || ArrayBuffer.isView(object)) unexpected(`${what} by name`, value);
  const entries =
    object instanceof Map ? [...(object as Map<string, unknown>)] : Object.entries(object);
  for (const [name] of entries) checkText(name, "a feature's name");
  return entries;
}

/** Unlike an assignment, this takes `__proto__` as any other name. */
export function put<Value>(object: Record<string, Value>, name: string, value: Value): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, Object.getOwnPropertyDescriptor({ value }, "value")!);
}

function refuse(message: string): never {
  throw new TensorProtoError("INVALID_ARGUMENT", message);
}

function checkEncoding(dtype: DTypeRow, encoding: unknown): Encoding {
  if (encoding === undefined) {
    if (isInteger(dtype) || dtype.name === "float32" || dtype.name === "string") return "list";
    throw new TensorProtoError(
      "INVALID_DTYPE",
      `an Example's lists hold strings, float32 or integers, not ${dtype.name}; for values inside a bytes list, give an encoding`,
    );
  }
  if (encoding !== "raw" && encoding !== "tensor") {
    unexpected('encoding as "raw" or "tensor"', encoding);
  }
  if (dtype.array === null) unexpected("a numeric dtype with an encoding", dtype.name);
  return encoding;
}

function checkFeature(name: string, value: unknown): Spec {
  const feature = checkObject(value, "a description such as { dtype, shape }");
  const unknown = Object.keys(feature).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) refuse(`expected only ${KEYS.join(", ")}, found ${quote(unknown)}`);
  const { ragged = false, packed = false, default: fallback } = feature;
  if (typeof ragged !== "boolean") unexpected("ragged as a boolean", ragged);
  if (typeof packed !== "boolean") unexpected("packed as a boolean", packed);
  const dtype = checkDType(feature.dtype);
  if (packed && dtype.name !== "string") refuse(`only strings can be packed, not ${dtype.name}`);

  const stated = feature.shape === undefined ? (ragged ? [null] : []) : feature.shape;
  const sizes = checkPartialShape(stated) ?? unexpected("a shape", stated, "INVALID_SHAPE");
  const varies = sizes[0] === -1;
  if (sizes.includes(-1, 1) || (ragged && !varies)) {
    throw new TensorProtoError(
      "INVALID_SHAPE",
      `expected null ${ragged ? "first in a ragged shape, and" : "at most first in a shape,"} nowhere else, found ${JSON.stringify(stated)}`,
    );
  }
  if (ragged && fallback !== undefined) {
    refuse(
      `a ragged feature is empty where it is missing, so it has no use for ${describe(fallback)} as a default`,
    );
  }
  return {
    name,
    dtype,
    form: ragged ? "ragged" : varies ? "padded" : "fixed",
    encoding: checkEncoding(dtype, feature.encoding),
    shape: varies ? sizes.slice(1) : sizes,
    hasShape: feature.shape !== undefined,
    isPacked: packed,
    fallback,
  };
}

export function checkFeatures(features: unknown): Spec[] {
  return entriesOf(features, "features").map(([name, feature]) =>
    inFeature(name, () => checkFeature(name, feature)),
  );
}

/** As the user wrote it: "float32 [null, 3]". */
export function typeText({ dtype, form, shape }: Spec): string {
  return `${dtype.name} [${(form === "fixed" ? shape : ["null", ...shape]).join(", ")}]`;
}
