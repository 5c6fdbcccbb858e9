// Checks users' descriptions of features.
import type { Form } from "../generated/formats/example/column.js";
import type { DTypeRow } from "../base/arrays.js";
import { checkDType, checkObject, checkPartialShape, checkText } from "../base/check.js";
import { describe, quote, TensorProtoError, unexpected, within } from "../base/errors.js";
import { type OptionNames, refuseUnknown } from "../base/options.js";
import type { Feature, Ragged } from "./types.js";

export interface Spec {
  name: string;
  dtype: DTypeRow;
  form: Form;
  encoding: NonNullable<Feature["encoding"]> | "list";
  resizes: boolean;
  /** Of a record if the form is fixed, and otherwise of one step along its first axis. */
  shape: number[];
  hasShape: boolean;
  isPacked: boolean;
  fallback: unknown;
}

const KEYS: OptionNames<Feature> = {
  dtype: true,
  shape: true,
  ragged: true,
  default: true,
  encoding: true,
  resize: true,
  packed: true,
};
const ENCODINGS = ["raw", "zlib", "tensor", "image"] as const;
/** Height, width and channels. */
export const PICTURE_RANK = 3;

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
  // Object.entries is slower than this.
  const entries =
    object instanceof Map
      ? [...(object as Map<string, unknown>)]
      : Object.keys(object).map((name): [string, unknown] => [name, object[name]]);
  for (const [name] of entries) checkText(name, "a feature's name");
  return entries;
}

/** Unlike an assignment, this takes `__proto__` as any other name. */
export function put<Value>(object: Record<string, Value>, name: string, value: Value): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, Object.getOwnPropertyDescriptor({ value }, "value")!);
}

/** Says which rows lack the feature, in a property that comparisons of columns do not see. */
export function withMissing<Column extends Ragged<unknown>>(
  column: Column,
  missing: Uint8Array | undefined,
): Column {
  return missing ? Object.defineProperty(column, "missing", { value: missing }) : column;
}

export function refuse(message: string): never {
  throw new TensorProtoError("INVALID_ARGUMENT", message);
}

function checkEncoding(dtype: DTypeRow, encoding: unknown): Spec["encoding"] {
  if (encoding === undefined) {
    if (isInteger(dtype) || dtype.name === "float32" || dtype.name === "string") return "list";
    throw new TensorProtoError(
      "INVALID_DTYPE",
      `an Example's lists hold strings, float32 or integers, not ${dtype.name}; for values inside a bytes list, give an encoding`,
    );
  }
  const known = ENCODINGS.find((each) => each === encoding);
  if (!known) unexpected('encoding as "raw", "zlib", "tensor" or "image"', encoding);
  if (dtype.array === null) unexpected("a numeric dtype with an encoding", dtype.name);
  return known;
}

/** Pictures and deflated bytes are decoded after parsing, which limits the forms that they take. */
function checkDecodedLater(spec: Spec): void {
  const { encoding, dtype, form, shape, fallback } = spec;
  if (spec.resizes && encoding !== "image") refuse('only the encoding "image" can be resized');
  if (encoding !== "image" && encoding !== "zlib") return;
  if (form === "padded" || fallback !== undefined) {
    refuse(`with the encoding "${encoding}", a feature is fixed or ragged, and has no default`);
  }
  if (encoding === "zlib") return;
  if (dtype.name !== "uint8" && dtype.name !== "uint16") {
    unexpected("uint8 or uint16 for pictures", dtype.name, "INVALID_DTYPE");
  }
  if (shape.length < PICTURE_RANK || shape.includes(0) || (shape.at(-1) as number) > 4) {
    throw new TensorProtoError(
      "INVALID_SHAPE",
      `expected a shape that ends in a height, a width and 1 to 4 channels, found ${typeText(spec)}`,
    );
  }
}

function checkFeature(name: string, value: unknown): Spec {
  const feature = checkObject(value, "a description such as { dtype, shape }");
  refuseUnknown(feature, KEYS, "key");
  const { ragged = false, packed = false, resize = false, default: fallback } = feature;
  if (typeof resize !== "boolean") unexpected("resize as a boolean", resize);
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
  const spec: Spec = {
    name,
    dtype,
    form: ragged ? "ragged" : varies ? "padded" : "fixed",
    encoding: checkEncoding(dtype, feature.encoding),
    resizes: resize,
    shape: varies ? sizes.slice(1) : sizes,
    hasShape: feature.shape !== undefined,
    isPacked: packed,
    fallback,
  };
  checkDecodedLater(spec);
  return spec;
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
